// Text by Unicode's rules where JavaScript's own differ.

const NOT_ASCII = /[\u0080-\uffff]/;

const isSpace = (character: string): boolean => /\p{White_Space}/u.test(character);

export function trimStart(text: string): string {
  let start = 0;
  while (isSpace(text.charAt(start))) start += 1;
  return text.slice(start);
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (isSpace(text.charAt(end - 1))) end -= 1;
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
  const changeOne = (character: string): string =>
    charactersOf(change(character)).length === 1 ? change(character) : character;
  return charactersOf(text).map(changeOne).join("");
}

export function toUpper(text: string): string {
  const upper = text.toUpperCase();
  // It is longer only if some character has become several.
  return upper.length === text.length ? upper : oneForOne(text, (part) => part.toUpperCase());
}

export function toLower(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return oneForOne(text, (part) => (part === "İ" ? "i" : part.toLowerCase()));
}

export function withoutBom(text: string): string {
  return text.replace(/^\ufeff/, "");
}

/** The lines of a text once its trailing line ends, LF or CRLF, are dropped. Empty text has none. */
export function linesOf(text: string): string[] {
  const lines = withoutBom(text).split(/\r?\n/);
  while (lines.at(-1) === "") lines.pop();
  return lines;
}

/** How the last finished line of a text ends. */
export function lineEndOf(text: string): string {
  return text[text.lastIndexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** What to add to a text so that it gains this line, with the text's own line ends. */
export function addedLine(text: string, line: string): string {
  return withLineEndsOf(text, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`);
}

/** `part` with its line ends turned into CRLF, if `text` has CRLF line ends. */
function withLineEndsOf(text: string, part: string): string {
  return lineEndOf(text) === "\n" ? part : part.replaceAll(/\r?\n/g, "\r\n");
}

/**
 * Replaces `old`, which is not empty. Unless `old` holds a CR, it and its replacement take the text's own line ends.
 */
export function replacedIn(text: string, old: string, replacement: string): string {
  const fit = (part: string): string => (old.includes("\r") ? part : withLineEndsOf(text, part));
  return text.split(fit(old)).join(fit(replacement));
}
