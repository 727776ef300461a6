// Converts unbash's words to ours.
import { forEachChild } from "unbash";
import type * as Bash from "unbash";
import { concatAll, type Hole, Pattern, piecesOf } from "../text.ts";
import type { StandIns } from "./stand_ins.ts";
import type { Quoting, ShellArithmetic, ShellList, ShellPart, ShellRange, ShellVariable, ShellWord } from "./tree.ts";

export interface Reading {
  readonly standIns: StandIns;
  /** The holes that perch has quoted, and whose quotes the parser found intact. */
  readonly sealed: Set<number>;
  /** Quotes do not protect here: backticks end at a backtick whatever surrounds it, and arithmetic expands twice. */
  readonly exposed: boolean;
  /** Where each position lies in the script, if positions index the unescaped text of backticks. */
  readonly offsets?: readonly number[];
  error(message: string, start: number): void;
  doubt(message: string, start: number): void;
  list(script: Bash.ParsedScript, reading: Reading): ShellList;
}

type Positioned = { readonly pos: number; readonly end: number };

export const offsetOf = (position: number, { offsets }: Reading): number =>
  offsets ? (offsets[position] ?? offsets.at(-1) ?? 0) : position;

export function rangeOf(node: Positioned, reading: Reading): ShellRange {
  return { start: offsetOf(node.pos, reading), end: offsetOf(node.end, reading) };
}

/** Unescaping only leaves characters out. The analysis tells commands apart by their starts, so each keeps its own. */
function offsetsInBackticks(inner: string, { pos, text }: Positioned & { text: string }, reading: Reading): number[] {
  const last = text.length - 1;
  let at = 0;
  const inText = inner.split("").map((character) => {
    const found = text.indexOf(character, at + 1);
    return (at = found < 0 ? last : found);
  });
  return [...inText, last].map((index) => offsetOf(pos + index, reading));
}

/** What the shell works out while it runs. */
export function computedHole(id: string): Hole {
  return { id: `shell:${id}`, origins: [], alphabet: "any", computed: true };
}

function pieceOf(part: ShellPart): string | Hole {
  if (part.kind === "literal") return part.text;
  if (part.kind === "hole") return part.hole;
  return computedHole(part.kind === "variable" ? `$${part.name}` : part.kind);
}

export function wordOf(parts: readonly ShellPart[], node: Positioned, reading: Reading): ShellWord {
  const { marks } = reading.standIns;
  const pieces = parts.map(pieceOf);
  const text = concatAll(marks.length === 0 ? pieces : [new Pattern([], marks), ...pieces]);
  const { start, end } = rangeOf(node, reading);
  return { start, end, parts, text };
}

function holeParts(index: number, quoting: Quoting, reading: Reading): ShellPart[] {
  const hole = reading.standIns.holes[index];
  if (hole === undefined) return [];
  if (hole.quotes === undefined || quoting !== "none" || reading.exposed || reading.standIns.escaped.has(index))
    return [{ kind: "hole", hole, quoting }];
  reading.sealed.add(index);
  if (hole.spread) return [{ kind: "hole", hole, quoting: "sealed" }];
  return piecesOf(hole.quotes).map((piece) =>
    typeof piece === "string"
      ? { kind: "literal", text: piece, quoted: true }
      : { kind: "hole", hole: piece, quoting: "sealed" },
  );
}

export function literalParts(value: string, quoting: Quoting, reading: Reading): ShellPart[] {
  return reading.standIns.split(value).flatMap((piece): ShellPart[] => {
    if (typeof piece === "number") return holeParts(piece, quoting, reading);
    return piece === "" && quoting === "none" ? [] : [{ kind: "literal", text: piece, quoted: quoting !== "none" }];
  });
}

const unescaped = (text: string): string => text.replaceAll("\\\n", "").replace(/\\./gs, "_");

/** Text that the parser calls literal must hold nothing that a shell would run. */
function checkedLiteral(node: Positioned & { text: string; value: string }, quoting: Quoting, reading: Reading) {
  if (/[$`]/.test(node.text) && /\$[([{]|`/.test(unescaped(node.text)))
    reading.doubt("an expansion cannot be read", rangeOf(node, reading).start);
  return literalParts(node.value, quoting, reading);
}

function substitution(
  node: Bash.CommandExpansionPart | Bash.ArithmeticCommandExpansion | Bash.ProcessSubstitutionPart,
  quoting: Quoting,
  reading: Reading,
): ShellPart {
  const offsets = node.script?.source === undefined ? undefined : offsetsInBackticks(node.script.source, node, reading);
  const inside = { ...reading, exposed: reading.exposed || node.text.startsWith("`"), ...(offsets && { offsets }) };
  if (!node.script) reading.error("a substitution cannot be read", rangeOf(node, reading).start);
  const body = node.script ? reading.list(node.script, inside) : [];
  const quoted = quoting !== "none";
  if (node.type === "ProcessSubstitution")
    return { kind: "substitution", form: node.operator === "<" ? "input" : "output", body, quoted };
  return { kind: "substitution", form: node.text.startsWith("${") ? "inPlace" : "command", body, quoted };
}

const NAME = /^[A-Za-z_]\w*$/;
const ARITHMETIC_TOKEN = /\d[\w#@]*|[A-Za-z_]\w*/g;
const ARITHMETIC_TEXT = /^[\w\s#@+\-*/%<>=!~^&|?:,()]*$/;

/** Arithmetic that is written as a word: an index, a slice, an operand of `-eq` or of `let`. */
export function arithmeticOfParts(parts: readonly ShellPart[]): ShellArithmetic {
  const text = parts.map((part) => (part.kind === "literal" ? part.text : "\0")).join("");
  const reads = (text.match(ARITHMETIC_TOKEN) ?? []).filter((token) => NAME.test(token));
  return {
    kind: "arithmetic",
    parts,
    reads,
    assigns: /(?<![=!<>])=(?!=)|\+\+|--|<<=|>>=/.test(text) ? reads : [],
    inner: parts.filter((part) => part.kind !== "literal"),
    // A name glued to an expansion is some other name.
    obscure:
      !ARITHMETIC_TEXT.test(text.replaceAll("\0", " ")) ||
      /[A-Za-z_]\d*\0|\0[A-Za-z_]/.test(text.replace(/\d[\w#@]*/g, "0")),
  };
}

function onlyInitialises(node: Bash.ArithmeticExpression): boolean {
  if (node.type !== "ArithmeticBinary") return false;
  if (node.operator === ",") return onlyInitialises(node.left) && onlyInitialises(node.right);
  return node.operator === "=" && node.right.type === "ArithmeticWord" && /^(0|[1-9]\d*)$/.test(node.right.value);
}

export function readArithmetic(expression: Bash.ArithmeticExpression | undefined, outer: Reading): ShellArithmetic {
  const reading = { ...outer, exposed: true };
  const pieces: ShellArithmetic[] = [];
  const assigns: string[] = [];
  const whole: ShellPart[] = [];
  const add = (text: string): void => void whole.push({ kind: "literal", text, quoted: true });
  const nameOf = (node: Bash.ArithmeticExpression): string | undefined =>
    node.type === "ArithmeticWord" && NAME.test(node.value) ? node.value : undefined;
  let obscure = false;
  const assign = (node: Bash.ArithmeticExpression): void => {
    const name = nameOf(node);
    if (name === undefined) obscure = true;
    else assigns.push(name);
  };
  const addWord = (parts: readonly ShellPart[]): void => {
    pieces.push(arithmeticOfParts(parts));
    whole.push(...parts);
  };
  const visit = (node: Bash.ArithmeticExpression): void => {
    switch (node.type) {
      case "ArithmeticWord":
        return addWord(
          node.parts ? readParts(node.parts, "double", reading) : bareArithmeticParts(node.value, reading),
        );
      case "ArithmeticCommandExpansion":
        return addWord([substitution(node, "double", reading)]);
      case "ArithmeticBinary":
        if (/^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)) assign(node.left);
        if (node.operator === "=" && nameOf(node.left) !== undefined) add(nameOf(node.left) ?? "");
        else visit(node.left);
        add(` ${node.operator} `);
        return visit(node.right);
      case "ArithmeticUnary":
        if (/^(\+\+|--)$/.test(node.operator)) assign(node.operand);
        if (node.prefix) add(` ${node.operator}`);
        visit(node.operand);
        return node.prefix ? undefined : add(node.operator);
      case "ArithmeticTernary":
        visit(node.test);
        add(" ? ");
        visit(node.consequent);
        add(" : ");
        return visit(node.alternate);
      case "ArithmeticGroup":
        add("(");
        visit(node.expression);
        return add(")");
    }
  };
  if (expression) visit(expression);
  return {
    kind: "arithmetic",
    parts: whole,
    reads: pieces.flatMap((piece) => piece.reads),
    assigns,
    ...(expression && onlyInitialises(expression) && { initialises: assigns }),
    inner: pieces.flatMap((piece) => piece.inner),
    obscure: obscure || pieces.some((piece) => piece.obscure),
  };
}

function bareArithmeticParts(value: string, reading: Reading): ShellPart[] {
  const name = /^\$(?:([A-Za-z_]\w*|[\d?#$!])|\{(\w+)\})$/.exec(value);
  if (!name) return literalParts(value, "double", reading);
  return [{ kind: "variable", name: name[1] ?? name[2] ?? "", quoted: true, inner: [], operands: [] }];
}

export function readIndex(word: Bash.Word, reading: Reading): ShellArithmetic {
  return arithmeticOfParts(partsOf(word, "double", { ...reading, exposed: true }));
}

/** In `${name:+a\ b}` the blank does not split the operand. */
function withEscapedBlanks({ text }: Bash.Word, parts: readonly ShellPart[]): readonly ShellPart[] {
  if (!/\\[ \t]/.test(text) || /(?<!\\)\s|[{]/.test(text)) return parts;
  return parts.map((part) => (part.kind === "literal" ? { ...part, quoted: true } : part));
}

/** In `"${name:-'a'}"` the single quotes are a part of the text. It gives nothing for an operand without any. */
function withSingleQuotes({ parts }: Bash.Word, reading: Reading): ShellPart[] | undefined {
  if (!parts?.some(({ type }) => type === "SingleQuoted")) return undefined;
  const spelt = parts.map((part) => (part.type === "SingleQuoted" ? { ...part, value: part.text } : part));
  return readParts(spelt, "double", reading);
}

function readVariable(node: Bash.ParameterExpansionPart, quoting: Quoting, reading: Reading): ShellVariable {
  const { operation, index } = node;
  const inner: ShellPart[] = [];
  const subscript = index && (index.text === "@" || index.text === "*" ? index.text : readIndex(index, reading));
  if (typeof subscript === "object") inner.push(subscript);
  const operands: (readonly ShellPart[])[] = [];
  if (operation?.type === "Unknown") reading.doubt(`${node.text} is no expansion`, rangeOf(node, reading).start);
  if (operation) {
    forEachChild(operation, (child) => {
      if (child.type !== "Word") return;
      const exposed = { ...reading, exposed: true };
      const parts = operation.type === "Slice" ? [readIndex(child, reading)] : partsOf(child, quoting, exposed);
      inner.push(...parts);
      const isPattern = operation.type === "Remove" || operation.type === "Replace";
      // In `${name/#~/…}` the tilde does not start its word.
      const isAnchored = operands.length === 0 && /^\/[#%]/.test(operation.operator);
      const withHome = (own: readonly ShellPart[]) => (isAnchored ? own : withTilde(child, own, exposed));
      if (quoting === "none") operands.push(withEscapedBlanks(child, withHome(parts)));
      else if (isPattern) operands.push(withHome(partsOf(child, "none", withoutErrors(exposed))));
      else operands.push((operation.type === "Default" && withSingleQuotes(child, withoutErrors(exposed))) || parts);
    });
  }
  // In double quotes, bash strips an operand's own quotes before it expands it, and in POSIX mode any `}` ends the
  // operand.
  const isAmbiguous = (part: ShellPart): boolean => part.kind === "literal" && part.text.includes("$");
  if (
    quoting !== "none" &&
    operation?.type === "Default" &&
    (inner.some(isAmbiguous) || /'.*["}].*\}$/s.test(node.text))
  )
    reading.doubt(`${node.text} can be read in two ways`, rangeOf(node, reading).start);
  const transform = operation?.type === "Transform" ? operation.operand.value : "";
  const operator = operation ? operation.operator + transform : index && "[";
  return {
    kind: "variable",
    name: node.parameter,
    quoted: quoting !== "none",
    inner,
    operands,
    ...(subscript && { index: subscript }),
    ...(node.prefix && { prefix: node.prefix }),
    ...(operator && { operator }),
  };
}

function readPart(part: Bash.WordPart, quoting: Quoting, reading: Reading): ShellPart[] {
  switch (part.type) {
    case "Literal":
      return checkedLiteral(part, quoting, reading);
    case "SingleQuoted":
      // Inside `"${x:-…}"` and in arithmetic, single quotes are ordinary characters.
      return quoting === "none" ? literalParts(part.value, "single", reading) : checkedLiteral(part, quoting, reading);
    case "AnsiCQuoted":
      if (quoting !== "none" && /[$`]/.test(part.value)) reading.doubt("an expansion cannot be read", part.pos);
      return literalParts(part.value.split("\0")[0] ?? "", "single", reading);
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length === 0 ? literalParts("", "double", reading) : readParts(part.parts, "double", reading);
    case "SimpleExpansion":
      return [
        {
          kind: "variable",
          name: part.text.slice(1).replaceAll("\\\n", ""),
          quoted: quoting !== "none",
          inner: [],
          operands: [],
        },
      ];
    case "ParameterExpansion":
      return [readVariable(part, quoting, reading)];
    case "CommandExpansion":
    case "ProcessSubstitution":
      return [substitution(part, quoting, reading)];
    case "ArithmeticExpansion":
      return [readArithmetic(part.expression, reading)];
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion": {
      const plain = (): ShellPart[] =>
        checkedLiteral({ pos: part.pos, end: part.end, text: part.text, value: part.text }, quoting, reading);
      return [
        { kind: "pattern", text: part.text, inner: part.parts ? readParts(part.parts, quoting, reading) : plain() },
      ];
    }
  }
}

export function readParts(parts: readonly Bash.WordPart[], quoting: Quoting, reading: Reading): ShellPart[] {
  return parts.flatMap((part) => readPart(part, quoting, reading));
}

function partsOf(word: Bash.Word, quoting: Quoting, reading: Reading): ShellPart[] {
  return word.parts ? readParts(word.parts, quoting, reading) : checkedLiteral(word, quoting, reading);
}

function hasBareDollar(part: ShellPart): boolean {
  return part.kind === "pattern"
    ? part.inner.some(hasBareDollar)
    : part.kind === "literal" && !part.quoted && part.text.includes("$");
}

/** Braces are expanded first, so they can put together an expansion that is written nowhere. */
function assemblesSyntax(word: Bash.Word, parts: readonly ShellPart[]): boolean {
  if (!word.parts?.some((part) => part.type === "BraceExpansion")) return false;
  return parts.some(hasBareDollar) || /\$,|[A-Z]\.\.[a-z]|[a-z]\.\.[A-Z]/.test(word.text);
}

export function readWord(word: Bash.Word, reading: Reading): ShellWord {
  const parts = partsOf(word, "none", reading);
  // Before a redirection, `{a[i]}` names the array element that takes the descriptor.
  if (assemblesSyntax(word, parts) || /^\{\w+\[.*\]\}$/s.test(word.text.replaceAll("\\\n", "")))
    reading.doubt(`${word.text} can be read in two ways`, rangeOf(word, reading).start);
  return wordOf(withTilde(word, parts, reading), word, reading);
}

function withTilde(word: Bash.Word, parts: readonly ShellPart[], reading: Reading): readonly ShellPart[] {
  const [first] = parts;
  if (!word.text.replaceAll("\\\n", "").startsWith("~") || first?.kind !== "literal") return parts;
  const user = first.text.slice(1).split("/")[0] ?? "";
  const rest = literalParts(first.text.slice(1 + user.length), "none", reading);
  return [{ kind: "tilde", user }, ...rest, ...parts.slice(1)];
}

/** A `Reading` that drops errors, for a word that is read a second time and has reported them already. */
function withoutErrors(reading: Reading): Reading {
  return { ...reading, error: () => {}, doubt: () => {} };
}

/** The right side of `=~`, with the backslashes that the shell passes on to the regular expression. */
export function readRegex(word: Bash.Word, reading: Reading): ShellPart[] {
  const parts = word.parts ?? [{ type: "Literal", pos: word.pos, end: word.end, text: word.text, value: "" }];
  const raw = parts.map((part): Bash.WordPart =>
    part.type === "Literal" || part.type === "Glob" || part.type === "ExtendedGlob" || part.type === "BraceExpansion"
      ? { type: "Literal", pos: part.pos, end: part.end, text: part.text, value: part.text }
      : part,
  );
  return readParts(raw, "none", withoutErrors(reading));
}
