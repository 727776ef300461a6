// Matches the words of a command line or a call to `arg` blocks. Words may be partly unknown.
import { PerchError } from "../error.ts";
import type { Arg, Command, Template, Word } from "../ir.ts";
import { dropPrefix, known, prefixOf, show, type Text } from "../text.ts";
import { numeral, toNumber, type Value } from "../value.ts";

/** What an argument was given: one word, all remaining words for `rest`, or nothing. */
export type Given =
  | { readonly arg: Arg; readonly kind: "word"; readonly word: Text }
  | { readonly arg: Arg; readonly kind: "rest"; readonly words: readonly Text[] }
  /** Its default, to be filled now and passed to `convertArgument`. */
  | { readonly arg: Arg; readonly kind: "default"; readonly word: Word }
  /** It is optional and left out. */
  | { readonly arg: Arg; readonly kind: "empty"; readonly value: Value }
  /** It is required and left out: raise `missingArgument`. */
  | { readonly arg: Arg; readonly kind: "missing" };

/** What an optional argument is when it is left out. */
export const EMPTY_ARGUMENT = { string: "", int: 0, float: 0, bool: false } as const;
const BOOLS: ReadonlyMap<string, boolean> = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);
const FLAG = /^--?([^=\d.-][^=]*)(=?)/;

/** For a word such as `TAG=v1`, with which make and just set a variable. */
export function adviceOnSetting(word: string): string | undefined {
  const name = /^([A-Z_][A-Z\d_]*)=/.exec(word)?.[1];
  return name && `to give a top-level binding a value, write --set ${name}=…`;
}

function badArgument(callee: Command | Template, problem: string, advice?: string): PerchError {
  const names = callee.args.map((arg) => (callee.kind === "template" ? arg.name : `-${arg.name}`));
  const help = names.length > 0 ? `${callee.name} takes ${names.join(", ")}` : `${callee.name} takes no arguments`;
  return new PerchError("bad_argument", `${callee.name}: ${problem}`, { help: advice ?? help });
}

export function missingArgument(callee: Command | Template, arg: Arg): PerchError {
  return badArgument(callee, `the argument "${arg.name}" is required`);
}

function leftOut(arg: Arg): Given {
  if (arg.default) return { arg, kind: "default", word: arg.default };
  if (arg.rest) return { arg, kind: "rest", words: [] };
  return arg.optional ? { arg, kind: "empty", value: EMPTY_ARGUMENT[arg.type] } : { arg, kind: "missing" };
}

function fill(
  callee: Command | Template,
  slots: readonly Arg[],
  positionals: readonly Text[],
  given: Map<Arg, Given>,
): Given[] {
  let next = 0;
  for (const arg of slots) {
    const word = positionals[next];
    if (word === undefined) break;
    const named = given.get(arg);
    if (arg.rest) {
      given.set(arg, {
        arg,
        kind: "rest",
        words: [...(named?.kind === "rest" ? named.words : []), ...positionals.slice(next)],
      });
      next = positionals.length;
    } else if (!named) {
      given.set(arg, { arg, kind: "word", word });
      next += 1;
    }
  }
  const surplus = positionals[next];
  if (surplus !== undefined)
    throw badArgument(callee, `"${show(surplus)}" is one argument too many`, adviceOnSetting(show(surplus)));
  return callee.args.map((arg) => given.get(arg) ?? leftOut(arg));
}

/** A template takes plain positionals, in the order of its `arg` blocks. */
export function bindPositionals(template: Template, words: readonly Text[]): Given[] {
  return fill(template, template.args, words, new Map());
}

/**
 * Flags and positionals in any order. A word that starts with unknown text is taken for a positional. Throws
 * `bad_argument` for an unknown flag or a surplus word.
 */
export function bindArguments(command: Command, words: readonly Text[]): Given[] {
  const given = new Map<Arg, Given>();
  const positionals: Text[] = [];
  let flagsEnded = false;
  for (let index = 0; index < words.length; index += 1) {
    const word = words[index] ?? "";
    const flag = flagsEnded ? null : FLAG.exec(prefixOf(word));
    if (!flagsEnded && known(word) === "--") flagsEnded = true;
    else if (!flag) positionals.push(word);
    else {
      const arg = command.args.find(({ name }) => name === flag[1]);
      if (!arg) throw badArgument(command, `there is no flag "${flag[0].replace(/=$/, "")}"`);
      const value = flag[2] ? dropPrefix(word, flag[0].length) : arg.type === "bool" ? "true" : words[(index += 1)];
      if (value === undefined) throw badArgument(command, `the flag "${flag[0]}" needs a value`);
      const earlier = given.get(arg);
      const others = earlier?.kind === "rest" ? earlier.words : [];
      given.set(arg, arg.rest ? { arg, kind: "rest", words: [...others, value] } : { arg, kind: "word", word: value });
    }
  }
  const slots = command.args.filter((arg) => arg.index !== undefined || arg.rest);
  const order = (arg: Arg): number => arg.index ?? slots.length;
  return fill(
    command,
    slots.toSorted((left, right) => order(left) - order(right)),
    positionals,
    given,
  );
}

function typed({ type }: Arg, text: string): Value | undefined {
  switch (type) {
    case "string":
      return text;
    case "bool":
      return BOOLS.get(text);
    case "int":
      return /^[-+]?\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
    case "float":
      return /^-?\d+(\.\d+)?$/.test(text) ? numeral(text) : toNumber(text);
  }
}

/** A word as the argument's type. Throws `bad_argument` if it is not of that type or not among the `choices`. */
export function convertArgument(callee: Command | Template, arg: Arg, text: string): Value {
  const value = typed(arg, text);
  if (value === undefined) {
    const wanted = { string: "text", int: "a whole number", float: "a number", bool: "true, false, 1 or 0" }[arg.type];
    throw badArgument(callee, `"${arg.name}" must be ${wanted}, not "${text}"`);
  }
  if (arg.choices && !arg.choices.includes(text)) {
    throw badArgument(callee, `"${arg.name}" must be one of ${arg.choices.join(", ")}, not "${text}"`);
  }
  return value;
}

/** The binding that holds the number of a `rest` argument's items. */
export function countName(arg: Arg): string {
  return `${arg.name}_count`;
}

/** A command as a command line names it, with the words that are its own. */
export interface CommandLine {
  readonly name: string;
  readonly words: readonly string[];
}

/** Whether the command takes one more word after these. If not, that word may start the next command of the line. */
export function hasPlaceFor(command: Command, words: readonly string[], word: string): boolean {
  if (command.kind !== "command" || command.proxyArgs) return true;
  try {
    bindArguments(command, [...words, word]);
    return true;
  } catch (error) {
    if (error instanceof PerchError) return false;
    throw error;
  }
}

/** What `${proxy_args}` holds of a command's words. A command of one line leaves out a `--` before them. */
export function forwardedWords<Item extends Text>(
  { span, extent, body }: Command,
  words: readonly Item[],
): readonly Item[] {
  const isOneLine = body.length > 0 && extent.end === span.end;
  return isOneLine && known(words[0] ?? "") === "--" ? words.slice(1) : words;
}
