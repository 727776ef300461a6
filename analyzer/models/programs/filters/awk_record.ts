import { type EditLog, literalRun } from "../../../domain/edit_log.ts";
import { bounded, giveUp } from "./filter.ts";

/** The line that an awk program is looking at, and its fields. */
export class AwkRecord {
  readonly number: number;
  fields: readonly string[] = [];
  /** The program has changed it. */
  isRebuilt = false;
  /** `undefined` if awks differ on it. */
  #line: string | undefined;
  readonly #separator: string | RegExp;
  readonly #log: EditLog | undefined;

  constructor(line: string, number: number, separator: string | RegExp, log: EditLog | undefined) {
    this.number = number;
    this.#separator = separator;
    this.#log = log;
    this.#split(line);
  }

  #split(line: string): void {
    const separator = this.#separator;
    // Some awks split at these too.
    if (separator === " " && /[\v\f\r]/.test(line)) giveUp();
    // The expressions that are computed hold only blanks and punctuation.
    if (typeof separator === "string") this.#log?.seeks(line, [literalRun(separator)]);
    this.fields = separator === " " ? (line.match(/[^ \t]+/g) ?? []) : line === "" ? [] : line.split(separator);
    this.#line = line;
  }

  field(index: number): string {
    return index < 0 ? giveUp() : index === 0 ? (this.#line ?? giveUp()) : (this.fields[index - 1] ?? "");
  }

  /** Some awks assign `$index` to itself here, and others do nothing. */
  mayAssign(index: number): void {
    const [line, fields] = [this.#line, this.fields];
    this.assign(index, this.field(index));
    if (this.fields.join("\n") !== fields.join("\n")) giveUp();
    if (this.#line !== line) this.#line = undefined;
  }

  /** An assignment to `$index`. One to a field that is missing would also make fields. */
  assign(index: number, text: string): void {
    this.isRebuilt = true;
    if (index === 0) return this.#split(text);
    this.fields = index > this.fields.length ? giveUp() : this.fields.with(index - 1, text);
    this.#line = bounded(this.fields.join(" "));
  }
}
