import { example } from "./_examples.ts";
import type { Rule } from "./rule.ts";

export const undeclaredUse: Rule = {
  id: "undeclared-use",
  severity: "med",
  summary: "Does what its manifest does not say.",
  explanation:
    "A run refuses the line, but the manifest gives a reader the wrong idea of what the author meant the file to do. " +
    "The line is still audited by every other rule. What a declared program does by itself is not held to the manifest.",
  fix: "add the entry to `requires`, or remove the line",
  flagged: example("git status\nkubectl get pods", { top: 'requires\n    bin "git"\nend' }),
  safe: example("git status\nkubectl get pods", { top: 'requires\n    bin "git"\n    bin "kubectl"\nend' }),
  judgeFact: {
    effect(fact) {
      const objection = fact.objections?.find(({ source, verdict }) => source === "manifest" && verdict === "refused");
      if (!objection) return undefined;
      const { message, help, need } = objection;
      return { message, fix: help, subject: `${need.kind} ${need.name}` };
    },
  },
};
