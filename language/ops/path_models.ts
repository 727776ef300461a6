// Path ops on partly unknown paths. The result names the same place as the real one; where an unknown part may
// change its spelling, that part is `loose`.
import { isPlainSegment } from "../place.ts";
import {
  concat,
  holesOf,
  isWithin,
  joinTexts,
  mapHoles,
  mayBe,
  Pattern,
  piecesOf,
  prefixOf,
  suffixOf,
  type Text,
} from "../text.ts";
import {
  absolutePath,
  baseName,
  cleanPath,
  directoryName,
  pathNames,
  separatorOf,
  survivesCleaning,
  volumeOf,
} from "./path_text.ts";
import { madeFrom, withTraits } from "./text_models.ts";
import type { World } from "./world.ts";

function isOneName(name: Text): boolean {
  return holesOf(name).every((hole) => isWithin(hole, "name"));
}

/** Marks what cleaning may have changed in a path whose known parts are clean. */
export function loosen(path: Text, world: World): Text {
  if (typeof path === "string") return path;
  const style = world.pathStyle();
  const names = pathNames(path, style);
  const loosenName = (name: Text, index: number): Text => {
    if (typeof name === "string" || survivesCleaning(name)) return name;
    return mapHoles(name, (hole) => {
      if (hole.directory && index === 0) return names.includes("..") ? { ...hole, loose: true } : hole;
      return withTraits(world.derive([new Pattern([hole])], { alphabet: hole.alphabet }), {
        loose: true,
        entry: hole.entry,
      });
    });
  };
  return concat(volumeOf(path, style), joinTexts(names.map(loosenName), separatorOf(style)));
}

export function absoluteModel(path: Text, world: World): Text {
  const [top = ""] = pathNames(path, world.pathStyle());
  const mayBeAbsolute = prefixOf(path) === "" && typeof top !== "string" && (!isPlainSegment(top) || mayBe(top, ""));
  return loosen(mayBeAbsolute ? cleanPath(path, world.pathStyle()) : absolutePath(path, world), world);
}

export function baseNameModel(path: Text, world: World): Text {
  const last = baseName(path, world.pathStyle());
  if (isOneName(last) && survivesCleaning(last) && !holesOf(path).some((hole) => hole.loose && suffixOf(last) === ""))
    return last;
  const suffix = suffixOf(last);
  if (/[^.]/.test(suffix)) return concat(withTraits(madeFrom([last], world), { entry: true }), suffix);
  return withTraits(madeFrom([path], world), { entry: isPlainSegment(last) && survivesCleaning(last) });
}

export function directoryModel(path: Text, world: World): Text {
  const style = world.pathStyle();
  const names = pathNames(path, style);
  const last = names.at(-1) ?? "";
  const parent = directoryName(path, style);
  if (isOneName(last)) return loosen(parent, world);
  const [first, ...rest] = piecesOf(path);
  if (typeof first === "object" && first.directory && rest.length === 0)
    return loosen(concat(path, separatorOf(style), ".."), world);
  const deeper = withTraits(madeFrom([last], world), { loose: true, entry: isPlainSegment(last) });
  return names.length === 1 ? deeper : concat(loosen(parent, world), separatorOf(style), deeper);
}
