import type { Program, SourceFile, Span } from "../../../language/mod.ts";
import type { AnalysisResult, Fact } from "../../facts.ts";

export type Severity = "low" | "med" | "high";

export interface TraceStep {
  readonly span: Span;
  readonly note: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  /** Where the harm happens. */
  readonly span: Span;
  /** From the source to `span`, which is its last step. */
  readonly trace: readonly TraceStep[];
  /** What the finding is about, in words that do not change when lines move. */
  readonly subject: string;
  /** Where in a project's shell script it happens, if `span` only starts that script. */
  readonly scriptLine?: Span;
}

/** What a rule says; the rest of a finding follows from the rule and the fact. */
export interface Hit {
  readonly message: string;
  readonly subject: string;
  /** Replaces the rule's general fix. */
  readonly fix?: string;
  /** The steps before the harm. */
  readonly from?: readonly TraceStep[];
}

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  /** One line, for lists. */
  readonly summary: string;
  /** A paragraph: the harm, what counts, and what clears it. */
  readonly explanation: string;
  readonly fix: string;
  /** Whole files: one that the rule reports, and its closest twin that it does not. */
  readonly flagged: string;
  readonly safe: string;
  readonly judgeFact?: (fact: Fact, program: Program) => Hit | undefined;
  /** For the file, each import and each shell script of the project that is run. */
  readonly judgeText?: (file: SourceFile) => Iterable<Hit & { readonly span: Span }>;
  readonly judgeFile?: (analysis: AnalysisResult) => Iterable<Hit & { readonly span: Span }>;
}
