// When a built-in refuses its words. Each one's own function describes only its work.
import { known } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import type { Field } from "../fields.ts";
import { mayTurnIntoOption } from "../words_as_syntax.ts";
import { readFlags } from "./flags.ts";

/** They have no help, and refuse no option. */
const TAKES_ANY_WORD = ": true false echo test [";

const RUNS_ITS_WORDS = "command builtin exec";

/** The option letters of the built-ins that would otherwise be sure to succeed. */
const LETTERS: ReadonlyMap<string, string> = new Map([
  ["cd", "LPe"],
  ["pwd", "LP"],
  ["printf", "v"],
  ["trap", "lp"],
  ["unset", "fvn"],
  ["export", "fnp"],
  ["readonly", "aAfp"],
  ...["declare", "typeset", "local"].map((name) => [name, "aAfFgilnprtux"] as const),
]);

function hasUnknownOption(name: string, args: readonly Field[]): boolean {
  const letters = LETTERS.get(name);
  if (letters === undefined) return false;
  return [...readFlags(args, name === "printf" ? "v" : "").flags.keys()].some((letter) => !letters.includes(letter));
}

/** Whether the built-in may print only its help or a complaint, and do nothing. */
export function isRefused(name: string, args: readonly Field[]): boolean {
  const first = known(args[0]?.text ?? "") ?? "";
  return (
    first.startsWith("-") && !isAmong(name, TAKES_ANY_WORD) && (first === "--help" || hasUnknownOption(name, args))
  );
}

/** Whether unknown text may have the built-in print its help or a list, as `export -p` and `cd -` do. */
export const mayTakeOption = (name: string, [first]: readonly Field[]): boolean =>
  mayTurnIntoOption(first?.text ?? "") && !isAmong(name, TAKES_ANY_WORD) && !isAmong(name, RUNS_ITS_WORDS);

/** Whether a failure needs no message from the built-in: it is a plain answer, or that of another command. */
export function failsQuietly(name: string, args: readonly Field[]): boolean {
  if (name !== "test" && name !== "[") return name === "false" || isAmong(name, RUNS_ITS_WORDS);
  const count = args.length - (name === "[" ? 1 : 0);
  return count < 3 || (count === 3 && isAmong(known(args[1]?.text ?? "") ?? "", "= == !="));
}
