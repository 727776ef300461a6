import { unusedEntries } from "../../unused_entries.ts";
import { type CheckRule, inCommand } from "../rule.ts";

export const unusedRequirement: CheckRule = {
  code: "unused-requirement",
  severity: "warning",
  summary: "The manifest declares something that nothing uses.",
  explanation:
    "Each entry widens what the file may do, and preflight may fail over one that is not needed. An entry that a started program may need, such as a variable or the host that `curl` is given, is not reported.",
  help: "remove the entry",
  example: `requires\n    bin "terraform"\nend\n\n${inCommand('print "built"')}`,
  check: ({ analysis }) => unusedEntries(analysis).map(({ span, message }) => ({ span, message })),
};
