// Reads the part of sed's language that only edits and prints the current line.
import { MAX_SED_COMMANDS } from "../../../solver/limits.ts";
import { giveUp, naturalNumber } from "./filter.ts";
import { PosixRegex } from "./posix_regex.ts";
import type { Dialect } from "./regex_syntax.ts";

export type Address = number | "$" | PosixRegex;

export interface Substitution {
  readonly name: "s";
  readonly regex: PosixRegex;
  /** A number stands for that group, and 0 for the whole match. */
  readonly replacement: readonly (string | number)[];
  readonly replacesAll: boolean;
  readonly prints: boolean;
}

export type Action =
  | Substitution
  | { readonly name: "y"; readonly table: ReadonlyMap<string, string> }
  | { readonly name: "d" | "p" | "q" }
  | { readonly name: "{"; readonly commands: readonly SedCommand[] };

export interface SedCommand {
  readonly from: Address | undefined;
  readonly to: Address | undefined;
  readonly negated: boolean;
  readonly action: Action;
}

const DELIMITER = /^[/|#:,@!%~=;_+?]/;

export class SedScript {
  readonly commands: readonly SedCommand[];
  #rest: string;
  #count = 0;
  readonly #dialect: Dialect;

  constructor(script: string, dialect: Dialect) {
    this.#rest = script;
    this.#dialect = dialect;
    this.commands = this.#commands();
    if (this.#rest !== "") giveUp();
  }

  #take(pattern: RegExp): string | undefined {
    const text = pattern.exec(this.#rest)?.[0];
    this.#rest = this.#rest.slice(text?.length);
    return text;
  }

  #commands(): SedCommand[] {
    const commands: SedCommand[] = [];
    for (;;) {
      this.#take(/^[ \t\n;]*/);
      if (this.#rest === "" || this.#rest.startsWith("}")) return commands;
      if ((this.#count += 1) > MAX_SED_COMMANDS) giveUp();
      commands.push(this.#command());
      // BSD's sed needs this before a `}` too.
      if (this.#take(/^[ \t]*([;\n]|$)/) === undefined) giveUp();
    }
  }

  #command(): SedCommand {
    const from = this.#address();
    const to = from !== undefined && this.#take(/^,/) ? (this.#address() ?? giveUp()) : undefined;
    const negated = this.#take(/^ *!? */)?.includes("!") ?? false;
    const action = this.#action();
    return to !== undefined && action.name === "q" ? giveUp() : { from, to, negated, action };
  }

  #address(): Address | undefined {
    if (this.#take(/^\$/)) return "$";
    if (this.#take(/^\//)) return this.#regex("/");
    const digits = this.#take(/^\d+/);
    return digits === undefined ? undefined : naturalNumber(digits) || giveUp();
  }

  #action(): Action {
    const name = this.#take(/^./);
    if (name === "d" || name === "p" || name === "q") return { name };
    if (name === "s") return this.#substitution();
    if (name === "y") return this.#translation();
    if (name !== "{") giveUp();
    const commands = this.#commands();
    return this.#take(/^\}/) ? { name, commands } : giveUp();
  }

  /** The characters up to the next `delimiter`, each with the backslash before it if it has one. */
  #delimited(delimiter: string): string[] {
    const items: string[] = [];
    for (;;) {
      const item = this.#take(/^(\\[^]|[^\\\n])/) ?? giveUp();
      if (item === delimiter) return items;
      items.push(item);
    }
  }

  #regex(delimiter: string): PosixRegex {
    let pattern = "";
    for (;;) {
      // A delimiter inside brackets does not end the pattern.
      const bracket = this.#take(/^\[\^?\]?(\[:\w+:\]|(?!\[:)[^\]\n])*\]/);
      const item = bracket ?? this.#take(/^(\\.|[^\\\n])/) ?? giveUp();
      if (item === delimiter) return new PosixRegex(pattern, this.#dialect);
      const escapesDelimiter = item.includes(`\\${delimiter}`);
      // Without its backslash, the delimiter is an operator to some seds and a character to others.
      if (item === "[" || (escapesDelimiter && (bracket || "|+?".includes(delimiter)))) giveUp();
      pattern += escapesDelimiter ? delimiter : item;
    }
  }

  #translation(): Action {
    const delimiter = this.#take(DELIMITER) ?? giveUp();
    const [from, to] = [this.#delimited(delimiter), this.#delimited(delimiter)];
    const table = new Map(from.map((character, at) => [character, to[at] ?? giveUp()]));
    // Seds differ on escapes, and on a character that is listed twice.
    if (table.size !== from.length || to.length !== from.length || !/^[ -[\]-~]+$/.test([...from, ...to].join("")))
      giveUp();
    for (const [character, other] of table) this.#dialect.log?.translates(character, other);
    return { name: "y", table };
  }

  #substitution(): Substitution {
    const delimiter = this.#take(DELIMITER) ?? giveUp();
    const regex = this.#regex(delimiter);
    const replacement = this.#delimited(delimiter).map((item) => {
      if (!item.startsWith("\\")) return item === "&" ? 0 : item;
      const escaped = item.slice(1);
      if (/[1-9]/.test(escaped)) return Number(escaped) <= regex.groupCount ? Number(escaped) : giveUp();
      // `\n`, `\t`, `\U` and their like are extensions.
      return /[0A-Za-z]/.test(escaped) ? giveUp() : escaped;
    });
    this.#dialect.log?.writes(replacement.filter((part) => typeof part === "string").join(""));
    // A number among the flags is left out, since BusyBox counts matches in its own way.
    const flags = this.#take(/^(pg|g?p?)(?!\w)/) ?? giveUp();
    return { name: "s", regex, replacement, replacesAll: flags.includes("g"), prints: flags.includes("p") };
  }
}
