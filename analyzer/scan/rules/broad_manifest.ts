import { known, type Restriction, type WordRequirement } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { normalPath } from "./_places.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

function breadthOf({ hosts = [], read = [], write = [] }: Restriction): string | undefined {
  const host = hosts.map(known).find((pattern) => /^\*(?::\d+)?$|^\*\.(?:com|net|org|io|dev)$/.test(pattern ?? ""));
  if (host !== undefined)
    return host.startsWith("*.") ? `contacting any host below ${host.slice(2)}` : "contacting any host";
  const path = [...write, ...read]
    .map(normalPath)
    .find((root) => /^(?:(?:[A-Z]:)?\/(?:home|Users)?|~(?:\/\.\.)*)$/.test(root));
  if (path === undefined) return undefined;
  return `${write.length > 0 ? "writing" : "reading"} all of ${path === "~" ? "the home directory" : path}`;
}

export const broadManifest: Rule = {
  id: "broad-manifest",
  severity: "med",
  summary: "Declares `/`, the home directory or any host.",
  explanation:
    "Such an entry permits nearly everything, keys and start-up files included, so the manifest looks like a limit " +
    "and is none.",
  fix: "name the folders and hosts that the commands use; `perch --check --fix` works them out",
  flagged: example('mkdir "./out"', { top: 'requires\n    write "/"\nend' }),
  safe: example('mkdir "./out"', { top: 'requires\n    write "./out"\nend' }),
  *judgeFile({ entries }) {
    const reported = new Set<WordRequirement>();
    const judged = new Set<unknown>();
    for (const { requirements } of entries) {
      if (judged.has(requirements)) continue;
      judged.add(requirements);
      for (const [requirement, filled] of requirements) {
        const breadth = reported.has(requirement) ? undefined : breadthOf(filled);
        if (breadth === undefined) continue;
        reported.add(requirement);
        yield { ...plain(`the manifest permits ${breadth}`), span: requirement.span };
      }
    }
  },
};
