import { type Rule, RULES } from "../../analyzer/mod.ts";
import { markdownBlock, markdownTable } from "../../cli/formats/mod.ts";

function describe({ id, severity, explanation, fix, flagged, safe }: Rule): string[] {
  return [
    `## ${id}`,
    `Severity: ${severity}. ${explanation}`,
    `Fix: ${fix}`,
    "Reported:",
    markdownBlock(flagged.trim(), "perch faulty"),
    "Not reported:",
    markdownBlock(safe.trim(), "perch"),
  ];
}

/** The text of `docs/scan-rules.md`. */
export function scanReference(): string {
  const rows = RULES.map(({ id, severity, summary }) => [`[\`${id}\`](#${id})`, severity, summary]);
  const parts = [
    "# Scan rules",
    "<!-- Generated from analyzer/scan/rules/ by `node --import tsx scripts/generate_references.ts`. -->",
    "What `perch --scan` reports. `perch help RULE` shows one rule, and [Scanning](scan.md) explains the ratings. " +
      "The reported examples are for reading: do not run them.",
    markdownTable(["Rule", "Severity", "Meaning"], rows),
    ...RULES.flatMap(describe),
  ];
  return `${parts.join("\n\n")}\n`;
}
