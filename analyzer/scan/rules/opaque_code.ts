import { type Origin, originsOf } from "../../../language/mod.ts";
import { LOST_WORDS } from "../../domain/values.ts";
import { example } from "./_examples.ts";
import { flow, plain } from "./_traces.ts";
import { holesInCode } from "./_uncontrolled.ts";
import type { Rule } from "./rule.ts";

export const opaqueCode: Rule = {
  id: "opaque-code",
  severity: "med",
  summary: "Runs a script or inline code that the scan cannot see into.",
  explanation:
    "The rating says nothing about this code, so someone has to read it. The scan reads shell code, in the file or in " +
    "a script beneath the file's directory. It does not parse other languages, open scripts elsewhere, or know what " +
    "a program will print for `eval`. Where the analysis itself runs out of budget, it says so with this rule.",
  fix: "review that code by itself, or replace it with ops or a shell script beside this file",
  fixInScript: "review that code by itself",
  flagged: example(`python3 -c "import os; os.makedirs('out')"`),
  safe: example('mkdir "./out"'),
  judgeFact(fact) {
    if (fact.kind === "opaque") return plain(`the scan cannot see into ${fact.what}`);
    if (fact.kind === "gap")
      return plain(`the scan could not follow this: ${fact.why}`, "split the command into simpler ones");
    const isLost = ({ source }: Origin): boolean => source === "lost";
    if (fact.kind === "start") return flow(originsOf(fact.argv[0] ?? "").find(isLost), "is run");
    if (fact.kind !== "code") return undefined;
    // Plain words in a shell command are its arguments. If they name its program, that start is reported.
    const hidesCode = (origin: Origin): boolean => isLost(origin) && (origin.name !== LOST_WORDS || !fact.liveHoles);
    return flow(
      holesInCode(fact)
        .flatMap(({ origins }) => origins)
        .find(hidesCode),
      "is run",
    );
  },
};
