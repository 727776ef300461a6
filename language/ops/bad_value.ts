import { PerchError } from "../error.ts";
import { toText, type Value } from "../value.ts";

const LONGEST_QUOTE = 1000;

/** A value as a message shows it: in quotes, on one line, and cut short if it is very long. */
export function quoteValue(value: Value, longest = LONGEST_QUOTE): string {
  const text = toText(value);
  if (text.length <= longest) return JSON.stringify(text);
  return `${JSON.stringify(text.slice(0, longest))}… (${text.length} characters)`;
}

/** The error for a value that an op cannot use: `div: "0" cannot be a divisor`. */
export function badValue(op: string, value: Value, problem: string): PerchError {
  return new PerchError("bad_value", `${op}: ${quoteValue(value)} ${problem}`, { op });
}
