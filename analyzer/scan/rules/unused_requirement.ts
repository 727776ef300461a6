import { unusedEntries } from "../../unused_entries.ts";
import { example } from "./_examples.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

export const unusedRequirement: Rule = {
  id: "unused-requirement",
  severity: "low",
  summary: "Declares more than it uses.",
  explanation:
    "An entry that nothing needs is a permission waiting for a later edit, which then passes review without touching " +
    "the manifest. An entry counts as used if any command may use it, or a program that the file starts may: " +
    "programs inherit the declared variables.",
  fix: "remove the entry",
  flagged: example("git status", { top: 'requires\n    bin "git"\n    host "api.example"\nend' }),
  safe: example("git status", { top: 'requires\n    bin "git"\nend' }),
  judgeFile: (analysis) => unusedEntries(analysis).map(({ span, message }) => ({ ...plain(message), span })),
};
