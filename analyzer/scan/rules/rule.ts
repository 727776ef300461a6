import type { Program, SourceFile, Span, Text } from "../../../language/mod.ts";
import type { AnalysisResult, Fact, FactOf } from "../../facts.ts";

export type Severity = "low" | "med" | "high";

export interface TraceStep {
  readonly span: Span;
  readonly note: string;
}

/** One place at which a rule fires. */
export interface Occurrence {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  /** Where the harm happens. */
  readonly span: Span;
  /** Whether `span` lies in a shell script's file. */
  readonly inScript: boolean;
  /** The perch statement: `span` itself, or the one that runs the script. */
  readonly statement: Span;
  /** The call that leads here, if `span` lies in a script's helper function. */
  readonly calledFrom?: Span;
  /** The program and its arguments, if the harm is a program's. */
  readonly command?: Text | undefined;
  /** From the source to `span`, which is its last step. */
  readonly trace: readonly TraceStep[];
  /** What it is about, in words that do not change when lines move. Stored baselines depend on them. */
  readonly subject: string;
  /** In a script, occurrences of one rule and cause are one finding. */
  readonly cause: string;
  readonly fact?: Fact;
}

/** What a rule says; the rest of a finding follows from the rule and the fact. */
export interface Hit {
  readonly message: string;
  readonly subject: string;
  /** What it shares with the hits that belong to one finding, if that is less than the subject. */
  readonly cause?: string;
  /** Replaces the rule's general fix. */
  readonly fix?: string;
  /** The steps before the harm. */
  readonly from?: readonly TraceStep[];
}

/** What a rule says of one fact, for each kind of fact that concerns it. */
export type FactJudges = {
  readonly [Kind in Fact["kind"]]?: (fact: FactOf<Kind>, program: Program) => Hit | undefined;
};

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  /** One line, for lists. */
  readonly summary: string;
  /** A paragraph: the harm, what counts, and what clears it. */
  readonly explanation: string;
  readonly fix: string;
  /** The fix for a line of a shell script, where the other one speaks of perch's own language. */
  readonly fixInScript?: string;
  /** Whole files: one that the rule reports, and its closest twin that it does not. */
  readonly flagged: string;
  readonly safe: string;
  readonly judgeFact?: FactJudges;
  /** For the file, each import and each shell script of the project that is run. */
  readonly judgeText?: (file: SourceFile) => Iterable<Hit & { readonly span: Span }>;
  /** For a rule that has to see what happens later. */
  readonly judgeFacts?: (facts: readonly Fact[]) => Iterable<Hit & { readonly fact: Fact }>;
  readonly judgeFile?: (analysis: AnalysisResult) => Iterable<Hit & { readonly span: Span }>;
}
