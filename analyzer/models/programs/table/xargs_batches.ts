// How `xargs` shares out a known input among the starts of its program.
import { concat, type Hole, isPathName, piecesOf, type Text } from "../../../../language/mod.ts";
import type { CommandLine } from "../command_line.ts";
import { literal } from "../words.ts";

/** The options whose meaning is followed here. */
const FOLLOWED = "-0 -a -d -I -i -L -n -P -r -t";
const WORD = /(?:[^ \t\n'"\\]|\\.|'[^'\n]*'|"[^"\n]*")+/g;
const QUOTED = /\\(.)|'([^']*)'|"([^"]*)"/g;
const ESCAPES: Readonly<Record<string, string>> = { "\\n": "\n", "\\t": "\t", "\\0": "\0" };

/** There are none if a quote is left open. */
function wordsOf(text: string): string[] | undefined {
  if (/\S/.test(text.replace(WORD, ""))) return undefined;
  return (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2$3"));
}

/** The lines that `-L` and `-I` count, each as its items. */
function linesOf(line: CommandLine, text: string): string[][] | undefined {
  if (line.has("-0 -d")) {
    const written = line.has("-0") ? "\0" : literal(line.value("-d"));
    const delimiter = written.startsWith("\\") ? ESCAPES[written] : written;
    if (delimiter?.length !== 1 || line.all("-0 -d").length > 1) return undefined;
    const items = text.split(delimiter);
    // BSD's and BusyBox's `xargs` treat an empty item in their own ways.
    return items.slice(0, -1).includes("") ? undefined : items.filter(Boolean).map((item) => [item]);
  }
  // `-I` drops only the blanks that begin a line, and for `-L` a blank at its end continues it.
  const lines = text.match(/[^ \t\n][^\n]*/g) ?? [];
  if (line.has("-I -i")) return /['"\\]/.test(text) ? undefined : lines.map((whole) => [whole]);
  if (line.has("-L") && /[ \t]\n/.test(text)) return undefined;
  const words = lines.map(wordsOf);
  return words.every((each) => each !== undefined) ? words : undefined;
}

function inGroups<T>(all: readonly T[], size: number): T[][] {
  const groups: T[][] = [];
  for (let at = 0; at < all.length; at += size) groups.push(all.slice(at, at + size));
  return groups;
}

/** The items of each start, unless the input may hold a pattern's matches or the versions of `xargs` may disagree. */
export function batchesOf(line: CommandLine, text: string): string[][] | undefined {
  if (line.all(FOLLOWED).length < line.given.length || /[*?[]/.test(text)) return undefined;
  const lines = linesOf(line, text);
  const limit = line.value("-n -L");
  const size = limit === undefined ? Infinity : Number(literal(limit));
  if (!lines || !(size >= 1) || line.all("-n -L").length > 1) return undefined;
  if (line.has("-I -i")) return limit === undefined || size === 1 ? lines : undefined;
  return line.has("-L") ? inGroups(lines, size).map((group) => group.flat()) : inGroups(lines.flat(), size);
}

/** Unicode's first character for private use. Such characters stand in for unknown parts while a text is split. */
const FIRST_STAND_IN = 0xe000;
const STAND_IN = /([\ue000-\uf8ff])/;

/** A directory of the host, or a name such as `mktemp` gives. */
const isOneName = (hole: Hole): boolean =>
  !hole.loose && Boolean(hole.directory || (hole.constant && isPathName(hole)));

/** The items that each start is expected to get from an input that is not sure, or that has unknown names in it. */
export function expectedBatches(line: CommandLine, data: Text): Text[][] | undefined {
  const pieces = piecesOf(data);
  if (!pieces.every((piece) => (typeof piece === "string" ? !STAND_IN.test(piece) : isOneName(piece))))
    return undefined;
  const text = pieces
    .map((piece, at) => (typeof piece === "string" ? piece : String.fromCodePoint(FIRST_STAND_IN + at)))
    .join("");
  const restore = (part: string) =>
    STAND_IN.test(part) ? (pieces[(part.codePointAt(0) ?? 0) - FIRST_STAND_IN] ?? "") : part;
  const batches = batchesOf(line, text);
  return batches?.map((items) => items.map((item) => concat(...item.split(STAND_IN).map(restore))));
}
