// The fields of one task as its steps and modifiers.
import { posix } from "node:path";
import { projectDirectory } from "../model/host_values.ts";
import { withOptions } from "../model/shell_options.ts";
import { shieldCalls } from "../model/surroundings.ts";
import { callWith, createParameter, inParallel, isCall, opStep, type Shell } from "../model/task.ts";
import { type Step, type Steps, unknownStep, when } from "../model/task.ts";
import {
  type Condition,
  constant,
  equal,
  escapeRegex,
  FACTS,
  holds,
  joined,
  literal,
  not,
  op,
} from "../model/value.ts";
import { type Parameter, text, trimmed, unknown, type Value } from "../model/value.ts";
import { type Fields, fieldsOf, isOn, itemsOf, textOf, textsOf } from "./document.ts";
import { commandsOf, dependenciesOf, type Entry, fieldsOfItem, type Outline } from "./outline.ts";
import { type LookUp, render } from "./template.ts";
import { type FileVariables, valueOf } from "./variables.ts";

export interface Surroundings {
  readonly outline: Outline;
  readonly variables: FileVariables;
  readonly repeated: ReadonlySet<Entry>;
  readonly notes: string[];
}

const KNOWN_FIELD =
  /^(?:cmds?|deps|desc|summary|label|aliases|internal|vars|env|dotenv|dir|sources|generates|status|preconditions|requires|prompt|platforms|silent|interactive|method|prefix|ignore_error|run|set|shopt|if|failfast)$/;
/** Task starts dependencies at once. Most only end sooner that way, but none would start after one of these. */
const KEEPS_RUNNING = /(?:^|[^a-z])(?:dev|serve|server|watch|start|run|up|live|logs|tail|proxy|forward)(?:[^a-z]|$)/i;
const ARCHITECTURE = /^(?:386|amd64|arm|arm64|ppc64le|riscv64|s390x)$/;

/** Gives a task its parameters: one for each `*` in its name, each variable that a call gives it, and `CLI_ARGS`. */
export function declareParameters({ task, given, words, document }: Entry, variables: FileVariables): void {
  const stars = task.name.match(/\*/g) ?? [];
  task.parameters = [
    ...stars.map((_, at) => createParameter(at === 0 ? "match" : `match${at + 1}`, "word")),
    ...[...given].map((name) =>
      createParameter(
        name,
        "flag",
        task.isPrivate ? (variables.defined(document, name) ?? []) : variables.lookUpIn(document)(name),
      ),
    ),
    ...(words ? [words] : []),
  ];
}

function onPlatforms(platforms: readonly string[]): Condition {
  const [only = ""] = platforms;
  if (platforms.length === 1 && !only.includes("/"))
    return equal(ARCHITECTURE.test(only) ? FACTS.arch : FACTS.os, only);
  const patterns = platforms.map((name) =>
    name.includes("/") ? name : ARCHITECTURE.test(name) ? `.*/${name}` : `${name}/.*`,
  );
  return holds(op("regex_match", `^(${patterns.join("|")})$`, text(FACTS.os, "/", FACTS.arch)));
}

const succeeds = (script: Value): Condition => holds(op("try_shell", trimmed(script)));

export class TaskReader {
  readonly #entry: Entry;
  readonly #around: Surroundings;
  readonly #locals = new Map<string, Value>();
  readonly #lookUp: LookUp;

  constructor(entry: Entry, around: Surroundings) {
    [this.#entry, this.#around] = [entry, around];
    const { task, document, words } = entry;
    const outer = around.variables.lookUpIn(document);
    this.#lookUp = (name) => this.#locals.get(name) ?? outer(name);
    for (const [at, parameter] of task.parameters.entries())
      this.#locals.set(parameter === words ? "CLI_ARGS" : parameter.takes === "word" ? `MATCH.${at}` : parameter.name, [
        parameter,
      ]);
    this.#locals.set("TASK", text(task.name));
    this.#locals.set("TASK_DIR", projectDirectory(document.directory));
  }

  #render(node: unknown, lookUp = this.#lookUp): Value {
    return render(textOf(node) ?? "", lookUp);
  }

  #shell(command: Fields): Shell | undefined {
    const levels = [this.#entry.document.fields, this.#entry.fields, command];
    const options = levels.flatMap((fields) => textsOf(fields.get("shopt")));
    const words = levels
      .flatMap((fields) => textsOf(fields.get("set")))
      .map((name) => (name.length === 1 ? `-${name}` : name));
    return withOptions({ errexit: true, options }, words);
  }

  #call(fields: Fields, lookUp: LookUp): Step {
    const written = this.#render(fields.get("task"), lookUp);
    const name = constant(written);
    const callee = name === undefined ? undefined : this.#around.outline.find(name, this.#entry.document);
    if (!callee)
      return unknownStep(
        name === undefined ? "it calls a task whose name is computed" : `the task ${name} is not defined`,
      );
    const args: [Parameter, Value][] = [];
    for (const [variable, node] of fieldsOf(fields.get("vars"))) {
      const parameter =
        variable === "CLI_ARGS" ? undefined : callee.task.parameters.find((each) => each.name === variable);
      if (!parameter) return unknownStep(`perch cannot pass ${variable} to ${name}`);
      args.push([parameter, valueOf(node, lookUp)]);
    }
    const { words } = this.#entry;
    const call = callWith(callee.task, callee.words && words ? [...args, [callee.words, [words]]] : args);
    return { ...call, isOnce: this.#around.outline.runsOnce(callee) };
  }

  #single(command: Fields, lookUp: LookUp): Steps {
    const shell = this.#shell(command);
    const ignoresFailure = isOn(command.get("ignore_error")) || isOn(this.#entry.fields.get("ignore_error"));
    if (!shell) return [unknownStep("perch has nothing for one of its `set` options")];
    const own: Step = command.has("task")
      ? this.#call(command, lookUp)
      : { kind: "script", script: this.#render(command.get("cmd"), lookUp), shell, ignoresFailure };
    const forgiven: Steps = own.kind === "call" && ignoresFailure ? [{ ...own, ignoresFailure }] : [own];
    return this.#guarded(command, forgiven, lookUp);
  }

  #guarded(fields: Fields, steps: Steps, lookUp: LookUp): Steps {
    const platforms = textsOf(fields.get("platforms"));
    const tested = fields.has("if") ? when(succeeds(this.#render(fields.get("if"), lookUp)), steps) : steps;
    return platforms.length > 0 ? when(onPlatforms(platforms), tested) : tested;
  }

  /** A command or a dependency, once for each item of its `for`. */
  #command(command: Fields): Steps {
    if (!command.has("for")) return this.#single(command, this.#lookUp);
    const loop = command.get("for");
    const options = fieldsOf(loop);
    const name = textOf(options.get("as")) ?? "ITEM";
    const turn = (item: Value): Steps =>
      this.#single(command, (other) => (other === name ? item : this.#lookUp(other)));
    if (Array.isArray(loop)) return loop.flatMap((item) => turn(valueOf(item, this.#lookUp)));
    const variable = textOf(options.get("var"));
    const [pattern, another] = loop === "sources" ? textsOf(this.#entry.fields.get("sources")) : [];
    const listed = variable === undefined ? undefined : this.#listed(variable);
    if (listed) return listed.flatMap((item) => turn(valueOf(item, this.#lookUp)));
    const split = textOf(options.get("split"));
    const words = variable === undefined ? undefined : this.#lookUp(variable);
    const list =
      words === undefined
        ? pattern !== undefined && another === undefined
          ? op("glob", this.#render(pattern))
          : unknown("perch has nothing for this kind of `for`")
        : split === undefined
          ? op("regex_find_all", "\\S+", words)
          : op("split", words, split);
    const item = createParameter("item", "item");
    return [{ kind: "each", item, list, body: turn([item]) }];
  }

  /** The items of a variable that is written as a list. */
  #listed(name: string): unknown[] | undefined {
    const { fields, document } = this.#entry;
    const node = fieldsOf(fields.get("vars")).get(name) ?? fieldsOf(document.fields.get("vars")).get(name);
    return Array.isArray(node) ? node : undefined;
  }

  /** What is deferred runs when the commands after it are over. */
  #commands(commands: readonly Fields[]): Steps {
    const steps: Step[] = [];
    for (const [at, command] of commands.entries()) {
      if (!command.has("defer")) {
        steps.push(...this.#command(command));
        continue;
      }
      const cleanup = this.#single(
        new Map([...fieldsOfItem(command.get("defer"), "cmd"), ["ignore_error", "true"]]),
        this.#lookUp,
      );
      const isTooDeep = commands.filter((each) => each.has("defer")).length > 20;
      return isTooDeep
        ? [unknownStep("it defers more than 20 commands")]
        : [...steps, { kind: "finally", body: this.#commands(commands.slice(at + 1)), cleanup }];
    }
    return steps;
  }

  #requirements(): Steps {
    return itemsOf(fieldsOf(this.#entry.fields.get("requires")).get("vars")).flatMap((node) => {
      const name = textOf(node) ?? textOf(fieldsOf(node).get("name")) ?? "";
      const allowed = textsOf(fieldsOf(node).get("enum"));
      const value = this.#lookUp(name);
      if (allowed.length === 0) return when(equal(value, ""), [opStep("fail", `${name} is required`)]);
      const isAllowed = holds(op("regex_match", `^(${allowed.map(escapeRegex).join("|")})$`, value));
      return when(not(isAllowed), [opStep("fail", `${name} must be one of ${allowed.join(", ")}`)]);
    });
  }

  #preconditions(): Steps {
    return itemsOf(this.#entry.fields.get("preconditions")).flatMap((node) => {
      const script = this.#render(textOf(node) ?? fieldsOf(node).get("sh"));
      const message = fieldsOf(node).has("msg")
        ? this.#render(fieldsOf(node).get("msg"))
        : text("this must succeed first: ", script);
      return when(not(succeeds(script)), [opStep("fail", trimmed(message))]);
    });
  }

  /** With `sources` and `status` both, Task skips only if both allow it. */
  #freshness(): Steps {
    const { task, fields, document } = this.#entry;
    const paths = (key: string): Value[] =>
      itemsOf(fields.get(key)).map((item) =>
        typeof item === "string" ? this.#render(item) : text("!", this.#render(fieldsOf(item).get("exclude"))),
      );
    const tests = paths("status").map((script) => trimmed(script));
    const tracks = fields.has("sources") && (fields.get("method") ?? document.fields.get("method")) !== "none";
    if (tracks && tests.length > 0)
      this.#around.notes.push(`${task.name} has both sources and a status, and now always runs`);
    else if (tracks) [task.sources, task.generates] = [paths("sources"), paths("generates")];
    if (task.sources.length === 0) task.generates = [];
    if (tracks || tests.length === 0) return [];
    const whole =
      tests.length === 1
        ? joined(tests)
        : joined(
            tests.map((test) => text("( ", test, " )")),
            " && ",
          );
    return when(succeeds(whole), [opStep("return")]);
  }

  /** Where the task runs by the variables that are set so far, if not where perch does. */
  #directory(): { readonly written: Value; readonly absolute: Value } | undefined {
    const { fields, document } = this.#entry;
    const own = fields.has("dir") ? this.#render(fields.get("dir")) : [];
    const isRelative = typeof own[0] !== "object" && !own[0]?.startsWith("/");
    const written = literal(own);
    const directory = !isRelative
      ? own
      : written === undefined
        ? text(document.directory === "." ? "" : `${document.directory}/`, own)
        : text(posix.join(document.directory, written));
    if (literal(directory) === "." || literal(directory) === "./") return undefined;
    return { written: directory, absolute: isRelative ? text(FACTS.scriptDir, "/", directory) : directory };
  }

  #surroundings(): void {
    const { task, fields } = this.#entry;
    // A draft may work a value out before or after it has moved, so each `sh` names its directory in full.
    const start = this.#directory()?.absolute;
    for (const [name, node] of fieldsOf(fields.get("vars")))
      this.#locals.set(name, [{ kind: "variable", name, value: valueOf(node, this.#lookUp, start), isLocal: true }]);
    const directory = this.#directory();
    task.directory = directory?.written;
    if (directory) this.#locals.set("TASK_DIR", directory.absolute);
    task.environmentFiles = textsOf(fields.get("dotenv"))
      .reverse()
      .map((path) => ({ path: this.#render(path), isOptional: true }));
    const settings = [...fieldsOf(fields.get("env"))].filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
    task.environment = settings.map(([name, node]) => [name, valueOf(node, this.#lookUp, directory?.absolute)]);
  }

  read(): void {
    const { task, fields } = this.#entry;
    const { outline, repeated } = this.#around;
    this.#surroundings();
    const stranger = [...fields.keys()].find((key) => !KNOWN_FIELD.test(key));
    if (stranger !== undefined) this.#around.notes.push(`${task.name} has the field ${stranger}, which is left out`);
    const dependencies = dependenciesOf(this.#entry).flatMap((dependency) => this.#command(dependency));
    const freshness = this.#freshness();
    const requirements = this.#requirements();
    const calls = dependencies.filter(isCall);
    const repeats = calls.some((call) => repeated.has(outline.find(call.task.name) ?? this.#entry));
    // `needs` runs each command once, and before anything else. Only they run where `sources` skips the body.
    const isGuarded = fields.has("platforms") || fields.has("if") || requirements.length > 0;
    const areTogether = calls.length > 1 && calls.some((call) => KEEPS_RUNNING.test(call.task.name));
    const areNeeds =
      calls.length === dependencies.length && (task.sources.length > 0 || !(repeats || isGuarded || areTogether));
    task.needs = areNeeds ? calls : [];
    const steps = [
      ...requirements,
      ...(areNeeds ? [] : areTogether ? inParallel(dependencies) : dependencies),
      ...this.#preconditions(),
      ...freshness,
      ...textsOf(fields.get("prompt")).map((question) => opStep("confirm", this.#render(question))),
      ...this.#commands(commandsOf(this.#entry)),
    ];
    task.steps = [...this.#guarded(fields, steps, this.#lookUp)];
    shieldCalls(task);
  }
}
