// Small questions about arguments that may be partly unknown.
import {
  concat,
  dropPrefix,
  isProgramPath,
  joinTexts,
  known,
  mapHoles,
  Pattern,
  piecesOf,
  prefixOf,
  show,
  splitText,
  type Text,
} from "../../../language/mod.ts";
import { holdsDownload } from "./origins.ts";

const sets = new Map<string, ReadonlySet<string>>();

/** The names of a list that is written with blanks between them. */
export function nameSet(list: string): ReadonlySet<string> {
  let set = sets.get(list);
  if (!set) sets.set(list, (set = new Set(list.trim().split(/\s+/))));
  return set;
}

export function isAmong(name: string, list: string): boolean {
  return nameSet(list).has(name);
}

/** The text if it is all known, else the empty string. */
export function literal(text: Text | undefined): string {
  return text === undefined ? "" : (known(text) ?? "");
}

/** The text before the first separator, and the text after it if there is one. */
export function cut(text: Text, separator: string): readonly [Text, Text | undefined] {
  const [before = "", ...rest] = splitText(text, separator);
  return [before, rest.length === 0 ? undefined : joinTexts(rest, separator)];
}

/** What follows a known start that matches the anchored expression. */
export function after(text: Text, start: RegExp): Text | undefined {
  const found = start.exec(prefixOf(text));
  return found ? dropPrefix(text, found[0].length) : undefined;
}

export function baseName(path: Text): Text {
  if (typeof path === "string" && !isProgramPath(path)) return path;
  return splitText(path, /[\\/]/).findLast((name) => name !== "") ?? "";
}

/** A copy's target without an extension may be a directory. That matters only for a download. */
export function mayGoInside(target: Text, contents: readonly Text[]): boolean {
  return contents.some(holdsDownload) && !/.\.\w+$/.test(show(baseName(target)));
}

export function isUrl(text: Text): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(prefixOf(text));
}

/** Whether the path does not depend on the working directory. One that starts with unknown text is taken not to. */
export function isAnchored(path: Text): boolean {
  const [first = ""] = piecesOf(path);
  return typeof first === "string" ? /^([A-Za-z]:)?[\\/]/.test(first) : true;
}

/** With a slash at its end, a path names only directories, and a link stands for what it leads to. */
export const endsInSlash = (path: Text): boolean => /\/\.?$/.test(show(path));

export function joinPath(directory: Text | undefined, path: Text): Text {
  return directory === undefined || directory === "" || isAnchored(path) ? path : concat(directory, "/", path);
}

/** The same text, known not to be empty. */
export function nonEmpty(text: Text): Text {
  return mapHoles(text, (hole) => ({ ...hole, not: [...(hole.not ?? []), ""] }));
}

/** A constant that came out of a decoder. */
export function marked(text: string, from: Pattern): Text {
  return new Pattern(
    [text],
    from.pieces.flatMap((piece) => (typeof piece === "string" ? [] : piece.origins)),
  );
}

/** The path as it was given, with the names of the host's directories in it. */
export function showPath(path: Text): string {
  return show(mapHoles(path, (hole) => (hole.directory ? `\${${hole.id}}` : hole)));
}

/** Whether it is all known and printable, as no archive is. */
export const isPlainText = (content: Text): boolean => typeof content === "string" && /^[\t\n\r -~]*$/.test(content);
