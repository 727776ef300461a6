// Single commands. Each function gives nothing if perch's own form would mean something else than the shell's.
import {
  isExportedBinding,
  isShellBuiltin,
  isShellOwned,
  known,
  nameOf,
  type ShellAssignment,
  type ShellCommand,
  type ShellList,
  type ShellSimple,
  type ShellWord,
  usageOf,
} from "../../../language/mod.ts";
import { plainRedirections, redirectionText } from "../redirections.ts";
import { isTaken, loneCommand } from "./outline.ts";
import { all, argument, quote, type Segment } from "../quoting.ts";
import type { Scope } from "./scope.ts";
import { shellOp } from "./shell_op.ts";

/** Built-ins that are also programs, and do the same. */
const ALSO_PROGRAMS = /^(?:echo|printf|true|false)$/;
const FILE_TESTS: Readonly<Record<string, string>> = { "-e": "exists", "-f": "is_file", "-d": "is_dir" };

export function argumentsOf(words: readonly ShellWord[], scope: Scope): string[] | undefined {
  return all(
    words.map((word) => {
      const [part, another] = word.parts;
      if (!another && part?.kind === "variable" && part.name === "@" && part.quoted && !part.operator)
        return "${proxy_args}";
      const segments = scope.segments(word);
      return segments && argument(segments);
    }),
  );
}

function redirectionsOf({ redirections }: ShellSimple, scope: Scope): string[] | undefined {
  const target = (word: ShellWord): string | undefined => {
    const segments = scope.segments(word);
    return segments && argument(segments);
  };
  return plainRedirections(redirections, target)?.map(redirectionText);
}

/** A program with its arguments, as a statement, a clause or a stage. */
export function programCall(command: ShellCommand | undefined, scope: Scope): string | undefined {
  if (command?.kind !== "simple") return undefined;
  const name = nameOf(command);
  const { functions } = scope.outline;
  const isBuiltin =
    isShellBuiltin(name) && (!ALSO_PROGRAMS.test(name) || /^-v|%[qb(]/.test(known(command.words[1]?.text ?? "") ?? ""));
  if (name === "" || isBuiltin || functions.has(name) || /^(?:kill|time)$/.test(name)) return undefined;
  const words = argumentsOf(command.words, scope);
  const settings = all(
    command.assignments.map(({ name: variable, values, array }) => {
      const value = array ? undefined : scope.segments({ parts: values.flatMap(({ parts }) => parts) }, false);
      return value && `${variable}=${argument(value)}`;
    }),
  );
  const redirections = redirectionsOf(command, scope);
  const lead = isTaken(scope.outline, name) ? ["exec"] : [];
  return words && settings && redirections && [...settings, ...lead, ...words, ...redirections].join(" ");
}

function valueFromShell(binding: string, assignment: ShellAssignment, scope: Scope, stops: boolean): string[] {
  const { name, start, end, values } = assignment;
  const command: ShellSimple = { kind: "simple", start, end, assignments: [assignment], words: [], redirections: [] };
  const usage = usageOf([
    { start, end, first: { start, end, negated: false, stages: [command] }, rest: [], background: false },
  ]);
  const [part, another] = values.flatMap(({ parts }) => parts);
  const [statement, more] = part?.kind === "substitution" && part.form === "command" && !another ? part.body : [];
  const call = statement && !more ? programCall(loneCommand(statement), scope) : undefined;
  const prepared = scope.prepared.splice(0);
  // A subshell that stops at an unset variable ends the script only under `set -e`.
  if (call !== undefined && (stops || !prepared.some((line) => line.startsWith("    fail "))))
    return [...prepared, `${binding} = ${/^\S+$/.test(call) ? "exec " : ""}${call}${stops ? "" : " || true"}`];
  const text = `${scope.outline.source.slice(start, end)}${stops ? " &&" : ";"} printf %s "$${name}"`;
  return shellOp(`${binding} = shell_output`, { text, usage, isSingle: true }, scope);
}

/** `stops` is whether a failure inside the value ends the script. */
function assignmentLines(assignment: ShellAssignment, scope: Scope, stops: boolean): string[] | undefined {
  const { name, values, array, append, index } = assignment;
  if (array || index || isShellOwned(name)) return undefined;
  const binding = scope.bindingOf(name);
  const word = { parts: values.flatMap(({ parts }) => parts) };
  const before: Segment[] = append ? [{ binding: scope.read(name, true) ?? binding }] : [];
  const value = scope.segments(word, false);
  const prepared = scope.prepared.splice(0);
  const lines = value
    ? [...prepared, `${binding} = ${quote([...before, ...value])}`]
    : valueFromShell(binding, assignment, scope, stops);
  scope.assigned.set(binding, true);
  return lines;
}

function declaration(command: ShellSimple, scope: Scope): string[] | undefined {
  const keyword = nameOf(command);
  const lines = command.words.slice(1).map(({ assignment, text }) => {
    const name = assignment?.name ?? known(text) ?? "";
    if (!/^[A-Za-z_]\w*$/.test(name)) return undefined;
    const empty = { name, values: [], array: false, append: false, start: 0, end: 0 };
    // The status is that of the declaration, whatever its value did.
    const set = assignment || keyword === "local" ? assignmentLines(assignment ?? empty, scope, false) : [];
    if (!assignment && keyword === "local" && scope.outline.mayNounset)
      scope.assigned.set(scope.bindingOf(name), false);
    const needsExport = keyword === "export" && !isExportedBinding(name);
    if (!set || !needsExport) return set;
    return [...set, `export "${name}" ${quote([{ binding: scope.read(name, true) ?? name }])}`];
  });
  return all(lines)?.flat();
}

function echo(command: ShellSimple, scope: Scope): string[] | undefined {
  const [redirection, another] = command.redirections;
  const words = command.words.slice(1);
  const isOutput = (redirection?.descriptor ?? 1) === 1;
  const toErrors = redirection?.operator === ">&" && redirection.target.text === "2";
  if (another || !isOutput || /^-[neE]+$/.test(known(words[0]?.text ?? "") ?? "")) return undefined;
  // Without `set -e` a script goes on after a file that cannot be written, as a chain does and `print` does not.
  if (redirection && !toErrors && (!scope.outline.errexit || !redirection.operator.startsWith(">"))) return undefined;
  const texts = all(words.map((word) => scope.segments(word)));
  const ending = toErrors ? [] : redirectionsOf(command, scope);
  const message = texts && quote(texts.flatMap((text, at) => (at === 0 ? text : [" ", ...text])));
  return message === undefined || !ending
    ? undefined
    : [[toErrors ? "eprintln" : "print", message, ...ending].join(" ")];
}

/** Assignments, and the built-ins that perch has ops for. Only `cd` can fail where the script would go on. */
export function builtinLines(command: ShellSimple, scope: Scope): string[] | undefined {
  const name = nameOf(command);
  if (scope.outline.functions.has(name)) return undefined;
  if (name === "echo" && command.assignments.length === 0) return echo(command, scope);
  if (command.redirections.length > 0) return undefined;
  if (command.words.length === 0)
    return all(command.assignments.map((item) => assignmentLines(item, scope, scope.outline.errexit)))?.flat();
  const [, operand, extra] = command.words;
  const directory = name === "cd" && operand && !extra ? scope.segments(operand) : undefined;
  const number = operand ? /^\d+$/.exec(known(operand.text) ?? "")?.[0] : undefined;
  if (/^(?:export|readonly|local)$/.test(name) && operand) return declaration(command, scope);
  if (directory && !known(operand?.text ?? "")?.startsWith("-")) return [`cd ${quote(directory)}`];
  if (name === "exit" && number !== undefined) return [`exit ${number}`];
  if (name === "return" && number === "0" && scope.owner) return ["return"];
  return (name === ":" || name === "true") && command.words.every((word) => scope.segments(word, false))
    ? []
    : undefined;
}

/** A `[ … ]` that perch has a condition for. */
export function conditionOf([statement, another]: ShellList, scope: Scope): string | undefined {
  const command = statement && !another ? loneCommand(statement) : undefined;
  if (command?.kind !== "simple" || command.redirections.length > 0 || !/^(?:\[|test)$/.test(nameOf(command)))
    return undefined;
  const operands = command.words.slice(1, nameOf(command) === "[" ? -1 : undefined);
  const negated = operands[0]?.text === "!";
  const words = operands.slice(negated ? 1 : 0);
  const texts = all(words.map((word) => scope.segments(word)))?.map(quote);
  const [first = "", second = ""] = words.map(({ text }) => known(text) ?? "");
  let condition: string | undefined;
  if (texts?.length === 3 && /^(?:==?|!=)$/.test(second))
    condition = `${texts[0]} ${second === "!=" ? "!=" : "=="} ${texts[2]}`;
  else if (texts?.length === 2 && /^-[nz]$/.test(first)) condition = `${texts[1]} ${first === "-n" ? "!=" : "=="} ""`;
  else if (texts?.length === 2 && Object.hasOwn(FILE_TESTS, first)) condition = `${FILE_TESTS[first]} ${texts[1]}`;
  return condition !== undefined && negated ? `not ${condition}` : condition;
}
