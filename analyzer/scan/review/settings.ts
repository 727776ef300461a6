// The variables and arguments with which a caller steers a file.
import {
  createMasker,
  isSecretName,
  memoisedWeakly,
  type Program,
  show,
  type SourceFile,
  type Span,
  spanText,
} from "../../../language/mod.ts";
import type { AnalysisResult, Fact } from "../../facts.ts";
import { ALL_WORDS, isShellFunction, lineOf } from "../fact_places.ts";
import { groupBy } from "../../domain/group_by.ts";
import { isSetting } from "./names.ts";

export interface Setting {
  readonly kind: "variable" | "argument";
  readonly name: string;
  /** As the source spells it. */
  readonly default: string | undefined;
  readonly span: Span;
}

/** `${NAME:-default}` and the like, with one level of braces inside. */
const DEFAULT = /\$\{(\w+):?[-=]((?:[^{}\n]|\{[^{}\n]{0,200}\}){1,200})\}/g;
/** An arm of a `case` whose patterns are all options, and the letters of a `getopts`. */
const OPTION = String.raw`["']?--?\w[\w-]*=?\*?["']?`;
const OPTION_ARM = new RegExp(String.raw`^[ \t]*\(?(${OPTION}(?: ?\| ?${OPTION})*) ?\)`, "dgm");
const GETOPTS = /\bgetopts[ \t]+["']?([\w:?]+)/dg;

function defaultsIn(file: SourceFile): Map<string, string> {
  const found = Array.from(file.text.matchAll(DEFAULT), ([, name = "", value = ""]) => {
    return [name, value.replace(/^(["'])(.*)\1$/, "$2")] as const;
  });
  return new Map(found.filter(([, value]) => value !== "").reverse());
}

/** The default of `${NAME:-…}` or of `[ -z "$NAME" ] && NAME=…`, also where it is another variable that is set once. */
export function speltDefault(file: SourceFile, name: string): string | undefined {
  if (!/^\w+$/.test(name)) return undefined;
  const assignment = (variable: string): string => String.raw`\b${variable}=["']?([^\s"';]+)`;
  const guarded = new RegExp(String.raw`-z "?\$\{?${name}\b[^\]\n]*\]+[\s;]*(?:then|&&)\s+${assignment(name)}`);
  const value = defaultsIn(file).get(name) ?? guarded.exec(file.text)?.[1];
  const other = /^\$\{?(\w+)\}?$/.exec(value ?? "")?.[1];
  if (other === undefined) return value;
  const [only, another] = file.text.matchAll(new RegExp(assignment(other), "g"));
  return another ? undefined : only?.[1];
}

/** Where each variable is first expanded with a default or a demand, comments aside. */
const questionsIn = memoisedWeakly(({ text }: SourceFile): ReadonlyMap<string, number> => {
  const starts = new Map<string, number>();
  for (const { 1: name, index } of text.matchAll(/#.*|\$\{(\w+):?[-=?]/g))
    if (name !== undefined && !starts.has(name)) starts.set(name, index);
  return starts;
});

/** The line that gives a script's variable its default or asks whether it is set, else the one that reads it first. */
function whereAsked(name: string, read: Span, scripts: ReadonlySet<SourceFile>): Span {
  const { file } = read;
  const start = scripts.has(file) ? questionsIn(file).get(name) : undefined;
  return start === undefined ? read : { file, start, end: start + name.length + 2 };
}

function variables(facts: readonly Fact[], { allGlobals }: Program): Setting[] {
  const reads: { readonly name: string; readonly fact: Fact }[] = [];
  facts.forEach((fact) => {
    if (fact.kind === "effect" && fact.effect.kind === "env") reads.push({ name: show(fact.effect.name), fact });
  });
  const scripts = new Set(reads.flatMap(({ fact }) => fact.scriptLine?.file ?? []));
  const defaults = new Map([...scripts].flatMap((file) => [...defaultsIn(file)]));
  for (const { name, value, isDefault } of allGlobals.toReversed())
    if (isDefault && !isSecretName(name.text))
      defaults.set(name.text, createMasker().mask(spanText(value.span).replace(/^(["'])(.*)\1$/, "$2")));
  const found = [...groupBy(reads, ({ name }) => name)].flatMap(([name, [first]]): Setting[] =>
    first && isSetting(name)
      ? [{ kind: "variable", name, default: defaults.get(name), span: whereAsked(name, lineOf(first.fact), scripts) }]
      : [],
  );
  // What has a default is meant to be set, and a name in lower case seldom is.
  const rank = (each: Setting): number => (/[a-z]/.test(each.name) ? 2 : each.default === undefined ? 1 : 0);
  return found.sort((left, right) => rank(left) - rank(right) || left.span.start - right.span.start);
}

/** The functions that are not handed the script's own words, so that the options which they parse are not the script's. */
function innerFunctions({ program, activations }: AnalysisResult): Span[] {
  const calls = activations.flatMap((each) => each.calls).filter((call) => isShellFunction(call.activation, program));
  return [...groupBy(calls, ({ activation }) => activation.callee.span.start).values()].flatMap((all) =>
    all.some(({ span }) => ALL_WORDS.test(spanText(span))) ? [] : (all[0]?.activation.callee.extent ?? []),
  );
}

function optionsOf(file: SourceFile, inner: readonly Span[]): Setting[] {
  const option = (name: string, match: RegExpExecArray): Setting => {
    const [start, end] = match.indices?.[1] ?? [0, 0];
    return { kind: "argument", name, default: undefined, span: { file, start, end } };
  };
  const arms = [...file.text.matchAll(OPTION_ARM)].map((match) => {
    const spellings = match[1]?.match(/--?\w[\w-]*/g) ?? [];
    return option(spellings.find((each) => /^--../.test(each)) ?? spellings[0] ?? "", match);
  });
  const letters = [...file.text.matchAll(GETOPTS)].flatMap((match) =>
    Array.from(match[1]?.match(/\w/g) ?? [], (letter) => option(`-${letter}`, match)),
  );
  const isOwn = ({ span }: Setting): boolean =>
    !inner.some(({ file: holder, start, end }) => holder === file && start <= span.start && span.start < end);
  return [...groupBy([...arms, ...letters].filter(isOwn), ({ name }) => name).values()].flatMap(
    (same) => same[0] ?? [],
  );
}

function argumentsOf(analysis: AnalysisResult): Setting[] {
  const { script, allCommands } = analysis.program;
  if (script) return optionsOf(script, innerFunctions(analysis));
  const args = allCommands.flatMap((command) => (command.private ? [] : command.args));
  return [...groupBy(args, ({ name }) => name)].flatMap(([name, [first]]) =>
    first ? [{ kind: "argument", name: `-${name}`, default: undefined, span: first.span }] : [],
  );
}

export function findSettings(analysis: AnalysisResult, facts: readonly Fact[]): Setting[] {
  return [...variables(facts, analysis.program), ...argumentsOf(analysis)];
}
