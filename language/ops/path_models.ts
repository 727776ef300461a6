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
import type { ModelContext } from "./model_context.ts";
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

function isOneName(name: Text): boolean {
  return holesOf(name).every((hole) => isWithin(hole, "name"));
}

/** Marks what cleaning may have changed in a path whose known parts are clean. */
export function loosen(path: Text, context: ModelContext): Text {
  if (typeof path === "string") return path;
  const style = context.pathStyle();
  const names = pathNames(path, style);
  const loosenName = (name: Text, index: number): Text => {
    if (typeof name === "string" || survivesCleaning(name)) return name;
    return mapHoles(name, (hole) => {
      if (hole.directory && index === 0) return names.includes("..") ? { ...hole, loose: true } : hole;
      return withTraits(context.derive([new Pattern([hole])], { alphabet: hole.alphabet }), {
        loose: true,
        entry: hole.entry,
      });
    });
  };
  return concat(volumeOf(path, style), joinTexts(names.map(loosenName), separatorOf(style)));
}

export function absoluteModel(path: Text, context: ModelContext): Text {
  const [top = ""] = pathNames(path, context.pathStyle());
  const mayBeAbsolute = prefixOf(path) === "" && typeof top !== "string" && (!isPlainSegment(top) || mayBe(top, ""));
  return loosen(mayBeAbsolute ? cleanPath(path, context.pathStyle()) : absolutePath(path, context), context);
}

export function baseNameModel(path: Text, context: ModelContext): Text {
  const last = baseName(path, context.pathStyle());
  if (isOneName(last) && survivesCleaning(last) && !holesOf(path).some((hole) => hole.loose && suffixOf(last) === ""))
    return last;
  const suffix = suffixOf(last);
  if (/[^.]/.test(suffix)) return concat(withTraits(madeFrom([last], context), { entry: true }), suffix);
  return withTraits(madeFrom([path], context), { entry: isPlainSegment(last) && survivesCleaning(last) });
}

export function directoryModel(path: Text, context: ModelContext): Text {
  const style = context.pathStyle();
  const names = pathNames(path, style);
  const last = names.at(-1) ?? "";
  const parent = directoryName(path, style);
  if (isOneName(last)) return loosen(parent, context);
  const [first, ...rest] = piecesOf(path);
  if (typeof first === "object" && first.directory && rest.length === 0)
    return loosen(concat(path, separatorOf(style), ".."), context);
  const deeper = withTraits(madeFrom([last], context), { loose: true, entry: isPlainSegment(last) });
  return names.length === 1 ? deeper : concat(loosen(parent, context), separatorOf(style), deeper);
}
