import type { Diagnostic } from "../../language/mod.ts";

export interface CheckDiagnostic extends Diagnostic {
  /** What was probably meant in place of the span's text. */
  readonly replacement?: string;
}

/** A diagnostic as a rule gives it. What is left out comes from the rule. */
export type Problem = Omit<CheckDiagnostic, "code" | "severity"> & { readonly severity?: Diagnostic["severity"] };
