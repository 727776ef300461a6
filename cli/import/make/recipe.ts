// The lines of a recipe as steps.
import { shellStartedBy } from "../model/shell_options.ts";
import { type Shell, type Step, type Steps, unknownStep, when } from "../model/task.ts";
import { joined, literal, splitValue, text, trimmed, type Value } from "../model/value.ts";
import type { Expander, Scope } from "./expander.ts";
import { failuresIn, type Guards, type Rule, sourceOf } from "./makefile.ts";
import { MARK } from "./outline.ts";
import { parseMakefile } from "./parse.ts";

export interface RecipeOptions {
  /** `.ONESHELL`: the whole recipe is one script. */
  readonly isOneScript: boolean;
  /** `.POSIX` */
  readonly stopsAtFailure: boolean;
  /** `.IGNORE` */
  readonly ignoresFailure: boolean;
}

/** The words of `SHELL` and `.SHELLFLAGS`. Where they differ between hosts, those for one that is not Windows. */
export function shellWords(expander: Expander, scope: Scope, stopsAtFailure: boolean): string[] {
  const settle = (value: Value): string =>
    value
      .map((part) => {
        if (typeof part === "string") return part;
        if (part.kind === "variable") return settle(part.value);
        const sides =
          part.kind === "choice"
            ? [part.yes, part.no].map(settle)
            : part.kind === "output"
              ? [settle(part.script).replace(/^(?:which|command -v|type -p) (\w+).*/, "$1")]
              : [];
        return (
          sides.find((side) => /\bbash\b/.test(side)) ??
          sides.find((side) => /\bsh\b/.test(side)) ??
          expander.outliner.outline([part])
        );
      })
      .join("");
  const flags = scope.variables.get(".SHELLFLAGS")
    ? settle(expander.lookUp(".SHELLFLAGS", scope))
    : stopsAtFailure
      ? "-ec"
      : "-c";
  // `env PATH=…` only repeats what exporting PATH does.
  return `${settle(expander.lookUp("SHELL", scope))} ${flags}`
    .split(/\s+/)
    .filter((word) => word !== "" && !word.startsWith("PATH="));
}

/** Whether every value that it may have is made of `@` alone. */
function onlySilences(value: Value): boolean {
  return value.every((part) => {
    if (typeof part === "string") return /^[@\s]*$/.test(part);
    if (part.kind === "environment") return part.fallback !== undefined && onlySilences(part.fallback);
    return part.kind === "variable"
      ? onlySilences(part.value)
      : part.kind === "choice" && onlySilences([...part.yes, ...part.no]);
  });
}

function mayStartWithPrefix([first]: Value): boolean {
  if (typeof first !== "object") return /^\s*[@+-]/.test(first ?? "");
  if (first.kind === "environment") return mayStartWithPrefix(first.fallback ?? []);
  return first.kind === "variable"
    ? mayStartWithPrefix(first.value)
    : first.kind === "choice" && [first.yes, first.no].some(mayStartWithPrefix);
}

function lineSteps(line: Value, run: (script: Value, ignoresFailure: boolean) => Step, ignoresFailure: boolean): Steps {
  const [first, ...others] = trimmed(line);
  const rest = (...start: (string | Value)[]): Steps => lineSteps(text(...start, others), run, ignoresFailure);
  if (first === undefined) return [];
  if (typeof first === "string") {
    const [prefix = ""] = /^(?:[@+\s-]|\\\n)*/.exec(first) ?? [];
    if (prefix !== "")
      return lineSteps(text(first.slice(prefix.length), others), run, ignoresFailure || prefix.includes("-"));
    return first.startsWith("#") || (first === ":" && others.length === 0)
      ? []
      : [run([first, ...others], ignoresFailure)];
  }
  if (first.kind === "failure") return failuresIn([first]);
  const hasPrefix = mayStartWithPrefix([first]);
  if (hasPrefix && onlySilences([first])) return rest();
  if (first.kind === "choice" && (hasPrefix || others.length === 0))
    return when(first.condition, rest(first.yes), rest(first.no));
  if (hasPrefix && first.kind === "variable") return rest(first.value);
  return hasPrefix && first.kind === "environment"
    ? rest(first.fallback ?? [])
    : [run([first, ...others], ignoresFailure)];
}

/** Puts neighbours under one `if`, and the branches of one conditional too. */
export function grouped(items: readonly { readonly guards: Guards; readonly steps: Steps }[], depth = 0): Steps {
  const steps: Step[] = [];
  for (let at = 0; at < items.length;) {
    const guard = items[at]?.guards[depth];
    if (!guard) {
      steps.push(...(items[at++]?.steps ?? []));
      continue;
    }
    const start = at;
    while (items[at]?.guards[depth]?.left === guard.left && items[at]?.guards[depth]?.right === guard.right) at++;
    const side = (isYes: boolean): Steps =>
      grouped(
        items.slice(start, at).filter(({ guards }) => (!guards[depth]?.negated === !guard.negated) === isYes),
        depth + 1,
      );
    steps.push(...when(guard, side(true), side(false)));
  }
  return steps;
}

export function recipeSteps(recipe: Rule["recipe"], expander: Expander, outer: Scope, options: RecipeOptions): Steps {
  const evaluate = (code: Value, inner: Scope): boolean => {
    // A value that make text cannot spell travels through the assignment as a mark.
    const statements = parseMakefile({ path: "$(eval)", text: sourceOf(code) ?? expander.outliner.marked(code) });
    return statements.every((statement) => {
      if (statement.kind !== "assignment" || statement.isExported) return false;
      const name = expander.assign(statement, inner, outer.variables);
      const value =
        name === undefined
          ? []
          : expander
              .lookUp(name, outer)
              .flatMap((part) => (typeof part === "string" ? expander.outliner.unmarked(part) : [part]));
      outer.variables.own.set(name ?? "", {
        kind: "simple",
        value: [{ kind: "variable", name: name ?? "", value, isLocal: true }],
      });
      return name !== undefined;
    });
  };
  const words = shellWords(expander, outer, options.stopsAtFailure);
  const shell: Shell | undefined = shellStartedBy(words);
  const run = (script: Value, ignoresFailure: boolean): Step => {
    if (shell) return { kind: "script", script, shell, ignoresFailure };
    if (MARK.test(words.join(""))) return unknownStep("its SHELL is known only as it runs");
    return { kind: "program", words: [...words.map((word) => text(word)), script], ignoresFailure };
  };
  const lines = recipe.map(({ text: source, guards }) => {
    const effects: Step[] = [];
    const value = expander.expand(source, { ...outer, effects, evaluate: guards.length > 0 ? () => false : evaluate });
    return { guards, effects, value };
  });
  // Make expands a whole recipe before it runs the first line.
  const isCheck = (value: Value): boolean =>
    literal(value) === undefined && lineSteps(value, run, false).every(onlyFails);
  const early = grouped(
    lines.map(({ guards, effects, value }) => ({
      guards,
      steps: [...effects, ...(isCheck(value) ? lineSteps(value, run, false) : [])],
    })),
  );
  const others = lines.filter(({ value }) => !isCheck(value));
  if (options.isOneScript && others.length > 1) {
    if (others.some(({ guards }) => guards.length > 0))
      return [unknownStep("a conditional lies inside a .ONESHELL recipe")];
    const script = joined(
      others.map(({ value }, at) =>
        at === 0
          ? value
          : value.map((part, index) =>
              index === 0 && typeof part === "string" ? part.replace(/^\s*[@+-]+/, "") : part,
            ),
      ),
      "\n",
    );
    return [...early, ...lineSteps(script, run, options.ignoresFailure)];
  }
  const stepsOf = (value: Value): Steps => {
    const parts = splitValue(value, /(?<!\\)\n/);
    const ignoresAll = options.ignoresFailure || (typeof value[0] === "string" && /^[@+\s]*-/.test(value[0]));
    return parts.flatMap((part) => lineSteps(part, run, ignoresAll));
  };
  return [...early, ...grouped(others.map(({ guards, value }) => ({ guards, steps: stepsOf(value) })))];
}

function onlyFails(step: Step): boolean {
  return step.kind === "if" ? [...step.yes, ...step.no].every(onlyFails) : step.kind === "op" && step.op === "fail";
}
