import { type Hole, loneHole, type Origin } from "../../../language/mod.ts";
import type { CodeFact } from "../../models/programs/mod.ts";
import { example } from "./_examples.ts";
import { flow } from "./_traces.ts";
import { beginsStatement, holesInCode, uncontrolledOrigins } from "./_uncontrolled.ts";
import type { Rule } from "./rule.ts";

const modifiers = "arg branch string";

/** A script that is run whole is unseen or remote code, and other rules say so. */
function isScriptItself(fact: CodeFact, hole: Hole, { source }: Origin): boolean {
  if (fact.form === "stream") return (source === "file" || source === "network") && beginsStatement(fact, hole);
  return source === "network" && loneHole(fact.code) === hole;
}

export const shellInjection: Rule = {
  id: "shell-injection",
  severity: "high",
  summary: "Uncontrolled text becomes code for a shell or another interpreter.",
  explanation:
    "Text from an argument, a file or the network is put into a script as it is, so a `;` or `$(…)` in it runs more " +
    "commands. Quotes written round it do not help, since the text can close them. The same holds for `bash -c`, " +
    "`eval`, `ssh`, `python -c`, `awk` and SQL clients. A number or bool type, `choices`, a comparison with a literal, " +
    "an anchored `regex_match` that admits no shell syntax, and `shell_quote` each clear it.",
  fix: "call the program directly, which keeps each value one argument, or pass the value through `shell_quote`",
  fixInScript: "run the program directly with the value in double quotes, not through `eval` or `sh -c`",
  flagged: example('shell "git log ${branch} | wc -l"', { modifiers }),
  safe: example('quoted = shell_quote "${branch}"\nshell "git log ${quoted} | wc -l"', { modifiers }),
  judgeFact: {
    code(fact) {
      for (const hole of holesInCode(fact)) {
        const origin = uncontrolledOrigins(hole).find((candidate) => !isScriptItself(fact, hole, candidate));
        if (!origin) continue;
        let fix: string | undefined;
        if (!fact.liveHoles) fix = "keep the code fixed, and hand it the value as an argument or a variable";
        else if (hole.quotes !== undefined)
          fix = "leave the result of `shell_quote` outside any other quotes: it brings its own";
        return flow(origin, `becomes code for ${fact.runner}`, fix);
      }
      return undefined;
    },
  },
};
