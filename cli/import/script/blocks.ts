// Lists of statements. What has no exact counterpart in perch stays in a `shell` op.
import {
  isPlainWord,
  known,
  nameOf,
  type ShellCommand,
  type ShellList,
  type ShellPipeline,
  type ShellSimple,
  type ShellStatement,
  usageOf,
} from "../../../language/mod.ts";
import { loneCommand, sourceOf } from "./outline.ts";
import { indented } from "../layout.ts";
import { all, quote } from "../quoting.ts";
import type { Scope } from "./scope.ts";
import { shellOp } from "./shell_op.ts";
import { argumentsOf, builtinLines, conditionOf, programCall } from "./simple.ts";

export interface Context {
  readonly scope: Scope;
  /** The line that calls the function's command, if a call can stand for it. */
  callFunction(name: string, args: readonly string[]): string | undefined;
}

/** Without `pipefail` a shell overlooks the failure of an earlier stage, and perch does not. These have none. */
const NEVER_FAILS = /^(?:echo|printf|true)$/;

/** The comment lines directly above a place in the script. */
export function commentsBefore(source: string, start: number): string[] {
  const comments: string[] = [];
  let end = source.lastIndexOf("\n", start - 1);
  if (source.slice(end + 1, start).trim() !== "") return comments;
  while (end > 0) {
    const begin = source.lastIndexOf("\n", end - 1);
    const line = source.slice(begin + 1, end).trim();
    if (!/^#(?!!)/.test(line)) break;
    comments.unshift(line.replace(/\\+$/, ""));
    end = begin;
  }
  return comments;
}

function nested(list: ShellList, context: Context, isLast: boolean): string[] | undefined {
  const { scope } = context;
  const restore = scope.assigned.checkpoint();
  const { lines, rest } = translateList(list, context, isLast);
  restore();
  return rest.length === 0 ? indented(lines) : undefined;
}

function compound(command: ShellCommand, context: Context, isLast: boolean): (string | undefined)[] | undefined {
  const { scope } = context;
  const block = (list: ShellList, last = isLast): (string | undefined)[] => nested(list, context, last) ?? [undefined];
  if (command.kind === "if") {
    const arms = command.arms.flatMap(({ condition, body }, at) => {
      const test = conditionOf(condition, scope);
      // The first condition is sure to be expanded, so what it needs can come before it.
      const opening = at === 0 ? scope.prepared.splice(0) : [];
      return test === undefined ? [undefined] : [...opening, `${at === 0 ? "if" : "else if"} ${test}`, ...block(body)];
    });
    return [...arms, ...(command.otherwise ? ["else", ...block(command.otherwise)] : []), "end"];
  }
  if (command.kind === "for" && !command.select && command.items?.every(isPlainWord)) {
    const { name, items, body } = command;
    const inside = usageOf(body);
    // perch gives the loop's name its old value back afterwards.
    const uses = inside.mentions.filter((mention) => mention.name === name && mention.kind === "read").length;
    const reads = scope.outline.mentions.of(name).read;
    if (uses < reads || inside.commands.some((inner) => /^(?:break|continue)$/.test(nameOf(inner)))) return undefined;
    scope.assigned.set(scope.bindingOf(name), true);
    const lines = block(body, false);
    scope.assigned.set(scope.bindingOf(name), false);
    return [
      `for_each ${scope.bindingOf(name)} in ${quote([items.map(({ text }) => known(text)).join("\n")])}`,
      ...lines,
      "end",
    ];
  }
  if (command.kind !== "case" || command.arms.some(({ fallsThrough }) => fallsThrough)) return undefined;
  const subject = scope.segments(command.subject, false);
  const opening = scope.prepared.splice(0);
  const arms = command.arms.flatMap(({ patterns, body }, at) => {
    const isDefault =
      at > 0 &&
      at === command.arms.length - 1 &&
      scope.outline.source.slice(patterns[0]?.start, patterns.at(-1)?.end) === "*";
    const words = all(patterns.map(({ text }) => known(text)))?.map((text) => quote([text]));
    const head = isDefault ? "else" : words && `case ${words.join(" ")}`;
    return [head, ...block(body)].map((line) => line && `    ${line}`);
  });
  return subject && [...opening, `match ${quote(subject)}`, ...arms, "end"];
}

function functionCall(command: ShellSimple, context: Context): string | undefined {
  const args =
    command.redirections.length + command.assignments.length === 0
      ? argumentsOf(command.words.slice(1), context.scope)
      : undefined;
  return args && context.callFunction(nameOf(command), args);
}

function rescued(lines: readonly string[]): string[] {
  return ["try", ...indented(lines), "rescue", '    eprintln "${err}"', "end"];
}

function pipelineText({ stages }: ShellPipeline, scope: Scope, statusCounts: boolean): string | undefined {
  const mayFail = (stage: ShellCommand): boolean => stage.kind !== "simple" || !NEVER_FAILS.test(nameOf(stage));
  if (statusCounts && !scope.outline.pipefail && stages.slice(0, -1).some(mayFail)) return undefined;
  return all(stages.map((stage) => programCall(stage, scope)))?.join(" | ");
}

function translate(statement: ShellStatement, context: Context, isLast: boolean): string[] | undefined {
  const { scope } = context;
  const { first, rest, background } = statement;
  const pipelines = [first, ...rest.map(({ pipeline }) => pipeline)];
  const goesOn = !isLast && !scope.outline.errexit;
  if (background || pipelines.some(({ negated }) => negated)) return undefined;
  const command = loneCommand(statement);
  if (command && command.kind !== "simple") {
    return command.redirections.length === 0 ? all(compound(command, context, isLast) ?? [undefined]) : undefined;
  }
  const lines = command && builtinLines(command, scope);
  if (lines) return goesOn && nameOf(command) === "cd" ? rescued(lines) : lines;
  // `set -e` overlooks a failure before the last `&&`, and a chain does not.
  if (!isLast && !goesOn && rest.at(-1)?.operator === "&&") return undefined;
  const call = command && functionCall(command, context);
  const calls = call
    ? [call]
    : all(pipelines.map((pipeline, at) => pipelineText(pipeline, scope, !goesOn || at < rest.length)));
  const chain = calls?.map((clause, at) => (at === 0 ? clause : `${rest[at - 1]?.operator} ${clause}`)).join(" ");
  return chain === undefined ? undefined : [goesOn && !chain.endsWith("|| true") ? `${chain} || true` : chain];
}

function keepInShell(statement: ShellStatement, { scope }: Context, isLast: boolean): string[] {
  const isSingle =
    statement.rest.length === 0 &&
    !statement.first.negated &&
    statement.first.stages.every(({ kind }) => kind === "simple");
  const source = sourceOf(scope.outline, [statement]).replace(/(?<![;\\]);$/, "");
  const ending = isLast || (isSingle && scope.outline.errexit) ? "" : `${source.includes("\n") ? "\n" : "; "}true`;
  return shellOp("shell", { text: source + ending, usage: usageOf([statement]), isSingle }, scope);
}

/** An unset variable ends a script under `set -u`, which neither `||` nor `rescue` may undo in the draft. */
function handlesFailure(statement: ShellStatement, lines: readonly string[]): boolean {
  const command = loneCommand(statement);
  if (command && (command.kind !== "simple" || command.words.length === 0)) return false;
  return (
    lines[0] === "try" ||
    statement.rest.some(({ operator }) => operator === "||") ||
    (lines.at(-1) ?? "").endsWith("|| true")
  );
}

function needsPredecessor(statement: ShellStatement | undefined): boolean {
  return (
    statement !== undefined && usageOf([statement]).mentions.some(({ name }) => name === "?" || name === "PIPESTATUS")
  );
}

/** `rest` begins at the first statement that must share its shell with all that follows it. */
export function translateList(
  list: ShellList,
  context: Context,
  isLast: boolean,
): { lines: string[]; rest: ShellList } {
  const { scope } = context;
  const lines: string[] = [];
  for (const [at, statement] of list.entries()) {
    const last = isLast && at === list.length - 1;
    if (needsPredecessor(list[at + 1])) return { lines, rest: list.slice(at) };
    const restore = scope.assigned.checkpoint();
    const outer = scope.prepared;
    scope.prepared = [];
    const strictReads = scope.strictReads;
    const own = translate(statement, context, last);
    const isExact =
      (!scope.mayFailEarly() || loneCommand(statement)?.kind === "simple") &&
      (scope.strictReads === strictReads || !handlesFailure(statement, own ?? []));
    const translated = own && isExact ? [...scope.prepared, ...own] : undefined;
    scope.prepared = outer;
    if (!translated) restore();
    if (!translated && scope.leaks(usageOf([statement]))) return { lines, rest: list.slice(at) };
    lines.push(
      ...commentsBefore(scope.outline.source, statement.start),
      ...(translated ?? keepInShell(statement, context, last)),
    );
  }
  return { lines, rest: [] };
}
