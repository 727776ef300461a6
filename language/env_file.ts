// Reads a dotenv file. The library skips what it cannot read, so it is given one entry at a time.
import { parse } from "dotenv";
import { PerchError } from "./error.ts";

const OPENING = /^\s*(?:export\s+)?[\w.-]+(?:\s*=|:(?=\s))\s*(["'`])?/;
const NOTHING_MORE = /^\s*(?:#.*)?$/;

/** The message never quotes the line, which may hold a secret, or be part of any other file. */
function damaged(path: string, index: number, problem: string): PerchError {
  return new PerchError("bad_value", `the env file is damaged at ${path}:${index + 1}: ${problem}`, {
    help: 'write one `NAME=value` or `NAME="value"` on each line, and start a comment with `#`',
  });
}

/** The line on which a quote that opens just before `column` closes, and what stands after it there. */
function closing(lines: readonly string[], first: number, column: number, quote: string) {
  const unescaped = new RegExp(`(?<!\\\\)${quote}(.*)`, "s");
  for (let last = first; last < lines.length; last += 1) {
    const rest = unescaped.exec(lines[last]?.slice(last === first ? column : 0) ?? "")?.[1];
    if (rest !== undefined) return { last, rest };
    // A Windows path may end in a backslash.
    if (last === first && lines[first]?.slice(column).trimEnd().endsWith(quote)) return { last, rest: "" };
  }
  return undefined;
}

/** The library would cut a password or an address at any `#`. A shell, just and Task do so only after a blank. */
function unquotedValue(line: string): string {
  return line
    .replace(/^[^=:]*[=:]/, "")
    .replace(/\s#.*/s, "")
    .trim();
}

/** The variables that the text sets. Throws a `bad_value` error that names `path` and the first damaged line. */
export function parseEnvFile(text: string, path: string): Map<string, string> {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
  const binary = lines.findIndex((line) => line.includes("\0"));
  if (binary >= 0) throw damaged(path, binary, "it holds a NUL character, so it is not UTF-8 text");
  const variables = new Map<string, string>();
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? "";
    if (NOTHING_MORE.test(line)) continue;
    const [opening, quote] = OPENING.exec(line) ?? [];
    if (opening === undefined) throw damaged(path, index, "expected NAME=value");
    const end = quote === undefined ? { last: index, rest: "" } : closing(lines, index, opening.length, quote);
    if (!end) throw damaged(path, index, "a quote is never closed");
    if (!NOTHING_MORE.test(end.rest))
      throw damaged(path, index, end.last > index ? "a quote is never closed" : "text follows the closing quote");
    const entry = lines.slice(index, end.last + 1).join("\n");
    for (const [name, value] of Object.entries(parse(entry, { fast: true })))
      variables.set(
        name,
        quote === undefined ? unquotedValue(line) : quote === '"' ? value.replaceAll('\\"', '"') : value,
      );
    index = end.last;
  }
  return variables;
}

/** The names that the text sets, damaged or not. */
export function namesInEnvFile(text: string): string[] {
  return Object.keys(parse(text, { fast: true }));
}
