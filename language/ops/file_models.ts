// Steps that the models of several file ops share.
import { type PathEffect, writes } from "../effect.ts";
import { type ErrorKind, PerchError } from "../error.ts";
import type { Host, PathStyle } from "../host.ts";
import { contains, isSamePlace, placeOf } from "../place.ts";
import {
  concat,
  concatAll,
  holesOf,
  joinTexts,
  known,
  loneHole,
  mapHoles,
  piecesOf,
  show,
  suffixOf,
  type Text,
} from "../text.ts";
import { quoteValue } from "./bad_value.ts";
import { addedLine, lineEndOf, withoutBom } from "./characters.ts";
import { NULL_DEVICE } from "./host_facts.ts";
import { baseName, cleanPath, joinPaths, pathNames, volumeOf } from "./path_text.ts";
import { withTraits } from "./text_models.ts";
import type { World } from "./world.ts";

export const READ_ERRORS: readonly ErrorKind[] = ["file_not_found", "file_permission_denied", "bad_value"];
export const WRITE_ERRORS: readonly ErrorKind[] = ["file_permission_denied", "file_already_exists"];
export const COPY_ERRORS: readonly ErrorKind[] = [...READ_ERRORS, "file_already_exists"];

/** The effects of sending content to a path. The null device keeps nothing, so that is no write. */
export function writesInto(path: Text, host: Host): PathEffect[] {
  return (path === "/dev/null" || path === "NUL") && path === NULL_DEVICE(host) ? [] : [writes(path)];
}

/** The error for a missing path that is rather the output of a program, with a path on each line. */
export function severalLines(path: string): PerchError | undefined {
  if (!path.includes("\n")) return undefined;
  return new PerchError("bad_value", `rm: ${quoteValue(path, 200)} holds a line end, and names nothing`, {
    help: "go through its lines with `for_each`, or `trim` it",
  });
}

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
  if (typeof before === "string" && typeof line === "string")
    return world.writeFile(path, addedLine(before, line), { append: true });
  const tail = suffixOf(before);
  const end = lineEndOf(show(before));
  const opening = before === "" || tail.endsWith("\n") ? "" : tail === "" ? world.derive([]) : end;
  world.writeFile(path, concat(opening, line, end), { append: true });
}

/** Adds the line unless the file has it, and says whether it did. */
export function ensureLine(path: Text, line: Text, world: World): boolean {
  const wanted = known(line);
  const content = world.exists(path) && world.madeKind(path) !== "directory" ? known(world.content(path)) : "";
  const isUnknown = content === undefined || (wanted === undefined && content !== "");
  if (isUnknown ? world.either() : hasLine(content, wanted ?? "")) return false;
  addLine(path, line, world);
  return true;
}

/** Whether whole lines of the content equal this text, however either ends its lines. */
export function hasLine(content: string, line: string): boolean {
  const ended = content === "" || content.endsWith("\n") ? content : `${content}\n`;
  return `\n${withoutBom(ended)}`.replaceAll("\r\n", "\n").includes(`\n${line}\n`.replaceAll("\r\n", "\n"));
}

/** A moved link keeps its text, so it may lead elsewhere afterwards, or nowhere. */
function moveLink(from: Text, to: Text, world: World): void {
  const content = world.content(from);
  world.mayFail("bad_value", "the link may point to its own destination");
  if (world.madeKind(to) === "directory")
    world.fail("file_already_exists", concat("a directory is in the way at ", to));
  world.remove(to);
  world.remove(from);
  world.writeFile(to, world.derive([content]));
  if (world.either()) world.makeLink(to, world.derive([]));
}

export function move(from: Text, given: Text, world: World): void {
  const style = world.pathStyle();
  const cwd = placeOf(world.fact("cwd"), style);
  const source = placeOf(from, style, cwd);
  const isSource = (path: Text): boolean => isSamePlace(source, placeOf(path, style, cwd)) === "yes";
  const moved = world.madeKind(from);
  if (moved !== "link") world.expect(from);
  const to = destinationOf(from, given, world);
  if (isSource(given) || isSource(to)) return;
  if (contains(source, placeOf(to, style, cwd)) === "yes")
    world.fail("bad_value", concat("cannot move ", from, " into itself"));
  if (moved === "link") return moveLink(from, to, world);
  if (moved !== "file" && world.madeKind(given) === "link")
    world.mayFail("bad_value", "the link may lead into what is moved");
  const displaced = world.madeKind(to);
  if (moved !== undefined && displaced !== undefined && (moved === "directory") !== (displaced === "directory")) {
    world.fail("file_already_exists", concat("a ", displaced, " is in the way at ", to));
  }
  if (displaced === "directory") world.mayFail("file_already_exists", "the directory in the way may not be empty");
  // The move replaces a link, where a copy would write through it.
  if (displaced === "link") world.remove(to);
  world.copy(from, to);
  world.remove(from);
}

/** The name of something in a directory. It is text from a file, and may hold blanks and shell syntax. */
export function entryName(directory: Text, world: World, isWholeName = true): Text {
  const name = show(directory);
  return mapHoles(world.derive([]), ({ id, origins }) => ({
    id,
    origins: origins.map(({ span }) => ({ source: "file", name, span })),
    alphabet: "any",
    entry: true,
    not: isWholeName ? ["", ".", ".."] : undefined,
  }));
}

/** Any path that the glob may give. */
export function globMatch(pattern: Text, world: World): Text {
  const style = world.pathStyle();
  const { base, rest } = splitGlob(pattern, style);
  if (holesOf(pattern).some(({ directory }) => !directory) || rest.some((name) => typeof name !== "string"))
    return concat(
      base === "." ? "" : concat(base, rest.length > 0 ? "/" : ""),
      world.derive([entryName(base, world), ...rest]),
    );
  if (rest.length === 0) return base;
  if (rest.includes("..")) return world.derive([entryName(base, world)]);
  const last = show(rest.at(-1) ?? "");
  // `**` may stand for no directory at all.
  if (rest.every((name) => name === "**" || name === "") && base !== ".")
    return concat(base, "/", withTraits(entryName(base, world), { loose: true }));
  const suffix = last.slice(Math.max(...["*", "?", "]", "\\"].map((special) => last.lastIndexOf(special))) + 1);
  // Only a pattern that takes every name is a listing of the directory itself.
  const listed = rest.every((name) => /^\.?\*+$/.test(show(name))) ? base : pattern;
  return joinPaths([base, concat(entryName(listed, world, suffix === ""), suffix)], style);
}
