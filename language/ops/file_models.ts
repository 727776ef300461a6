// Steps that the models of several file ops share.
import { type PathEffect, writes } from "../effect.ts";
import { type ErrorKind, PerchError } from "../error.ts";
import type { Host, PathStyle } from "../host.ts";
import { memoised } from "../memoised.ts";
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
import type { ModelContext } from "./model_context.ts";
import { baseName, cleanPath, joinPaths, pathNames, volumeOf } from "./path_text.ts";
import { withTraits } from "./text_models.ts";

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
export function fileContent(path: Text, context: ModelContext): Text {
  context.expect(path, "file", "bad_value");
  return context.content(path);
}

function isDirectory(path: Text, context: ModelContext): boolean {
  const last = pathNames(path, context.pathStyle()).at(-1) ?? "";
  if (last === "" || last === "." || last === ".." || loneHole(path)?.directory) return true;
  const made = context.madeKind(path);
  return made === "link" ? context.exists(path, "directory") : made === "directory";
}

/** Where `cp` and `mv` put `from`: inside `to` if that is a directory. */
export function destinationOf(from: Text, to: Text, context: ModelContext): Text {
  // A directory may be renamed to `new/`, while a file always goes inside.
  const name = context.madeKind(from) === "directory" ? cleanPath(to, context.pathStyle()) : to;
  return isDirectory(name, context) ? concat(to, "/", baseName(from, context.pathStyle())) : to;
}

export const hasWildcard = (name: Text): boolean =>
  piecesOf(name).some((piece) => typeof piece === "string" && /[*?[]/.test(piece));

interface Glob {
  readonly base: Text;
  readonly rest: readonly Text[];
}

const KNOWN_GLOBS: Readonly<Record<PathStyle, (pattern: string) => Glob>> = {
  posix: memoised((pattern) => splitAtWildcard(pattern, "posix")),
  windows: memoised((pattern) => splitAtWildcard(pattern, "windows")),
};

/** A glob's directory before the first wildcard, cleaned, and the names from there on. Without a wildcard it is all `base`. */
export function splitGlob(pattern: Text, style: PathStyle): Glob {
  return typeof pattern === "string" ? KNOWN_GLOBS[style](pattern) : splitAtWildcard(pattern, style);
}

function splitAtWildcard(pattern: Text, style: PathStyle): Glob {
  const names = pathNames(pattern, style);
  const first = names.findIndex(hasWildcard);
  if (first < 0) return { base: cleanPath(pattern, style), rest: [] };
  const base = concatAll([volumeOf(pattern, style), joinTexts([...names.slice(0, first), ""], "/")]);
  return { base: cleanPath(base, style), rest: names.slice(first) };
}

/** What the run knows of a file that may be missing. */
function knownContent(path: Text, context: ModelContext): Text {
  return context.madeKind(path) === undefined ? context.derive([]) : context.content(path);
}

/** Ends an unfinished last line, then adds this one. */
export function addLine(path: Text, line: Text, context: ModelContext): void {
  const before = knownContent(path, context);
  if (typeof before === "string" && typeof line === "string")
    return context.writeFile(path, addedLine(before, line), { append: true });
  const tail = suffixOf(before);
  const end = lineEndOf(show(before));
  const opening = before === "" || tail.endsWith("\n") ? "" : tail === "" ? context.derive([]) : end;
  context.writeFile(path, concat(opening, line, end), { append: true });
}

/** Adds the line unless the file has it, and says whether it did. */
export function ensureLine(path: Text, line: Text, context: ModelContext): boolean {
  const wanted = known(line);
  const content = context.exists(path) && context.madeKind(path) !== "directory" ? known(context.content(path)) : "";
  const isUnknown = content === undefined || (wanted === undefined && content !== "");
  if (isUnknown ? context.either() : hasLine(content, wanted ?? "")) return false;
  addLine(path, line, context);
  return true;
}

/** Whether whole lines of the content equal this text, however either ends its lines. */
export function hasLine(content: string, line: string): boolean {
  const ended = content === "" || content.endsWith("\n") ? content : `${content}\n`;
  return `\n${withoutBom(ended)}`.replaceAll("\r\n", "\n").includes(`\n${line}\n`.replaceAll("\r\n", "\n"));
}

/** A moved link keeps its text, so it may lead elsewhere afterwards, or nowhere. */
function moveLink(from: Text, to: Text, context: ModelContext): void {
  const content = context.content(from);
  context.mayFail("bad_value", "the link may point to its own destination");
  if (context.madeKind(to) === "directory")
    context.fail("file_already_exists", concat("a directory is in the way at ", to));
  context.remove(to);
  context.remove(from);
  context.writeFile(to, context.derive([content]));
  if (context.either()) context.makeLink(to, context.derive([]));
}

export function move(from: Text, given: Text, context: ModelContext): void {
  const style = context.pathStyle();
  const cwd = placeOf(context.fact("cwd"), style);
  const source = placeOf(from, style, cwd);
  const isSource = (path: Text): boolean => isSamePlace(source, placeOf(path, style, cwd)) === "yes";
  const moved = context.madeKind(from);
  if (moved !== "link") context.expect(from);
  const to = destinationOf(from, given, context);
  if (isSource(given) || isSource(to)) return;
  if (contains(source, placeOf(to, style, cwd)) === "yes")
    context.fail("bad_value", concat("cannot move ", from, " into itself"));
  if (moved === "link") return moveLink(from, to, context);
  if (moved !== "file" && context.madeKind(given) === "link")
    context.mayFail("bad_value", "the link may lead into what is moved");
  const displaced = context.madeKind(to);
  if (moved !== undefined && displaced !== undefined && (moved === "directory") !== (displaced === "directory")) {
    context.fail("file_already_exists", concat("a ", displaced, " is in the way at ", to));
  }
  // What an archive has brought into a directory is of no known kind.
  const isUnpacked = (): boolean =>
    displaced === undefined && moved !== "file" && context.madeKind(given) === "directory" && context.exists(to);
  if (displaced === "directory" || isUnpacked())
    context.mayFail("file_already_exists", "the directory in the way may not be empty");
  // The move replaces a link, where a copy would write through it.
  if (displaced === "link") context.remove(to);
  context.copy(from, to);
  context.remove(from);
}

/** The name of something in a directory. It is text from a file, and may hold blanks and shell syntax. */
export function entryName(directory: Text, context: ModelContext, isWholeName = true): Text {
  const name = show(directory);
  return mapHoles(context.derive([]), ({ id, origins }) => ({
    id,
    origins: origins.map(({ span }) => ({ source: "file", name, span })),
    alphabet: "any",
    entry: true,
    not: isWholeName ? ["", ".", ".."] : undefined,
  }));
}

/** Any path that the glob may give. */
export function globMatch(pattern: Text, context: ModelContext): Text {
  const style = context.pathStyle();
  const { base, rest } = splitGlob(pattern, style);
  if (holesOf(pattern).some(({ directory }) => !directory) || rest.some((name) => typeof name !== "string"))
    return concat(
      base === "." ? "" : concat(base, rest.length > 0 ? "/" : ""),
      context.derive([entryName(base, context), ...rest]),
    );
  if (rest.length === 0) return base;
  if (rest.includes("..")) return context.derive([entryName(base, context)]);
  const last = show(rest.at(-1) ?? "");
  // `**` may stand for no directory at all.
  if (rest.every((name) => name === "**" || name === "") && base !== ".")
    return concat(base, "/", withTraits(entryName(base, context), { loose: true }));
  const suffix = last.replace(/^.*[*?\]\\]/s, "");
  // Only a pattern that takes every name is a listing of the directory itself.
  const listed = rest.every((name) => /^\.?\*+$/.test(show(name))) ? base : pattern;
  const name = entryName(listed, context, suffix === "");
  // The base is clean already, and a name with an unknown part is neither `.` nor `..`.
  if (style === "posix") return concat(base === "." ? "" : base, base === "." || base === "/" ? "" : "/", name, suffix);
  return joinPaths([base, concat(name, suffix)], style);
}
