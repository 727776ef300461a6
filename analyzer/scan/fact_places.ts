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

/** A function with more lines than this is no helper, and its own lines are reported. */
const HELPER_LINES = 30;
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
    caller.callee.kind === "template" ? wordsOf(span).includes(" ") : /^\S+ (?!"?\$\{?@\}?"?$)/.test(wordsOf(span));
  const isShared = distinctSpans(sites.map(({ span }) => span)).length > 1;
  return text.split("\n").length <= HELPER_LINES && (isShared || ALL_WORDS.test(text)) && sites.some(isGivenWords);
}

function helperCalls({ program, activations }: AnalysisResult): Map<Activation, Span[]> {
  const sites = activations.flatMap((caller) =>
    caller.calls.flatMap((call) => (isShellFunction(call.activation, program) ? [{ ...call, caller }] : [])),
  );
  const byFunction = groupBy(sites, ({ activation }) => spanKey(activation.callee.span));
  const helpers = [...byFunction.values()].filter((all) => all[0] && isHelper(all[0].activation.callee.extent, all));
  const byCallee = groupBy(helpers.flat(), ({ activation }) => activation);
  const calls = new Map<Activation, Span[]>();
  for (const activation of activations.toReversed()) {
    const outermost = byCallee.get(activation)?.flatMap(({ caller, span }) => calls.get(caller) ?? span);
    if (outermost) calls.set(activation, distinctSpans(outermost));
  }
  return calls;
}

export function createFactPlaces(analysis: AnalysisResult): FactPlaces {
  const calls = new Map<Fact, readonly Span[]>();
  for (const [{ facts }, spans] of helperCalls(analysis)) for (const fact of facts) calls.set(fact, spans);
  return { callsOf: (fact) => calls.get(fact) ?? [] };
}

/** The program and arguments that the fact is about, as far as they are known. */
export function commandOf(fact: Fact): Text | undefined {
  return fact.kind === "conduct" || fact.kind === "start" ? joinTexts(fact.argv, " ") : undefined;
}
