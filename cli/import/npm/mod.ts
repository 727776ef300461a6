// The scripts of a package.json.
import { type Project, syntaxFault } from "../model/source.ts";
import {
  callWith,
  createParameter,
  createTask,
  inParallel,
  type Setting,
  type Steps,
  type Task,
  type TaskFile,
} from "../model/task.ts";
import { escapeRegex, FACTS, literal, op, opLike, type Parameter, sole, text, type Value } from "../model/value.ts";
import { all } from "../quoting.ts";

const SHELL = { isPosix: true };
/** npm runs these scripts without the word `run`. */
const NPM_VERBS: ReadonlyMap<string, string> = new Map([
  ["test", "test"],
  ["t", "test"],
  ["start", "start"],
  ["stop", "stop"],
]);
/** Verbs of yarn and pnpm themselves, which win over a script of the same name. */
const OWN_VERBS =
  /^(?:add|audit|bin|cache|check|config|create|dedupe|deploy|dlx|exec|fetch|import|info|init|install|licenses|link|list|login|node|outdated|pack|patch|prune|publish|rebuild|remove|root|server|setup|store|tag|unlink|update|upgrade|version|why|workspaces?)$/;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function scriptsOf({ main }: Project): Map<string, string> {
  let document: unknown;
  try {
    document = JSON.parse(main.text);
  } catch (error) {
    const offset = Number(/position (\d+)/.exec(String(error))?.[1] ?? main.text.length);
    throw syntaxFault(main, offset, "this is not valid JSON");
  }
  const scripts = isRecord(document) ? document.scripts : undefined;
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  // People write comments as scripts named `//`.
  return new Map(
    entries.flatMap(([name, script]) => (typeof script === "string" && !name.startsWith("//") ? [[name, script]] : [])),
  );
}

/** The variables of npm's own that the script mentions. */
function settingsFor(name: string, script: string, manifest: Value): Setting[] {
  return [...new Set(script.match(/\b(?:npm_package_\w+|npm_lifecycle_event|INIT_CWD)\b/g))].map((variable) => {
    if (variable === "INIT_CWD") return [variable, FACTS.cwd];
    if (variable === "npm_lifecycle_event") return [variable, text(name)];
    const path = variable.slice("npm_package_".length).replace(/^(config|engines)_/, "$1.");
    return [variable, opLike("x", "json_get", manifest, `.${path}`)];
  });
}

/** The tasks that a pattern of npm-run-all names. `*` stays between colons, and `**` does not. */
function matching(pattern: string, tasks: ReadonlyMap<string, Task>): Task[] | undefined {
  const named = tasks.get(pattern);
  if (named) return [named];
  if (/[\s{}?[!]/.test(pattern) || pattern.split("*").length > 5) return undefined;
  const source = escapeRegex(pattern).replaceAll(/(?:\\\*){2,}|\\\*/g, (stars) => (stars.length > 2 ? ".*" : "[^:]*"));
  const regex = new RegExp(`^${source}$`);
  const found = [...tasks.values()].filter(({ name }) => regex.test(name));
  return found.length > 0 ? found : undefined;
}

function runAll(program: string, words: readonly string[], tasks: ReadonlyMap<string, Task>): Steps | undefined {
  const groups = [{ isParallel: program === "run-p", tasks: new Set<Task>() }];
  for (const word of words) {
    if (/^(?:-l|-n|--print-label|--print-name|--silent|--aggregate-output)$/.test(word)) continue;
    if (program.startsWith("npm-run-all") && /^(?:-[sp]|--(?:serial|sequential|parallel))$/.test(word)) {
      groups.push({ isParallel: /^-+p/.test(word), tasks: new Set() });
      continue;
    }
    const found = matching(word, tasks);
    if (!found) return undefined;
    for (const task of found) groups.at(-1)?.tasks.add(task);
  }
  return groups.flatMap((group): Steps => {
    const body = [...group.tasks].map((task) => callWith(task));
    return group.isParallel ? inParallel(body) : body;
  });
}

function ownCall(line: readonly Value[], tasks: ReadonlyMap<string, Task>): Steps | undefined {
  const forwarded = sole(line.at(-1) ?? [])?.kind === "parameter" ? line.slice(-1) : [];
  const [program = "", ...words] = all(line.slice(0, line.length - forwarded.length).map(literal)) ?? [];
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) return runAll(program, words, tasks);
  if (!/^(?:npm|yarn|pnpm)$/.test(program)) return undefined;
  const end = program === "npm" && words.includes("--") ? words.indexOf("--") : words.length;
  const isQuiet = (word: string, at: number): boolean =>
    /^(?:-s|--silent)$/.test(word) && at < (program === "npm" ? end : 2);
  const [verb = "", ...others] = words.filter((word, at) => !isQuiet(word, at));
  const isRun = verb === "run" || verb === "run-script";
  const name = isRun
    ? others.shift()
    : program === "npm"
      ? NPM_VERBS.get(verb)
      : OWN_VERBS.test(verb)
        ? undefined
        : verb;
  const task = tasks.get(name ?? "");
  const dashes = others.indexOf("--");
  // npm keeps the flags before `--` for itself. The others differ by version on what `--` means.
  const isUnclear =
    program === "npm"
      ? others.slice(0, dashes < 0 ? undefined : dashes).some((word) => word.startsWith("-"))
      : dashes >= 0;
  const [rest] = task?.parameters ?? [];
  if (!task || isUnclear) return undefined;
  const args = others.filter((_, at) => at !== dashes).map((word) => text(word));
  if (!rest) return args.length === 0 ? [callWith(task)] : undefined;
  return [{ kind: "call", task, args: [...args, ...forwarded].map((value) => [rest, value]) }];
}

/** Words after such a script would be a syntax error, a comment, or the names of more scripts. */
function takesArguments(script: string): boolean {
  return !/(?:[;&)}]|\b(?:fi|done|esac)|^)\s*$|(?:^|\s)#[^'"]*$|(?:^|&&)\s*(?:run-[sp]|npm-run-all2?) [^&|;]*$/.test(
    script.slice(-1000),
  );
}

export function readPackage(project: Project): TaskFile {
  const scripts = scriptsOf(project);
  const manifest = op("read_file", text(FACTS.scriptDir, `/${project.main.path}`));
  const tasks = new Map([...scripts.keys()].map((name) => [name, createTask(name)]));
  for (const [name, task] of tasks) {
    const script = scripts.get(name) ?? "";
    const rest: Parameter[] = takesArguments(script)
      ? [{ ...createParameter("args", "rest"), followsDashes: true }]
      : [];
    const hook = (prefix: string): Steps => [tasks.get(prefix + name) ?? []].flat().map((each) => callWith(each));
    task.parameters = rest;
    task.environment = settingsFor(name, script, manifest);
    task.steps = [
      ...hook("pre"),
      { kind: "script", script: text(script, ...rest.map((parameter) => [" ", parameter])), shell: SHELL },
      ...hook("post"),
    ];
  }
  return {
    tasks: [...tasks.values()],
    variables: [],
    exports: [],
    environmentFiles: [],
    checks: [],
    defaultTask: undefined,
    shell: SHELL,
    programFolder: "node_modules/.bin",
    notes: [],
    // The package.json stays where it is, so a line that still runs a script of it keeps working.
    runners: [],
    ownCall: (words) => ownCall(words, tasks),
  };
}
