// Unknown text is taken for the data that its author meant, which keeps reports quiet. But `deploy ${x}` reads `-force`
// as a flag, and `with_env "A=${x}"` reads `,B=1` as a setting. `safe` is a proof, so it must hold for those too.
import type { Activation, AnalysisResult, Entry } from "../facts.ts";
import { allFacts, reachableFrom, summarise } from "./call_graph.ts";
import type { Traits } from "./rating.ts";
import { exceedsSafe } from "./rules/mod.ts";

/** The runs that look safe, but pass on text that might be read as syntax. Most files have none. */
export function doubtfulEntries(
  { entries, activations, ambiguous }: AnalysisResult,
  traits: ReadonlyMap<Activation, Traits>,
): Entry[] {
  if (ambiguous.size === 0) return [];
  const isAmbiguous = summarise(
    activations,
    (each) => ambiguous.has(each),
    (parts) => parts.includes(true),
  );
  return entries.filter(
    ({ role, activation }) => role !== "orphan" && !traits.get(activation) && isAmbiguous.get(activation),
  );
}

/** Whether one of those runs does more than `safe` allows, in an analysis that reads data as syntax. */
export function hidesEffects(doubtful: readonly Entry[], { entries }: AnalysisResult): boolean {
  const callees = new Set(doubtful.map(({ activation }) => activation.callee));
  const roots = entries.map(({ activation }) => activation).filter(({ callee }) => callees.has(callee));
  return allFacts([], reachableFrom(roots)).some(exceedsSafe);
}
