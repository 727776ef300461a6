import { bounded, giveUp } from "./filter.ts";

/** The line that an awk program is looking at, and its fields. */
export class AwkRecord {
  readonly number: number;
  readonly fields: readonly string[];
  isRebuilt = false;
  #line: string;

  constructor(line: string, number: number, separator: string | RegExp) {
    // Some awks split at these too.
    if (separator === " " && /[\v\f\r]/.test(line)) giveUp();
    this.fields = separator === " " ? (line.match(/[^ \t]+/g) ?? []) : line === "" ? [] : line.split(separator);
    this.number = number;
    this.#line = line;
  }

  field(index: number): string {
    return index < 0 ? giveUp() : index === 0 ? this.#line : (this.fields[index - 1] ?? "");
  }

  /** What `$1 = $1` does. On an empty line it would also make a field. */
  rebuild(): void {
    this.#line = this.fields.length === 0 ? giveUp() : bounded(this.fields.join(" "));
    this.isRebuilt = true;
  }
}
