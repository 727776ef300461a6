// What the readers make of a task file, and the writer makes a draft of.
import {
  type Condition,
  decided,
  FACTS,
  equal,
  holds,
  isSame,
  literal,
  not,
  op,
  sole,
  type Parameter,
  text,
} from "./value.ts";
import type { Value, Variable } from "./value.ts";

/** How a runner starts its scripts. */
export interface Shell {
  readonly errexit?: boolean;
  readonly nounset?: boolean;
  readonly pipefail?: boolean;
  /** It is `sh`, whose `echo` reads backslashes as escapes. */
  readonly isPosix?: boolean;
  /** Options for `shopt -s`. */
  readonly options?: readonly string[];
}

export interface Call {
  readonly kind: "call";
  readonly task: Task;
  readonly args: readonly (readonly [Parameter, Value])[];
  readonly ignoresFailure?: boolean;
  /** The runner skips it if the task has run with these arguments before. */
  readonly isOnce?: boolean;
}

export interface ScriptStep {
  readonly kind: "script";
  readonly script: Value;
  readonly shell: Shell;
  readonly ignoresFailure?: boolean | undefined;
}

export type Step =
  | Call
  | ScriptStep
  | { readonly kind: "program"; readonly words: readonly Value[]; readonly ignoresFailure?: boolean }
  | { readonly kind: "op"; readonly op: string; readonly args: readonly Value[] }
  | { readonly kind: "if"; readonly condition: Condition; readonly yes: Steps; readonly no: Steps }
  /** `parallel`, `with_cwd` or `with_env`. */
  | { readonly kind: "block"; readonly keyword: string; readonly args: readonly Value[]; readonly body: Steps }
  | { readonly kind: "each"; readonly item: Parameter; readonly list: Value; readonly body: Steps }
  | { readonly kind: "finally"; readonly body: Steps; readonly cleanup: Steps }
  | { readonly kind: "unknown"; readonly reason: string };

export type Steps = readonly Step[];
export type Setting = readonly [name: string, value: Value];

export interface Task {
  /** As its source spells it. */
  readonly name: string;
  description: string;
  isPrivate: boolean;
  aliases: string[];
  parameters: Parameter[];
  needs: Call[];
  /** The only systems on which it may run. */
  systems: string[];
  directory?: Value | undefined;
  /** Its steps change to its directory themselves. */
  movesInside?: boolean;
  environment: Setting[];
  environmentFiles: EnvironmentFile[];
  sources: Value[];
  generates: Value[];
  steps: Step[];
}

export interface EnvironmentFile {
  readonly path: Value;
  readonly isOptional: boolean;
}

export interface TaskFile {
  readonly tasks: readonly Task[];
  /** The variables that keep their names, in the source's order. */
  readonly variables: readonly Variable[];
  /** What every program is given. */
  readonly exports: readonly Setting[];
  readonly environmentFiles: readonly EnvironmentFile[];
  /** What must pass before any task starts a program. */
  readonly checks: Steps;
  readonly defaultTask: Task | undefined;
  /** How the scripts inside values are started. */
  readonly shell: Shell;
  /** A folder, from the source's own, that goes first on the PATH. */
  readonly programFolder?: string;
  /** What the draft leaves out, apart from whole tasks. */
  readonly notes: readonly string[];
  /** The programs that run this file's tasks. */
  readonly runners: readonly string[];
  /** The steps that stand for a line such as `make test`, if there are any. */
  ownCall(words: readonly Value[]): Steps | undefined;
}

export function createTask(name: string): Task {
  return {
    name,
    description: "",
    isPrivate: false,
    aliases: [],
    parameters: [],
    needs: [],
    systems: [],
    environment: [],
    environmentFiles: [],
    sources: [],
    generates: [],
    steps: [],
  };
}

export function createParameter(name: string, takes: Parameter["takes"], fallback?: Value): Parameter {
  return { kind: "parameter", name, takes, fallback, passed: [] };
}

export function callWith(task: Task, args: Call["args"] = []): Call {
  for (const [parameter, value] of args) parameter.passed.push(value);
  return { kind: "call", task, args };
}

/** A call that fills the task's parameters in their order, if the words fit them. */
export function callInOrder(task: Task, words: readonly Value[]): Call | undefined {
  const last = task.parameters.at(-1);
  const isLeftOut = ({ takes, fallback }: Parameter): boolean => takes !== "rest" && !fallback;
  if (task.parameters.slice(words.length).some(isLeftOut)) return undefined;
  if (words.length > task.parameters.length && last?.takes !== "rest") return undefined;
  return callWith(
    task,
    words.flatMap((word, at) => {
      const parameter = task.parameters[at] ?? last;
      return parameter ? [[parameter, word] as const] : [];
    }),
  );
}

export const isCall = (step: Step): step is Call => step.kind === "call";

/** The step and all that lie in its blocks. */
export function stepsIn(step: Step): Step[] {
  const inner =
    step.kind === "if"
      ? [...step.yes, ...step.no]
      : step.kind === "finally"
        ? [...step.body, ...step.cleanup]
        : "body" in step
          ? step.body
          : [];
  return [step, ...inner.flatMap(stepsIn)];
}

export function callsOf({ needs, steps }: Task): Call[] {
  return [...needs, ...steps.flatMap(stepsIn).filter(isCall)];
}

/** The step with each of its blocks changed. */
export function mapBlocks(step: Step, change: (steps: Steps) => Steps): Step {
  if (step.kind === "if") return { ...step, yes: change(step.yes), no: change(step.no) };
  if (step.kind === "finally") return { ...step, body: change(step.body), cleanup: change(step.cleanup) };
  return "body" in step ? { ...step, body: change(step.body) } : step;
}

export function inParallel(body: Steps): Steps {
  return body.length > 1 ? [{ kind: "block", keyword: "parallel", args: [], body }] : body;
}

export const unknownStep = (reason: string): Step => ({ kind: "unknown", reason });

export function opStep(name: string, ...args: (string | Value)[]): Step {
  return { kind: "op", op: name, args: args.map((arg) => text(arg)) };
}

export function when(condition: Condition, yes: Steps, no: Steps = []): Steps {
  const answer = decided(condition);
  if (answer !== undefined) return answer ? yes : no;
  if (yes.length === 0) return no.length === 0 ? [] : when(not(condition), no);
  const [inner, another] = yes;
  const both =
    inner?.kind === "if" && !another && no.length + inner.no.length === 0 && neither(condition, inner.condition);
  return both ? [{ ...inner, condition: both }] : [{ kind: "if", condition, yes, no }];
}

/** Two conditions that one value differs from some words, as one condition. */
function neither(outer: Condition, inner: Condition): Condition | undefined {
  const question = sole(inner.left);
  const [pattern = [], subject = inner.left] =
    question?.kind === "op" && question.op === "regex_match" ? question.args : [];
  const others =
    subject === inner.left ? literal(inner.right) : /^\^\(([\w|-]+)\)\$$/.exec(literal(pattern) ?? "")?.[1];
  const word = literal(outer.right) ?? "";
  const areWords = /^[\w-]+$/.test(word) && (subject === inner.left ? /^[\w-]+$/ : /./).test(others ?? "");
  if (!outer.negated || !inner.negated || !areWords || !isSame(outer.left, subject)) return undefined;
  return not(holds(op("regex_match", `^(${word}|${others})$`, subject)));
}

/** `systems` are perch's names, among which `unix` is any but Windows. */
export function isOneOf(systems: readonly string[]): Condition {
  const [only = ""] = systems;
  if (systems.includes("unix")) return systems.includes("windows") ? equal("", "") : not(equal(FACTS.os, "windows"));
  return systems.length === 1 ? equal(FACTS.os, only) : holds(op("regex_match", `^(${systems.join("|")})$`, FACTS.os));
}
