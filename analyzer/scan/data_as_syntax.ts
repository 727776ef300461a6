// Unknown text is taken for the data that its author meant, which keeps reports quiet. But `deploy ${x}` reads `-force`
// as a flag, and `with_env "A=${x}"` reads `,B=1` as a setting. `safe` is a proof, so it must hold for those too.
import type { Program } from "../../language/mod.ts";
import { analyze } from "../analyze.ts";
import type { Entry } from "../facts.ts";
import { SCAN } from "../presets.ts";
import type { Settings } from "../settings.ts";
import { allFacts } from "./call_graph.ts";
import { traitsOfFact } from "./rating.ts";

/** Whether one of these runs, which look safe, does more once its data is read as syntax. */
export function hidesEffects(program: Program, entries: readonly Entry[], settings: Settings): boolean {
  const started = new Set(entries.filter(({ role }) => role !== "orphan").map(({ activation }) => activation.callee));
  const allCommands = program.allCommands.filter((command) => started.has(command));
  if (allCommands.length === 0) return false;
  const { activations } = analyze({ ...program, allCommands, templates: new Map() }, SCAN, {
    ...settings,
    dataAsSyntax: true,
  });
  return allFacts([], activations).some((fact) => traitsOfFact(fact));
}
