// What two texts must share to be merged without losing what a reviewer wants to know: a host, a directory, a program.
import { known, piecesOf, prefixOf, splitText, suffixOf, type Text } from "../../language/mod.ts";
import { remembered } from "./remembered.ts";

/** A URL's host, a path's first two names, or the name of a host or a file. */
const HEAD = /^\w+:\/\/[^/]*\/?|^(?:\/[^/]*){1,2}|^[^/]*\.[A-Za-z][\w-]*$|^\.[^/]*/;
/** The words of a command that may name a program, as in `sudo -E sh`. */
const LEADING_WORDS = 3;

const isPlace = (head: string): boolean => /^[/.]|:\/\/|^\*(?:\w+_dir|cwd|.*\/\.)/.test(head);

export function headOf(word: Text): string {
  const [first, second] = piecesOf(word);
  if (typeof first !== "object") return HEAD.exec(prefixOf(word))?.[0] ?? "";
  const next = typeof second === "string" ? /^\/[^/]*/.exec(second)?.[0] : undefined;
  return `*${first.directory || first.constant ? first.id : ""}${next ?? ""}`;
}

function findShape(text: Text): string {
  const words = splitText(text, /[ \0]/);
  const isProgram = (word: Text, at: number): boolean =>
    words.length > 1 && at < LEADING_WORDS && /^[\w.-]+$/.test(known(word) ?? "");
  const heads = words.map((word, at) => (isProgram(word, at) ? (known(word) ?? "") : headOf(word)));
  // A path in front of other words may be their program, so its last name counts too.
  const [first = "", ...others] = words;
  if (isPlace(heads[0] ?? "") && others.some((word, at) => word !== "" && !isPlace(heads[at + 1] ?? "")))
    heads[0] += /\/[^/]*$/.exec(suffixOf(first))?.[0] ?? "";
  // A run of paths in one directory has one shape, however long it is.
  return heads.filter((head, at) => !isPlace(head) || head.includes("://") || head !== heads[at - 1]).join(" ");
}

/** The head of each word. */
export const shapeOf = remembered(findShape);

/** A coarser key than the shape: the first word, and the hosts, directories and dot files. */
export const outlineOf = remembered((text) => {
  const heads = shapeOf(text).split(" ");

  // Words that do not line up merge into one hole, which would swallow a place or an option among them.
  const linesUp = isList(text) || heads.some(isPlace);
  return [heads.length > 1 ? heads[0] : "", ...(linesUp ? heads.map((head) => (isPlace(head) ? head : "")) : [])].join(
    " ",
  );
});

const isList = (text: Text): boolean => suffixOf(text).endsWith("\0");

/** A list of paths and nothing else. */
export const isPathList = (text: Text): boolean => isList(text) && shapeOf(text).trimEnd().split(" ").every(isPlace);

/** A coarser key than the outline: only the first words and the hosts. */
export function startOf(text: Text): string {
  return shapeOf(text)
    .split(" ")
    .filter((head, at) => at < LEADING_WORDS || head.includes("://"))
    .join(" ");
}

export function namesPlace(text: Text): boolean {
  return shapeOf(text).split(" ").some(isPlace);
}
