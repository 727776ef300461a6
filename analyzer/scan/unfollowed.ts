// What a report must own up to although the analysis has not given up there. None of it is a finding or widens the reach.
import { type Note, placeText, spanText, type Text } from "../../language/mod.ts";
import { isMerged } from "../domain/values.ts";
import type { Activation, AnalysisResult, Fact, Failure } from "../facts.ts";
import { lineOf } from "./fact_places.ts";
import { exceedsSafe } from "./rules/mod.ts";

const OVER_BUDGET =
  "the scan ran out of budget and merged values, here and maybe elsewhere, so a finding may be missing or rated too low";

/** A refused removal, and a line with an unbound placeholder, are followed all the same. A handled failure is meant. */
function endsTheLine({ definite, fault, handled, span }: Failure): boolean {
  if (handled) return false;
  if (fault === "unresolved-name") return !spanText(span).startsWith("${");
  return definite && fault !== undefined && fault !== "unsafe-removal";
}

/** Lines such as `rm -rf "/etc"`, which read as harm but fail before they do anything. */
function faultyLines({ visits }: Activation): Note[] {
  const notes: Note[] = [];
  visits.forEach(({ own, succeeds }) => {
    if (succeeds) return;
    for (const { span, message } of own.filter(endsTheLine))
      notes.push({ span, text: `a run fails here, so what the line is meant to do is not rated: ${message}` });
  });
  return notes;
}

function judgedTexts(fact: Fact): readonly Text[] {
  if (fact.kind === "start") return fact.argv;
  if (fact.kind === "code") return [fact.code];
  if (fact.kind === "send") return [fact.to, fact.data];
  if (fact.kind === "store") return [fact.content];
  return fact.kind === "effect" && fact.effect.place ? [placeText(fact.effect.place)] : [];
}

const usesMergedText = (fact: Fact): boolean => judgedTexts(fact).some(isMerged) && exceedsSafe(fact);

/** The notes of each activation that has any. Running out of budget is said once, at the first place that shows it. */
export function unfollowedParts({ activations, wasOverBudget }: AnalysisResult): Map<Activation, Note[]> {
  const parts = new Map<Activation, Note[]>();
  let owesBudget = wasOverBudget;
  for (const activation of activations) {
    const notes = faultyLines(activation);
    const merged = owesBudget ? activation.facts.find(usesMergedText) : undefined;
    if (merged) notes.push({ span: lineOf(merged), text: OVER_BUDGET });
    owesBudget &&= !merged;
    if (notes.length > 0) parts.set(activation, notes);
  }
  return parts;
}
