// The expressions of a justfile, and a cursor over its text.
import { DEEPEST_NESTING, type SourceText, syntaxFault, tooDeep } from "../model/source.ts";

export type Expression =
  | { readonly kind: "text"; readonly text: string }
  /** A string after `x`, in which `~` and `$NAME` expand. */
  | { readonly kind: "expanded"; readonly text: string }
  | { readonly kind: "backticks"; readonly text: string }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: "+" | "&&" | "||" | "==" | "!=" | "=~" | "!~"; readonly operands: readonly Expression[] }
  | { readonly kind: "if"; readonly condition: Expression; readonly yes: Expression; readonly no: Expression };

export const NAME = /[A-Za-z_][\w-]*/y;
const BLANKS = /(?:[ \t]|\\\n)*/y;
const BLANKS_AND_LINES = /(?:\s|\\\n|#.*)*/y;
const STRING = /([xf]?)('''|"""|```|['"`])/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "\n": "" };

const textOf = (text: string): Expression => ({ kind: "text", text });

function unindent(text: string): string {
  const lines = text.replace(/^[ \t]*\n/, "").split("\n");
  const margin = lines.reduce(
    (least, line) => (line.trim() === "" ? least : Math.min(least, line.search(/\S/))),
    Infinity,
  );
  return lines.map((line) => (line.trim() === "" ? "" : line.slice(margin))).join("\n");
}

function unescape(text: string): string {
  return text.replaceAll(/\\(?:u\{([\da-fA-F]{1,5})\}|(.))/gs, (_, code: string | undefined, mark: string) =>
    code === undefined ? (ESCAPES[mark] ?? mark) : String.fromCodePoint(Number.parseInt(code, 16)),
  );
}

export class Cursor {
  readonly file: SourceText;
  at = 0;
  /** Inside brackets, a line end is a blank. */
  #brackets = 0;
  #depth: number;

  constructor(file: SourceText, depth = 0) {
    this.file = file;
    this.#depth = depth;
  }

  get isAtEnd(): boolean {
    return this.at >= this.file.text.length;
  }

  /** Moves past a sticky pattern, with no regard for blanks. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.file.text) ?? undefined;
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  take(pattern: RegExp): string | undefined {
    this.match(this.#brackets > 0 ? BLANKS_AND_LINES : BLANKS);
    return this.match(pattern)?.[0];
  }

  expect(pattern: RegExp, what: string): string {
    return this.take(pattern) ?? this.fail(`expected ${what}`);
  }

  fail(message: string): never {
    throw syntaxFault(this.file, this.at, message, "`just --summary` checks a justfile");
  }

  /** Reads up to a closing bracket, whose opening one has been taken. */
  within<Inside>(closing: RegExp, what: string, read: () => Inside): Inside {
    this.#brackets++;
    const inside = read();
    this.expect(closing, what);
    this.#brackets--;
    return inside;
  }

  list(closing: ")" | "]"): Expression[] {
    const [ahead, end] = closing === ")" ? [/(?=\))/y, /\)/y] : [/(?=\])/y, /\]/y];
    return this.within(end, `\`${closing}\``, () => {
      const items: Expression[] = [];
      while (this.take(ahead) === undefined) {
        items.push(this.expression());
        // An attribute's keyword argument.
        if (this.take(/=(?![=~])/y)) items.push(this.expression());
        if (!this.take(/,/y)) break;
      }
      return items;
    });
  }

  /** Text up to the line's end, with its `{{…}}`. */
  interpolated(plain: RegExp): Expression[] {
    const pieces: Expression[] = [];
    for (;;) {
      const text = this.match(plain)?.[0];
      if (text) pieces.push(textOf(text));
      else if (this.match(/\{\{\{\{/y)) pieces.push(textOf("{{"));
      else if (this.match(/\{\{/y)) pieces.push(this.within(/\}\}/y, "`}}`", () => this.expression()));
      else return pieces;
    }
  }

  #string(prefix: string, mark: string): Expression {
    const { text: source } = this.file;
    const start = this.at;
    while (!source.startsWith(mark, this.at)) {
      if (this.isAtEnd) throw syntaxFault(this.file, start - mark.length, "this quote is never closed");
      this.at += mark.startsWith('"') && source[this.at] === "\\" ? 2 : 1;
    }
    const raw = source.slice(start, this.at);
    this.at += mark.length;
    const lines = mark.length > 1 ? unindent(raw) : raw;
    const text = mark.startsWith('"') ? unescape(lines) : lines;
    if (mark.startsWith("`")) return { kind: "backticks", text };
    if (prefix !== "f") return { kind: prefix === "x" ? "expanded" : "text", text };
    const inner = new Cursor({ path: this.file.path, text }, this.#depth);
    return { kind: "+", operands: inner.interpolated(/(?:[^{]|\{(?!\{))+/y) };
  }

  /** What may stand as a parameter's default without brackets. */
  value(): Expression {
    this.take(/(?:)/y);
    const opening = this.match(STRING);
    if (opening) return this.#string(opening[1] ?? "", opening[2] ?? "");
    if (this.take(/\(/y)) return this.within(/\)/y, "`)`", () => this.expression());
    const name = this.expect(NAME, "a value");
    return this.match(/\(/y) ? { kind: "call", name, args: this.list(")") } : { kind: "name", name };
  }

  #conditional(): Expression {
    const branch = (): Expression => {
      this.expect(/\{/y, "`{`");
      return this.within(/\}/y, "`}`", () => this.expression());
    };
    const [condition, yes] = [this.expression(), branch()];
    this.expect(/\s*else\b/y, "`else`");
    return { kind: "if", condition, yes, no: this.take(/(?=if\b)/y) === undefined ? branch() : this.expression() };
  }

  #sum(): Expression {
    const operands: Expression[] = [];
    for (let sign: string | undefined = this.take(/\//y) ?? "+"; sign !== undefined; sign = this.take(/[+/]/y)) {
      if (sign === "/") operands.push(textOf("/"));
      operands.push(this.take(/if(?![\w-])/y) ? this.#conditional() : this.value());
    }
    return operands.length === 1 && operands[0] ? operands[0] : { kind: "+", operands };
  }

  #comparison(): Expression {
    const left = this.#sum();
    const sign = this.take(/[=!][=~]/y);
    const kind = (["==", "!=", "=~", "!~"] as const).find((each) => each === sign);
    return kind ? { kind, operands: [left, this.#sum()] } : left;
  }

  /** `&&` binds tighter than `||`. */
  expression(kind: "&&" | "||" = "||"): Expression {
    if (++this.#depth > 2 * DEEPEST_NESTING) throw tooDeep(this.file, this.at);
    const left = kind === "||" ? this.expression("&&") : this.#comparison();
    const goesOn = this.take(kind === "||" ? /\|\|/y : /&&/y);
    const result: Expression = goesOn ? { kind, operands: [left, this.expression(kind)] } : left;
    this.#depth--;
    return result;
  }
}
