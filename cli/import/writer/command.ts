// One task as one command.
import { layOutCommand } from "../layout.ts";
import { createCallJudge } from "../model/once.ts";
import { moveIntoBody } from "../model/surroundings.ts";
import { type Call, callWith, type Step, type Steps, stepsIn, type Task } from "../model/task.ts";
import { isRest, not, type Parameter, text, type Value } from "../model/value.ts";
import { argument, quote } from "../quoting.ts";
import { type Frame, NeedsBody, Untranslatable } from "./bindings.ts";
import { unexportedName } from "./names.ts";
import type { PlainWord } from "./plain.ts";
import { indent, type Line, type LineContext, scriptLines, stageText, wordText } from "./scripts.ts";

/** What a command is written with, beyond what its lines are. */
export interface CommandContext extends Omit<LineContext, "call" | "steps"> {
  nameOf(task: Task): string;
  /** Of the command itself. */
  readonly name: string;
  readonly aliases: readonly string[];
  /** The command that must run before any program, if there is one. */
  readonly setup: Task | undefined;
}

const LONGEST_JOINED_LINE = 110;

/** A task whose only parameter takes all the words needs no parsing, so that flags pass through it. */
function forwards({ parameters: [first, another] }: Task): boolean {
  return first?.takes === "rest" && !first.fallback && !another;
}

const startsPrograms = (steps: Steps): boolean =>
  steps.flatMap(stepsIn).some(({ kind }) => kind === "script" || kind === "program");

const setsVariables = (steps: Steps): boolean =>
  steps.flatMap(stepsIn).some((step) => step.kind === "op" && /^(?:export|unset)$/.test(step.op));

const asWord = (value: Value): PlainWord => ({ value, form: isRest(value) ? "spread" : undefined });

/** Gives the parameters their names, which callers need before the command is written. */
export type ArgumentNames = (parameter: Parameter) => string;

export class CommandWriter {
  readonly context: LineContext;
  readonly #outer: CommandContext;
  readonly #argumentName: ArgumentNames;
  #runsAlike: (steps: Steps) => boolean = () => true;

  constructor(context: CommandContext, argumentName: ArgumentNames) {
    this.#outer = context;
    this.#argumentName = argumentName;
    this.context = {
      ...context,
      call: (call, frame) => this.#callWords(call, frame).join(" "),
      ownCall: (words) => {
        const steps = context.ownCall(words);
        return steps && this.#runsAlike(steps) ? steps : undefined;
      },
      steps: (steps, frame) => this.#steps(steps, frame),
    };
  }

  #callWords({ task, args }: Call, frame: Frame): string[] {
    const { bindings } = this.context;
    const word = (value: Value): string => wordText(asWord(value), this.context, frame);
    const flags = args.flatMap(([parameter, value]) =>
      parameter.takes === "rest"
        ? []
        : [`-${this.#argumentName(parameter)}=${argument(bindings.segments(value, frame))}`],
    );
    const rest = args.flatMap(([{ takes }, value]) => (takes === "rest" ? [word(value)] : []));
    const needsDashes = rest.length > 0 && (!forwards(task) || task.parameters[0]?.followsDashes);
    return [this.#outer.nameOf(task), ...flags, ...(needsDashes ? ["--"] : []), ...rest];
  }

  #block(opening: string, steps: Steps, frame: Frame, item?: Parameter): Line[] {
    const inner: Frame = { lines: [], bound: new Map(), names: frame.names, outer: frame };
    if (item) inner.bound.set(item, opening.split(" ")[1] ?? "");
    return [{ text: opening }, ...indent(this.#steps(steps, inner))];
  }

  #conditional({ condition, yes, no }: Step & { kind: "if" }, frame: Frame): Line[] {
    const { bindings } = this.context;
    const [only, another] = yes;
    if (only?.kind === "op" && only.op === "fail" && !another && no.length === 0) {
      const message = bindings.word(only.args[0] ?? [], frame);
      return [{ text: `assert ${bindings.condition(not(condition), frame)} ${message}` }];
    }
    const first = this.#block(`if ${bindings.condition(condition, frame)}`, yes, frame);
    const [, ...inner] = this.#block("else", no, frame);
    const [opening, ...others] = inner.map((line) => ({ text: line.text.slice(4) }));
    if (no.length === 1 && opening?.text.startsWith("if "))
      return [...first, { text: `else ${opening.text}` }, ...others];
    return [...first, ...(inner.length > 0 ? [{ text: "else" }, ...inner] : []), { text: "end" }];
  }

  #step(step: Step, frame: Frame): Line[] {
    const { bindings } = this.context;
    const phrase = (head: string, args: readonly Value[]): string =>
      [head, ...args.map((arg) => bindings.word(arg, frame))].join(" ");
    switch (step.kind) {
      case "unknown":
        throw new Untranslatable(step.reason);
      case "script":
        return scriptLines(step, this.context, frame);
      case "call":
        return [
          step.ignoresFailure
            ? { text: `${this.context.call(step, frame)} || exec true` }
            : { text: this.context.call(step, frame), joins: true },
        ];
      case "program": {
        const call = stageText({ settings: [], words: step.words.map(asWord), redirections: [] }, this.context, frame);
        return [{ text: step.ignoresFailure ? `${call} || exec true` : call }];
      }
      case "op":
        return [{ text: phrase(this.context.useOp(step.op), step.args) }];
      case "if":
        return this.#conditional(step, frame);
      case "block":
        // Each line of a `parallel` is a branch, so the lines that bind must come before it.
        if (step.keyword === "parallel")
          return [
            { text: "parallel" },
            ...indent(step.body.flatMap((each) => this.#step(each, frame))),
            { text: "end" },
          ];
        return [...this.#block(phrase(step.keyword, step.args), step.body, frame), { text: "end" }];
      case "each": {
        const list = bindings.operand(step.list, frame);
        const item = frame.names.take(unexportedName(step.item.name));
        return [...this.#block(`for_each ${item} in ${list}`, step.body, frame, step.item), { text: "end" }];
      }
      case "finally":
        return [
          ...this.#block("try", step.body, frame),
          ...this.#block("finally", step.cleanup, frame),
          { text: "end" },
        ];
    }
  }

  /** Each step comes after the lines that bind what it needs. A command's own variables come before all its steps. */
  #steps(steps: Steps, frame: Frame): Line[] {
    return steps.flatMap((step) => {
      const own: Frame = frame.outer?.outer ? frame : { ...frame, lines: [], outer: frame };
      const lines = this.#step(step, own);
      return [...own.lines.splice(0).map((line) => ({ text: line })), ...lines];
    });
  }

  #arguments(task: Task, frame: Frame, header: Frame, isStub: boolean, isParsed: boolean): string[] {
    const [first] = task.parameters;
    if (first && !isParsed) {
      frame.bound.set(first, "proxy_args");
      return ["proxy_args"];
    }
    let index = 0;
    return task.parameters.map((parameter) => {
      const { takes, fallback } = parameter;
      const name = this.#argumentName(parameter);
      const isOptional = fallback && (fallback.length === 0 || isStub);
      const fields = [
        `type ${takes === "switch" ? "bool" : "string"}`,
        ...(takes === "word" || takes === "rest" ? [`index ${index++}`] : []),
        ...(takes === "rest" ? ["rest"] : isOptional ? ["optional"] : []),
        ...(fallback && !isOptional ? [`default ${this.context.bindings.word(fallback, header)}`] : []),
      ];
      frame.names.reserve(name);
      frame.bound.set(parameter, name);
      return `arg ${name} ${fields.join(" ")} end`;
    });
  }

  #modifiers(task: Task, first: readonly Call[], header: Frame): string[] {
    const word = (value: Value): string => this.context.bindings.word(value, header);
    const list = (keyword: string, words: readonly string[]): string[] =>
      words.length > 0 ? [`${keyword} ${words.join(" ")}`] : [];
    const needs = [...first, ...task.needs].map((call) => {
      const words = this.#callWords(call, header);
      return words.length === 1 ? words.join("") : dependencyWord(words.join(" "));
    });
    return [
      ...list("require_os", task.systems),
      ...list("needs", needs),
      ...(task.directory ? [`dir ${word(task.directory)}`] : []),
      ...task.environmentFiles.map(({ path, isOptional }) => `env_file ${word(path)}${isOptional ? " optional" : ""}`),
      ...task.environment.map(([name, value]) => `env ${name} ${word(value)}`),
      ...list("sources", task.sources.map(word)),
      ...list("generates", task.generates.map(word)),
    ];
  }

  /** With a `failure`, the command takes the task's arguments and only fails. */
  write(task: Task, failure?: string): string[] {
    try {
      return this.#withArguments(task, failure);
    } catch (error) {
      if (!(error instanceof NeedsBody)) throw error;
      const moved = { ...task, needs: [], sources: [], generates: [], steps: [...task.needs, ...task.steps] };
      moveIntoBody(moved);
      return this.#withArguments(moved, failure);
    }
  }

  #withArguments(task: Task, failure: string | undefined): string[] {
    if (!forwards(task)) return this.#write(task, failure, true);
    const lines = this.#write(task, failure, false);
    // A runner that wants `--` before the words drops it, as a one-line command and a `rest` argument do.
    const keepsDashes = lines.at(-1) === "end";
    return keepsDashes && task.parameters[0]?.followsDashes ? this.#write(task, failure, true) : lines;
  }

  #write(task: Task, failure: string | undefined, isParsed: boolean): string[] {
    const { bindings } = this.context;
    const { setup } = this.#outer;
    const frame = bindings.commandFrame();
    this.#runsAlike = createCallJudge(task);
    const header: Frame = { ...frame, isHeader: true };
    const aliases = this.#outer.aliases;
    const setupCalls = setup && failure === undefined && startsPrograms(task.steps) ? [callWith(setup)] : [];
    // What `export` and `unset` do would not outlast a dependency.
    const needsSetup = task.needs.length > 0 && !setsVariables(setup?.steps ?? []);
    const modifiers = [
      ...(task.isPrivate ? ["private"] : []),
      ...(aliases.length > 0 ? [`alias ${aliases.join(" ")}`] : []),
      ...this.#arguments(task, frame, header, failure !== undefined, isParsed),
      ...(failure === undefined ? this.#modifiers(task, needsSetup ? setupCalls : [], header) : []),
    ];
    const steps: Steps = failure === undefined ? task.steps : [{ kind: "op", op: "fail", args: [text(failure)] }];
    const lines = this.#steps(steps, frame);
    const body = [
      ...this.#steps(needsSetup ? [] : setupCalls, frame),
      ...frame.lines.map((line) => ({ text: line })),
      ...lines,
    ];
    // A command of one line takes the words after its name wherever it mentions them.
    const mentionsWords = body.some((line) => line.text.includes("${proxy_args}"));
    const isImplied = modifiers.join() === "proxy_args" && mentionsWords && task.parameters[0]?.followsDashes;
    const statement = modifiers.length === 0 || isImplied ? oneStatement(body) : undefined;
    const parts =
      statement === undefined ? { modifiers, body: joinPreparations(body) } : { modifiers: [], body: [statement] };
    return layOutCommand({ name: this.#outer.name, description: task.description, ...parts });
  }
}

function dependencyWord(call: string): string {
  return call.includes("'") || call.includes("\\") ? quote([call]).replaceAll("\\${", "${") : `'${call}'`;
}

function oneStatement(body: readonly Line[]): string | undefined {
  const statement = body.map((line) => line.text).join(" && ");
  const isShort = statement.replaceAll(" ${proxy_args}", "").length <= LONGEST_JOINED_LINE;
  return body.length === 1 || (body.length > 1 && body.every(({ joins }) => joins) && isShort) ? statement : undefined;
}

/** A line that only prepares for the next shares its line. */
function joinPreparations(body: readonly Line[]): string[] {
  const lines: string[] = [];
  for (const [at, { text: line, joins }] of body.entries()) {
    const before = body[at - 1];
    const prepares = before?.joins && /^(?:set_up$|exec mkdir -p [^&]*$)/.test(before.text);
    lines.push(prepares && joins ? `${lines.pop()} && ${line}` : line);
  }
  return lines;
}
