// `$((…))`, `((…))` and `let`, on 64-bit integers. `undefined` is a number that is not known.
import {
  type ArithmeticExpression,
  holesOf,
  known,
  loneHole,
  parseArithmetic,
  piecesOf,
  type Text,
} from "../../language/mod.ts";
import { anyNumberOf } from "../domain/word_lists.ts";
import { MAX_ARITHMETIC_DEPTH } from "../solver/limits.ts";
import type { Command } from "./command.ts";
import { Subject } from "./comparisons.ts";
import { noteFetchedText } from "./hidden_commands.ts";
import { withSurprise } from "./surprising_output.ts";
import { assign, assignWords, isName, readVariable, readWords } from "./variables.ts";

type Integer = bigint | undefined;

const UNKNOWN_NAME = "__perch_unknown__";

const truth = (holds: boolean): bigint => (holds ? 1n : 0n);

const OPERATORS: Readonly<Record<string, (left: bigint, right: bigint) => Integer>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => (right === 0n ? undefined : left / right),
  "%": (left, right) => (right === 0n ? undefined : left % right),
  "**": (left, right) => (right < 0n || right > 64n ? undefined : left ** right),
  "<<": (left, right) => (right < 0n || right > 63n ? undefined : left << right),
  ">>": (left, right) => (right < 0n || right > 63n ? undefined : left >> right),
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<": (left, right) => truth(left < right),
  "<=": (left, right) => truth(left <= right),
  ">": (left, right) => truth(left > right),
  ">=": (left, right) => truth(left >= right),
  "==": (left, right) => truth(left === right),
  "!=": (left, right) => truth(left !== right),
};

function applyOperator(operator: string, left: Integer, right: Integer): Integer {
  const result = left === undefined || right === undefined ? undefined : OPERATORS[operator]?.(left, right);
  return result === undefined ? undefined : BigInt.asIntN(64, result);
}

function constant(word: string): Integer {
  const digits = /^0[0-7]+$/.test(word) ? `0o${word}` : word.replace(/^10#0*(?=\d)/, "");
  return /^(?:0|[1-9]\d*|0x[\da-f]+|0o[0-7]+)$/i.test(digits) ? BigInt.asIntN(64, BigInt(digits)) : undefined;
}

/** That is an error even in a part that is not evaluated, as in `0 ? ($empty) : 1`. */
function lacksOperand(node: ArithmeticExpression): boolean {
  switch (node.type) {
    case "ArithmeticWord":
      return !/^\w/.test(node.value);
    case "ArithmeticGroup":
      return lacksOperand(node.expression);
    case "ArithmeticTernary":
      return [node.test, node.consequent, node.alternate].some(lacksOperand);
    case "ArithmeticUnary":
      return lacksOperand(node.operand);
    case "ArithmeticBinary":
      return lacksOperand(node.left) || lacksOperand(node.right);
    case "ArithmeticCommandExpansion":
      return false;
  }
}

class Evaluator {
  private readonly command: Command;
  private depth = 0;
  private stores = 0;
  /** In this case an error has come before the remaining assignments. */
  private hasStopped = false;
  /** It has met an error, or text that is not known to be a number. */
  mayBeInvalid = false;

  constructor(command: Command) {
    this.command = command;
  }

  private unknown(): undefined {
    this.mayBeInvalid = true;
    return undefined;
  }

  text(text: Text): Integer {
    this.mayBeInvalid ||= holesOf(text).some(({ alphabet }) => alphabet !== "number");
    noteFetchedText(this.command, text, "an arithmetic expression");
    if (loneHole(text)) return undefined;
    const source = piecesOf(text)
      .map((piece) => (typeof piece === "string" ? piece : UNKNOWN_NAME))
      .join("");
    if (source.trim() === "") return 0n;
    const plain = constant(source.trim());
    if (plain !== undefined) return plain;
    const tree =
      this.depth < MAX_ARITHMETIC_DEPTH ? parseArithmetic(source.replaceAll(/["\n]/g, " ").trim()) : undefined;
    if (!tree) return this.unreadable(source);
    this.mayBeInvalid ||= lacksOperand(tree);
    this.depth += 1;
    const value = this.evaluate(tree);
    this.depth -= 1;
    return value;
  }

  private unreadable(source: string): undefined {
    // bash runs a substitution in an array's index, even if that stands in a variable's value.
    if (/\$\(|`/.test(source))
      this.command.current.emit({ kind: "opaque", what: "a command inside an arithmetic expression" });
    for (const [name] of /=|\+\+|--/.test(source) ? source.matchAll(/[A-Za-z_]\w*/g) : []) this.store(name, undefined);
    return this.unknown();
  }

  private load(word: string): Integer {
    if (word.includes(UNKNOWN_NAME)) return undefined;
    if (!isName(word)) return constant(word) ?? this.unreadable(word);
    this.command.shell.tables.counters.add(word);
    const { value } = readVariable(this.command, word);
    this.mayBeInvalid ||= value === undefined && this.command.isOn("nounset");
    // dash takes only a number from a variable.
    this.mayBeInvalid ||= this.command.shell.dialect !== "bash" && !/^-?\d*$/.test(known(value ?? "") ?? "");
    return this.text(withSurprise(this.command, value ?? ""));
  }

  private store(word: string, value: Integer): Integer {
    const { command } = this;
    this.hasStopped ||= this.mayBeInvalid && command.current.either();
    if (this.hasStopped) return undefined;
    this.stores += 1;
    const text = value?.toString() ?? command.unknownNumber();
    const [name = ""] = word.split("[");
    if (word.includes(UNKNOWN_NAME) || !isName(name)) return this.unknown();
    if (name === word) return assign(command, name, text) ? value : this.unknown();
    const site = { id: command.current.holeId(), span: command.current.site.span };
    assignWords(command, name, [anyNumberOf([...readWords(command, name), text], site)]);
    return value;
  }

  private holds(node: ArithmeticExpression): boolean {
    const value = this.evaluate(node);
    return value === undefined ? this.command.current.either() : value !== 0n;
  }

  private binary(operator: string, left: ArithmeticExpression, right: ArithmeticExpression): Integer {
    if (operator === "&&") return truth(this.holds(left) && this.holds(right));
    if (operator === "||") return truth(this.holds(left) || this.holds(right));
    const target = left.type === "ArithmeticWord" ? left.value : "";
    if (operator === "=") return this.store(target, this.evaluate(right));
    const [before, stores, second] = [this.evaluate(left), this.stores, this.evaluate(right)];
    if (operator === ",") return second;
    const assigns = !(operator in OPERATORS);
    // In `n *= (n = 1)`, dash reads the variable last.
    const first = assigns && this.stores > stores && !this.command.isBash() ? this.evaluate(left) : before;
    const result = applyOperator(assigns ? operator.slice(0, -1) : operator, first, second);
    if (result === undefined && (operator === "**" || (/^[/%]/.test(operator) && !second))) this.unknown();
    return assigns ? this.store(target, result) : result;
  }

  private unary(operator: string, operand: ArithmeticExpression, isPrefix: boolean): Integer {
    const value = this.evaluate(operand);
    if (operator === "!") return applyOperator("==", value, 0n);
    if (operator === "~") return applyOperator("^", value, -1n);
    if (operator.length === 1) return applyOperator(operator, 0n, value);
    // dash reads `++x` as two signs.
    if (isPrefix && !this.command.isBash()) return value;
    const next = this.store(
      operand.type === "ArithmeticWord" ? operand.value : "",
      applyOperator(operator.charAt(0), value, 1n),
    );
    return isPrefix ? next : value;
  }

  private evaluate(node: ArithmeticExpression): Integer {
    switch (node.type) {
      case "ArithmeticWord":
        return this.load(node.value);
      case "ArithmeticGroup":
        return this.evaluate(node.expression);
      case "ArithmeticTernary":
        return this.evaluate(this.holds(node.test) ? node.consequent : node.alternate);
      case "ArithmeticUnary":
        return this.unary(node.operator, node.operand, node.prefix);
      case "ArithmeticBinary":
        return this.binary(node.operator, node.left, node.right);
      case "ArithmeticCommandExpansion":
        return this.unknown();
    }
  }
}

/** The value of an expression whose expansions have been made. In a test, an error only makes that fail. */
export function calculate(command: Command, expression: Text, isTest = false): Text {
  if (loneHole(expression)?.alphabet === "number") return expression;
  const evaluator = new Evaluator(command);
  const value = evaluator.text(expression);
  // dash refuses an empty expression.
  if (evaluator.mayBeInvalid || (command.shell.dialect !== "bash" && known(expression)?.trim() === ""))
    command[isTest ? "mayExit" : "mayAbort"]();
  return value?.toString() ?? command.unknownNumber();
}

const COMPARISONS: Readonly<Record<string, string>> = {
  "-eq": "==",
  "-ne": "!=",
  "-lt": "<",
  "-le": "<=",
  "-gt": ">",
  "-ge": ">=",
};
const NEVER_NEGATIVE: ReadonlySet<string> = new Set(["count", "exit status", "user id"]);

/** Whether it is an unknown number of a kind that starts at zero. */
export function isNeverNegative(text: Text): boolean {
  const hole = loneHole(text);
  return (
    hole?.alphabet === "number" && !hole.id.startsWith("merged") && NEVER_NEGATIVE.has(hole.origins[0]?.name ?? "")
  );
}

export const isNumberComparison = (operator: string): boolean => Object.hasOwn(COMPARISONS, operator);

/** `-eq`, `-lt` and the other numeric tests. An operand that is not a number makes the test fail. */
export function compareNumbers({ current }: Command, left: Text, name: string, right: Text): boolean {
  const operator = COMPARISONS[name] ?? "";
  const [first, second] = [known(left), known(right)];
  if ([first, second].some((side) => side !== undefined && !/^\s*[-+]?\d+\s*$/.test(side))) return false;
  // A number that does not fit in 64 bits may make the test fail too.
  if ([first, second].some((side) => /\d{19}/.test(side ?? ""))) return current.either();
  const holdsFor = (value: bigint): boolean => applyOperator(operator, value, BigInt(second ?? "")) === 1n;
  if (first !== undefined && second !== undefined) return holdsFor(BigInt(first));
  if (second === undefined || !isNeverNegative(left)) return current.either();
  const subject = new Subject(current, left);
  if (operator === "==" || operator === "!=") return subject.is(BigInt(second).toString()) === (operator === "==");
  if (subject.is("0")) return holdsFor(0n);
  return holdsFor(1n) === holdsFor(2n ** 62n) ? holdsFor(1n) : current.either();
}
