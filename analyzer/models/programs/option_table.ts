// The notation in which the table of programs lists each program's options.
import type { Text } from "../../../language/mod.ts";

export interface Syntax {
  /**
   * The options end at the first operand, as for a program that starts another. A function says of the operands so
   * far whether the options have ended.
   */
  readonly ordered?: boolean | ((operands: readonly Text[]) => boolean);
  /** The options end after one of these, as after Python's `-m`. */
  readonly endAfter?: string;
  /** `-name` is one option, in any letter case, and not a row of letters. */
  readonly longNames?: boolean;
  /** A long option may be cut short while it stays unique. */
  readonly abbreviates?: boolean;
}

export interface Option {
  readonly names: readonly string[];
  /** Nothing, a value, or a value only if it is attached. */
  readonly takes: "" | "=" | "[=]";
}

/**
 * A program's options, with blanks between them and `|` between the names of one:
 * `"-o|--output= -s|--silent --color[=]"`. Of two entries for one name, the later counts.
 */
export class OptionTable {
  readonly listing: string;
  readonly syntax: Syntax;
  #byName: ReadonlyMap<string, Option> | undefined;

  constructor(listing: string, syntax: Syntax = {}) {
    this.listing = listing;
    this.syntax = syntax;
  }

  /** The option that is written so. `--no-name` is a switch wherever there is a `--name`, and the reverse. */
  find(written: string): Option | undefined {
    const byName = (this.#byName ??= index(this.listing));
    const listed = byName.get(written);
    if (listed || !written.startsWith("--")) return listed;
    const opposite = written.startsWith("--no-") ? `--${written.slice(5)}` : `--no-${written.slice(2)}`;
    if (byName.has(opposite)) return { names: [written], takes: "" };
    if (!this.syntax.abbreviates) return undefined;
    const matches = new Set([...byName].filter(([name]) => name.startsWith(written)).map(([, option]) => option));
    return matches.size === 1 ? [...matches][0] : undefined;
  }
}

function index(listing: string): Map<string, Option> {
  const byName = new Map<string, Option>();
  for (const entry of listing.split(/\s+/)) {
    const takes = entry.endsWith("[=]") ? "[=]" : entry.endsWith("=") ? "=" : "";
    const option: Option = { names: entry.slice(0, entry.length - takes.length).split("|"), takes };
    for (const name of option.names) byName.set(name, option);
  }
  return byName;
}

/** The options of a program that knows `--help` and `--version`. */
export function table(listing: string, syntax?: Syntax): OptionTable {
  return new OptionTable(`--help --version ${listing}`, syntax);
}

/** The options of a program that reads them as `getopt_long` does. */
export function gnu(listing: string, syntax?: Syntax): OptionTable {
  return table(listing, { abbreviates: true, ...syntax });
}

export const ORDERED: Syntax = { ordered: true };
