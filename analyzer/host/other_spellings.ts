// `${temp_dir}` is usually `/tmp`, and `${cache_dir}` is `~/.cache`. What is stored under one may be found under the other.
import { concat, contains, directoryFact, type Place, placeOf, type Span } from "../../language/mod.ts";
import { directoryHole } from "../solver/holes.ts";

const DIRECTORIES = ["temp_dir", "config_dir", "cache_dir", "data_dir"] as const;

function rebased(place: Place, from: Place, to: Place): Place[] {
  if (contains(from, place) !== "yes") return [];
  return [{ ...to, segments: [...to.segments, ...place.segments.slice(from.segments.length)] }];
}

export function otherSpellings(place: Place, span: Span): Place[] {
  if (typeof place.anchor === "object" && place.anchor.id === "cwd") return [];
  const home = concat(directoryHole("home_dir", span));
  return DIRECTORIES.flatMap((name) => {
    const named = placeOf(concat(directoryHole(name, span)), "posix");
    const usual = placeOf(
      directoryFact(name, "linux", (variable) => (variable === "HOME" ? home : "")),
      "posix",
    );
    return [...rebased(place, named, usual), ...rebased(place, usual, named)];
  });
}
