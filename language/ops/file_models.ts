// Steps that the models of several file ops share.
import type { ErrorKind } from "../error.ts";
import type { PathStyle } from "../host.ts";
import { contains, isSamePlace, placeOf } from "../place.ts";
import {
  concat,
  concatAll,
  joinTexts,
  known,
  loneHole,
  mapHoles,
  piecesOf,
  show,
  suffixOf,
  type Text,
} from "../text.ts";
import { baseName, cleanPath, joinPaths, pathNames, volumeOf } from "./path_text.ts";
import type { World } from "./world.ts";

export const READ_ERRORS: readonly ErrorKind[] = ["file_not_found", "file_permission_denied", "bad_value"];
export const WRITE_ERRORS: readonly ErrorKind[] = ["file_permission_denied", "file_already_exists"];
export const COPY_ERRORS: readonly ErrorKind[] = [...READ_ERRORS, "file_already_exists"];

/** The content of a file that must be there. */
export function fileContent(path: Text, world: World): Text {
  world.expect(path, "file", "bad_value");
  return world.content(path);
}

function isDirectory(path: Text, world: World): boolean {
  const last = pathNames(path, world.pathStyle()).at(-1) ?? "";
  if (last === "" || last === "." || last === ".." || loneHole(path)?.directory) return true;
  const made = world.madeKind(path);
  return made === "link" ? world.exists(path, "directory") : made === "directory";
}

/** Where `cp` and `mv` put `from`: inside `to` if that is a directory. */
export function destinationOf(from: Text, to: Text, world: World): Text {
  // A directory may be renamed to `new/`, while a file always goes inside.
  const name = world.madeKind(from) === "directory" ? cleanPath(to, world.pathStyle()) : to;
  return isDirectory(name, world) ? concat(to, "/", baseName(from, world.pathStyle())) : to;
}

const hasWildcard = (name: Text): boolean =>
  piecesOf(name).some((piece) => typeof piece === "string" && /[*?[]/.test(piece));

/** A glob's directory before the first wildcard, cleaned, and the names from there on. Without a wildcard it is all `base`. */
export function splitGlob(pattern: Text, style: PathStyle): { readonly base: Text; readonly rest: readonly Text[] } {
  const names = pathNames(pattern, style);
  const first = names.findIndex(hasWildcard);
  if (first < 0) return { base: cleanPath(pattern, style), rest: [] };
  const base = concatAll([volumeOf(pattern, style), joinTexts([...names.slice(0, first), ""], "/")]);
  return { base: cleanPath(base, style), rest: names.slice(first) };
}

/** What the run knows of a file that may be missing. */
function knownContent(path: Text, world: World): Text {
  return world.madeKind(path) === undefined ? world.derive([]) : world.content(path);
}

/** Ends an unfinished last line, then adds this one. */
export function addLine(path: Text, line: Text, world: World): void {
  const before = knownContent(path, world);
  const tail = suffixOf(before);
  const lineEnd = before === "" || tail.endsWith("\n") ? "" : tail === "" ? world.derive([]) : "\n";
  world.writeFile(path, concat(lineEnd, line, "\n"), { append: true });
}

/** Adds the line unless the file has it, and says whether it did. */
export function ensureLine(path: Text, line: Text, world: World): boolean {
  const wanted = known(line);
  const content = world.exists(path) ? known(fileContent(path, world)) : "";
  const isUnknown = content === undefined || (wanted === undefined && content !== "");
  if (isUnknown ? world.either() : hasLine(content, wanted ?? "")) return false;
  addLine(path, line, world);
  return true;
}

/** Whether a whole line of the content equals this one, a final CR aside. */
export function hasLine(content: string, line: string): boolean {
  const lines = content.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.some((each) => each === line || each === `${line}\r`);
}

export function move(from: Text, to: Text, world: World): void {
  if (world.madeKind(from) !== "link") world.expect(from);
  const style = world.pathStyle();
  const cwd = placeOf(world.fact("cwd"), style);
  const [source, target] = [placeOf(from, style, cwd), placeOf(to, style, cwd)];
  if (isSamePlace(source, target) === "yes") return;
  if (contains(source, target) === "yes") world.fail("bad_value", concat("cannot move ", from, " into itself"));
  const [moved, displaced] = [world.madeKind(from), world.madeKind(to)];
  if (moved !== undefined && displaced !== undefined && (moved === "directory") !== (displaced === "directory")) {
    world.fail("file_already_exists", concat("a ", displaced, " is in the way at ", to));
  }
  if (displaced === "directory") world.mayFail("file_already_exists", "the directory in the way may not be empty");
  world.copy(from, to);
  world.remove(from);
}

/** The name of something in a directory. It is text from a file, and may hold blanks and shell syntax. */
export function entryName(directory: Text, world: World): Text {
  const name = world.derive([], { nonEmpty: true });
  return mapHoles(name, (hole) => ({
    ...hole,
    constant: false,
    entry: true,
    not: ["", ".", ".."],
    origins: hole.origins.map((origin) => ({ ...origin, source: "file", name: show(directory) })),
  }));
}

/** Any path that the glob may give. */
export function globMatch(pattern: Text, world: World): Text {
  const style = world.pathStyle();
  const { base, rest } = splitGlob(pattern, style);
  if (typeof pattern !== "string")
    return concat(
      base === "." ? "" : concat(base, rest.length > 0 ? "/" : ""),
      world.derive([entryName(base, world), ...rest]),
    );
  if (rest.length === 0) return base;
  const name = entryName(base, world);
  const suffix = /[^*?\]\\/]*$/.exec(show(rest.at(-1) ?? ""))?.[0] ?? "";
  const stem = suffix === "" ? name : mapHoles(name, (hole) => ({ ...hole, not: [] }));
  return rest.includes("..") ? world.derive([name]) : joinPaths([base, concat(stem, suffix)], style);
}
