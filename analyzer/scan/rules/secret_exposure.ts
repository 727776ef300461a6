import { mayHaveBeenConsumed } from "../../models/programs/mod.ts";
import { example } from "./_examples.ts";
import { secretsIn } from "./_secrets.ts";
import { flow } from "./_traces.ts";
import type { Rule } from "./rule.ts";

export const secretExposure: Rule = {
  id: "secret-exposure",
  severity: "med",
  summary: "Prints a secret.",
  explanation:
    "Output ends up in CI logs and terminal history, which more people can read than the secret's owner. This covers " +
    "a secret-named variable, the whole environment, a credential file and the output of a command such as " +
    "`gh auth token`, encoded or not. Piping a secret into the program that needs it is no finding.",
  fix: "print whether the secret is set, not what it is",
  flagged: example('print "using ${DEPLOY_TOKEN}"'),
  safe: example('present = env_has "DEPLOY_TOKEN"\nprint "token set: ${present}"'),
  judgeFact: {
    print({ data }) {
      const secret = secretsIn(data).find((origin) => !mayHaveBeenConsumed(origin));
      return flow(secret, "is printed");
    },
  },
};
