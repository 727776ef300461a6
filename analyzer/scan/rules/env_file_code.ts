import { loneHole } from "../../../language/mod.ts";
import type { Fact } from "../../facts.ts";
import { ANY_FROM_ENV_FILE } from "../../models/env_files.ts";
import { example } from "./_examples.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

function mayLoadCode(fact: Fact): boolean {
  const name = fact.kind === "variable" ? loneHole(fact.name) : undefined;
  return name?.id === ANY_FROM_ENV_FILE && !name.not;
}

export const envFileCode: Rule = {
  id: "env-file-code",
  severity: "low",
  summary: "An env file can make programs load code.",
  explanation:
    "An env file may set `LD_PRELOAD`, `BASH_ENV`, `NODE_OPTIONS` and their kin, so whoever writes it decides what " +
    "runs inside every program. A manifest refuses those variables unless it names them. The finding stands on the " +
    "first such program. If the env file lies in the project and does set one, `dynamic-program` reports that.",
  fix: "review the env file too, or add a `requires` block that names no such variable",
  flagged: example("git status", { top: 'env_file ".env"' }),
  safe: example("git status", { top: 'env_file ".env"\nrequires\n    bin "git"\n    read ".env"\nend' }),
  *judgeFacts(facts) {
    const fact = facts.find(mayLoadCode);
    if (fact) yield { ...plain("an env file may set variables that load code into this program"), fact };
  },
};
