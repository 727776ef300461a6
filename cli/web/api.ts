// What the routes give and the page takes. It imports nothing, because it is compiled for the browser too.

export type Risk = "safe" | "low" | "med" | "high";

export interface Arg {
  readonly name: string;
  readonly type: "string" | "int" | "float" | "bool";
  readonly description: string;
  readonly default: string | number | boolean | null;
  readonly has_default: boolean;
  readonly optional: boolean;
  readonly rest: boolean;
  readonly choices: readonly string[] | null;
  readonly secret: boolean;
}

export interface Command {
  readonly name: string;
  readonly description: string;
  readonly args: readonly Arg[];
  readonly proxy_args: boolean;
  readonly risk: Risk | null;
}

export interface ProgramReply {
  readonly name: string;
  readonly description: string;
  readonly version: string;
  readonly path: string;
  readonly commands: readonly Command[];
  readonly risk: Risk;
  /** The policy flags that the server was started with. */
  readonly policy: readonly string[];
}

export type Args = Readonly<Record<string, string | readonly string[]>>;

export interface CommandLineReply {
  readonly line: string;
}

export interface RevisionReply {
  /** It changes with the text of the file or of an import. */
  readonly revision: string;
}

export type ExecEvent =
  | { readonly kind: "out" | "err"; readonly msg: string; readonly partial?: true }
  | { readonly kind: "status"; readonly msg: "started" }
  | { readonly kind: "status"; readonly msg: "ok" | "error"; readonly code: number; readonly ms: number };

/** How much of a run's output the page shows. Older output leaves it, so that it stays quick. */
export const KEPT_OUTPUT = { lines: 5000, characters: 500_000, ofOneLine: 50_000 } as const;

/** A `gap` stands for output that came faster than the page could take it. */
export type RunEvent = ExecEvent | { readonly kind: "gap" };

export type TestEvent =
  | ({ readonly kind: "test" } & TestResult)
  | { readonly kind: "summary"; readonly ok: boolean; readonly tally: string; readonly isEmpty: boolean };

/** The question of a `confirm`, which `yes ID` or `no ID` answers. With `null` it is open no more. */
export interface QuestionMessage {
  readonly question: { readonly id: number; readonly text: string } | null;
}

/** What the server sends over a job's WebSocket. */
export type JobMessage<Event> = RevisionReply | { readonly events: readonly Event[] } | QuestionMessage | ErrorReply;

export interface Issue {
  readonly severity: "error" | "warning";
  /** `file:line:column`. */
  readonly where: string;
  readonly message: string;
  readonly code: string;
  readonly help?: string;
  readonly file: string;
  readonly line: number;
}

export interface CheckReply {
  readonly ok: boolean;
  readonly errors: number;
  readonly warnings: number;
  readonly issues: readonly Issue[];
}

export interface SourceReply {
  /** With secrets blanked out and hidden characters spelled out. */
  readonly files: readonly { readonly file: string; readonly lines: readonly string[] }[];
}

/** A line of `perch simulate`, with the lines beneath it. */
export interface VerdictLine {
  readonly verdict: string;
  readonly text: string;
  readonly remarks: readonly string[];
  readonly notes: readonly string[];
  readonly children: readonly VerdictLine[];
}

export interface SimulatedRun {
  readonly command: string;
  readonly verdict: string;
  readonly lines: readonly VerdictLine[];
  readonly notes: readonly string[];
}

export interface SimulateReply {
  readonly ok: boolean;
  readonly outline: { readonly runs: readonly SimulatedRun[]; readonly closing: readonly string[] };
}

export interface TestResult {
  readonly name: string;
  readonly status: "pass" | "fail" | "skip" | "xfail";
  readonly ms: number;
  /** Where it failed, or else where it is declared, as `file:line:column`. */
  readonly where: string;
  /** What `perch test` says of a failure or a skip. */
  readonly detail: string;
  readonly output: string;
}

export interface ErrorReply {
  readonly ok: false;
  readonly kind: string;
  readonly error: string;
}
