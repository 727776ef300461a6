// Follows `npm run` and similar commands into the scripts of the project's `package.json`.
import { concat, known, show, showPlace, type SourceFile, type Text } from "../../../../language/mod.ts";
import { MAX_PACKAGE_LEVELS } from "../../../solver/limits.ts";
import type { Call } from "../call.ts";
import { loadRecipe } from "../run_file.ts";

const MANIFEST = "package.json";
/** A JSON string, and the string that it is the key of, if there is one. */
const MEMBER = /("(?:[^"\\]|\\.)*")(?:\s*:\s*("(?:[^"\\]|\\.)*"))?/g;

interface Project {
  /** The package manager, in the manifest's directory. */
  readonly call: Call;
  readonly file: SourceFile;
  readonly scripts: ReadonlyMap<string, string>;
}

function scriptsIn(text: string): Map<string, string> | undefined {
  try {
    const { scripts } = JSON.parse(text) as { scripts?: object };
    return new Map(Object.entries(scripts ?? {}).filter(([, script]) => typeof script === "string"));
  } catch {
    return undefined;
  }
}

/** The nearest manifest. One that the run itself fetched is remote code. */
function findProject(start: Call): Project | undefined {
  loadRecipe(start, MANIFEST);
  const levels = start.mayHaveStored(MANIFEST) ? 0 : MAX_PACKAGE_LEVELS;
  for (let level = 0, call = start; level <= levels; level += 1, call = call.with([], "..")) {
    const file = call.projectFile(MANIFEST);
    if (!file) continue;
    const scripts = scriptsIn(file.text);
    if (scripts === undefined) call.opaque(`${showPlace(call.locate(MANIFEST))}, which is not valid JSON`);
    return scripts && { call, file, scripts };
  }
  return undefined;
}

/** The script, after as much blank space as precedes it in the manifest, so that a place in one is a place in both. */
function inPlace({ text }: SourceFile, name: string, script: string): string {
  const isIt = ([, key = "", value]: RegExpExecArray): boolean =>
    value !== undefined && JSON.parse(key) === name && JSON.parse(value) === script;
  const member = [...text.matchAll(MEMBER)].findLast(isIt);
  const start = member ? member.index + member[0].length - (member[2]?.length ?? 0) + 1 : 0;
  return text.slice(0, start).replaceAll(/[^\n]/g, " ") + script;
}

function runOne({ call, file, scripts }: Project, name: string, args: readonly Text[] = []): Text {
  const script = scripts.get(name);
  if (script === undefined) return "";
  const code = inPlace(file, name, script) + (args.length > 0 ? ' "$@"' : "");
  const searchPath = concat(call.directory("cwd"), "/node_modules/.bin:", call.variable("PATH"));
  return call.withVariables([["PATH", searchPath]]).shell(code, { file, form: "stream", parameters: ["sh", ...args] });
}

/** Runs a script between its `pre…` and `post…` scripts. Gives nothing if the project is not known to have it. */
export function runPackageScript(call: Call, name: Text, args: readonly Text[], withHooks = true): Text | undefined {
  const [project, exact] = [findProject(call), known(name)];
  if (project && exact === undefined)
    call.opaque(`the script ${show(name)} of ${showPlace(project.call.locate(MANIFEST))}`);
  if (!project || exact === undefined || !project.scripts.has(exact)) return undefined;
  const hook = (prefix: string): Text => (withHooks ? runOne(project, prefix + exact) : "");
  return concat(hook("pre"), runOne(project, exact, args), hook("post"));
}

/** Runs those of these scripts that the project has, as a package manager does by itself around its own work. */
export function runLifecycle(call: Call, names: string): void {
  const project = findProject(call);
  if (project) for (const name of names.split(" ")) runOne(project, name);
}
