// A recipe's script as lines of the draft: programs where they mean the same, and else a `shell` op.
import { nameOf, startsWithErrexit, usageOf } from "../../../language/mod.ts";
import { shellWord } from "../model/host_values.ts";
import type { Call, ScriptStep, Shell, Steps } from "../model/task.ts";
import { constant, joined, literal, type Output, text, trimmed, type Value } from "../model/value.ts";
import { argument, quoteScript, type Segment, unquoted } from "../quoting.ts";
import { redirectionText } from "../redirections.ts";
import type { Bindings, Frame } from "./bindings.ts";
import { type Chain, changesDirectory, parse, plainChains, type PlainWord, programOf, type Stage } from "./plain.ts";
import type { VariableLookup } from "./plain.ts";
import { printsOneWord, shapeOf } from "../model/shape.ts";

export interface Line {
  readonly text: string;
  /** Putting `&&` between it and another such line means the same as a line end. */
  readonly joins?: boolean;
}

/** What the lines of one command, or of the top level, are written with. */
export interface LineContext {
  readonly bindings: Bindings;
  readonly lookUp: VariableLookup;
  /** Every script stays in a `shell` op. */
  readonly keepsShell: boolean;
  /** Whether perch would take a line that starts with this name for something else than the program. */
  isTaken(name: string): boolean;
  useOp(name: string): string;
  ownCall(words: readonly Value[]): Steps | undefined;
  call(call: Call, frame: Frame): string;
  steps(steps: Steps, frame: Frame): Line[];
  /** Gets the name of each program that is started. */
  starts(program: string): void;
}

export function indent(lines: readonly Line[]): Line[] {
  return lines.map((line) => ({ text: `    ${line.text}` }));
}

export function wordText({ value, form }: PlainWord, { bindings }: LineContext, frame: Frame): string {
  const [list] = value;
  if (form === "spread" && typeof list === "object") return `\${${bindings.nameOf(list, frame)}}`;
  const segments = bindings.segments(value, frame);
  return form === "pattern" ? unquoted(segments) : argument(segments);
}

export function stageText(stage: Stage, context: LineContext, frame: Frame, isCaptured = false): string {
  const value = (of: Value): string => argument(context.bindings.segments(of, frame));
  const name = programOf(stage);
  context.starts(constant(stage.words[0]?.value ?? []) ?? "");
  const isAmbiguous = name === undefined ? isCaptured : name !== "cd" && context.isTaken(name);
  return [
    ...stage.settings.map(([variable, setting]) => `${variable}=${value(setting)}`),
    ...(isAmbiguous || (isCaptured && stage.words.length === 1) ? ["exec"] : []),
    ...stage.words.map((word) => wordText(word, context, frame)),
    ...stage.redirections.map(({ operator, target }) =>
      redirectionText({ operator, ...(target && { target: value(target) }) }),
    ),
  ].join(" ");
}

function loneStage([clause, another]: Chain): Stage | undefined {
  return clause?.stages.length === 1 && !another ? clause.stages[0] : undefined;
}

function printLine(chain: Chain, context: LineContext, frame: Frame): Line | undefined {
  const stage = loneStage(chain);
  if (!stage || programOf(stage) !== "echo" || stage.settings.length > 0) return undefined;
  const [redirection, another] = stage.redirections;
  const words = stage.words.slice(1);
  if (another || (redirection && !/^>>?$/.test(redirection.operator)) || words.some(({ form }) => form))
    return undefined;
  const { bindings } = context;
  const message = joined(
    words.map(({ value }) => value),
    " ",
  );
  const target =
    redirection?.target && ` ${redirection.operator} ${argument(bindings.segments(redirection.target, frame))}`;
  return { text: `${context.useOp("print")} ${bindings.word(message, frame)}${target ?? ""}` };
}

/** A pattern such as `lint:*` is one of tasks. */
const mayMatchFiles = ({ form, value }: PlainWord): boolean => form === "pattern" && !literal(value)?.includes(":");

/** The steps that stand for each clause that runs a task of the same file. */
function ownCalls(chain: Chain, context: LineContext): (Steps | undefined)[] {
  return chain.map(({ stages: [stage, another] }, at) => {
    if (!stage || another || stage.settings.length + stage.redirections.length > 0) return undefined;
    if (changesDirectory(chain.slice(0, at)) || stage.words.some(mayMatchFiles)) return undefined;
    return context.ownCall(stage.words.map(({ value }) => value));
  });
}

function chainLines(chain: Chain, ignoresFailure: boolean, context: LineContext, frame: Frame): Line[] {
  const print = printLine(chain, context, frame);
  if (print) return [print];
  const calls = ownCalls(chain, context);
  const moves = changesDirectory(chain);
  const isSequence = !ignoresFailure && !moves && chain.every(({ operator = "&&" }) => operator === "&&");
  const loneCall = (steps: Steps | undefined): Call | undefined =>
    steps?.length === 1 && steps[0]?.kind === "call" ? steps[0] : undefined;
  const clauseText = (stages: readonly Stage[], at: number): string => {
    const call = loneCall(calls[at]);
    return call ? context.call(call, frame) : stages.map((stage) => stageText(stage, context, frame)).join(" | ");
  };
  if (isSequence && calls.some((steps) => steps && !loneCall(steps))) {
    return chain.flatMap(({ stages }, at) => {
      const steps = calls[at];
      return steps ? context.steps(steps, frame) : [{ text: clauseText(stages, at), joins: true }];
    });
  }
  const clauses = chain.map(({ operator, stages }, at) => `${operator ? `${operator} ` : ""}${clauseText(stages, at)}`);
  // A chain that moves is one whose `cd` ends with its line.
  const ending =
    ignoresFailure || (moves && chain.length === 1) ? [ignoresFailure ? "||" : "&&", alwaysTrue(context)] : [];
  return [{ text: [...clauses, ...ending].join(" "), joins: isSequence }];
}

const alwaysTrue = (context: LineContext): string => (context.isTaken("true") ? "exec true" : "true");

const LONGEST_SCRIPT_LINE = 160;
const QUOTED_OR_CONTINUED = /'[^']*'|"(?:[^"\\]|\\.)*"|[ \t]\\\n[ \t]*|\\./gs;

/** A short script reads better on one line. With a comment or a here-document, its line ends matter. */
function withoutContinuations(script: Value): Value {
  const parts = script.filter((part) => typeof part !== "string");
  const outline = script.map((part) => (typeof part === "string" ? part : "\0")).join("");
  const joinedUp = outline.replaceAll(QUOTED_OR_CONTINUED, (token) => (/^\s/.test(token) ? " " : token));
  if (joinedUp.length > LONGEST_SCRIPT_LINE || /#|<</.test(outline)) return script;
  return joined(joinedUp.split("\0").flatMap((piece, at) => [piece, parts.slice(at, at + 1)]));
}

/** The quoted script of a `shell` op that does what the runner's shell would. */
function shellScript(source: Value, shell: Shell, context: LineContext, frame: Frame): string {
  const script = withoutContinuations(trimmed(source));
  const { body, source: outline } = parse(script);
  const { commands, mentions } = usageOf(body);
  for (const command of commands) context.starts(nameOf(command));
  const hasLines = startsWithErrexit(outline);
  const isCompound = body.length > 1 || commands.length > 1;
  const hasEscape = script.some((part) =>
    typeof part === "string" ? /\\[^\n]/.test(part) : shapeOf([part]).has("backslash"),
  );
  const escapes = shell.isPosix && hasEscape && commands.some((command) => nameOf(command) === "echo");
  const options = [...(shell.options ?? []), ...(escapes ? ["xpg_echo"] : [])];
  const prelude = [
    hasLines && !shell.errexit && !/^set -\w*e/.test(outline) && "set +e",
    !hasLines && shell.errexit && isCompound && /[;({]/.test(outline) && "set -e",
    shell.nounset && mentions.some(({ kind }) => kind === "read") && "set -u",
    shell.pipefail && /(?<!\|)\|(?!\|)/.test(outline) && "set -o pipefail",
    options.length > 0 && `shopt -s ${options.join(" ")}`,
  ].flatMap((line) => (line ? [`${line}; `] : []));
  const segments = script.flatMap((part, at): Segment[] => {
    const [before, after = " "] = [script[at - 1], script[at + 1]].map((side) =>
      side ? (literal([side]) ?? "x") : undefined,
    );
    const isList = typeof part === "object" && part.kind === "parameter" && part.takes === "rest";
    const standsAlone = /\s$/.test(before ?? "") && /^[\s;)]/.test(after) && isUnquotedAt(script, at);
    if (!isList || !standsAlone || !part.followsDashes) return context.bindings.segments([part], frame);
    const name = context.bindings.nameOf(part, frame);
    return name === "proxy_args" ? [{ binding: name }] : context.bindings.segments(shellWord([part]), frame);
  });
  return quoteScript([...prelude, ...segments]);
}

function isUnquotedAt(script: Value, at: number): boolean {
  const before = script
    .slice(0, at)
    .filter((part) => typeof part === "string")
    .join("");
  return !/['"]/.test(before.replaceAll(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs, ""));
}

export function scriptLines(
  { script, shell, ignoresFailure = false }: ScriptStep,
  context: LineContext,
  frame: Frame,
): Line[] {
  const chains = context.keepsShell
    ? undefined
    : plainChains(script, shell, { lookUp: context.lookUp, ignoresFailure });
  if (chains) return chains.flatMap((chain) => chainLines(chain, ignoresFailure, context, frame));
  const line = (of: Value): Line => ({ text: `${context.useOp("shell")} ${shellScript(of, shell, context, frame)}` });
  if (!ignoresFailure) return [line(script)];
  // Before `||` a shell forgets `set -e`, and a comment would swallow the bracket.
  if (!shell.errexit && !script.some((part) => typeof part === "string" && /#|(?<!\\)\n/.test(part)))
    return [line(text("( ", trimmed(script), " ) || true"))];
  return [
    { text: "try" },
    ...indent([line(script)]),
    { text: "rescue" },
    ...indent([{ text: `${context.useOp("eprintln")} err` }]),
    { text: "end" },
  ];
}

/** The right side of a binding to what the script prints. */
export function captureText(output: Output, shell: Shell, context: LineContext, frame: Frame): string {
  const script = trimmed(output.script);
  const isOneLine = !output.isLenient || printsOneWord(script);
  const [chain, another] =
    (isOneLine && !context.keepsShell && plainChains(script, shell, { lookUp: context.lookUp })) || [];
  const isPrograms = chain?.every(({ stages }) => stages.every((stage) => programOf(stage) !== "cd"));
  if (chain && !another && isPrograms) {
    const clauses = chain.map(({ operator, stages }) =>
      [operator ?? [], stages.map((stage) => stageText(stage, context, frame, !operator)).join(" | ")].flat().join(" "),
    );
    const mayFail = output.isLenient && chain.at(-1)?.operator !== "||";
    return [...clauses, ...(mayFail ? ["||", alwaysTrue(context)] : [])].join(" ");
  }
  const { body } = parse(script);
  const grouped = body.length === 1 && body[0]?.rest.length === 0 ? script : text("( ", script, " )");
  const whole = output.isLenient ? text(grouped, isOneLine ? " || true" : " | paste -sd ' ' -") : script;
  const options = output.isLenient ? { ...shell, pipefail: false } : shell;
  return `${context.useOp("shell_output")} ${shellScript(whole, options, context, frame)}`;
}
