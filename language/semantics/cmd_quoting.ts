// `shell_quote` and `${proxy_args}` give POSIX quotes, which are right for `ssh` or `bash -c` on any system. They mean
// nothing to cmd.exe, so they are spelled anew as a value goes into one of its scripts.
import { PerchError } from "../error.ts";

/** No quote hides a `%` from cmd.exe. This one is followed by an empty part of `%cd%`, so it cannot start a name. */
export const CMD_PERCENT = "%%cd:~,%";

/** A string in double quotes, or a word as `shellQuote` writes it. */
const QUOTED = /"[^"\n]*"|'[^']*'(?:\\''[^']*')*/g;

/** One word that cmd.exe leaves alone, and that a program reads as exactly this text. */
export function cmdQuote(text: string): string {
  if (/[\r\n]/.test(text)) {
    throw new PerchError("bad_value", "a quoted value holds a line break, which cmd cannot take", {
      help: "start the program with `exec`, which needs no quotes",
    });
  }
  // A doubled quote keeps cmd.exe inside the string, and a program takes backslashes before a quote in pairs.
  const doubled = text.replace(/(?<!\\)(\\+)(?="|$)/g, "$1$1").replaceAll('"', '""');
  return `"${doubled.replaceAll("%", CMD_PERCENT)}"`;
}

/** A value's text for a cmd script. An apostrophe within a word stays, unless what it opens would be syntax. */
export function withCmdQuotes(text: string): string {
  return text.replace(QUOTED, (found, offset: number) => {
    if (found.startsWith('"')) return found;
    const isApostrophe = /\w/.test(text[offset - 1] ?? "") && !/[&|<>^%"()\r\n]/.test(found);
    return isApostrophe ? found : cmdQuote(found.slice(1, -1).replaceAll(`'\\''`, "'"));
  });
}
