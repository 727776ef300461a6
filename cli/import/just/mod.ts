// The recipes of a justfile.
import { groupBy } from "../../../analyzer/mod.ts";
import { shellStartedBy } from "../model/shell_options.ts";
import type { Project } from "../model/source.ts";
import { shieldCalls } from "../model/surroundings.ts";
import {
  type Call,
  callInOrder,
  callsOf,
  createParameter,
  createTask,
  inParallel,
  isCall,
  isOneOf,
  opStep,
} from "../model/task.ts";
import { type Step, type Steps, type Task, type TaskFile, unknownStep, when } from "../model/task.ts";
import {
  constant,
  equal,
  FACTS,
  holds,
  isRest,
  joined,
  literal,
  not,
  op,
  type Parameter,
  text,
  type Value,
} from "../model/value.ts";
import { bodySteps } from "./body.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import type { Expression } from "./expression.ts";
import { Module } from "./module.ts";
import type { Dependency, Recipe } from "./parse.ts";

const DEFAULT_SHELL = ["sh", "-cu"];
const SYSTEM = /^(?:linux|macos|windows|unix|(?:open|free|net)bsd|dragonfly|android)$/;
/** The attributes that are translated, or change only what just itself prints. */
const KNOWN_ATTRIBUTE =
  /^(?:private|doc|group|confirm|no-cd|working-directory|script|positional-arguments|parallel|default|env|(?:no-)?exit-message|no-quiet|extension|metadata|arg)$/;

interface Definition {
  readonly recipe: Recipe;
  readonly path: string;
}

const attribute = ({ attributes }: Recipe, name: string) => attributes.find((each) => each.name === name);
const systemsOf = ({ attributes }: Recipe): string[] =>
  attributes.flatMap(({ name }) => (SYSTEM.test(name) ? [name.replace("macos", "darwin")] : []));
const modulesUnder = (module: Module): Module[] => [module, ...module.children.flatMap(modulesUnder)];

/** The keys of a parameter's `[arg]` attribute, each with the text that it is set to. */
function optionsOf({ attributes }: Recipe, name: string): Map<string, string | undefined> {
  const textOf = (expression?: Expression) => (expression?.kind === "text" ? expression.text : undefined);
  const { args = [] } = attributes.find((each) => each.name === "arg" && textOf(each.args[0]) === name) ?? {};
  return new Map(args.flatMap((arg, at) => (arg.kind === "name" ? [[arg.name, textOf(args[at + 1])] as const] : [])));
}

/** `[arg('name', long)]` makes a flag of a parameter. */
function takenAs(recipe: Recipe, name: string): Parameter["takes"] {
  const options = optionsOf(recipe, name);
  return options.has("long") || options.has("short") ? "flag" : "word";
}

/** just pastes a list's items into a line, where a shell splits them again. */
function asWords(value: Value): Value[] {
  const plain = literal(value);
  if (plain === undefined || /[^\w@%+=:,./ -]/.test(plain)) return [value];
  return (plain.match(/\S+/g) ?? []).map((word) => text(word));
}

const takesPositionals = (module: Module, recipe: Recipe): boolean =>
  module.isOn("positional-arguments") || attribute(recipe, "positional-arguments") !== undefined;

/** What `#surroundings` reads, which a task has only one of. */
const surroundingsOf = ({ attributes, parameters }: Recipe): string =>
  JSON.stringify([
    attributes.filter(({ name }) => /^(?:working-directory|no-cd|env)$/.test(name)),
    parameters.map(({ name, isExported, fallback, variadic }) => [isExported && name, fallback, variadic]),
  ]);

class RecipeReader {
  readonly tasks = new Map<string, Task>();
  /** The tasks whose last parameter is only ever used as one text. */
  readonly #joiningWords = new Set<Task>();

  #scope(module: Module, { recipe, path }: Definition, task: Task): Scope {
    const outer = module.scope(path);
    const lookUp = (name: string): Value | undefined => {
      const parameter = task.parameters[recipe.parameters.findIndex((each) => each.name === name)];
      return parameter ? [parameter] : outer.lookUp(name);
    };
    return { ...outer, lookUp, directory: undefined };
  }

  /** What a caller needs to know of a recipe. */
  declare(module: Module, definition: Definition): Task {
    const { recipe } = definition;
    const task = createTask(module.prefix + recipe.name);
    const scope = this.#scope(module, definition, task);
    const doc = attribute(recipe, "doc");
    task.description = doc ? (constant(joined(doc.args.map((arg) => evaluate(arg, scope)))) ?? "") : recipe.comment;
    task.isPrivate = recipe.name.startsWith("_") || attribute(recipe, "private") !== undefined;
    for (const { name, variadic, fallback } of recipe.parameters) {
      const value = fallback && evaluate(fallback, scope);
      const takes = variadic ? "rest" : takenAs(recipe, name);
      task.parameters.push(createParameter(name, takes, variadic && value?.length === 0 ? undefined : value));
    }
    this.tasks.set(task.name, task);
    const last = recipe.parameters.at(-1);
    if (last?.variadic === "*" && !takesPositionals(module, recipe)) this.#joiningWords.add(task);
    return task;
  }

  #call(module: Module, { name, args }: Dependency, scope: Scope): Step {
    const task = this.tasks.get(module.prefix + name.replaceAll("::", ":"));
    if (!task) return unknownStep(`the recipe ${name} is not defined`);
    const values = args.map((arg) => evaluate(arg, scope));
    const listStart = this.#joiningWords.has(task) ? task.parameters.length - 1 : Infinity;
    const words = values.flatMap((value, at) => (at >= listStart ? asWords(value) : [value]));
    // With no word at all, the list would get its default.
    const call = callInOrder(task, words.length === listStart && task.parameters.at(-1)?.fallback ? values : words);
    return call ?? unknownStep(`the arguments for ${name} do not fit it`);
  }

  #guards(recipe: Recipe, task: Task, scope: Scope): Steps {
    const unknown = recipe.attributes.find(({ name }) => !KNOWN_ATTRIBUTE.test(name) && !SYSTEM.test(name));
    if (unknown) return [unknownStep(`perch has nothing for the attribute [${unknown.name}]`)];
    const matches = task.parameters.flatMap((parameter): Steps => {
      const options = optionsOf(recipe, parameter.name);
      const pattern = options.get("pattern");
      if (options.has("value")) return [unknownStep("perch has nothing for an [arg] with a value")];
      if (pattern === undefined) return [];
      if (parameter.takes === "rest") return [unknownStep("perch has nothing for a pattern on a list of arguments")];
      const fits = holds(op("regex_match", `^(?:${pattern})$`, [parameter]));
      return when(not(fits), [opStep("fail", `${parameter.name} must match ${pattern}`)]);
    });
    const [last, rest] = [recipe.parameters.at(-1), task.parameters.at(-1)];
    const needsWord = rest && last?.variadic === "+" && !last.fallback;
    const confirm = attribute(recipe, "confirm");
    const [question] = confirm?.args.map((arg) => evaluate(arg, scope)) ?? [];
    return [
      ...matches,
      ...(needsWord ? when(equal([rest], ""), [opStep("fail", `${recipe.name} needs at least one argument`)]) : []),
      ...(confirm ? [opStep("confirm", question ?? `Run ${recipe.name}?`)] : []),
    ];
  }

  /** The recipe's steps. The dependencies of a task's only definition become its `needs`. */
  #steps(module: Module, definition: Definition, task: Task, isOnly: boolean): Steps {
    const { recipe } = definition;
    const scope = this.#scope(module, definition, task);
    const each = (name: string): Value[] | undefined =>
      attribute(recipe, name)?.args.map((arg) => evaluate(arg, scope));
    const calls = (dependencies: readonly Dependency[]): Steps =>
      dependencies.map((one) => this.#call(module, one, scope));
    const together = (body: Steps): Steps => (attribute(recipe, "parallel") ? inParallel(body) : body);
    const guards = this.#guards(recipe, task, scope);
    const before = together(calls(recipe.before).map((step) => (isCall(step) ? { ...step, isOnce: true } : step)));
    // just asks, and looks at the arguments, before it runs any dependency.
    const needs = isOnly && guards.length === 0 ? before.filter(isCall) : [];
    const hasNeeds = needs.length === before.length;
    if (hasNeeds) task.needs.push(...needs);
    const script = each("script")?.map((word) => constant(word) ?? "");
    const body = bodySteps(
      recipe.lines.map((line) => joined(line.map((piece) => evaluate(piece, scope)))),
      {
        name: recipe.name,
        shell: module.program("shell", DEFAULT_SHELL),
        interpreter: script?.length === 0 ? module.program("script-interpreter", ["sh", "-eu"]) : script,
        positionals: takesPositionals(module, recipe) ? task.parameters : [],
        extension: constant(each("extension")?.[0] ?? []) ?? "",
        hasGuards: module.isOn("guards"),
        skipsComments: module.isOn("ignore-comments"),
      },
    );
    return [...guards, ...(hasNeeds ? [] : before), ...body, ...together(calls(recipe.after))];
  }

  #surroundings(module: Module, definition: Definition, task: Task): void {
    const { recipe } = definition;
    const scope = this.#scope(module, definition, task);
    const [own] = attribute(recipe, "working-directory")?.args.map((arg) => evaluate(arg, scope)) ?? [];
    const base = attribute(recipe, "no-cd") ? undefined : module.directory;
    task.directory = own && base && !literal(own)?.startsWith("/") ? text(base, "/", own) : (own ?? base);
    if (module.prefix !== "") [task.environment, task.environmentFiles] = [module.exports, module.environmentFiles];
    for (const [at, { name, isExported }] of recipe.parameters.entries()) {
      const parameter = task.parameters[at];
      if (!parameter || !(isExported || module.isOn("export")) || !/^\w+$/.test(name)) continue;
      if (parameter.takes === "rest") task.steps.push(opStep("export", name, op("join", [parameter], " ")));
      else task.environment.push([name, [parameter]]);
    }
    for (const { args } of recipe.attributes.filter(({ name }) => name === "env")) {
      const [name = [], value = []] = args.map((arg) => evaluate(arg, scope));
      if (/^[A-Za-z_]\w*$/.test(constant(name) ?? "")) task.environment.push([constant(name) ?? "", value]);
    }
  }

  /** A recipe may have one definition for each system. */
  define(module: Module, definitions: readonly Definition[], task: Task): void {
    const [first] = definitions;
    if (!first) return;
    this.#surroundings(module, first, task);
    if (definitions.length === 1) {
      task.systems = systemsOf(first.recipe);
      task.steps.push(...this.#steps(module, first, task, true));
    } else if (definitions.some(({ recipe }) => surroundingsOf(recipe) !== surroundingsOf(first.recipe))) {
      task.steps.push(unknownStep("its parameters, directory or environment differ between systems"));
    } else {
      const otherwise = [opStep("fail", `${task.name} is not defined for this system`)];
      const choose = (rest: Steps, definition: Definition): Steps =>
        when(isOneOf(systemsOf(definition.recipe)), this.#steps(module, definition, task, false), rest);
      task.steps.push(...definitions.reduceRight(choose, otherwise));
    }
    shieldCalls(task);
  }
}

function ownCall(
  [program = [], ...line]: readonly Value[],
  tasks: ReadonlyMap<string, Task>,
  path: string,
): Steps | undefined {
  if (constant(program) !== "just") return undefined;
  const words = [...line];
  const flagAt = words.findIndex((word) => /^(?:-f|--justfile)$/.test(literal(word) ?? ""));
  const [folder, file] = words[flagAt + 1] ?? [];
  // That is, `--justfile {{justfile()}}`.
  if (flagAt >= 0 && folder === FACTS.scriptDir[0] && file === `/${path}`) words.splice(flagAt, 2);
  const flags = words.map((word) => literal(word) ?? "?").join(" ");
  if (/^(?:(?:-u|--unsorted) )?(?:-l|--list)(?: -u| --unsorted)?$/.test(flags)) return [opStep("list_commands")];
  const calls: Call[] = [];
  while (words.length > 0) {
    const task = tasks.get(literal(words.shift() ?? [])?.replaceAll("::", ":") ?? "");
    const takesAll = task?.parameters.at(-1)?.takes === "rest";
    const args = words.splice(0, takesAll ? words.length : task?.parameters.length);
    const spills = args.some((arg, at) => isRest(arg) && at < (task?.parameters.length ?? 0) - (takesAll ? 1 : 0));
    const call = task && !spills ? callInOrder(task, args) : undefined;
    if (!call) return undefined;
    calls.push(call);
  }
  return calls.length > 0 ? calls : undefined;
}

function onlyLists({ needs, steps }: Task): boolean {
  const lists = (step: Step): boolean =>
    step.kind === "script" &&
    step.script.some((part) => typeof part === "string" && / (?:-l|--list|--choose)\b/.test(part));
  return needs.length === 0 && steps.every(lists);
}

export function readJustfile(project: Project): TaskFile {
  const notes: string[] = [];
  const root = new Module(project, project.main, "", notes);
  const modules = modulesUnder(root);
  const reader = new RecipeReader();
  const declared = modules.flatMap((module) =>
    [...groupBy(module.recipes, ({ recipe }) => recipe.name).values()].flatMap((all) => {
      // Where duplicates are allowed, the last counts.
      const definitions = all.every(({ recipe }) => systemsOf(recipe).length > 0) ? all : all.slice(-1);
      return definitions[0] ? [{ module, definitions, task: reader.declare(module, definitions[0]) }] : [];
    }),
  );
  const tasks = declared.map(({ task }) => task);
  const defaultOf = (module: Module): Task | undefined => {
    const own = declared.filter((each) => each.module === module);
    return (own.find(({ definitions }) => definitions.some(({ recipe }) => attribute(recipe, "default"))) ?? own[0])
      ?.task;
  };
  for (const module of modules) {
    const own = module.prefix === "" ? [] : [[module.prefix.slice(0, -1), defaultOf(module)] as const];
    const others = [...module.aliases].map(
      ([alias, name]) => [module.prefix + alias, reader.tasks.get(module.prefix + name.replaceAll("::", ":"))] as const,
    );
    for (const [alias, task] of [...own, ...others]) {
      task?.aliases.push(alias);
      if (task && !reader.tasks.has(alias)) reader.tasks.set(alias, task);
    }
  }
  for (const { module, definitions, task } of declared) reader.define(module, definitions, task);
  const defaultTask = defaultOf(root);
  // just only hides a private recipe, where perch refuses to run one. A bare `perch` lists the commands by itself.
  const called = new Set(tasks.flatMap(callsOf).map(({ task }) => task));
  for (const task of tasks) task.isPrivate &&= task === defaultTask ? onlyLists(task) : called.has(task);
  return {
    tasks,
    variables: modules.flatMap(({ variables }) => variables),
    exports: root.exports,
    environmentFiles: root.environmentFiles,
    checks: root.unexported.map((name) => opStep("unset", name)),
    defaultTask,
    shell: shellStartedBy(root.program("shell", DEFAULT_SHELL)) ?? {},
    notes,
    runners: ["just"],
    ownCall: (words) => ownCall(words, reader.tasks, project.main.path),
  };
}
