// Reads a command line by a program's option table.
//
// The word after an option that the table lacks may be that option's value or an operand. Where the word's shape does
// not tell, the program is described once for each reading, so that neither hides what the other would show.
import { dropPrefix, known, prefixOf, show, type Text } from "../../../language/mod.ts";
import { isOnlyOptions } from "../../domain/lost_options.ts";
import type { Behaviour, Call } from "./call.ts";
import { type Option, type OptionTable, table as listed } from "./option_table.ts";
import { isAmong, nameSet } from "./words.ts";

/** A URL, or `user@host`. */
const ADDRESS = /^[a-z][a-z\d+.-]*:\/\/|^[\w.-]+@[\w[]/i;
/** A count, a size or a duration. */
const QUANTITY = /^\d+(?:\.\d+)?[a-z]{0,2}$/i;

export interface Given {
  /** All the names that the option has. */
  readonly names: readonly string[];
  readonly value: Text | undefined;
}

function isOption(word: Text): boolean {
  const start = prefixOf(word);
  return start.length > 1 && start.startsWith("-");
}

/** A model asks this of each given option for each that it knows, and a loop is much quicker than `some`. */
function isNamed(given: Given, names: string): boolean {
  const wanted = nameSet(names);
  for (let at = 0; at < given.names.length; at += 1) if (wanted.has(given.names[at] as string)) return true;
  return false;
}

/** Lists of names are written with blanks between them, and any one of an option's names finds it. */
export class CommandLine {
  readonly operands: Text[] = [];
  readonly given: Given[] = [];
  /** Words that follow an unknown option, and may or may not be its value. */
  readonly doubtful: Text[] = [];
  hasUnknown = false;
  /** It asks for the help or the version before it names any operand. */
  onlyAsks = false;
  readonly #table: OptionTable;
  readonly #doubtfulAre: "operands" | "values";

  constructor(args: readonly Text[], table: OptionTable, doubtfulAre: "operands" | "values" = "operands") {
    this.#table = table;
    this.#doubtfulAre = doubtfulAre;
    let at = 0;
    while (at < args.length && args[at] !== "--") {
      const word = args[at] as Text;
      const next = args[at + 1];
      if (!isOption(word)) this.operands.push(word);
      else if (prefixOf(word).startsWith("--") || table.syntax.longNames) at += this.#readName(word, next);
      else at += this.#readLetters(word, next);
      at += 1;
      if (this.#hasEnded()) break;
    }
    if (args[at] === "--" && !this.#hasEnded()) at += 1;
    for (; at < args.length; at += 1) this.operands.push(args[at] as Text);
  }

  #hasEnded(): boolean {
    const { ordered, endAfter } = this.#table.syntax;
    if (endAfter !== undefined && this.has(endAfter)) return true;
    return this.operands.length > 0 && (typeof ordered === "function" ? ordered(this.operands) : ordered === true);
  }

  // The methods that read an option return how many further words they used.

  #readName(word: Text, next: Text | undefined): number {
    const [written = "", attached] = prefixOf(word).split("=", 2);
    const name = this.#table.syntax.longNames ? written.toLowerCase() : written;
    const isWhole = attached !== undefined || known(word) !== undefined;
    const option = isWhole ? this.#table.find(name) : undefined;
    if (attached === undefined) return option ? this.#add(option, undefined, next) : this.#addUnknown(name, next);
    this.hasUnknown ||= !option;
    return this.#add(option ?? { names: [name], takes: "=" }, dropPrefix(word, written.length + 1), next);
  }

  #readLetters(word: Text, next: Text | undefined): number {
    const letters = prefixOf(word);
    for (let at = 1; at < letters.length; at += 1) {
      const name = `-${letters.charAt(at)}`;
      const option = this.#table.find(name);
      const isLast = at === letters.length - 1 && known(word) !== undefined;
      if (option?.takes) return this.#add(option, isLast ? undefined : dropPrefix(word, at + 1), next);
      if (option) this.#add(option, undefined, next);
      // Digits are a count or a level, as in `head -5` and `gzip -9`.
      else if (!/\d/.test(name) && this.#addUnknown(name, isLast ? next : undefined) > 0) return 1;
    }
    return 0;
  }

  #add({ names, takes }: Option, attached: Text | undefined, next: Text | undefined): number {
    const takesNext = takes === "=" && attached === undefined;
    this.given.push({ names, value: takesNext ? next : attached });
    const asks = names.includes("--help") || (names.includes("--version") && takes === "");
    this.onlyAsks ||= asks && this.operands.length === 0;
    return takesNext ? 1 : 0;
  }

  #addUnknown(name: string, next: Text | undefined): number {
    this.hasUnknown = true;
    const mayBeValue = next !== undefined && !isOption(next) && !ADDRESS.test(show(next));
    const isQuantity = mayBeValue && QUANTITY.test(show(next));
    if (mayBeValue && !isQuantity) this.doubtful.push(next);
    const isValue = isQuantity || (mayBeValue && this.#doubtfulAre === "values");
    return this.#add({ names: [name], takes: isValue ? "=" : "" }, undefined, next);
  }

  /** The options of these names, in the order in which they were given. */
  all(names: string): Given[] {
    return this.given.filter((given) => isNamed(given, names));
  }

  has(names: string): boolean {
    return this.given.some((given) => isNamed(given, names));
  }

  values(names: string): Text[] {
    const values: Text[] = [];
    for (let at = 0; at < this.given.length; at += 1) {
      const given = this.given[at] as Given;
      if (given.value !== undefined && isNamed(given, names)) values.push(given.value);
    }
    return values;
  }

  /** The last one counts. */
  value(names: string): Text | undefined {
    return this.values(names).pop();
  }

  /** Whether this operand may be an unknown option's value instead. The only operand is taken to be one. */
  isDoubtful(operand: Text): boolean {
    return this.operands.length > 1 && this.doubtful.includes(operand);
  }
}

/** What a program does, given its command line. */
export type Model = (call: Call, line: CommandLine) => ReturnType<Behaviour>;

/** The behaviour of a program with these options. A string is the listing of a table with no special syntax. */
export function withOptions(options: OptionTable | string, model: Model): Behaviour {
  const table = typeof options === "string" ? listed(options) : options;
  return (call) => {
    const line = new CommandLine(call.args, table);
    if (line.onlyAsks && !line.hasUnknown) return call.output();
    if (line.hasUnknown) call.unknownReach();
    const asValues = line.doubtful.length > 0 ? model(call, new CommandLine(call.args, table, "values")) : undefined;
    return model(call, line) ?? asValues;
  };
}

/**
 * Hands the words after the first operand to the behaviour of that name, as `git` and `docker` do. The names that
 * share one have blanks between them. Any other subcommand has unknown reach.
 */
export function subcommand(
  call: Call,
  words: readonly Text[],
  behaviours: Readonly<Record<string, Behaviour>>,
): ReturnType<Behaviour> {
  const verb = words[0];
  if (verb === undefined) return undefined;
  if (!isOnlyOptions(verb)) call.hingesOn("subcommand", verb);
  const name = known(verb) ?? "*";
  const isListedAlone = !name.includes(" ") && Object.hasOwn(behaviours, name);
  const names = isListedAlone ? name : Object.keys(behaviours).find((each) => isAmong(name, each));
  const behaviour = names === undefined ? undefined : behaviours[names];
  return behaviour ? behaviour(call.with(words.slice(1))) : call.unknownReach();
}
