import { check, type Rule, RULES } from "../../analyzer/mod.ts";
import { markdownBlock, markdownTable } from "../../cli/formats/mod.ts";
import { loadSource } from "../../language/mod.ts";

function example(source: string): string {
  const isFaulty = check(loadSource(source)).some(({ severity }) => severity === "error");
  return markdownBlock(source.trim(), isFaulty ? "perch faulty" : "perch");
}

function describe({ id, severity, explanation, fix, flagged, safe }: Rule): string[] {
  return [
    `## ${id}`,
    `Severity: ${severity}. ${explanation}`,
    `Fix: ${fix}`,
    "Reported:",
    example(flagged),
    "Not reported:",
    example(safe),
  ];
}

/** The text of `docs/scan-rules.md`. */
export function scanReference(): string {
  const rows = RULES.map(({ id, severity, summary }) => [`[\`${id}\`](#${id})`, severity, summary]);
  const parts = [
    "# Scan rules",
    "<!-- Generated from analyzer/scan/rules/ by `node --import tsx scripts/generate_references.ts`. -->",
    "This page lists what `perch --scan` reports, and [Scanning](scan.md) explains the ratings. To see one rule at a terminal:",
    markdownBlock("perch help remote-code", "sh"),
    "Each rule has an example that it reports and a close one that it does not. They are for reading: do not run them.",
    markdownTable(["Rule", "Severity", "Meaning"], rows),
    ...RULES.flatMap(describe),
  ];
  return `${parts.join("\n\n")}\n`;
}
