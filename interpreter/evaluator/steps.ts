// What observers and `ask` are told of a statement.
import {
  bindArguments,
  bindPositionals,
  type Command,
  show,
  type Template,
  type EnvSetting,
  isPattern,
  PerchError,
  type Redirection,
  type ProgramCall,
  spanText,
  type Span,
  type Statement,
  statementName,
  type Word,
} from "../../language/mod.ts";
import { Exit, toPerchError } from "../errors.ts";
import { abortable, now } from "../interrupts.ts";
import type { Step } from "../observer.ts";
import type { Run, Scope, Soon } from "../scope.ts";
import { expandWordNow } from "./patterns.ts";
import { slotsFor, wordText } from "./words.ts";

export interface Description {
  readonly kind: Step["kind"];
  readonly name: string;
  readonly args: readonly string[];
  readonly span: Span;
  readonly capture?: string;
}

function shownWord(word: Word, scope: Scope, fill: () => string[] = () => [wordText(word, scope)]): string[] {
  try {
    return fill();
  } catch (error) {
    if (!(error instanceof PerchError)) throw error;
    if (word.kind !== "interpolated") return [spanText(word.span)];
    const pieces = word.parts.map((part) =>
      typeof part === "string" ? part : shownWord({ kind: "placeholder", ...part }, scope)[0],
    );
    return [pieces.join("")];
  }
}

/** Notes the words that go to secret-named arguments, since a call is shown before they are bound. */
export function learnArguments(
  { secrets }: Run,
  callee: Command | Template,
  words: readonly string[],
): readonly string[] {
  try {
    for (const given of callee.kind === "template" ? bindPositionals(callee, words) : bindArguments(callee, words)) {
      if (given.kind === "word") secrets.learn(given.arg.name, show(given.word));
    }
  } catch (error) {
    // The call itself reports words that do not fit.
    if (!(error instanceof PerchError)) throw error;
  }
  return words;
}

function signOf({ stream, append, target }: Redirection): string {
  if (!target) return stream === "stderr" ? "2>&1" : ">&2";
  return { stdin: "<", stdout: ">", stderr: "2>" }[stream] + (append ? ">" : "");
}

function argumentsOf(statement: Statement, scope: Scope): readonly string[] {
  const texts = (...words: (Word | undefined)[]): string[] =>
    words.flatMap((word) => (word ? shownWord(word, scope) : []));
  const slots = (words: readonly Word[]): string[] =>
    words.flatMap((word) => shownWord(word, scope, () => slotsFor([word], scope)));
  const named = (name: string, word: Word | undefined): string[] => texts(word).map((text) => `${name}=${text}`);
  const setting = ({ name, value }: EnvSetting): string[] => named(name.text, value);
  const matches = (words: readonly Word[]): string[] =>
    words.flatMap((word) => shownWord(word, scope, () => expandWordNow(word, scope)));
  const redirection = (each: Redirection): string[] => [signOf(each), ...texts(each.target)];
  const argv = ({ env, program, args, redirections = [] }: ProgramCall): string[] => [
    ...env.flatMap(setting),
    ...matches([program, ...args]),
    ...redirections.flatMap(redirection),
  ];
  switch (statement.kind) {
    case "op":
    case "unknown":
      return statement.args.flatMap((word) => (isPattern(word) ? matches([word]) : texts(word)));
    case "template":
      return learnArguments(scope.run, statement.template, texts(...statement.args));
    case "command":
      return learnArguments(scope.run, statement.command, slots(statement.args));
    case "program":
      return argv(statement);
    case "pipe": {
      const { print, stages } = statement;
      const printed = print ? [...texts(...print.call.args), ...print.redirections.flatMap(redirection)] : [];
      const rest = stages.flatMap((stage) => ["|", ...argv(stage)]);
      if (!print) return rest.slice(1);
      return stages.length === 0 ? printed : [print.call.name, ...printed, ...rest];
    }
    case "assert":
      return [spanText(statement.condition.span), ...texts(statement.message)];
    case "if":
      return statement.arms.slice(0, 1).map(({ condition }) => spanText(condition.span));
    case "match":
      return texts(statement.subject);
    case "for_each":
      return [
        statement.name.text,
        ...(statement.parallel ? ["parallel", ...named("max", statement.parallel.max)] : []),
      ];
    case "os":
    case "arch":
      return texts(statement.name);
    case "parallel":
      return named("max", statement.max);
    case "retry":
      return [...named("attempts", statement.attempts), ...named("delay", statement.delay)];
    case "timeout":
      return texts(statement.limit);
    case "with_env":
      // One word for each setting, so that each is masked by its own name.
      return texts(...statement.settings).flatMap((text) => text.split(/,(?=\s*[A-Za-z_]\w*=)/));
    case "with_cwd":
      return texts(statement.path);
    case "sandbox":
      return texts(...statement.flags);
    case "cache":
      return texts(statement.key, statement.ttl);
    case "with_header":
      // A header's value is so often a credential that it is never shown.
      return texts(statement.name);
    case "wasm_run":
      return [...texts(statement.module), ...statement.grants.flatMap(({ kind, value }) => named(kind, value))];
    case "return":
      return texts(statement.value);
    case "assign":
    case "chain":
    case "try":
    case "break":
    case "continue":
      return [];
  }
}

const OP_KINDS: ReadonlySet<Statement["kind"]> = new Set(["op", "program", "pipe", "unknown", "assert", "wasm_run"]);

export function describe(statement: Statement, scope: Scope, capture?: string): Description {
  const isCall = statement.kind === "command" || statement.kind === "template";
  const kind = isCall ? "call" : OP_KINDS.has(statement.kind) ? "op" : "block";
  return { kind, name: statementName(statement), args: argumentsOf(statement, scope), span: statement.span, capture };
}

function stepOf({ run, step: parent }: Scope, { kind, name, args, span, capture }: Description): Step {
  const depth = parent ? parent.depth + 1 : 0;
  return { kind, name, args: run.secrets.maskWords(args), span, capture, command: run.command, parent, depth };
}

async function isWanted({ run, signal }: Scope, step: Step): Promise<boolean> {
  // Parallel branches ask one at a time, and an earlier answer may have been "all".
  const turn = run.asking.then(() => run.ask?.(step, signal.standard));
  const answered = turn.then((answer) => {
    if (answer === "all") run.ask = undefined;
    if (answer === "quit") run.ask = () => Promise.resolve("quit");
    return answer;
  });
  run.asking = answered.catch(() => undefined);
  const answer = await abortable(answered, signal);
  if (answer === "quit") throw new Exit(0);
  return answer !== "skip";
}

/** Runs `body` as a step that observers see. Gives `undefined` if it was skipped. */
export async function watch<T>(
  scope: Scope,
  description: Description,
  body: (scope: Scope) => Soon<T>,
): Promise<T | undefined> {
  const { run } = scope;
  const step = stepOf(scope, description);
  const isDeclined = step.kind === "op" && run.ask !== undefined && !(await isWanted(scope, step));
  const began = now();
  let error: PerchError | undefined;
  for (const observer of run.observers) observer.start?.(step);
  try {
    return isDeclined ? undefined : await body({ ...scope, step });
  } catch (thrown) {
    if (!(thrown instanceof Exit)) error = run.secrets.maskError(toPerchError(thrown));
    throw thrown;
  } finally {
    const outcome = { ms: now() - began, error, skipped: isDeclined || run.options.dryRun === true };
    for (const observer of run.observers) observer.end?.(step, outcome);
  }
}
