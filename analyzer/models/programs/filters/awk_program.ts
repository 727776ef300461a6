// Reads the part of awk that picks lines, and edits and prints their fields. It has no loops, no redirections, and no
// variables but the two separators.
import type { EditLog } from "../../../domain/edit_log.ts";
import { MAX_AWK_PROGRAM } from "../../../solver/limits.ts";
import type { AwkRecord } from "./awk_record.ts";
import { ascii, bounded, giveUp, naturalNumber } from "./filter.ts";
import { PosixRegex } from "./posix_regex.ts";

/** Text from the input is compared as a number if it looks like one. A string from the program never is. */
type Value = number | { readonly text: string; readonly isInput: boolean };
type Expression = (record: AwkRecord) => Value;
type Condition = (record: AwkRecord) => boolean;

/** What is neither `exit` nor `next` may change the record, and gives what it prints. */
export type Statement = "exit" | "next" | ((record: AwkRecord, lineEnd: string) => string);

export interface AwkRule {
  readonly when: Condition | "END";
  readonly statements: readonly Statement[];
}

const PRINT_LINE: Statement = (record, lineEnd) => record.field(0) + lineEnd;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", '"': '"', "\\": "\\" };

function textOf(value: Value): string {
  return typeof value === "number" ? String(value) : value.text;
}

/** Awks differ on hexadecimal, `inf`, `nan` and trailing blanks, so only the plain cases are told apart. */
function numberOf(value: Value): number | undefined {
  if (typeof value === "number") return value;
  if (!value.isInput || !/^\s*([\d.+-]|inf|nan)/i.test(value.text)) return undefined;
  return /^\d+\.\d+\./.test(value.text) ? undefined : naturalNumber(value.text);
}

function compare(left: Value, operator: string, right: Value): boolean {
  const hasString = [left, right].some((value) => typeof value !== "number" && !value.isInput);
  // A missing field equals zero in some awks.
  if (!hasString && [left, right].some((value) => textOf(value).trim() === "")) giveUp();
  const [one, other] = hasString ? [] : [numberOf(left), numberOf(right)];
  if (operator === "==" || operator === "!=") return (textOf(left) === textOf(right)) === (operator === "==");
  // The order of text depends on the locale.
  if (one === undefined || other === undefined) giveUp();
  return one === other ? operator.endsWith("=") : one < other === operator.startsWith("<");
}

function isTrue(value: Value): boolean {
  // BusyBox reads blanks as zero.
  if (/^\s+$/.test(textOf(value))) giveUp();
  const number = numberOf(value);
  return number === undefined ? textOf(value) !== "" : number !== 0;
}

export function unescaped(text: string): string {
  return text.replaceAll(/\\(.?)/gs, (_, escaped: string) => ESCAPES[escaped] ?? giveUp());
}

/** `printf` with as many values as its format has `%s`. BusyBox reads a format's backslashes a second time. */
function formatted([format = "", ...values]: readonly string[]): string {
  const parts = format.split("%s");
  if (parts.length !== values.length + 1 || /[%\\]/.test(parts.join(""))) giveUp();
  return parts.map((part, at) => part + (values[at] ?? "")).join("");
}

export class AwkProgram {
  readonly rules: AwkRule[] = [];
  /** What a first rule `BEGIN { … }` assigns to `FS` and `ORS`. */
  readonly separators = new Map<string, string>();
  #rest: string;
  #isPrinting = false;
  readonly #log: EditLog | undefined;

  constructor(source: string, log: EditLog | undefined) {
    this.#log = log;
    this.#rest = source.length > MAX_AWK_PROGRAM ? giveUp() : source;
    this.#take(/^\s*/);
    if (this.#take(/^BEGIN *\{\s*/)) this.#separators();
    while (this.#rest !== "") {
      this.rules.push(this.#rule());
      this.#take(/^;?\s*/);
    }
  }

  /** Takes a token and the blanks after it. */
  #take(pattern: RegExp): string | undefined {
    const token = pattern.exec(this.#rest)?.[0];
    if (token !== undefined) this.#rest = this.#rest.slice(token.length).replace(/^[ \t]+/, "");
    return token;
  }

  #closed<T>(inner: T): T {
    return this.#take(/^\)/) ? inner : giveUp();
  }

  #separators(): void {
    while (!this.#take(/^\}\s*;?\s*/)) {
      const name = this.#take(/^(FS|ORS)(?= *=)/) ?? giveUp();
      this.#take(/^=/);
      this.separators.set(name, this.#string() ?? giveUp());
      this.#endStatement();
    }
  }

  #endStatement(): void {
    if (this.#take(/^([;\n]\s*|(?=\}))/) === undefined) giveUp();
  }

  #rule(): AwkRule {
    const when = this.#take(/^END(?= *\{)/) ? "END" : this.#rest.startsWith("{") ? () => true : this.#either();
    if (!this.#take(/^\{\s*/)) return /^([;\n]|$)/.test(this.#rest) ? { when, statements: [PRINT_LINE] } : giveUp();
    const statements: Statement[] = [];
    while (!this.#take(/^\}/)) {
      statements.push(this.#statement());
      this.#endStatement();
    }
    return { when, statements };
  }

  #statement(): Statement {
    if (this.#take(/^exit\b/)) return "exit";
    if (this.#take(/^next\b/)) return "next";
    if (this.#take(/^\$1 *= *\$1\b/))
      return (record) => {
        record.assign(1, record.field(1));
        return "";
      };
    const substitution = this.#take(/^g?sub\(/);
    if (substitution) return this.#closed(this.#substitution(substitution === "gsub("));
    if (this.#take(/^printf\b/)) {
      const items = this.#take(/^\(/) ? this.#closed(this.#items()) : this.#items();
      return (record) => formatted(items(record));
    }
    if (!this.#take(/^print\b/)) giveUp();
    if (/^[;\n}]/.test(this.#rest)) return PRINT_LINE;
    const items = this.#items();
    return (record, lineEnd) => items(record).join(" ") + lineEnd;
  }

  /** The values that a statement prints. */
  #items(): (record: AwkRecord) => string[] {
    this.#isPrinting = true;
    const items = [this.#concatenation()];
    while (this.#take(/^,/)) items.push(this.#concatenation());
    this.#isPrinting = false;
    return (record) => items.map((item) => textOf(item(record)));
  }

  #substitution(replacesAll: boolean): Statement {
    const regex = this.#regex();
    const replacement = (this.#take(/^,/) && this.#string()) ?? giveUp();
    const index = this.#take(/^, *\$/) ? this.#number() : () => 0;
    if (/[&\\]/.test(replacement)) giveUp();
    this.#log?.writes(replacement);
    return (record) => {
      const text = record.field(index(record));
      const matches = replacesAll ? [...regex.findAll(text)] : [regex.find(text) ?? []].flat();
      // Awks differ on which empty matches count.
      if (matches.some(({ start, end }) => start === end)) giveUp();
      const kept = [0, ...matches.map(({ end }) => end)].map((from, at) => text.slice(from, matches[at]?.start));
      if (matches.length > 0) record.assign(index(record), bounded(kept.join(replacement)));
      // BusyBox assigns even if nothing matched.
      else record.mayAssign(index(record));
      return "";
    };
  }

  #either(): Condition {
    const left = this.#both();
    if (!this.#take(/^\|\|/)) return left;
    const right = this.#either();
    return (record) => left(record) || right(record);
  }

  #both(): Condition {
    const left = this.#condition();
    if (!this.#take(/^&&/)) return left;
    const right = this.#both();
    return (record) => left(record) && right(record);
  }

  #condition(): Condition {
    if (this.#take(/^!(?= *[/(])/)) {
      const negated = this.#condition();
      return (record) => !negated(record);
    }
    if (this.#take(/^\(/)) return this.#closed(this.#either());
    if (this.#rest.startsWith("/")) {
      const regex = this.#regex();
      return (record) => regex.test(record.field(0));
    }
    const left = this.#concatenation();
    const operator = this.#take(/^(!?~|[=!]=|[<>]=?)/);
    if (operator === undefined) return (record) => isTrue(this.#read(left(record)));
    if (operator.endsWith("~")) {
      const regex = this.#regex();
      return (record) => regex.test(textOf(left(record))) === (operator === "~");
    }
    const right = this.#concatenation();
    return (record) => compare(this.#read(left(record)), operator, this.#read(right(record)));
  }

  #read(value: Value): Value {
    this.#log?.reads(textOf(value));
    return value;
  }

  #regex(): PosixRegex {
    const pattern = (this.#take(/^\/(?!=)(\\.|[^\\/\n])+\//) ?? giveUp()).slice(1, -1);
    // Older awks lack counted repeats, and a backslash in brackets is an escape to awk alone.
    if (/\{|\[.*\\.*\]/.test(pattern)) giveUp();
    return new PosixRegex(pattern, { extended: true, log: this.#log });
  }

  #concatenation(): Expression {
    const left = this.#term();
    if (!/^[\w$"]/.test(this.#rest)) return left;
    const right = this.#concatenation();
    return (record) => ({ text: bounded(textOf(left(record)) + textOf(right(record))), isInput: false });
  }

  #term(): Expression {
    if (this.#take(/^\$/)) {
      const index = this.#take(/^\(/) ? this.#closed(this.#difference()) : this.#number();
      return (record) => {
        const text = record.field(index(record));
        // Awks differ on whether a changed line or field can still be a number.
        return record.isRebuilt && /^\d+$/.test(text) ? giveUp() : { text, isInput: true };
      };
    }
    const caseChange = this.#take(/^to(lower|upper)\(/);
    if (caseChange) {
      const inner = this.#closed(this.#concatenation());
      const method = caseChange === "tolower(" ? "toLowerCase" : "toUpperCase";
      return (record) => ({ text: ascii(textOf(inner(record)))[method](), isInput: false });
    }
    if (this.#take(/^substr\(/)) return this.#closed(this.#substring());
    const text = this.#string();
    // A number that is printed is digits of the program's own too.
    if (this.#isPrinting) this.#log?.writes(text ?? "0");
    return text === undefined ? this.#number() : () => ({ text, isInput: false });
  }

  #string(): string | undefined {
    const quoted = this.#take(/^"(\\.|[^\\"\n])*"/);
    return quoted && unescaped(quoted.slice(1, -1));
  }

  #substring(): Expression {
    const whole = this.#concatenation();
    const start = this.#take(/^,/) ? this.#number() : giveUp();
    const length = this.#take(/^,/) ? this.#number() : () => Infinity;
    return (record) => {
      // Awks differ on a start before the first character.
      const from = (start(record) || giveUp()) - 1;
      return { text: ascii(textOf(whole(record))).slice(from, from + length(record)), isInput: false };
    };
  }

  #difference(): (record: AwkRecord) => number {
    const left = this.#number();
    const right = this.#take(/^-/) ? this.#number() : () => 0;
    return (record) => left(record) - right(record);
  }

  #number(): (record: AwkRecord) => number {
    const word = this.#take(/^[\w.]+/);
    if (word === "NF") return ({ fields }) => fields.length;
    if (word === "NR") return ({ number }) => number;
    const constant = naturalNumber(word);
    return () => constant;
  }
}
