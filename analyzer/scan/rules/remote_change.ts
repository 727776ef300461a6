import { example } from "./_examples.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

export const remoteChange: Rule = {
  id: "remote-change",
  severity: "med",
  summary: "Deletes or overwrites what lives on another system.",
  explanation:
    "No limit on this machine's files protects a cluster, a cloud account, a database or a shared repository, and " +
    "the program's own settings often decide which one is meant. This covers `kubectl delete`, `terraform destroy`, " +
    "`git push --force`, `aws s3 rm`, `DROP TABLE` and the like. A dry run, and a command that only adds, are no finding.",
  fix: "name the target on the command line, and ask for confirmation or show a dry run first",
  flagged: example("kubectl delete namespace staging"),
  safe: example("kubectl delete namespace staging --dry-run=client"),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "changes-remote" ? plain(fact.what) : undefined),
  },
};
