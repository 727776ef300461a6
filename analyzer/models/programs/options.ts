import { dropPrefix, known, prefixOf, type Text } from "../../../language/mod.ts";
import { isAmong } from "./words.ts";

export interface Syntax {
  /** The first operand ends the options, as for a program that starts another. */
  readonly ordered?: boolean;
  /** `-name` is one option, in any letter case, and not a row of letters. */
  readonly longNames?: boolean;
}

/** A command line as `getopt` reads it. Lists of names are written with blanks between them: `"-o --output"`. */
export class Options {
  readonly operands: Text[] = [];
  readonly given: { readonly name: string; readonly value: Text | undefined }[] = [];

  /** `valued` lists the options that take a value. */
  constructor(args: readonly Text[], valued = "", syntax: Syntax = {}) {
    for (let at = 0; at < args.length; at += 1) {
      const arg = args[at] ?? "";
      const start = prefixOf(arg);
      const isOption = start.startsWith("-") && start.length > 1;
      if (arg === "--" || (!isOption && syntax.ordered)) {
        this.operands = this.operands.concat(args.slice(arg === "--" ? at + 1 : at));
        break;
      }
      if (!isOption) this.operands.push(arg);
      else if (start.startsWith("--") || syntax.longNames) at += this.#long(arg, args[at + 1], valued, syntax);
      else at += this.#letters(arg, args[at + 1], valued);
    }
  }

  /** `#long` and `#short` return how many further arguments they used. */
  #long(arg: Text, next: Text | undefined, valued: string, { longNames }: Syntax): number {
    const [written = "", attached] = prefixOf(arg).split("=", 2);
    const name = longNames ? written.toLowerCase() : written;
    const takesNext = attached === undefined && isAmong(name, valued);
    const value = attached === undefined ? undefined : dropPrefix(arg, written.length + 1);
    this.given.push({ name, value: takesNext ? next : value });
    return takesNext ? 1 : 0;
  }

  #letters(arg: Text, next: Text | undefined, valued: string): number {
    const letters = prefixOf(arg);
    for (let at = 1; at < letters.length; at += 1) {
      const name = `-${letters.charAt(at)}`;
      if (isAmong(name, valued)) {
        const rest = dropPrefix(arg, at + 1);
        const takesNext = known(rest) === "";
        this.given.push({ name, value: takesNext ? next : rest });
        return takesNext ? 1 : 0;
      }
      this.given.push({ name, value: undefined });
    }
    return 0;
  }

  has(names: string): boolean {
    return this.given.some(({ name }) => isAmong(name, names));
  }

  values(names: string): Text[] {
    return this.given.flatMap(({ name, value }) => (value !== undefined && isAmong(name, names) ? [value] : []));
  }

  /** The last one counts. */
  value(names: string): Text | undefined {
    return this.values(names).at(-1);
  }
}
