import { isLost, type Origin, originsOf, type Place } from "../../../language/mod.ts";
import { LOST_PATHS, LOST_WORDS } from "../../domain/values.ts";
import { lineOf, spanKey } from "../fact_places.ts";
import { example } from "./_examples.ts";
import { lostInSensitivePath, lostInSentPath } from "./_lost_paths.ts";
import { flow, plain } from "./_traces.ts";
import { holesInCode } from "./_uncontrolled.ts";
import type { Hit, Rule } from "./rule.ts";

const isLostPlainText = ({ name }: Origin): boolean => name === LOST_WORDS || name === LOST_PATHS;

function lostPath(place: Place | undefined, fate: string, find = lostInSensitivePath): Hit | undefined {
  const origin = place && find(place);
  if (!origin) return undefined;
  const message = `the scan lost track of which path is ${fate}, since there are too many that it may be`;
  // With a `*` in its subject, it does not speak for a finding that says more.
  return { ...flow(origin, ""), ...plain(message, "read which paths can reach this line"), subject: `* is ${fate}` };
}

export const opaqueCode: Rule = {
  id: "opaque-code",
  severity: "med",
  summary: "Runs a script or inline code that the scan cannot see into.",
  explanation:
    "The rating says nothing about this code, so someone has to read it. The scan reads shell code, in the file or in " +
    "a script beneath the file's directory. It does not parse other languages, open scripts elsewhere, or know what " +
    "a program will print for `eval`. A command that the analysis gives up on is reported too, but merely running " +
    'out of budget is listed under "Not followed" and is no finding. ' +
    "The rule also reports a line that is given too many paths to tell apart, if one of them may be a key store, " +
    "a start-up file or a system directory, and a program that is given too many modes, subcommands, settings or options. What " +
    "the scan has lost track of may deserve a `high` finding.",
  fix: "review that code by itself, or replace it with ops or a shell script beside this file",
  fixInScript: "review that code by itself",
  flagged: example(`python3 -c "import os; os.makedirs('out')"`),
  safe: example('mkdir "./out"'),
  judgeFact: {
    opaque: (fact) => plain(`the scan cannot see into ${fact.what}`),
    gap: ({ why, isDisguised }) =>
      isDisguised ? undefined : plain(`the scan could not follow this: ${why}`, "split the command into simpler ones"),
    "lost-word": ({ what }) =>
      plain(`the scan lost track of ${what} among too many possible values`, "read which values can reach this line"),
    store: ({ effect, isAccident }) => (isAccident ? undefined : lostPath(effect.place, "written")),
    wipe: ({ place }) => lostPath(place, "removed"),
    effect: ({ effect }) => (effect.kind === "remove" ? lostPath(effect.place, "removed") : undefined),
    start: (fact) => flow(originsOf(fact.argv[0] ?? "").find(isLost), "is run"),
    code(fact) {
      // Plain words in a shell command are its arguments. If they name its program, that start is reported.
      const hidesCode = (origin: Origin): boolean => isLost(origin) && (!isLostPlainText(origin) || !fact.liveHoles);
      const origins = holesInCode(fact).flatMap((hole) => hole.origins);
      return flow(origins.find(hidesCode), "is run");
    },
  },
  // Scripts read merged paths all the time, so that counts only where what they read leaves the machine.
  *judgeFacts(facts) {
    const sent = facts.filter((fact) => fact.kind === "send").flatMap(({ data }) => originsOf(data));
    const lines = new Set(sent.flatMap(({ source, span }) => (source === "file" ? spanKey(span) : [])));
    for (const fact of lines.size > 0 ? facts : []) {
      const isSent = fact.kind === "effect" && fact.effect.kind === "read" && lines.has(spanKey(lineOf(fact)));
      const hit = isSent && lostPath(fact.effect.place, "read and sent away", lostInSentPath);
      if (hit) yield { ...hit, fact };
    }
  },
};
