import { shellQuote } from "../../language/mod.ts";

/** A word as a shell needs it, quoted only if it must be. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word);
}

/** A line to paste into a shell, which runs `words` from `file` under `flags`. */
export function commandLine(flags: readonly string[], file: string | undefined, words: readonly string[]): string {
  const named = file === undefined ? [] : ["-f", file.startsWith("-") && file !== "-" ? `./${file}` : file];
  return ["perch", ...flags, ...named, ...words].map(shellWord).join(" ");
}
