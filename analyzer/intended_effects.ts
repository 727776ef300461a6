import { anyText, holesOf, isWithin, mapHoles, type Span, type Text } from "../language/mod.ts";
import type { Fact, FactOf } from "./facts.ts";
import { scriptEffects } from "./gate/mod.ts";

export type EffectFact = FactOf<"effect">;

/** Whether the script's programs are fixed as long as each value spliced into it is a plain word. */
function splicesOnlyData(script: Text): boolean {
  if (holesOf(script).every((hole) => isWithin(hole, "word"))) return true;
  const sanitised = mapHoles(script, (hole) => (isWithin(hole, "word") ? hole : anyText({ alphabet: "name" })));
  return scriptEffects(sanitised, { windows: false }).every(
    (effect) => effect.kind !== "spawn" || holesOf(effect.program).length === 0,
  );
}

function isInjected({ effect }: EffectFact): boolean {
  const subject =
    "program" in effect
      ? effect.program
      : "path" in effect
        ? effect.path
        : "host" in effect
          ? effect.host
          : "name" in effect
            ? effect.name
            : "";
  return holesOf(subject ?? "").some(({ id }) => id === "shell:spliced");
}

/**
 * The effects that the gate sees when commands are used as they are meant. In `shell "git log ${x}"` a hostile `x` can
 * do anything, but no flag need stay open for that: stopping it is what the flags are for.
 */
export function intendedEffects(facts: readonly Fact[]): EffectFact[] {
  const gated = facts.filter((fact): fact is EffectFact => fact.kind === "effect" && !fact.ungated);
  const runsValues = new Set<Span>();
  for (const { effect, span } of gated)
    if (effect.kind === "shell" && !splicesOnlyData(effect.script)) runsValues.add(span);
  return gated.filter((fact) => !fact.effect.inScript || runsValues.has(fact.span) || !isInjected(fact));
}
