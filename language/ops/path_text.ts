// Paths as text, for either style and maybe partly unknown. The disk is never consulted.
import type { Host, PathStyle } from "../host.ts";
import { isPlainSegment } from "../place.ts";
import {
  concat,
  dropPrefix,
  joinTexts,
  loneHole,
  mapLiterals,
  mayBe,
  piecesOf,
  prefixOf,
  splitText,
  type Text,
} from "../text.ts";

const VOLUME = /^(?:[A-Za-z]:|[\\/]{2}[^\\/]+[\\/][^\\/]+)/;

export function separatorOf(style: PathStyle): string {
  return style === "windows" ? "\\" : "/";
}

/** A Windows path's drive or share. */
export function volumeOf(path: Text, style: PathStyle): string {
  return (style === "windows" && VOLUME.exec(prefixOf(path))?.[0]) || "";
}

/** What stands between the separators, after the volume. Empty names are kept. */
export function pathNames(path: Text, style: PathStyle): Text[] {
  return style === "posix" ? splitText(path, "/") : splitText(dropPrefix(path, volumeOf(path, style).length), /[\\/]/);
}

/** Whether the path is certain to be absolute. */
export function isAbsolutePath(path: Text, style: PathStyle): boolean {
  const [first] = piecesOf(path);
  if (typeof first !== "string") return first?.directory === true;
  if (style === "posix") return first.startsWith("/");
  const volume = volumeOf(first, style);
  return volume.length > 2 || (volume !== "" && /[\\/]/.test(first.charAt(2)));
}

/** Whether what stands between two separators is certain to be a real name: not empty, `.` or `..`. */
export function survivesCleaning(name: Text): boolean {
  return (
    isPlainSegment(name) &&
    !mayBe(name, "") &&
    !mayBe(name, ".") &&
    (loneHole(name) !== undefined || !mayBe(name, ".."))
  );
}

/** Resolves `.`, `..` and doubled separators. A `..` after unknown text that may hold a separator stays. */
export function cleanPath(path: Text, style: PathStyle): Text {
  const separator = separatorOf(style);
  const volume = volumeOf(path, style).replaceAll("/", separator);
  const names = pathNames(path, style);
  const isRooted = names.length > 1 && names[0] === "";
  const kept: Text[] = [];
  for (const name of names) {
    if (name === "" || name === ".") continue;
    const last = kept.at(-1);
    if (name !== "..") kept.push(name);
    else if (last !== undefined && survivesCleaning(last)) kept.pop();
    else if (last !== undefined || !isRooted) kept.push(name);
  }
  if (kept.length === 0 && !isRooted) return volume.length > 2 ? volume : `${volume}.`;
  return concat(volume, isRooted ? separator : "", joinTexts(kept, separator));
}

export function joinPaths(parts: readonly Text[], style: PathStyle): Text {
  const present = parts.filter((part) => part !== "");
  if (present.length === 0) return "";
  // Two separators at the start would turn a Windows path into a share.
  const rest = present.slice(1).map((part) => (style === "windows" ? dropPrefix(part, leadingSeparators(part)) : part));
  const [first = ""] = present;
  const glue =
    rest.length === 0 || (typeof first === "string" && /^(?:[\\/]|[A-Za-z]:)$/.test(first) && style === "windows")
      ? ""
      : "/";
  return cleanPath(concat(first, glue, joinTexts(rest, "/")), style);
}

function leadingSeparators(path: Text): number {
  return /^[\\/]*/.exec(prefixOf(path))?.[0].length ?? 0;
}

/** The last name: `a/b/` gives `b`, `/` gives `/`, and an empty path gives `.`. */
export function baseName(path: Text, style: PathStyle): Text {
  if (path === "") return ".";
  return pathNames(path, style).findLast((name) => name !== "") ?? separatorOf(style);
}

/** What precedes the last separator, cleaned. */
export function directoryName(path: Text, style: PathStyle): Text {
  const names = pathNames(path, style);
  return cleanPath(concat(volumeOf(path, style), joinTexts([...names.slice(0, -1), ""], "/")), style);
}

/** The path from the working directory, cleaned. Unknown text at its start is taken to be relative. */
export function absolutePath(path: Text, host: Host): Text {
  const style = host.pathStyle();
  if (isAbsolutePath(path, style)) return cleanPath(path, style);
  const cwd = host.fact("cwd");
  const volume = volumeOf(path, style);
  const rest = dropPrefix(path, volume.length);
  const isElsewhere = volume !== "" && volume.toUpperCase() !== volumeOf(cwd, style).toUpperCase();
  if (isElsewhere) return cleanPath(concat(volume, "/", rest), style);
  if (style === "windows" && leadingSeparators(rest) > 0) return cleanPath(concat(volumeOf(cwd, style), rest), style);
  return joinPaths([cwd, rest], style);
}

export function withSeparator(path: Text, style: PathStyle, separator: "/" | "\\"): Text {
  return style === "windows" ? mapLiterals(path, (literal) => literal.replaceAll(/[\\/]/g, separator)) : path;
}
