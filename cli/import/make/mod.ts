// The targets of a Makefile.
import { shellStartedBy } from "../model/shell_options.ts";
import type { Project } from "../model/source.ts";
import { callWith, opStep, type Setting, type Steps, type Task, type TaskFile } from "../model/task.ts";
import { constant, findUnknown, sole, type Value } from "../model/value.ts";
import { all } from "../quoting.ts";
import type { Scope } from "./expander.ts";
import { guarded, type Guards, Makefile } from "./makefile.ts";
import { shellWords } from "./recipe.ts";
import { looksLikeFile, namesByStem, Rules } from "./rules.ts";
import { TargetReader } from "./targets.ts";
import { mayBeUnset } from "./variables.ts";

const MAKES_OWN = /^(?:\..*|SHELL|MAKEFLAGS|MAKEFILE_LIST)$/;

function ownCall(line: readonly Value[], tasks: ReadonlyMap<string, Task>, path: string): Steps | undefined {
  const [program, ...words] = all(line.map(constant)) ?? [];
  if (program !== "make") return undefined;
  if (words[0] === "-f" && words[1] === path) words.splice(0, 2);
  const names = words.filter((word) => !/^(?:-s|--silent|--quiet|--no-print-directory)$/.test(word));
  return names.length === 0 ? undefined : all(names.map((name) => tasks.get(name)))?.map((task) => callWith(task));
}

/** Why a variable that the file does not set may still not be the host's. */
function doubtsOf({ rules, unread }: Makefile): (name: string) => string | undefined {
  const lines = rules.flatMap(({ recipe }) => recipe.map((line) => line.text));
  const evaluated = new Set(
    lines.flatMap((line) => [...line.matchAll(/\$[({]eval +(?:export +)?([\w.-]+) *[:?+]?=/g)].map(([, name]) => name)),
  );
  return (name) => {
    if (evaluated.has(name)) return `${name} is set by an $(eval) in another recipe`;
    return unread.length > 0 && /^[A-Za-z]/.test(name)
      ? `${name} may be set by ${unread[0]}, which could not be read`
      : undefined;
  };
}

export function readMakefile(project: Project): TaskFile {
  const makefile = new Makefile(project);
  const { expander, variables, notes } = makefile;
  const scope: Scope = { variables, effects: [], evaluate: () => false };
  expander.doubt = doubtsOf(makefile);
  const rules = new Rules(makefile, project);
  const names = [...variables.own.keys()].filter((name) => !MAKES_OWN.test(name));
  const values = new Map(names.map((name) => [name, expander.lookUp(name, scope)]));
  const reader = new TargetReader(makefile, rules);
  const targets = [...rules.targets.values()].filter(({ word }) => !word.list);
  const tasks = new Map(targets.map((target) => [target.word.key, reader.build(target).task]));
  for (const pattern of rules.patterns)
    if (!looksLikeFile(pattern.word.key) && pattern.word.key !== "%" && !namesByStem(pattern)) reader.build(pattern);
  const doesSomething = (line: { text: string }): boolean => !/^[@\s]*(?::|true)?\s*(?:#.*)?$/.test(line.text);
  if (rules.patterns.some(({ word, rule, only }) => word.key === "%" && !only && rule.recipe.some(doesSomething)))
    notes.push("the rule for any target, `%`, is left out");
  const exportsAll = makefile.exportsAll || rules.special(".EXPORT_ALL_VARIABLES") !== undefined;
  const exported = [...values].filter(
    ([name, value]): boolean =>
      /^[A-Za-z_]\w*$/.test(name) &&
      (makefile.exported.has(name) || (exportsAll && sole(value)?.kind === "variable" && !findUnknown(value))),
  ) satisfies Setting[];
  // A variable that only a branch both sets and exports is unset elsewhere, which is not the same as empty.
  const guardsOf = (name: string): Guards | undefined =>
    !exportsAll && mayBeUnset(variables.get(name)) ? makefile.exportGuards.get(name) : undefined;
  const exportSteps = exported.flatMap(([name, value]) => {
    const [guards, part] = [guardsOf(name), sole(value)];
    return guards ? guarded(guards, [opStep("export", name, part?.kind === "variable" ? part.value : value)]) : [];
  });
  const goal = expander.outliner.words(expander.lookUp(".DEFAULT_GOAL", scope))[0]?.key;
  return {
    tasks: [...tasks.values(), ...reader.helpers],
    variables: [
      ...[...expander.inputs.values()].filter(({ name }) => !values.has(name)),
      ...[...values.values()].flatMap((value) => {
        const part = sole(value);
        return part?.kind === "variable" ? [part] : [];
      }),
    ],
    exports: exported.filter(([name]) => !guardsOf(name)),
    environmentFiles: makefile.environmentFiles,
    checks: [...makefile.checks, ...exportSteps],
    defaultTask: tasks.get(goal ?? [...tasks.keys()].find((key) => !key.startsWith(".") || key.includes("/")) ?? ""),
    shell: shellStartedBy(shellWords(expander, scope, false)) ?? {},
    notes: [
      ...notes,
      ...expander.notes,
      ...makefile.unread.map((what) => `${what} could not be read, so what it defines is missing`),
    ],
    runners: ["make"],
    ownCall: (words) => ownCall(words, tasks, project.main.path),
  };
}
