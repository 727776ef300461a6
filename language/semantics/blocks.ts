// What the words of a block mean, for the interpreter and the analyzer alike.
import { PerchError } from "../error.ts";
import { parseDuration } from "../ops/mod.ts";
import { dropPrefix, known, prefixOf, show, splitText, type Text } from "../text.ts";

export const RETRY_ATTEMPTS = 3;
export const RETRY_DELAY_SECONDS = 1;
const RETRY_LONGEST_WAIT_SECONDS = 300;
export const CACHE_TTL_SECONDS = 24 * 60 * 60;

/** What `rescue NAME` binds as `NAME.…`, beside the message in `NAME` itself. */
export const ERROR_FIELDS = ["kind", "message", "code", "op", "detail"] as const;

/** The wait after a failed attempt, which counts from 1. */
export function retryWait(delay: number, attempt: number): number {
  return Math.min(delay * 2 ** (attempt - 1), RETRY_LONGEST_WAIT_SECONDS);
}

/** A duration of `timeout`, `retry` or `cache`, in seconds. */
export function blockDuration(block: string, text: string): number {
  const seconds = parseDuration(text);
  if (seconds !== undefined) return seconds;
  throw new PerchError("bad_value", `${block}: "${text}" is not a duration`, {
    help: "write it like 30s, 1m30s or 250ms",
  });
}

/** A count of `retry` or `parallel`. */
export function blockCount(block: string, text: string): number {
  if (/^\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new PerchError("bad_value", `${block}: "${text}" is not a whole number above 0`, { help: "write it like 3" });
}

/** Whether the name in an `os` block, an `os` entry or `require_os` covers this system. */
export function matchesOs(name: string, os: string): boolean {
  return name === os || (name === "unix" && os !== "windows");
}

/**
 * The variables of one `with_env` word, split at each comma that `NAME=` follows. Unknown text is taken to be part of
 * a value; where a whole setting is unknown, so are its name and its value.
 */
export function parseEnvSettings(word: Text): { name: Text; value: Text }[] {
  return splitText(word, /,\s*(?=[A-Za-z_]\w*=)/)
    .filter((setting) => setting !== "")
    .map((setting) => {
      const named = /^\s*([A-Za-z_]\w*)=/.exec(prefixOf(setting));
      if (named) return { name: named[1] ?? "", value: dropPrefix(setting, named[0].length) };
      if (known(setting) === undefined) return { name: splitText(setting, "=")[0] ?? "", value: setting };
      throw new PerchError("bad_value", `with_env: "${show(setting)}" is not NAME=value`, {
        help: 'write it like "A=1,B=2"',
      });
    });
}
