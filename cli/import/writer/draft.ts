// A whole task file as the text of a draft, without its manifest.
import { variablesReadBy } from "../../../analyzer/mod.ts";
import {
  findOp,
  FORMS,
  isExportedBinding,
  listsVariable,
  loadSource,
  STATEMENT_KEYWORDS,
} from "../../../language/mod.ts";
import { createTask, opStep, type Shell, type Task, type TaskFile } from "../model/task.ts";
import {
  environment,
  FACTS,
  joined,
  type Parameter,
  reasonIn,
  sole,
  type Value,
  type Variable,
} from "../model/value.ts";
import { Bindings, Untranslatable } from "./bindings.ts";
import { type CommandContext, CommandWriter } from "./command.ts";
import { commandName, NamePool, unexportedName } from "./names.ts";
import { captureText } from "./scripts.ts";

/** How far to fall back for a command in which `--check` has found an error. */
export type Caution = "exec" | "shell" | { readonly failure: string };

export interface Paragraph {
  /** Absent for the top-level lines. */
  readonly task?: Task;
  readonly text: string;
}

export interface Draft {
  readonly paragraphs: readonly Paragraph[];
  /** The tasks whose commands only fail, with the reason. */
  readonly untranslated: ReadonlyMap<Task, string>;
  /** The tasks that still start the source's own runner. */
  readonly dependent: ReadonlySet<Task>;
  readonly nameOf: (task: Task) => string;
}

/** What only a finished draft shows, and decides the names in the next. */
interface Findings {
  readonly ops: Set<string>;
  readonly programs: Set<string>;
  readonly hostReads: Set<string>;
  variables: ReadonlySet<Variable>;
}

/** Variables that change what a compiler, a runtime or any program does. */
const READ_BY_TOOLCHAINS =
  "PATH HOME SHELL TMPDIR LANG USER GOOS GOARCH GOFLAGS GOBIN GOPATH GOROOT GOPROXY GOTOOLCHAIN GO111MODULE CGO_* RUSTFLAGS CARGO_TARGET_DIR NODE_ENV NODE_OPTIONS PYTHONPATH VIRTUAL_ENV LD_* CI NO_COLOR FORCE_COLOR".split(
    " ",
  );

function nameCommands(tasks: readonly Task[], usedOps: ReadonlySet<string>) {
  const hidesPerch = (name: string): boolean =>
    usedOps.has(name) || [...STATEMENT_KEYWORDS, "cd", "local", "confirm", "do", "needs"].includes(name);
  const pool = new NamePool([]);
  const names = new Map<Task, string>();
  const aliases = new Map<Task, string[]>();
  const keepsName = (task: Task): boolean => commandName(task.name) === task.name;
  for (const task of [...tasks.filter(keepsName), ...tasks.filter((each) => !keepsName(each))]) {
    const name = pool.take(commandName(task.name));
    names.set(task, hidesPerch(name) ? pool.take(`${name}_task`) : name);
    aliases.set(task, hidesPerch(name) && !task.isPrivate ? [name] : []);
  }
  for (const task of tasks.filter(({ isPrivate }) => !isPrivate)) {
    for (const alias of task.aliases.map(commandName)) if (!pool.has(alias)) aliases.get(task)?.push(pool.take(alias));
  }
  return { names, aliases, commands: new Set(names.values()) };
}

/** The variables that programs get by their capitalised names. */
function exportedVariables({ exports }: TaskFile): Map<string, Variable> {
  return new Map(
    exports.flatMap(([name, value]) => {
      const part = sole(value);
      const isOwn = part?.kind === "variable" && part.name === name;
      return isExportedBinding(name) ? [[name, isOwn ? part : { kind: "variable", name, value }] as const] : [];
    }),
  );
}

export class Drafter {
  readonly #file: TaskFile;
  readonly #exported: ReadonlyMap<string, Variable>;
  /** Does for every command what perch's top level cannot. */
  #setup: Task | undefined;
  readonly #findings: Findings = { ops: new Set(), programs: new Set(), hostReads: new Set(), variables: new Set() };

  constructor(file: TaskFile) {
    this.#file = file;
    this.#exported = exportedVariables(file);
    const [opening] = this.write(new Map()).paragraphs;
    const { globals } = loadSource(`${opening?.task ? "" : (opening?.text ?? "")}\n`).program;
    // Programs get a computed value only once something has used it.
    const unused = [...this.#exported].flatMap(([name, variable]) =>
      globals.get(name)?.computation || reasonIn(variable.value) !== undefined ? [[variable]] : [],
    );
    const steps = [
      ...file.checks,
      ...file.exports.flatMap(([name, value]) => (this.#exported.has(name) ? [] : [opStep("export", name, value)])),
      ...(unused.length > 0 ? [opStep("return", joined(unused, " "))] : []),
    ];
    if (steps.length === 0) return;
    this.#setup = {
      ...createTask("set_up"),
      description: "Prepare what every program is given",
      isPrivate: true,
      steps,
    };
    this.write(new Map());
  }

  #lookUp(task: Task | undefined, name: string, shell: Shell): Value | undefined {
    const set = [...this.#file.exports, ...(task?.environment ?? [])].findLast(([variable]) => variable === name);
    const exported = this.#exported.get(name);
    if (set) return exported && !task?.environment.includes(set) ? [exported] : set[1];
    if (name === "HOME") return FACTS.home;
    const isHosts = /^[A-Z][A-Z\d_]*$/.test(name) && !this.#file.variables.some((variable) => variable.name === name);
    return shell.nounset &&
      isHosts &&
      !/^(?:BASH|RANDOM|SECONDS|LINENO|E?UID|PPID|OSTYPE|HOSTNAME|IFS|OLDPWD|PWD)/.test(name)
      ? environment(name)
      : undefined;
  }

  write(cautions: ReadonlyMap<Task, Caution>): Draft {
    const [file, findings, setup] = [this.#file, this.#findings, this.#setup];
    const tasks = [...file.tasks, ...(setup ? [setup] : [])];
    const { names, aliases, commands } = nameCommands(tasks, findings.ops);
    const nameOf = (task: Task): string => names.get(task) ?? commandName(task.name);
    const read = [...findings.programs]
      .flatMap((program) => variablesReadBy(program, ""))
      .filter((name) => name !== "*");
    const useOp = (name: string): string => (findings.ops.add(name), name);
    const dependent = new Set<Task>();
    const argumentNames = new Map<Parameter, string>();
    let current: CommandWriter;
    const bindings: Bindings = new Bindings(file, new Set(this.#exported.values()), {
      useOp,
      hostReads: findings.hostReads,
      isReadByPrograms: (name) => listsVariable([...read, ...READ_BY_TOOLCHAINS], name, false),
      capture: (output, frame) => captureText(output, file.shell, (frame.outer ? current : topLevel).context, frame),
    });
    const writerFor = (task?: Task): CommandWriter => {
      const caution = task && cautions.get(task);
      const context: CommandContext = {
        bindings,
        nameOf,
        useOp,
        name: task ? nameOf(task) : "",
        aliases: (task && aliases.get(task)) ?? [],
        setup: task === setup ? undefined : setup,
        keepsShell: caution === "shell",
        lookUp: (name, shell) => this.#lookUp(task, name, shell),
        isTaken: (name) =>
          (caution === "exec" && !name.includes("/")) ||
          commands.has(name) ||
          findOp(name) !== undefined ||
          FORMS.command.has(name) ||
          STATEMENT_KEYWORDS.includes(name),
        ownCall: (words) => (task && !task.directory && !task.movesInside ? file.ownCall(words) : undefined),
        starts(program) {
          findings.programs.add(program);
          if (task && file.runners.includes(program)) dependent.add(task);
        },
      };
      return new CommandWriter(context, (parameter) => argumentNames.get(parameter) ?? unexportedName(parameter.name));
    };
    const topLevel = writerFor();
    for (const variable of file.variables)
      if (findings.variables.has(variable)) bindings.nameOf(variable, bindings.top);
    for (const variable of this.#exported.values())
      if (reasonIn(variable.value) === undefined) bindings.nameOf(variable, bindings.top);
    const settings = this.#settings(bindings, nameOf);
    for (const task of tasks) {
      const pool = new NamePool([], bindings.top.names);
      for (const parameter of task.parameters) argumentNames.set(parameter, pool.take(unexportedName(parameter.name)));
    }
    for (const name of argumentNames.values()) bindings.reserveForCommands(name);

    const untranslated = new Map<Task, string>();
    const commandText = (task: Task): Paragraph => {
      current = writerFor(task);
      const caution = cautions.get(task);
      try {
        if (typeof caution === "object") throw new Untranslatable(caution.failure);
        return { task, text: current.write(task).join("\n") };
      } catch (error) {
        if (!(error instanceof Untranslatable)) throw error;
        untranslated.set(task, error.message);
        dependent.delete(task);
        return { task, text: current.write(task, `Not imported: ${error.message}`).join("\n") };
      }
    };
    const paragraphs = tasks.map(commandText);
    findings.variables = bindings.used;
    const opening = [...settings.before, ...bindings.top.lines, ...settings.after].join("\n");
    return {
      paragraphs: [...(opening === "" ? [] : [{ text: opening }]), ...paragraphs],
      untranslated,
      dependent,
      nameOf,
    };
  }

  #settings(bindings: Bindings, nameOf: (task: Task) => string) {
    const { environmentFiles, defaultTask } = this.#file;
    return {
      before: environmentFiles
        .filter(({ path }) => reasonIn(path) === undefined)
        .map(({ path, isOptional }) => `env_file ${bindings.word(path, bindings.top)}${isOptional ? " optional" : ""}`),
      after: defaultTask && !defaultTask.isPrivate ? [`default ${nameOf(defaultTask)}`] : [],
    };
  }
}
