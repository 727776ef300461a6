import { isLost, type Origin, originsOf, type Place } from "../../../language/mod.ts";
import { LOST_WORDS } from "../../domain/values.ts";
import { example } from "./_examples.ts";
import { lostNearTheTop } from "./_lost_paths.ts";
import { flow, plain } from "./_traces.ts";
import { holesInCode } from "./_uncontrolled.ts";
import type { Hit, Rule } from "./rule.ts";

function lostPath(place: Place | undefined, fate: string): Hit | undefined {
  const origin = place && lostNearTheTop(place);
  if (!origin) return undefined;
  const message = `the scan lost track of which path is ${fate}, since there are too many that it may be`;
  return { ...flow(origin, ""), ...plain(message, "read which paths can reach this line") };
}

export const opaqueCode: Rule = {
  id: "opaque-code",
  severity: "med",
  summary: "Runs a script or inline code that the scan cannot see into.",
  explanation:
    "The rating says nothing about this code, so someone has to read it. The scan reads shell code, in the file or in " +
    "a script beneath the file's directory. It does not parse other languages, open scripts elsewhere, or know what " +
    "a program will print for `eval`. Where the analysis itself runs out of budget, it says so with this rule. So it does where it has merged " +
    "many paths into one that may be a key store, a start-up file or a system directory.",
  fix: "review that code by itself, or replace it with ops or a shell script beside this file",
  fixInScript: "review that code by itself",
  flagged: example(`python3 -c "import os; os.makedirs('out')"`),
  safe: example('mkdir "./out"'),
  judgeFact: {
    opaque: (fact) => plain(`the scan cannot see into ${fact.what}`),
    gap: ({ why, isDisguised }) =>
      isDisguised ? undefined : plain(`the scan could not follow this: ${why}`, "split the command into simpler ones"),
    store: ({ effect, isAccident }) => (isAccident ? undefined : lostPath(effect.place, "written")),
    wipe: ({ place }) => lostPath(place, "removed"),
    effect: ({ effect: { kind, place } }) =>
      kind === "read" || kind === "remove" ? lostPath(place, kind === "read" ? "read" : "removed") : undefined,
    start: (fact) => flow(originsOf(fact.argv[0] ?? "").find(isLost), "is run"),
    code(fact) {
      // Plain words in a shell command are its arguments. If they name its program, that start is reported.
      const hidesCode = (origin: Origin): boolean => isLost(origin) && (origin.name !== LOST_WORDS || !fact.liveHoles);
      const origins = holesInCode(fact).flatMap((hole) => hole.origins);
      return flow(origins.find(hidesCode), "is run");
    },
  },
};
