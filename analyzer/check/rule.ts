import type { Diagnostic } from "../../language/mod.ts";
import type { Evidence } from "./evidence.ts";
import type { Problem } from "./problem.ts";

export interface CheckRule {
  readonly code: string;
  /** The worst that it reports. */
  readonly severity: Diagnostic["severity"];
  readonly summary: string;
  readonly explanation: string;
  /** The next step, where a problem has none of its own. */
  readonly help: string;
  /** A whole file that breaks the rule. */
  readonly example?: string;
  /** Absent where the loader finds all cases. */
  readonly check?: (evidence: Evidence) => Iterable<Problem>;
}

/** A file with one command, for a rule's example. */
export function inCommand(...lines: string[]): string {
  return ["command build", ...lines.map((line) => `    ${line}`), "end", ""].join("\n");
}
