// The command line's five jobs as functions. They give the documents that `--json` prints, and never print or exit.
import { resolve } from "node:path";
import { type ScanDocument, toDocument } from "../analyzer/mod.ts";
import { runCommand, type RunOptions, type RunResult } from "../interpreter/mod.ts";
import type { PolicyFlags } from "../language/mod.ts";
import { checkDocument, checkFile } from "./check/mod.ts";
import { findFile, LoadError, requireAnalysable, requireProgram } from "./frame/mod.ts";
import { displayPath } from "./output/mod.ts";
import { digestsOf, isRated, scanFile } from "./scan/scan_file.ts";
import { simulateRequest, type SimulationDocument } from "./simulate/mod.ts";
import { type TestDocument, testFile } from "./test/mod.ts";

export { LoadError } from "./frame/failure.ts";
export { UsageError } from "./frame/usage_error.ts";
export type { SimulationDocument, TestDocument };

export interface FileOptions {
  /** The operator's restrictions, as the policy flags give them. */
  readonly policy?: PolicyFlags;
}

export interface ValueOptions {
  /** Values for top-level bindings, as `--set` gives them. */
  readonly set?: Readonly<Record<string, string>>;
}

export interface CheckDocument {
  readonly schema: number;
  readonly diagnostics: readonly {
    readonly severity: "error" | "warning";
    readonly code: string;
    readonly message: string;
    readonly file: string;
    readonly line: number;
    readonly column: number;
    readonly help?: string;
  }[];
  /** Where the analysis gave up. */
  readonly gaps: ScanDocument["gaps"];
}

/** What is wrong with a file and its imports, faults of syntax included. */
export function check(path: string, { policy }: FileOptions = {}): CheckDocument {
  return checkDocument(checkFile(findFile([path]), policy)) as CheckDocument;
}

/** Rates a file without running it. A file that does not load gets a `LoadError` and no rating. */
export function scan(path: string, options: FileOptions & { readonly trustIgnores?: boolean } = {}): ScanDocument {
  const scanned = scanFile(findFile([path]), options);
  if (!isRated(scanned)) throw new LoadError(scanned.fatal);
  return toDocument(scanned.report, displayPath, digestsOf(scanned));
}

export interface SimulateOptions extends FileOptions, ValueOptions {
  /** Without one, every public command. */
  readonly command?: string;
  readonly args?: readonly string[];
  /** The content of a host file. */
  readonly host?: object;
}

/** What each op would do on a described host. */
export function simulate(path: string, { host, set, ...request }: SimulateOptions = {}): SimulationDocument {
  const found = findFile([path]);
  return simulateRequest(requireAnalysable(found, { set, ...request.policy }), {
    ...request,
    cwd: found.cwd,
    fixture: host,
  }).document;
}

/** Runs a file's tests. */
export async function test(
  path: string,
  {
    policy,
    set,
    ...options
  }: FileOptions & ValueOptions & { readonly filter?: string; readonly signal?: AbortSignal } = {},
): Promise<TestDocument> {
  return (await testFile(findFile([path]), { ...options, policy: { set, ...policy } })).document;
}

export type CommandOptions = FileOptions &
  ValueOptions &
  Partial<Pick<RunOptions, "cwd" | "env" | "streams" | "observers" | "dryRun">> & { readonly signal?: AbortSignal };

/** Runs a public command, or else the file's `catch`. A failure of the run is in the result, not thrown. */
export async function run(
  path: string,
  command: string,
  args: readonly string[] = [],
  options: CommandOptions = {},
): Promise<RunResult> {
  const { policy, set, cwd = ".", env = process.env, streams = "inherit", ...rest } = options;
  const found = { ...findFile([path]), cwd: resolve(cwd) };
  return runCommand(requireProgram(found, { set, ...policy }), command, args, {
    ...rest,
    cwd: found.cwd,
    env,
    streams,
    flags: policy,
  });
}
