// Go's templates, as a Taskfile uses them.
import { DEEPEST_NESTING } from "../model/source.ts";
import { choice, type Condition, joined, text, unknown, type Value } from "../model/value.ts";
import { applyFunction, truthOf } from "./functions.ts";

/** The value of `.NAME`. */
export type LookUp = (name: string) => Value;

const ACTION = /\{\{(?:(-)\s)?((?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`])*?)(?:\s(-))?\}\}/y;
const TOKEN = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|[()|]|[^\s()|"`]+/g;

class Unsupported extends Error {}

/** Plain text, and the tokens of each action. */
function piecesOf(template: string): (string | string[])[] {
  const pieces: (string | string[])[] = [];
  let trimsNext = false;
  for (let at = 0; ; at = ACTION.lastIndex) {
    const start = template.indexOf("{{", at);
    const before = template.slice(at, start < 0 ? undefined : start);
    const plain: string = trimsNext ? before.trimStart() : before;
    if (start < 0) return [...pieces, plain];
    ACTION.lastIndex = start;
    const [, opening, inside, closing] = ACTION.exec(template) ?? [];
    if (inside === undefined) throw new Unsupported("a `{{` is never closed");
    pieces.push(opening ? plain.trimEnd() : plain);
    if (!inside.trimStart().startsWith("/*")) pieces.push(inside.match(TOKEN) ?? []);
    trimsNext = closing !== undefined;
  }
}

function stringOf(token: string): string {
  if (token.startsWith("`")) return token.slice(1, -1);
  return token.slice(1, -1).replaceAll(/\\(.)/g, (_, mark: string) => ({ n: "\n", t: "\t", r: "\r" })[mark] ?? mark);
}

class Renderer {
  readonly #pieces: (string | string[])[];
  readonly #lookUp: LookUp;
  readonly #locals = new Map<string, Value>();
  #depth = 0;
  #isInCondition = false;

  constructor(template: string, lookUp: LookUp) {
    this.#pieces = piecesOf(template).reverse();
    this.#lookUp = lookUp;
  }

  #nested<Result>(work: () => Result): Result {
    if (++this.#depth > DEEPEST_NESTING) throw new Unsupported("a template nests too deep");
    const result = work();
    this.#depth--;
    return result;
  }

  /** `tokens` are in reverse. */
  #operand(tokens: string[]): Value {
    const token = tokens.pop() ?? "";
    if (token === "(") {
      const inner = this.#nested(() => this.#pipeline(tokens));
      if (tokens.pop() !== ")") throw new Unsupported("a `(` in a template is never closed");
      return inner;
    }
    if (/^["`]/.test(token)) return text(stringOf(token));
    if (/^(?:-?\d[\d.]*|true)$/.test(token)) return text(token);
    // What `default false` gives is text once it is printed or stored, and then counts as true.
    if (token === "false") return this.#isInCondition ? [] : text(token);
    if (token === "nil") return [];
    if (/^\$?\.[A-Za-z_][\w.]*$/.test(token)) return this.#lookUp(token.replace(/^\$?\./, ""));
    return this.#locals.get(token) ?? applyFunction(token, []);
  }

  #pipeline(tokens: string[]): Value {
    let piped: Value[] = [];
    do {
      const name =
        /^[A-Za-z]\w*$/.test(tokens.at(-1) ?? "") && !/^(?:true|false|nil)$/.test(tokens.at(-1) ?? "")
          ? tokens.pop()
          : undefined;
      const args: Value[] = [];
      const isMatch = name === "index" && tokens.at(-1) === ".MATCH";
      if (isMatch) args.push(this.#lookUp(`${tokens.pop()?.slice(1)}.${tokens.pop()}`));
      while (tokens.length > 0 && !/^[|)]$/.test(tokens.at(-1) ?? "")) args.push(this.#operand(tokens));
      if (name === undefined && args.length + piped.length !== 1) throw new Unsupported("a template cannot be read");
      piped = [name === undefined || isMatch ? (args[0] ?? []) : applyFunction(name, [...args, ...piped])];
    } while (tokens.at(-1) === "|" && tokens.pop());
    return piped[0] ?? [];
  }

  #conditional(tokens: string[]): Value {
    this.#isInCondition = !tokens.includes("eq") && !tokens.includes("ne");
    const condition: Condition = truthOf(this.#pipeline(tokens));
    this.#isInCondition = false;
    const [yes, ending] = this.#nested(() => this.list());
    if (!ending) throw new Unsupported("an `if` in a template has no `end`");
    if (ending.pop() === "end") return choice(condition, yes, "");
    return choice(
      condition,
      yes,
      this.#nested(() => (ending.pop() === "if" ? this.#conditional(ending) : this.list()[0])),
    );
  }

  /** Reads up to an `else` or an `end`, and gives that too. */
  list(): [Value, string[] | undefined] {
    const values: (string | Value)[] = [];
    for (let piece = this.#pieces.pop(); piece !== undefined; piece = this.#pieces.pop()) {
      if (typeof piece === "string") {
        values.push(piece);
        continue;
      }
      const [first = "", second] = piece;
      const tokens = piece.toReversed();
      if (first === "else" || first === "end") return [joined(values), tokens];
      if (/^(?:range|with|template|define|block)$/.test(first))
        throw new Unsupported(`perch has nothing for \`${first}\` in a template`);
      if (first === "if") values.push(this.#conditional(tokens.slice(0, -1)));
      else if (second === ":=") this.#locals.set(first, this.#pipeline(tokens.slice(0, -2)));
      else values.push(this.#pipeline(tokens));
    }
    return [joined(values), undefined];
  }
}

export function render(template: string, lookUp: LookUp): Value {
  try {
    return new Renderer(template, lookUp).list()[0];
  } catch (error) {
    if (error instanceof Unsupported) return unknown(error.message);
    throw error;
  }
}
