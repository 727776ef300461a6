// Converts unbash's tree to ours. The parser recovers from errors, so each one is passed on: the gate must see them.
import { parse } from "unbash";
import type * as Bash from "unbash";
import { copyWith } from "../copy_with.ts";
import { isStackOverflow } from "../limits.ts";
import type { Pattern, Text } from "../text.ts";
import {
  arithmeticOfParts,
  literalParts,
  offsetOf,
  rangeOf,
  readArithmetic,
  readIndex,
  type Reading,
  readParts,
  readRegex,
  readWord,
  wordOf,
} from "./read_word.ts";
import { mayHoldSyntax, withStandIns } from "./stand_ins.ts";
import type {
  Script,
  ScriptError,
  ShellArithmetic,
  ShellAssignment,
  ShellCommand,
  ShellList,
  ShellPart,
  ShellPipeline,
  ShellRange,
  ShellRedirection,
  ShellStatement,
  ShellTest,
  ShellWord,
} from "./tree.ts";

function readAssignment(node: Bash.Assignment, reading: Reading): ShellAssignment {
  const { value } = node;
  const { start, end } = rangeOf(node, reading);
  return {
    start,
    end,
    name: node.name,
    values: (value.type === "Word" ? [value] : value.elements).map((word) => readWord(word, reading)),
    array: value.type === "ArrayValue",
    append: node.append === true,
    ...(node.index && { index: readIndex(node.index, reading) }),
  };
}

function readArgument(node: Bash.CommandArgument, reading: Reading): ShellWord {
  if (node.type === "Word") return readWord(node, reading);
  const assignment = readAssignment(node, reading);
  const name: ShellPart = { kind: "literal", text: `${node.name}${node.append ? "+" : ""}=`, quoted: false };
  return copyWith(wordOf([name, ...assignment.values.flatMap((word) => word.parts)], node, reading), { assignment });
}

function withoutIndent(part: Bash.WordPart, index: number): Bash.WordPart {
  if (part.type !== "Literal") return part;
  return { ...part, value: part.value.replace(index === 0 ? /(?<=^|\n)\t+/g : /(?<=\n)\t+/g, "") };
}

function readDocument({ body, delimiter, operator }: Bash.HereDoc, reading: Reading): ShellWord {
  if (body.parts && !delimiter?.quoted) {
    const parts = operator === "<<-" ? body.parts.map(withoutIndent) : body.parts;
    return wordOf(readParts(parts, "double", reading), body, reading);
  }
  const text = operator === "<<-" ? body.text.replace(/^\t+/gm, "") : body.text;
  if (delimiter?.quoted) return wordOf(literalParts(text, "single", reading), body, reading);
  const value = text.replaceAll("\\\n", "").replace(/\\([$`\\])/g, "$1");
  return wordOf(
    readParts([{ type: "Literal", pos: body.pos, end: body.end, text, value }], "double", reading),
    body,
    reading,
  );
}

function readRedirection(node: Bash.Redirection, reading: Reading): ShellRedirection {
  const descriptor = node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : node.descriptor?.name;
  const common = { ...rangeOf(node, reading), ...(descriptor !== undefined && { descriptor }) };
  if (node.type === "HereDoc") return { operator: "<<", target: readDocument(node, reading), ...common };
  if (!node.target) reading.error(`${node.operator} has no target`, common.start);
  const target = node.target ? readWord(node.target, reading) : wordOf([], node, reading);
  return { operator: node.operator, target, ...common };
}

const NUMBER_COMPARISON = /^-(eq|ne|lt|le|gt|ge)$/;

function readTest(root: Bash.TestExpression, reading: Reading) {
  const words: ShellWord[] = [];
  const arithmetic: ShellArithmetic[] = [];
  const asWord = (node: Bash.Word): readonly ShellPart[] => {
    const word = readWord(node, reading);
    words.push(word);
    return word.parts;
  };
  const asNumber = (node: Bash.Word): readonly ShellPart[] => {
    const number = readIndex(node, reading);
    arithmetic.push(number);
    return number.parts;
  };
  const operandsOf = (node: Bash.TestUnaryExpression | Bash.TestBinaryExpression): (readonly ShellPart[])[] => {
    if (node.type === "TestBinary") {
      if (NUMBER_COMPARISON.test(node.operator)) return [asNumber(node.left), asNumber(node.right)];
      const [left, right] = [asWord(node.left), asWord(node.right)];
      return [left, node.operator === "=~" ? readRegex(node.right, reading) : right];
    }
    if (node.operator !== "-v" || /^\w+$/.test(node.operand.value)) return [asWord(node.operand)];
    const { parts } = readWord(node.operand, reading);
    arithmetic.push({ ...arithmeticOfParts(parts), obscure: true });
    return [parts];
  };
  const visit = (node: Bash.TestExpression): ShellTest => {
    if (node.type === "TestGroup") return visit(node.expression);
    if (node.type === "TestLogical") return { kind: node.operator, operands: node.operands.map(visit) };
    if (node.type !== "TestNot") return { kind: "primary", operator: node.operator, operands: operandsOf(node) };
    const operand = visit(node.operand);
    return node.negations.length % 2 === 1 ? { kind: "not", operand } : operand;
  };
  return { expression: visit(root), words, arithmetic };
}

function alone(command: ShellCommand): ShellStatement {
  const { start, end } = command;
  return { start, end, first: { start, end, negated: false, stages: [command] }, rest: [], background: false };
}

function arithmeticCommand(
  expression: Bash.ArithmeticExpression | undefined,
  { start, end }: ShellRange,
  reading: Reading,
): ShellCommand {
  return { kind: "test", start, end, redirections: [], words: [], arithmetic: [readArithmetic(expression, reading)] };
}

function readCommand(node: Bash.CommandNode | Bash.CompoundList, reading: Reading): ShellCommand {
  const { start, end } = rangeOf(node, reading);
  const common = { start, end, redirections: [] };
  const list = (inner: Bash.CompoundList): ShellList => readList(inner.commands, reading);
  const words = (inner: readonly Bash.Word[]): ShellWord[] => inner.map((word) => readWord(word, reading));
  switch (node.type) {
    case "Command":
      return {
        kind: "simple",
        start,
        end,
        assignments: node.prefix
          .filter((item) => item.type === "Assignment")
          .map((item) => readAssignment(item, reading)),
        words: (node.name ? [node.name, ...node.args] : node.args).map((word) => readArgument(word, reading)),
        redirections: node.redirects.map((item) => readRedirection(item, reading)),
      };
    case "Redirected":
      return copyWith(readCommand(node.command, reading), {
        start,
        end,
        redirections: node.redirects.map((item) => readRedirection(item, reading)),
      });
    case "CompoundList":
      return { kind: "group", ...common, body: list(node) };
    case "BraceGroup":
      return { kind: "group", ...common, body: list(node.body) };
    case "Subshell":
      return { kind: "subshell", ...common, body: list(node.body) };
    case "If": {
      const arms = [node, ...node.elif].map((arm) => ({ condition: list(arm.clause), body: list(arm.then) }));
      return { kind: "if", ...common, arms, ...(node.else && { otherwise: list(node.else) }) };
    }
    case "While":
      return {
        kind: "while",
        ...common,
        until: node.kind === "until",
        condition: list(node.clause),
        body: list(node.body),
      };
    case "ArithmeticFor": {
      const condition = [node.initialize, node.test, node.update].map((part) =>
        alone(arithmeticCommand(part, common, reading)),
      );
      return { kind: "while", ...common, until: false, counts: true, condition, body: list(node.body) };
    }
    case "For":
    case "Select": {
      const items = node.wordlist && { items: words(node.wordlist) };
      return {
        kind: "for",
        ...common,
        ...items,
        name: node.name.value,
        body: list(node.body),
        select: node.type === "Select",
      };
    }
    case "Case": {
      const arms = node.items.map((item) => ({
        patterns: words(item.pattern),
        body: list(item.body),
        fallsThrough: item.terminator === ";&" || item.terminator === ";;&",
        testsOn: item.terminator === ";;&",
      }));
      return { kind: "case", ...common, subject: readWord(node.word, reading), arms };
    }
    case "Function":
      return { kind: "function", ...common, name: node.name.text, body: readCommand(node.body, reading) };
    case "Coproc":
      if (node.name && !/^\w+$/.test(node.name.text)) reading.error("a coprocess has a computed name", start);
      return { kind: "coproc", ...common, name: node.name?.text ?? "COPROC", body: readCommand(node.body, reading) };
    case "TestCommand":
      return { kind: "test", ...common, ...readTest(node.expression, reading) };
    case "ArithmeticCommand":
      return arithmeticCommand(node.expression, common, reading);
  }
}

function readPipeline(node: Bash.PipelineNode, reading: Reading): ShellPipeline {
  const { start, end } = rangeOf(node, reading);
  if (node.type !== "Pipeline") return { start, end, negated: false, stages: [readCommand(node, reading)] };
  const negated = node.prefixes.filter((prefix) => prefix.type === "Negation").length % 2 === 1;
  const stages = node.commands.map((stage, index): ShellCommand => {
    const command = readCommand(stage, reading);
    if (node.operators[index] !== "|&") return command;
    const target = wordOf([{ kind: "literal", text: "1", quoted: false }], stage, reading);
    return {
      ...command,
      redirections: [...command.redirections, { start, end, operator: ">&", descriptor: 2, target }],
    };
  });
  return { start, end, negated, stages };
}

function readList(statements: readonly Bash.Statement[], reading: Reading): ShellList {
  return statements.flatMap((statement) => {
    const { command } = statement;
    const [first, ...others] = (command.type === "AndOr" ? command.commands : [command]).map((node) =>
      readPipeline(node, reading),
    );
    const operators = command.type === "AndOr" ? command.operators : [];
    const rest = others.map((pipeline, index) => ({ operator: operators[index] ?? "&&", pipeline }));
    const { start, end } = rangeOf(statement, reading);
    return first ? [{ start, end, first, rest, background: statement.background === true }] : [];
  });
}

function readParsed(script: Bash.ParsedScript, reading: Reading): ShellList {
  const body = readList(script.commands, reading);
  for (const { message, pos } of script.errors ?? []) reading.error(message, offsetOf(pos, reading));
  return body;
}

function read(text: Text): Script {
  const standIns = withStandIns(text);
  const errors: ScriptError[] = [];
  const sealed = new Set<number>();
  const error = (message: string, start: number): void => void errors.push({ message, start, isDoubt: false });
  const doubt = (message: string, start: number): void => void errors.push({ message, start, isDoubt: true });
  let body: ShellList = [];
  try {
    body = readParsed(parse(standIns.source), { standIns, sealed, exposed: false, error, doubt, list: readParsed });
  } catch (thrown) {
    if (!isStackOverflow(thrown)) throw thrown;
    error("the script is nested too deeply", 0);
  }
  const liveHoles = standIns.holes.filter(
    (hole, index) =>
      !sealed.has(index) && (mayHoldSyntax(hole) || hole.quotes !== undefined || standIns.escaped.has(index)),
  );
  return { source: standIns.source, body, errors, liveHoles };
}

const CACHED_SCRIPTS = 2000;
const plainScripts = new Map<string, Script>();
const holedScripts = new WeakMap<Pattern, Script>();

/** Reads a bash script. It never throws: what cannot be read shows in `errors`. */
export function readScript(text: Text): Script {
  const cached = typeof text === "string" ? plainScripts.get(text) : holedScripts.get(text);
  if (cached) return cached;
  const script = read(text);
  if (plainScripts.size >= CACHED_SCRIPTS) plainScripts.clear();
  if (typeof text === "string") plainScripts.set(text, script);
  else holedScripts.set(text, script);
  return script;
}
