import { holesOf, isLoaderVariable, known, loneHole } from "../../../language/mod.ts";
import { ANY_FROM_ENV_FILE } from "../../models/env_files.ts";
import { example } from "./_examples.ts";
import { flow } from "./_traces.ts";
import { firstUncontrolled, uncontrolledOrigins } from "./_uncontrolled.ts";
import type { Rule } from "./rule.ts";

/** Variables that name a program for other programs to start. */
const NAMES_CODE = /^(?:PATH|GIT_SSH(?:_COMMAND)?|GIT_EXTERNAL_DIFF|PROMPT_COMMAND)$/;

export const dynamicProgram: Rule = {
  id: "dynamic-program",
  severity: "high",
  summary: "Uncontrolled text chooses the program.",
  explanation:
    "Whoever supplies the text can start any program, so the file no longer says what it does. It counts directly, " +
    "behind a wrapper such as `env`, `sudo` or `xargs`, as the script that an interpreter runs, and in a variable " +
    "such as `PATH` or `LD_PRELOAD`. Limiting the text to known values clears it.",
  fix: "list the programs that are meant with `choices` or `match`",
  fixInScript: "choose among fixed programs with `case`",
  flagged: example("exec ${engine} images", { modifiers: "arg engine string" }),
  safe: example("exec ${engine} images", {
    modifiers: 'arg engine\n    type string\n    choices "docker" "podman"\nend',
  }),
  judgeFact: {
    start: (fact) => flow(firstUncontrolled(fact.argv[0] ?? ""), "chooses the program that starts"),
    code: (fact) => flow(firstUncontrolled(fact.path ?? ""), `chooses the script that ${fact.runner} runs`),
    variable(fact) {
      if (loneHole(fact.name)?.id === ANY_FROM_ENV_FILE) {
        const origin = holesOf(fact.value)
          .flatMap(uncontrolledOrigins)
          .find((each) => each.source !== "file");
        return flow(origin, "goes into an env file, and so chooses what later programs run");
      }
      const name = known(fact.name) ?? "";
      if (!NAMES_CODE.test(name) && isLoaderVariable(name) !== "yes") return undefined;
      return flow(firstUncontrolled(fact.value), `sets ${name}, and so chooses what later programs run`);
    },
  },
};
