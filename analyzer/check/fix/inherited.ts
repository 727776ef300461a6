// The variables that programs and scripts inherit. No policy objects to these reads: under a manifest, an undeclared
// variable is simply not there, and the program does something else.
import { dirname, join, relative } from "node:path";
import {
  fileScope,
  isBaselineVariable,
  isLoaderVariable,
  isShellOwned,
  looksLikeVariable,
  nameOf,
  namesInEnvFile,
  type Program,
  readScript,
  show,
  spanText,
  type Text,
  toText,
  usageOf,
} from "../../../language/mod.ts";
import type { EffectFact } from "../../intended_effects.ts";
import { variablesReadBy } from "../../models/programs/variables_read.ts";
import { type Settings } from "../../settings.ts";
import type { ManifestEntry } from "./entries.ts";

/** Ways to read a variable without spelling its name in a plain expansion. */
const RUNS_TEXT = /^(?:eval|source|\.|trap|compgen)$/;
const READS_INDIRECTLY = /\$\{!|\[ -v |\b(?:export|declare|typeset) -[pnx]|\b(?:set|export)\s*(?:$|[|>;)])/m;

function variablesOfScript(script: Text): string[] {
  const names: string[] = [];
  const assigned = new Set<string>();
  let readsAny = READS_INDIRECTLY.test(show(script));
  for (const statement of readScript(script).body) {
    const { mentions, commands } = usageOf([statement]);
    readsAny ||= commands.some((command) => RUNS_TEXT.test(nameOf(command)));
    const isCertain = statement.rest.length === 0 && statement.first.stages.every(({ kind }) => kind === "simple");
    for (const { name, kind } of mentions) {
      if (kind === "read" && !assigned.has(name)) names.push(name);
      // An assignment in a branch may not happen, but a lower-case name that a script sets is its own.
      else if (kind !== "read" && (isCertain || !looksLikeVariable(name))) assigned.add(name);
    }
  }
  return [...names.filter((name) => /^[A-Za-z_]/.test(name) && !isShellOwned(name)), ...(readsAny ? ["*"] : [])];
}

/** The `env` entries under which these programs and scripts see what they would without a manifest. */
export function inheritedVariables(facts: readonly EffectFact[]): ManifestEntry[] {
  const scripts = new Map(
    facts.flatMap(({ effect, span }) => (effect.kind === "shell" ? [[span, effect.script]] : [])),
  );
  const names = new Set<string>();
  const unknownReaders = new Set<string>();
  for (const { effect, span } of facts) {
    if (effect.kind !== "spawn" && effect.kind !== "shell") continue;
    const [reader, read] =
      effect.kind === "shell"
        ? ["a shell script", variablesOfScript(effect.script)]
        : [
            show(effect.program),
            variablesReadBy(show(effect.program), `${spanText(span)} ${show(scripts.get(span) ?? "")}`),
          ];
    for (const name of read) names.add(name);
    if (read.includes("*")) unknownReaders.add(reader.replaceAll(/\p{C}/gu, " "));
  }
  const comment = `narrow this to the variables needed by ${[...unknownReaders].sort().join(", ")}`;
  return [...names]
    .filter((name) => !isBaselineVariable(name, false))
    .map((value) => ({ kind: "env", value, optional: true, ...(value === "*" && { comment }) }));
}

/** The env files that are named outright, from the invoked file's directory. */
function envFilePaths(program: Program): string[] {
  const all = [...program.scopes.values(), ...program.allCommands].flatMap(({ envFiles }) => envFiles ?? []);
  return [...new Set(all)].flatMap(({ span, path }) => {
    const base = fileScope(program, span.file).project ?? { file: span.file, path: "." };
    const directory = join(relative(dirname(program.root.path), dirname(base.file.path)), base.path);
    return path.kind === "literal" ? join(directory, toText(path.value)) : [];
  });
}

/**
 * What a first manifest must let through although no line would be refused: the host's say in a `?=`, and the variables
 * that load code which the project's env files set.
 */
export function variablesToKeep(program: Program, readScript: Settings["readScript"]): ManifestEntry[] {
  const defaults = program.allGlobals.filter(({ isDefault }) => isDefault).map(({ name }) => name.text);
  const loaders = envFilePaths(program)
    .flatMap((path) => namesInEnvFile(readScript?.(path, { isSecret: true }) ?? ""))
    .filter((name) => isLoaderVariable(name) === "yes");
  return optionalVariables([...defaults, ...loaders]);
}

export function optionalVariables(names: Iterable<string>): ManifestEntry[] {
  return [...names]
    .filter((name) => !isBaselineVariable(name, false))
    .map((value) => ({ kind: "env", value, optional: true }));
}
