// A check that a variable can turn off differs from one that a variable must turn on. A second analysis tells them apart.
import type { Program } from "../../../language/mod.ts";
import { analyze } from "../../analyze.ts";
import { SCAN } from "../../presets.ts";
import type { Settings } from "../../settings.ts";
import { allFacts } from "../call_graph.ts";
import { lineOf, spanKey } from "../fact_places.ts";
import { type Download, findDownloads } from "./downloads.ts";
import { isSetting } from "./names.ts";

const WITHOUT_SETTINGS: typeof SCAN = {
  ...SCAN,
  host: { ...SCAN.host, variable: (name) => (isSetting(name) ? false : undefined) },
};

const isDoubtful = ({ checked, verified }: Download): boolean => checked && !verified;

/** Marks the downloads that are verified on every path when no variable is set. */
export function withDefaults(downloads: readonly Download[], program: Program, settings: Settings): Download[] {
  if (!downloads.some(isDoubtful)) return [...downloads];
  const { topLevel, activations } = analyze(program, WITHOUT_SETTINGS, settings);
  const facts = allFacts(topLevel, activations);
  if (facts.some(({ kind }) => kind === "gap")) return [...downloads];
  const usual = findDownloads(facts);
  const keyOf = ({ fact, use }: Download): string => `${use} ${spanKey(lineOf(fact))}`;
  const requested = new Set(usual.map(keyOf));
  const unverified = new Set(usual.filter(({ verified }) => !verified).map(keyOf));
  return downloads.map((each) =>
    isDoubtful(each) && requested.has(keyOf(each)) && !unverified.has(keyOf(each))
      ? { ...each, verifiedByDefault: true }
      : each,
  );
}
