// Text by Unicode's rules where JavaScript's own differ.

const SPACE = /\p{White_Space}/u;
const NOT_ASCII = /[\u0080-\uffff]/;

export function trimStart(text: string): string {
  let start = 0;
  while (SPACE.test(text.charAt(start))) start += 1;
  return text.slice(start);
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (SPACE.test(text.charAt(end - 1))) end -= 1;
  return text.slice(0, end);
}

export function fieldsOf(line: string): string[] {
  return line.split(/\p{White_Space}+/u).filter((field) => field !== "");
}

/** The code points of a text. */
export function charactersOf(text: string): string[] {
  return Array.from(text);
}

function oneForOne(text: string, change: (text: string) => string): string {
  if (!NOT_ASCII.test(text)) return change(text);
  const changeOne = (character: string): string =>
    charactersOf(change(character)).length === 1 ? change(character) : character;
  return charactersOf(text).map(changeOne).join("");
}

export function toUpper(text: string): string {
  return oneForOne(text, (part) => part.toUpperCase());
}

export function toLower(text: string): string {
  return oneForOne(text, (part) => (part === "İ" ? "i" : part.toLowerCase()));
}

/** The lines of a text once its trailing newlines are dropped. Empty text has none. */
export function linesOf(text: string): string[] {
  let end = text.length;
  while (text[end - 1] === "\n") end -= 1;
  return end === 0 ? [] : text.slice(0, end).split("\n");
}
