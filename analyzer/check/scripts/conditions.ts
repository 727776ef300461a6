// Tests that have only one answer, by their form or by the values that reach them.
import {
  commandsOf,
  known,
  type ShellCommand,
  type ShellList,
  type ShellPart,
  type ShellTest,
  type ShellWord,
} from "../../../language/mod.ts";
import { isWellKnownProgram } from "../../models/programs/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import {
  ancestorsOf,
  argvOf,
  assignmentsOf,
  hasOption,
  literalOf,
  nameOf,
  namesReadBy,
  partsIn,
  pipelinesOf,
  spellingOf,
  withInner,
} from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { lonePart, type ScriptEvidence } from "./script_evidence.ts";

type Operand = Pick<ShellWord, "parts">;
type Verdict = readonly [message: string, help: string];

/** One comparison. A lone word has the operator `-n`. */
interface Primary {
  readonly operator: string;
  readonly operands: readonly Operand[];
}

export const isTest = (node: ShellCommand): boolean => node.kind === "test" || isAmong(nameOf(node), "[ test");

const textOf = ({ parts }: Operand): string | undefined =>
  parts.every(({ kind }) => kind === "literal") ? spellingOf(parts) : undefined;

function primariesOfTest(test: ShellTest): Primary[] {
  if (test.kind === "primary")
    return [{ operator: test.operator, operands: test.operands.map((parts) => ({ parts })) }];
  return test.kind === "not" ? primariesOfTest(test.operand) : test.operands.flatMap(primariesOfTest);
}

export function primariesOf(node: ShellCommand): Primary[] {
  if (node.kind === "test") return node.expression ? primariesOfTest(node.expression) : [];
  const groups: ShellWord[][] = [[]];
  for (const word of argvOf(node).slice(1, nameOf(node) === "[" ? -1 : undefined)) {
    if (isAmong(literalOf(word), "-a -o") && groups.at(-1)?.length) groups.push([]);
    else if (!isAmong(literalOf(word), "! ( )")) groups.at(-1)?.push(word);
  }
  return groups.flatMap(([first, second, third, fourth]): Primary[] => {
    if (!first || fourth) return [];
    if (!second) return [{ operator: "-n", operands: [first] }];
    return [
      third
        ? { operator: literalOf(second), operands: [first, third] }
        : { operator: literalOf(first), operands: [second] },
    ];
  });
}

function isBesideComparison({ positions }: ScriptEvidence, node: ShellCommand): boolean {
  const statement = positions.get(node)?.statement;
  const primaries = commandsOf(statement ? [statement] : [])
    .filter(isTest)
    .flatMap(primariesOf);
  return primaries.some(({ operands }) => operands.length === 2);
}

function judgeEmptiness(
  evidence: ScriptEvidence,
  node: ShellCommand,
  { operator }: Primary,
  operand: Operand,
): Verdict | undefined {
  const answer = operator === "-n" ? "is never empty, so this test has one answer" : "is never empty";
  const literals = operand.parts.flatMap((part) => (part.kind === "literal" ? part.text : [])).join("");
  const part = lonePart(operand);
  if (literals.includes("=") && textOf(operand) === undefined)
    return [`without blanks round \`=\` this is one word, which ${answer}`, "put a blank on each side of the operator"];
  if (literals !== "" && (textOf(operand) === undefined || evidence.setters.has(literals)))
    return [`the word \`${spellingOf(operand.parts)}\` ${answer}`, "test the variable alone, with its `$`"];
  if (/^\$\{?\w+\}?$/.test(textOf(operand) ?? ""))
    return [`\`${literals}\` is only text in these quotes, and ${answer}`, "use double quotes"];
  const counter = part?.kind === "substitution" ? commandsOf(part.body).at(-1) : undefined;
  const isCount =
    counter &&
    (nameOf(counter) === "wc" || (nameOf(counter) === "grep" && hasOption(counter, /^-[a-zA-Z]*c[a-zA-Z]*$/)));
  if (isCount) return [`a count ${answer}`, "compare it, as in `-gt 0`"];
  if (isAmong(literals, "false 0") && evidence.code.file)
    return [`\`${literals}\` is only text here, and ${answer}`, "write `false` without brackets"];
  if (evidence.functions.has(literals) && textOf(operand) !== undefined)
    return [`\`${literals}\` is only text here, and ${answer}`, "call the function without brackets"];
  if (
    /^[a-z]/i.test(literals) &&
    literals !== "true" &&
    textOf(operand) !== undefined &&
    argvOf(node).length !== 4 &&
    isBesideComparison(evidence, node)
  )
    return [`the word \`${literals}\` ${answer}`, "repeat the whole comparison for each value"];
  if (part?.kind === "arithmetic" || (part?.kind === "variable" && isAmong(part.name, "? #")))
    return [`a number ${answer}`, "compare it, as in `-eq 0`"];
  const values = evidence.valuesOf(part).map(known);
  if (values.length > 1 && values.every((value) => isAmong(value ?? "", "true false 0 1")))
    return [
      `\`${spellingOf(operand.parts)}\` is ${values.join(" or ")}, and ${answer}`,
      "compare it with the value that you mean",
    ];
  const isBare =
    node.kind === "simple" &&
    node.words.some((word) => literalOf(word) === "-n") &&
    part?.kind === "variable" &&
    !part.quoted &&
    !part.operator;
  return isBare && operator === "-n" && node.words.length <= 5
    ? ["`-n` holds even for an empty value that has no quotes", "put the value in double quotes"]
    : undefined;
}

/** A bare name that is also a variable's, and that the script uses as a file nowhere else. */
function judgeFileTest(evidence: ScriptEvidence, { operator, operands: [path] }: Primary): Verdict | undefined {
  const name = (path && /^-[defrswx]$/.test(operator) ? textOf(path) : undefined) ?? "";
  if (!evidence.setters.has(name) || !evidence.namesRead.has(name)) return undefined;
  const uses = evidence.script.source.split(new RegExp(`(?<![\\w$\\{./-])${name}(?![\\w=.-])`)).length - 1;
  return uses === 1
    ? [`this asks about a file named \`${name}\`, and not about \`$${name}\``, "write `$` before the name"]
    : undefined;
}

/** Whether every value of the word has gone through a `tr` to lower case. */
function isLowered(evidence: ScriptEvidence, word: Operand, isAssigned = false): boolean {
  const part = lonePart(word);
  if (part?.kind === "substitution") {
    const words = commandsOf(part.body)
      .slice(-1)
      .flatMap(argvOf)
      .map(({ parts }) => spellingOf(parts));
    return /^tr \[?(?::upper:|A-Z)\]? \[?(?::lower:|a-z)\]?$/.test(words.join(" "));
  }
  if (part?.kind !== "variable" || part.operator === ",,") return part?.kind === "variable";
  const [setter, another] = isAssigned || part.operator ? [] : (evidence.setters.get(part.name) ?? []);
  const [value] =
    setter && !another ? assignmentsOf(setter).flatMap(({ name, values }) => (name === part.name ? values : [])) : [];
  return (
    value !== undefined &&
    isLowered(evidence, value, true) &&
    !(setter ? withInner(setter) : []).flatMap(namesReadBy).includes(part.name)
  );
}

function judgePrimary(evidence: ScriptEvidence, node: ShellCommand, primary: Primary): Verdict | undefined {
  const { operator, operands } = primary;
  const [left, right] = operands;
  if (!left) return undefined;
  if (!right)
    return isAmong(operator, "-n -z")
      ? judgeEmptiness(evidence, node, primary, left)
      : judgeFileTest(evidence, primary);
  const [first, second] = [textOf(left), textOf(right)];
  if (spellingOf(left.parts) === "${#}" && second === "0" && isAmong(operator, "-lt -ge"))
    return ["`$#` is never below 0, so this test has one answer", "compare it with 1"];
  const isNumeric = isAmong(operator, "-eq -ne -lt -le -gt -ge");
  if (!isNumeric && !isAmong(operator, "= == !=")) return undefined;
  const word = [first, second].find((text) => text !== undefined && /[^\d\s+-]/.test(text));
  const isQuotedText = (operand: Operand): boolean =>
    /^[a-z]+$/i.test(textOf(operand) ?? "") &&
    operand.parts.every((part) => "quoted" in part && part.quoted) &&
    !evidence.setters.has(textOf(operand) ?? "");
  if (isNumeric && node.kind === "test")
    return operands.some(isQuotedText)
      ? [
          `\`${operator}\` takes \`${word}\` and any other text as 0, so this test has one answer`,
          "compare text with `==`",
        ]
      : undefined;
  if (isNumeric && word !== undefined)
    return [
      `\`${word}\` is no number, so \`${operator}\` always fails`,
      "write `$` before a variable, and compare text with `=`",
    ];
  if (!isNumeric && /[A-Z]/.test(second ?? "") && isLowered(evidence, left))
    return [`the value is in lower case by now, so it never equals \`${second}\``, "write the text in lower case"];
  // `-eq` with itself asks whether a value is a number.
  if (!isNumeric && first === undefined && spellingOf(left.parts) === spellingOf(right.parts))
    return ["both sides of this test are the same", "correct one of them"];
  const isPattern = (part: ShellPart): boolean => part.kind === "pattern";
  if (node.kind === "simple" && right.parts.some(isPattern) && !isNumeric)
    return ["`[` does not match patterns, so this compares with file names", "use `case`"];
  const program = [first, second].find((text) => /^(?:whoami|hostname|pwd|uname(?: -\w)?|id -un?)$/.test(text ?? ""));
  if (first !== undefined && second !== undefined && program !== undefined)
    return [`this compares the text \`${program}\`, so it has one answer`, "put the command in `$(…)`"];
  const name =
    first !== undefined && second !== undefined
      ? [first, second].find((text) => evidence.setters.has(text) || /^\$\{?\w+\}?$/.test(text))
      : undefined;
  return name === undefined
    ? undefined
    : [`this compares the text \`${name}\`, so it has one answer`, "write `$` before the name, outside single quotes"];
}

/** `a != x || a != y` and `a = x && a = y`. */
function judgeCombination(evidence: ScriptEvidence, node: ShellCommand): Verdict | undefined {
  const position = evidence.positions.get(node);
  const [next] = position?.statement.first === position?.pipeline ? (position?.statement.rest ?? []) : [];
  const other = next?.pipeline.negated || position?.pipeline.negated ? undefined : next?.pipeline.stages.find(isTest);
  const words = argvOf(node).map(literalOf);
  const own =
    node.kind === "test"
      ? node.expression?.kind
      : words.includes("-o")
        ? "||"
        : words.includes("-a")
          ? "&&"
          : "primary";
  const joiner = own === "primary" ? next?.operator : own;
  const [one, two, three] = [...primariesOf(node), ...(other && own === "primary" ? primariesOf(other) : [])];
  const isNegated = [node, other].some(
    (each) => each && / ! /.test(evidence.script.source.slice(each.start, each.end)),
  );
  if (!one || !two || isNegated || !/^(?:\|\||&&)$/.test(joiner ?? "") || (three && own === "primary"))
    return undefined;
  const operators = joiner === "||" ? "!= -ne" : "= == -eq";
  const [subjects, values] = [0, 1].map((at) => [one, two].map(({ operands }) => operands[at] ?? { parts: [] }));
  const isOneSubject = new Set(subjects?.map(({ parts }) => spellingOf(parts))).size === 1;
  const texts = new Set(values?.map(textOf));
  if (
    !isOneSubject ||
    texts.size < 2 ||
    texts.has(undefined) ||
    ![one, two].every(({ operator }) => isAmong(operator, operators))
  )
    return undefined;
  return joiner === "||"
    ? ["every value differs from one of the two, so this always holds", "join the tests with `&&`"]
    : ["no value equals both, so this never holds", "join the tests with `||`"];
}

/** `$?` after a command that cannot have failed. */
function judgeStatus(evidence: ScriptEvidence, node: ShellCommand): Verdict | undefined {
  const own = evidence.positions.get(node);
  if (!own || own.statement.first !== own.pipeline || !namesReadBy(node).includes("?")) return undefined;
  const arms = own.parent?.kind === "if" ? own.parent.arms : [];
  const [previous, more] = commandsOf(
    arms[arms.findIndex(({ condition }) => condition[0] === own.statement) - 1]?.condition ?? [],
  );
  if (
    previous &&
    !more &&
    isTest(previous) &&
    namesReadBy(previous).includes("?") &&
    !/(?:-eq|=) "?1\b|-ne 0|-gt 0/.test(evidence.quote(node))
  )
    return ["`$?` is the status of the test before this one, which is always 1 here", "keep the status in a variable"];
  const isCondition =
    own.parent?.kind === "if" && own.parent.arms[0]?.condition === own.list && own.list[0] === own.statement;
  const place = isCondition && own.parent ? evidence.positions.get(own.parent) : own;
  const before = place?.list[place.list.indexOf(place.statement) - 1];
  const [last, another] = before ? commandsOf([before]) : [];
  if (last?.kind !== "simple" || another || before?.first.negated) return undefined;
  const isAssignment = last.words.length === 0 && !partsIn(last).some(({ kind }) => kind === "substitution");
  if (
    last.redirections.length === 0 &&
    (isAssignment || isAmong(nameOf(last), "echo printf local export readonly declare"))
  )
    return [
      `\`$?\` is the status of ${evidence.quote(last)}, which is always 0`,
      "test the command itself, as in `if COMMAND; then`",
    ];
  return evidence.observed.stopsOnError.get(last) && !evidence.functions.has(nameOf(last))
    ? [
        "`$?` is always 0 here, since `set -e` has ended the script on a failure",
        "test the command itself, as in `if ! COMMAND; then`",
      ]
    : undefined;
}

function judgeForm(evidence: ScriptEvidence, node: ShellCommand): Verdict | undefined {
  if (
    nameOf(node) === "[" &&
    literalOf(argvOf(node).at(-1)) !== "]" &&
    spellingOf(argvOf(node).at(-1)?.parts ?? []).endsWith("]")
  )
    return ["`[` finds no `]` of its own, so it always fails", "put a blank before `]`"];
  const [, program, argument] = argvOf(node)
    .map(literalOf)
    .filter((word) => word !== "!");
  const isCommand =
    program && (isWellKnownProgram(program) || evidence.functions.has(program) || program === "command");
  if (
    isCommand &&
    argument !== "]" &&
    argument !== undefined &&
    !/^(?:[!=]?=|-(?:eq|ne|[lg][te]|[no]t|ef|a|o))$/.test(argument)
  )
    return [`a test does not run \`${program}\`, so it always fails`, "write the command without brackets"];
  const parent = evidence.positions.get(node)?.parent;
  const assigns = /^`\(\( ?\$?\w+ ?= ?\d+ ?\)\)`$/.test(evidence.quote(node));
  if (assigns && parent?.kind === "if" && parent.arms.some(({ condition }) => commandsOf(condition).includes(node)))
    return ["`=` assigns here, so this test has one answer", "write `==`"];
  const [redirection] = node.redirections;
  if (
    nameOf(node) === "[" &&
    redirection &&
    redirection.start < (argvOf(node).at(-1)?.start ?? 0) &&
    isAmong(redirection.operator, "< >") &&
    redirection.descriptor === undefined
  )
    return [`\`${redirection.operator}\` opens a file here, and compares nothing`, "use `-gt` or `-lt`"];
  return (
    primariesOf(node)
      .map((primary) => judgePrimary(evidence, node, primary))
      .find(Boolean) ??
    judgeCombination(evidence, node) ??
    judgeStatus(evidence, node)
  );
}

export function* constantConditions(evidence: ScriptEvidence): Generator<Problem> {
  for (const node of evidence.commands.filter(isTest)) {
    const verdict = judgeForm(evidence, node);
    if (verdict) yield evidence.problem(node, ...verdict);
  }
}

/** The one answer that the condition has had, if it is a single test that nothing else explains. */
export function onlyAnswerOf(evidence: ScriptEvidence, condition: ShellList): boolean | undefined {
  const [pipeline, another] = condition.flatMap(pipelinesOf);
  const [node] = pipeline?.stages ?? [];
  const ending = pipeline && evidence.observed.endings.get(pipeline);
  if (!node || another || !ending || ending.succeeds === ending.fails || !evidence.isComplete || !evidence.code.file)
    return undefined;
  // A function from a file that the check cannot read may set any variable.
  if (partsIn(node).some((part) => part.kind === "variable" && evidence.observed.reads.get(part)?.followsUnseenCode))
    return undefined;
  const isShared =
    ancestorsOf(evidence.script, node).some(({ kind }) => kind === "function") &&
    namesReadBy(node).some((name) => !evidence.setters.get(name)?.every((setter) => setter.start < node.start));
  return isTest(node) && !isShared && !judgeForm(evidence, node) && namesReadBy(node).length > 0
    ? ending.succeeds !== pipeline.negated
    : undefined;
}
