import { RE2JS } from "re2js";
import { badValue } from "./bad_value.ts";

export type Regex = RE2JS;

const CACHE_SIZE = 500;
const compiled = new Map<string, Regex>();

/** Compiles RE2 syntax, or throws a `bad_value` error in the name of `op`. */
export function compileRegex(pattern: string, op: string): Regex {
  let regex = compiled.get(pattern);
  if (regex) return regex;
  try {
    regex = RE2JS.compile(pattern);
  } catch (error) {
    const reason = error instanceof Error ? error.message.replace("error parsing regexp: ", "") : String(error);
    throw badValue(op, pattern, `is not a valid regex: ${reason}`);
  }
  if (compiled.size >= CACHE_SIZE) compiled.clear();
  compiled.set(pattern, regex);
  return regex;
}
