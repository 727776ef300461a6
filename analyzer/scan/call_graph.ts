import type { Activation, Fact } from "../facts.ts";

/** These activations and all that they call, each once. */
export function reachableFrom(roots: readonly Activation[]): Set<Activation> {
  const reached = new Set(roots);
  for (const { calls } of reached) for (const { activation } of calls) reached.add(activation);
  return reached;
}

/** Every fact in one list. A file has several for each line, and `flatMap` is slow. */
export function allFacts(topLevel: readonly Fact[], activations: Iterable<Activation>): Fact[] {
  const all = [...topLevel];
  const add = (fact: Fact): number => all.push(fact);
  for (const { facts } of activations) facts.forEach(add);
  return all;
}

/**
 * For each activation, what `own` gives for it joined with the results of all that it calls.
 * `activations` has callees before their callers.
 */
export function summarise<T>(
  activations: readonly Activation[],
  own: (activation: Activation) => T,
  join: (parts: readonly T[]) => T,
): Map<Activation, T> {
  const summaries = new Map<Activation, T>();
  for (const activation of activations) {
    const callees = new Set(activation.calls.map((call) => call.activation));
    const parts = [own(activation)];
    for (const callee of callees) {
      const summary = summaries.get(callee);
      // Skipping it would understate a rating.
      if (summary === undefined) throw new Error(`Cannot rate "${activation.callee.name}" before what it calls`);
      parts.push(summary);
    }
    summaries.set(activation, join(parts));
  }
  return summaries;
}

/** The union of sets. It is the largest of them itself if the others add nothing, so call chains share one set. */
export function union<T>(sets: readonly ReadonlySet<T>[]): ReadonlySet<T> {
  const largest = sets.reduce((best, set) => (set.size > best.size ? set : best), new Set<T>());
  let grown: Set<T> | undefined;
  for (const set of new Set(sets)) {
    if (set === largest) continue;
    for (const item of set) if (!largest.has(item)) (grown ??= new Set(largest)).add(item);
  }
  return grown ?? largest;
}
