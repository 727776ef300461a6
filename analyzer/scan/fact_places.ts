// Where a reader should look for a fact, and which command it belongs to.
import { joinTexts, type Program, type Span, spanText, type Text } from "../../language/mod.ts";
import type { Activation, AnalysisResult, Fact } from "../facts.ts";
import { groupBy } from "../domain/group_by.ts";

export interface FactPlaces {
  /**
   * The calls that lead to the fact through a script's helper functions. `sudo "$@"` in a helper tells a reader
   * nothing, and `as_root rm FILE` does. Empty if the fact is in no helper.
   */
  callsOf(fact: Fact): readonly Span[];
}

/** The command in a script file if there is one, else the statement. */
export const lineOf = ({ scriptLine, span }: Fact): Span => scriptLine ?? span;

/** Equal for spans that begin at one place. */
export const spanKey = ({ file, start }: Span): string => `${start} ${file.path}`;

export function distinctSpans(spans: readonly Span[]): Span[] {
  return [...new Map(spans.map((span) => [spanKey(span), span])).values()];
}

/** A stretch of source on one line, whatever its indentation. */
export const wordsOf = (span: Span): string => spanText(span).replace(/(?:\\\n|\s)+/g, " ");

/** A longer function is no helper, and its own lines are reported. One that passes its words on may be longer. */
const HELPER_LINES = { shared: 30, passing: 60 };
export const ALL_WORDS = /\$\{?[@*]/;

interface CallSite {
  readonly span: Span;
  readonly caller: Activation;
}

/** Whether the activation is of a shell function. */
export function isShellFunction({ callee }: Activation, { script, files }: Program): boolean {
  return callee.kind === "template" && (script !== undefined || !files.includes(callee.span.file));
}

/** A short function that does what its arguments say: it has several callers, or it passes its words on. */
function isHelper(extent: Span, sites: readonly CallSite[]): boolean {
  const text = spanText(extent);
  // `main "$@"` only hands over the script's own words.
  const isGivenWords = ({ span, caller }: CallSite): boolean =>
    caller.callee.kind === "template"
      ? wordsOf(span).includes(" ") || ALL_WORDS.test(wordsOf(span))
      : /^\S+ (?!"?\$\{?@\}?"?$)/.test(wordsOf(span));
  const isShared = distinctSpans(sites.map(({ span }) => span)).length > 1;
  const passes = ALL_WORDS.test(text);
  const mostLines = isShared && passes ? HELPER_LINES.passing : HELPER_LINES.shared;
  return text.split("\n").length <= mostLines && (isShared || passes) && sites.some(isGivenWords);
}

/** Whether a command of a helper names an argument, or a variable that the helper sets. Any other speaks for itself. */
function variesWithCall(command: Span, { callee }: Activation): boolean {
  const text = spanText(callee.extent);
  const isOwn = (name: string): boolean =>
    new RegExp(`\\b${name}\\+?=|\\b(?:for|read(?: -\\w+)*) ${name}\\b`).test(text);
  const names = Array.from(spanText(command).matchAll(/\$\{?(\w+|[@*])/g), ([, name = ""]) => name);
  return names.some((name) => /^[1-9@*]$/.test(name) || isOwn(name));
}

function helperCalls({ program, activations }: AnalysisResult): Map<Activation, Span[]> {
  const sites = activations.flatMap((caller) =>
    caller.calls.flatMap((call) => (isShellFunction(call.activation, program) ? [{ caller, ...call }] : [])),
  );
  const byFunction = groupBy(sites, ({ activation }) => spanKey(activation.callee.span));
  const helpers = [...byFunction.values()].filter((all) => all[0] && isHelper(all[0].activation.callee.extent, all));
  const byCallee = groupBy(helpers.flat(), ({ activation }) => activation);
  const calls = new Map<Activation, Span[]>();
  for (const activation of activations.toReversed()) {
    const outermost = byCallee
      .get(activation)
      ?.flatMap(
        ({ caller, span }) =>
          (calls.has(caller) && variesWithCall(span, caller) ? calls.get(caller) : undefined) ?? span,
      );
    if (outermost) calls.set(activation, distinctSpans(outermost));
  }
  return calls;
}

export function createFactPlaces(analysis: AnalysisResult): FactPlaces {
  const calls = new Map<Fact, readonly Span[]>();
  for (const [activation, spans] of helperCalls(analysis)) {
    const varies = new Map<number, boolean>();
    for (const fact of activation.facts) {
      const line = lineOf(fact);
      if (!varies.has(line.start)) varies.set(line.start, variesWithCall(line, activation));
      if (varies.get(line.start)) calls.set(fact, spans);
    }
  }
  return { callsOf: (fact) => calls.get(fact) ?? [] };
}

/** The program and arguments that the fact is about, as far as they are known. */
export function commandOf(fact: Fact): Text | undefined {
  return fact.kind === "conduct" || fact.kind === "start" ? joinTexts(fact.argv, " ") : undefined;
}
