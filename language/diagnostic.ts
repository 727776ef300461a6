import type { Span } from "./source.ts";

/** A second place that explains a diagnostic or a finding. */
export interface Note {
  readonly span: Span;
  readonly text: string;
}

/** Something wrong with a file, found without running it. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** A `--check` code, such as `syntax` or `bin_not_declared`. */
  readonly code: string;
  readonly message: string;
  readonly span: Span;
  /** The next step. */
  readonly help?: string;
  readonly notes?: readonly Note[];
}
