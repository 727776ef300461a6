// `${temp_dir}` is usually `/tmp`, and `${cache_dir}` is `~/.cache`. What is stored under one may be found under the other.
import { anyText, contains, directoryFact, type Place, placeOf, type Text } from "../../language/mod.ts";

const DIRECTORIES = ["temp_dir", "config_dir", "cache_dir", "data_dir"] as const;

const directory = (id: string): Text => anyText({ id, constant: true, directory: true });

function findSpellings(): (readonly [from: Place, to: Place])[] {
  return DIRECTORIES.flatMap((name) => {
    const named = placeOf(directory(name), "posix");
    const usual = placeOf(
      directoryFact(name, "linux", (variable) => (variable === "HOME" ? directory("home_dir") : "")),
      "posix",
    );
    return [[named, usual] as const, [usual, named] as const];
  });
}

let spellings: ReturnType<typeof findSpellings> | undefined;

/** The other spellings of a place. They serve only to look files up, and so have no origins. */
export function otherSpellings(place: Place): Place[] {
  if (typeof place.anchor === "object" && place.anchor.id === "cwd") return [];
  return (spellings ??= findSpellings())
    .filter(([from]) => contains(from, place) === "yes")
    .map(([from, to]) => ({ ...to, segments: [...to.segments, ...place.segments.slice(from.segments.length)] }));
}
