import {
  concat,
  concatAll,
  type Hole,
  holesOf,
  joinTexts,
  known,
  mapHoles,
  mapLiterals,
  mayBeEmpty,
  Pattern,
  piecesOf,
  type ShellList,
  type ShellPart,
  type ShellVariable,
  type ShellWord,
  splitText,
  suffixOf,
  type Text,
} from "../../../../language/mod.ts";
import { spellsByCodes } from "../table/text_tools.ts";
import { isAmong, joinPath, literal, marked, nonEmpty } from "../words.ts";
import { BETWEEN_ELEMENTS, callIn, type Frame, INHERITED, MAX_VALUES, redirect, type State } from "./state.ts";

const NUMBERS = "? # $ ! RANDOM SECONDS LINENO UID EUID PPID BASHPID OPTIND";
const WINDOWS_PATH = /^(?:[A-Za-z]:|%\w+%|HK[A-Z_]+|\.(?=.*\.(?:exe|bat|cmd|ps1)$))\\[^\ue000-\uffff]*$/;
const MAX_BRACE_WORDS = 64;
/** Text that doubles in a loop is summed up long before it costs anything. */
const MAX_PIECES = 200;
const MAX_LENGTH = 100_000;

export function withoutFinalNewlines(text: Text): Text {
  const suffix = suffixOf(text);
  let end = suffix.length;
  while (suffix[end - 1] === "\n") end -= 1;
  if (end === suffix.length) return text;
  if (typeof text === "string") return suffix.slice(0, end);
  return concat(new Pattern([...text.pieces.slice(0, -1), suffix.slice(0, end)], text.marks));
}

/** Whether the text stands for any number of arguments. */
export function isSpread(text: Text | undefined): boolean {
  return holesOf(text ?? "").some((hole) => hole.spread);
}

/** Expands the words of one command. Where a variable has several values, this takes the one of number `pick`. */
export class Expansion {
  state: State;
  /** How many values the richest variable had. */
  choices = 1;
  readonly #frame: Frame;
  readonly #pick: number;

  constructor(state: State, frame: Frame, pick: number) {
    this.state = state;
    this.#frame = frame;
    this.#pick = pick;
  }

  /** Calls `use` once for each choice of values. */
  static each<Result>(state: State, frame: Frame, use: (expansion: Expansion) => Result): Result[] {
    const results: Result[] = [];
    for (let pick = 0, choices = 1; pick < Math.min(choices, MAX_VALUES); pick += 1) {
      if (pick > 0 && frame.site.follower.skipsRepeat()) break;
      const expansion = new Expansion(state, frame, pick);
      results.push(use(expansion));
      choices = Math.max(choices, expansion.choices);
    }
    return results;
  }

  get #scene() {
    return this.#frame.site.follower.scene;
  }

  #choose(values: readonly Text[]): Text {
    this.choices = Math.max(this.choices, values.length);
    return values[this.#pick % values.length] ?? "";
  }

  #number(): Text {
    return mapHoles(this.#scene.unknown("program", "the shell"), (hole) => ({ ...hole, alphabet: "number" }));
  }

  #valuesOf(name: string): readonly Text[] {
    const own = this.state.variables.get(name) ?? [INHERITED];
    return own.flatMap((value) => (value === INHERITED ? this.#inherited(name) : [value]));
  }

  #inherited(name: string): readonly Text[] {
    const { parameters, directory } = this.state;
    if (name === "@" || name === "*") return [joinTexts(parameters.slice(1), " ")];
    if (name === "BASH_SOURCE") return [this.#frame.run.path ?? parameters[0] ?? ""];
    if (/^\d+$/.test(name)) {
      const spread = parameters.slice(0, Number(name) + 1).find(isSpread);
      return [spread ?? parameters[Number(name)] ?? ""];
    }
    if (name === "PWD") return [joinPath(this.#scene.directory("cwd"), directory ?? ".")];
    if (name === "HOME") return [this.#scene.directory("home_dir")];
    if (name === "IFS") return [" "];
    if (isAmong(name, NUMBERS) || name === "-") return [this.#number()];
    return [
      this.#frame.site.realm === "local" ? this.#scene.variable(name) : this.#scene.unknown("program", `$${name}`),
    ];
  }

  #variable({ name, prefix, operator, inner }: ShellVariable): Text {
    const values = this.#valuesOf(name);
    const operand = this.#join(inner);
    if (prefix === "#") return this.#number();
    if (prefix === "!") {
      const target = literal(this.#choose(values));
      return /^\w+$/.test(target) ? this.#choose(this.#valuesOf(target)) : this.#scene.unknown("env", "*");
    }
    if (operator === undefined || operator === "[") return this.#choose(values);
    const filled = values.filter((value) => value !== "").map(nonEmpty);
    if (operator.endsWith("+")) return operand;
    if (/^:?[-=?]$/.test(operator)) {
      const fallback = operator.endsWith("?") || !values.some(mayBeEmpty) ? [] : [operand];
      const possible = [...filled, ...fallback];
      if (!operator.endsWith("-"))
        this.state = { ...this.state, variables: new Map(this.state.variables).set(name, possible) };
      return possible.length > 0 ? this.#choose(possible) : nonEmpty(this.#scene.unknown("program", `$${name}`));
    }
    const value = this.#choose(values);
    const changed = this.#scene.derive([value, operand], "is edited by the shell");
    if (operator === "@Q") return mapHoles(changed, (hole) => ({ ...hole, alphabet: "word" }));
    return mayBeEmpty(value) ? changed : nonEmpty(changed);
  }

  #capture(body: ShellList): Text {
    const pieces: Text[] = [];
    const inside = redirect(this.state, "1", { write: (data) => void pieces.push(data) });
    const [only] = body[0]?.first.stages ?? [];
    // `$(<file)` is the file's content.
    if (only?.kind === "simple" && only.words.length === 0 && only.redirections[0]?.operator === "<") {
      return callIn(this.state, this.#frame, ["the shell"]).read(this.text(only.redirections[0].target));
    }
    this.#frame.walk.subshell(body, inside, this.#frame);
    return concatAll(pieces);
  }

  #substitution({ form, body }: Extract<ShellPart, { kind: "substitution" }>): Text {
    if (form === "command" || form === "inPlace") return withoutFinalNewlines(this.#capture(body));
    const path = `/dev/fd/${63 + this.#frame.site.follower.serial()}`;
    if (form === "input") this.#frame.streams.set(path, this.#capture(body));
    else {
      const feed = (data: Text): void =>
        void this.#frame.walk.subshell(body, redirect(this.state, "0", { read: () => data }), this.#frame);
      this.#frame.streams.set(path, feed);
      feed("");
    }
    return path;
  }

  #hole(hole: Hole, isSealed: boolean): Text {
    // The shell takes the quotes off, so what it passes on is unprotected again.
    return concat(isSealed && hole.quotes !== undefined ? { ...hole, quotes: undefined, alphabet: "any" } : hole);
  }

  #part(part: ShellPart): Text {
    switch (part.kind) {
      case "literal":
        return part.text;
      case "hole":
        return this.#hole(part.hole, part.quoting === "sealed");
      case "variable":
        return mapLiterals(this.#variable(part), (piece) => piece.replaceAll(BETWEEN_ELEMENTS, " "));
      case "substitution":
        return this.#substitution(part);
      case "arithmetic":
        this.#join(part.inner);
        return this.#number();
      case "tilde":
        if (part.user === "") return this.#scene.directory("home_dir");
        return part.user === "root" ? "/root" : `/home/${part.user}`;
      case "pattern":
        return /[$`\ue000-\uffff]/.test(part.text) ? this.#join(part.inner) : part.text;
    }
  }

  #join(parts: readonly ShellPart[]): Text {
    const text = concatAll(parts.map((part) => this.#part(part)));
    const pieces = piecesOf(text);
    const isHuge =
      pieces.length > MAX_PIECES || pieces.some((piece) => typeof piece === "string" && piece.length > MAX_LENGTH);
    return isHuge ? this.#scene.derive([text], "is built up by the shell") : text;
  }

  #source(word: ShellWord): string {
    return this.#frame.script.source.slice(word.start, word.end);
  }

  /** `$'\x63\x75…'` hides its letters. */
  #withDisguise(word: ShellWord, text: Text): Text {
    const source = this.#source(word);
    if (!source.includes("$'") || !spellsByCodes(source)) return text;
    return concat(marked("", callIn(this.state, this.#frame, ["the shell"]).decode("")), text);
  }

  /** The word as one text, as in an assignment. */
  text(word: ShellWord): Text {
    const source = this.#source(word);
    return WINDOWS_PATH.test(source) ? source.replaceAll("\\", "/") : this.#withDisguise(word, this.#join(word.parts));
  }

  #fieldsOfPart(part: ShellPart): Text[] {
    if (part.kind === "variable" && part.name === "@" && part.operator === undefined)
      return this.state.parameters.slice(1);
    const isList = part.kind === "variable" && part.operator === "[" && part.inner.length === 0;
    const elements = isList && part.quoted ? splitText(this.#variable(part), BETWEEN_ELEMENTS) : [];
    if (elements.length > 1) return elements;
    const value = this.#part(part);
    const splits = isList || ((part.kind === "variable" || part.kind === "substitution") && !part.quoted);
    return splits
      ? splitText(
          mapLiterals(value, (piece) => piece.replaceAll(/\s+/g, " ")),
          " ",
        )
      : [value];
  }

  #fieldsOfParts(parts: readonly ShellPart[]): Text[] {
    const fields: Text[] = [""];
    for (const part of parts) {
      const [first = "", ...rest] = this.#fieldsOfPart(part);
      fields.push(concat(fields.pop() ?? "", first));
      for (const field of rest) fields.push(field);
    }
    const keepsEmpty =
      fields.length === 1 &&
      parts.some((part) => "quoted" in part && part.quoted && !("name" in part && part.name === "@"));
    return keepsEmpty ? fields : fields.filter((field) => known(field) !== "");
  }

  /** The arguments that the word becomes. */
  fields(word: ShellWord): Text[] {
    if (word.assignment || WINDOWS_PATH.test(this.#source(word))) return [this.text(word)];
    const from = /^"?\$\{@:(\d+)\}"?$/.exec(this.#source(word))?.[1];
    if (from !== undefined) return this.state.parameters.filter((text, at) => at >= Number(from) || isSpread(text));
    const fields = expandBraces(word.parts).flatMap((parts) => this.#fieldsOfParts(parts));
    return fields.map((field) => this.#withDisguise(word, field));
  }
}

function expandBraces(parts: readonly ShellPart[]): (readonly ShellPart[])[] {
  if (!parts.some(({ kind }) => kind === "pattern")) return [parts];
  let words: ShellPart[][] = [[]];
  for (const part of parts) {
    const items = part.kind === "pattern" ? /^\{([\w./*-]*,[\w./*,-]*)\}$/.exec(part.text)?.[1]?.split(",") : undefined;
    const fits = items !== undefined && items.length * words.length <= MAX_BRACE_WORDS;
    const choices = fits ? items.map((text): ShellPart => ({ kind: "literal", text, quoted: false })) : [part];
    words = words.flatMap((word) => choices.map((choice) => [...word, choice]));
  }
  return words;
}
