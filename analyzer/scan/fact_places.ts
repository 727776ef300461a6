// Where a reader should look for a fact, and which command it belongs to.
import { joinTexts, type Span, spanText, type Text } from "../../language/mod.ts";
import type { Activation, AnalysisResult, Fact } from "../facts.ts";

export interface FactPlaces {
  /**
   * The calls that lead to the fact through a script's helper functions. `sudo "$@"` in a helper tells a reader
   * nothing, and `as_root rm FILE` does. Empty if the fact is in no helper.
   */
  callsOf(fact: Fact): readonly Span[];
  /** The program and arguments that the fact is about, as far as they are known. */
  commandOf(fact: Fact): Text | undefined;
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

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function helperCalls({ program, activations }: AnalysisResult): Map<Activation, Span[]> {
  const isFunction = ({ callee }: Activation): boolean =>
    callee.kind === "template" && (program.script !== undefined || !program.files.includes(callee.span.file));
  const callers = new Map<Activation, { span: Span; activation: Activation }[]>();
  const callSites = new Map<string, Span[]>();
  for (const caller of activations) {
    for (const { span, activation } of caller.calls.filter((call) => isFunction(call.activation))) {
      append(callers, activation, { span, activation: caller });
      append(callSites, spanKey(activation.callee.span), span);
    }
  }
  const isHelper = ({ callee }: Activation): boolean => {
    const sites = distinctSpans(callSites.get(spanKey(callee.span)) ?? []);
    const isShared = sites.length > 1 || /^\s*(?:\S+ )?"\$@"/m.test(spanText(callee.extent).replace(/[{;]/g, "\n"));
    return isShared && sites.some((site) => wordsOf(site).includes(" "));
  };
  const calls = new Map<Activation, Span[]>();
  for (const activation of activations.toReversed()) {
    if (!callers.has(activation) || !isHelper(activation)) continue;
    const outermost = callers.get(activation)?.flatMap((call) => calls.get(call.activation) ?? call.span);
    calls.set(activation, distinctSpans(outermost ?? []));
  }
  return calls;
}

export function createFactPlaces(analysis: AnalysisResult): FactPlaces {
  const calls = new Map<Fact, readonly Span[]>();
  for (const [{ facts }, spans] of helperCalls(analysis)) for (const fact of facts) calls.set(fact, spans);
  const commands = new Map<Fact, readonly Text[]>();
  for (const { facts } of analysis.activations) {
    let start: (Fact & { kind: "start" }) | undefined;
    for (const fact of facts) {
      if (fact.kind === "start") start = fact;
      const isOfProgram = fact.kind === "conduct" || fact.kind === "wipe" || fact.kind === "start";
      if (isOfProgram && start && lineOf(start).start === lineOf(fact).start) commands.set(fact, start.argv);
    }
  }
  return {
    callsOf: (fact) => calls.get(fact) ?? [],
    commandOf(fact) {
      const argv = commands.get(fact);
      return argv && joinTexts(argv, " ");
    },
  };
}
