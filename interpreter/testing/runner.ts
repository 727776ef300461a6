import { dirname, resolve } from "node:path";
import {
  type Command,
  copyWith,
  hasOwnHome,
  isProgramPath,
  type PerchError,
  type PolicyFlags,
  type Program,
  type TestSettings,
  testRestriction,
  type Value,
  withTestDirectories,
} from "../../language/mod.ts";
import { Exit } from "../errors.ts";
import { asInvocation, enter, runBody } from "../evaluator/calls.ts";
import { inInvocation } from "../evaluator/dependencies.ts";
import { placeOfReal } from "../gate/mod.ts";
import { withTimeLimit } from "../interrupts.ts";
import type { Observer } from "../observer.ts";
import type { Environment, Interrupts, RunResult } from "../options.ts";
import { killLeftovers } from "../processes/tree.ts";
import { realPath } from "../real_path.ts";
import { withRuntimeLimit } from "../run.ts";
import type { Scope } from "../scope.ts";
import { closeRun, createRun, settle, startState } from "../start.ts";
import { uncheckedAfterExit } from "./early_exit.ts";
import { createSandboxes, type Sandboxes, withoutHookVariables } from "./sandbox.ts";
import { TestLog } from "./test_log.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;

export type Test = Command & { readonly test: TestSettings };

export interface TestOptions extends Interrupts {
  /** Where perch was started. A test gets a directory of its own. */
  readonly cwd: string;
  readonly env: Environment;
  readonly flags?: PolicyFlags;
  /** For tests without `test_timeout`. */
  readonly timeoutSeconds?: number;
  readonly keepTempdir?: boolean;
  readonly observers?: readonly Observer[];
}

export interface TestResult {
  readonly test: Test;
  readonly status: "pass" | "fail" | "skip" | "xfail";
  readonly ms: number;
  /** Why it failed, was skipped or was expected to fail. */
  readonly message?: string;
  readonly error?: PerchError;
  /** Both outputs in the order written, with secrets masked. Of a long one, only the end. */
  readonly output: string;
  /** The test's directory, if it is still there. */
  readonly keptAt?: string;
}

export interface TestRunner {
  /** Afterwards the test's processes are gone, and so is all that it wrote, unless its directory is kept. */
  run(program: Program, test: Test, options?: Pick<TestOptions, "flags" | "observers">): Promise<TestResult>;
  /** Removes the runner's own directory. */
  close(): void;
}

/** A program's tests, with those of its imports, in declaration order. */
export function testsOf({ allCommands }: Program): Test[] {
  return allCommands.filter((command): command is Test => command.test !== undefined);
}

function runInSandbox(test: Test, outer: Scope): Promise<Value> {
  const own = outer.run.ownDirectories.map(placeOfReal);
  const temporary = test.test.keepCwd ? own.slice(1) : own;
  const restricted = { ...outer, layers: [...outer.layers, testRestriction(test.test, own)] };
  return asInvocation(restricted, test, [], async (watched) => {
    const scope = await enter(test, [], inInvocation(watched), []);
    // Each command that the test calls is an invocation of its own, and so gets the manifest as a real run would.
    const manifest = scope.manifest && withTestDirectories(scope.manifest, temporary);
    return runBody(test, { ...scope, manifest, invokes: true, invocation: undefined });
  });
}

function verdictOf(
  { test: { xfail } }: Test,
  { status, error }: RunResult,
): Pick<TestResult, "status" | "message" | "error"> {
  if (status === 0) {
    return xfail === undefined
      ? { status: "pass" }
      : { status: "fail", message: `it passed, but was expected to fail: ${xfail}` };
  }
  if (xfail !== undefined && error?.kind !== "signal_received") return { status: "xfail", message: xfail, error };
  return { status: "fail", message: error?.message ?? `the test ended with exit ${status}`, error };
}

/** The operator's relative paths mean the directory that perch was started in. */
function flagsFor({ flags, cwd }: TestOptions): PolicyFlags | undefined {
  if (!flags?.allowBin) return flags;
  return { ...flags, allowBin: flags.allowBin.map((name) => (isProgramPath(name) ? resolve(cwd, name) : name)) };
}

async function runTest(program: Program, test: Test, sandboxes: Sandboxes, options: TestOptions): Promise<TestResult> {
  const { skip, keepCwd, timeoutSeconds } = test.test;
  if (skip !== undefined) return { test, status: "skip", ms: 0, message: skip, output: "" };
  const sandbox = sandboxes.take(test.name);
  const home = hasOwnHome(test.test) ? sandbox.home : undefined;
  const log = new TestLog();
  const run = createRun(
    program,
    {
      cwd: keepCwd ? realPath(options.cwd, dirname(test.span.file.path)) : sandbox.work,
      env: sandboxes.environment(sandbox.temp, home),
      streams: { stdout: log, stderr: log },
      flags: flagsFor(options),
      observers: options.observers,
      confirm: test.test.confirms ? () => Promise.resolve(true) : undefined,
    },
    { tempDirectory: sandbox.temp, homeDirectory: home },
  );
  run.command = test.name;
  const seconds = timeoutSeconds ?? options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  let unchecked: string | undefined;
  const noteExit = (thrown: unknown): never => {
    if (thrown instanceof Exit) unchecked = uncheckedAfterExit(test, thrown.places);
    throw thrown;
  };
  const result = await settle(run, startState(run), options, (outermost) =>
    withRuntimeLimit(outermost, (scope) =>
      withTimeLimit(scope, seconds, "the test's limit", (limited) => runInSandbox(test, limited).catch(noteExit)),
    ),
  );
  await killLeftovers(run.groups ?? new Set(), `TMPDIR=${sandbox.temp}`);
  await closeRun(run);
  const left = options.keepTempdir ? [sandbox.work] : sandboxes.release(sandbox, !run.mayHaveWritten);
  const output = log.text();
  return {
    test,
    ms: result.ms,
    output: output && run.secrets.mask(output),
    keptAt: left[0],
    ...(result.status === 0 && unchecked ? { status: "skip", message: unchecked } : verdictOf(test, result)),
  };
}

/** Runs tests one at a time, each in a sandbox of its own. */
export function createTestRunner(options: TestOptions): TestRunner {
  const sandboxes = createSandboxes(withoutHookVariables(options.env));
  return {
    run: (program, test, own) => runTest(program, test, sandboxes, copyWith(options, own ?? {})),
    close: () => sandboxes.close(),
  };
}
