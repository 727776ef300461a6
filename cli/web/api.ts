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

export type ExecEvent =
  | { readonly kind: "out" | "err"; readonly msg: string; readonly partial?: true }
  | { readonly kind: "status"; readonly msg: "started" }
  | { readonly kind: "status"; readonly msg: "ok" | "error"; readonly code: number; readonly ms: number };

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

export interface Reason {
  readonly kind: string;
  readonly message: string;
}

export interface SimulatedOp {
  readonly file: string;
  readonly line: number;
  readonly op: string;
  readonly verdict: string;
  readonly reached: string;
  readonly reasons: readonly Reason[];
  readonly fix?: string;
  readonly children: readonly SimulatedOp[];
}

export interface SimulatedRun {
  readonly command: string;
  readonly verdict: string;
  readonly preflight: readonly Reason[];
  readonly ops: readonly SimulatedOp[];
}

export interface SimulateReply {
  readonly ok: boolean;
  readonly report: { readonly runs: readonly SimulatedRun[] };
}

export interface TestResult {
  readonly name: string;
  readonly status: "pass" | "fail" | "skip" | "xfail";
  readonly ms: number;
  readonly line: number;
  readonly message?: string;
  readonly output: string;
}

export interface TestReply {
  readonly ok: boolean;
  readonly report: {
    readonly passed: number;
    readonly failed: number;
    readonly skipped: number;
    readonly files: readonly { readonly error?: string; readonly tests: readonly TestResult[] }[];
  };
}

export interface ErrorReply {
  readonly ok: false;
  readonly kind: string;
  readonly error: string;
}
