// Runs the tests of several files, one after another.
import {
  type Coverage,
  createReportTree,
  type Observer,
  type ReportNode,
  createTestRunner,
  now,
  type TestRunner,
  type Test,
  type TestOptions,
  type TestResult,
  testsOf,
} from "../../interpreter/mod.ts";
import type { Diagnostic, Loaded, PolicyFlags, Span } from "../../language/mod.ts";
import { checkGivenNames, type FoundFile, loadFile } from "../frame/mod.ts";
import { hasTestCommand } from "./own_command.ts";

export interface SuiteOptions extends Pick<TestOptions, "signal" | "force" | "timeoutSeconds" | "keepTempdir"> {
  readonly policy: PolicyFlags;
  readonly filter?: string;
  readonly bail?: boolean;
  /** Collects the steps of each test. */
  readonly report?: boolean;
  readonly coverage?: Coverage;
  readonly observer?: Observer;
  readonly load?: (found: FoundFile, policy: PolicyFlags) => Loaded;
}

export interface ReportedTest extends TestResult {
  readonly steps: readonly ReportNode[];
}

export interface FileResult {
  readonly path: string;
  /** Why it does not load. */
  readonly errors: readonly Diagnostic[];
  readonly tests: ReportedTest[];
  /** It has a command named `test`, which its tests hide. */
  readonly hasTestCommand: boolean;
}

export interface SuiteResult {
  readonly files: readonly FileResult[];
  readonly ms: number;
  /** Tests that `--bail` or a signal kept from starting. */
  readonly notRun: number;
}

/** Told of each file as it begins and of each test as it ends. */
export interface Progress {
  file(file: FileResult): void;
  test(result: ReportedTest): void;
}

export interface Totals {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly xfailed: number;
  /** Files that do not load. */
  readonly errors: number;
  readonly tests: number;
}

export function totalsOf({ files }: SuiteResult): Totals {
  const all = files.flatMap(({ tests }) => tests);
  const count = (wanted: TestResult["status"]): number => all.filter(({ status }) => status === wanted).length;
  const errors = files.filter((file) => file.errors.length > 0).length;
  return {
    passed: count("pass"),
    failed: count("fail"),
    skipped: count("skip"),
    xfailed: count("xfail"),
    errors,
    tests: all.length,
  };
}

/** A test runs once: with its own file if that is in the suite, and otherwise with the first file that imports it. */
function assignTests(loads: readonly Loaded[]): Test[][] {
  const roots = new Set(loads.map(({ program }) => program.root.path));
  const taken = new Set<string>();
  function claim({ file, start }: Span): boolean {
    const key = `${start}:${file.path}`;
    return !roots.has(file.path) && !taken.has(key) && taken.add(key).has(key);
  }
  return loads.map(({ program, fatal }) =>
    fatal.length > 0 ? [] : testsOf(program).filter(({ span }) => span.file === program.root || claim(span)),
  );
}

/** `--max-runtime` is for the whole suite, so each test gets what is left of it. */
function policyAfter(policy: PolicyFlags, ms: number): PolicyFlags {
  const { maxRuntimeSeconds: seconds } = policy;
  return seconds === undefined
    ? policy
    : { ...policy, maxRuntimeSeconds: Math.max(0, Math.round(seconds * 1000 - ms) / 1000) };
}

async function runFiles(
  runner: TestRunner,
  found: readonly FoundFile[],
  options: SuiteOptions,
  progress?: Progress,
): Promise<SuiteResult> {
  const { policy, filter = "", coverage, load = loadFile } = options;
  const began = now();
  const loads = found.map((file) => ({ ...file, ...load(file, policy) }));
  checkGivenNames(loads.filter(({ fatal }) => fatal.length === 0).map(({ program }) => program));
  const planned = assignTests(loads).map((tests) => tests.filter(({ name }) => name.includes(filter)));
  const files: FileResult[] = [];
  let hasFailed = false;
  const isStopped = (): boolean => options.signal?.aborted === true || (hasFailed && options.bail === true);

  for (const [index, { path, program, fatal }] of loads.entries()) {
    const tests = planned[index] ?? [];
    if (fatal.length === 0) coverage?.include(program);
    if (isStopped() || (filter !== "" && tests.length + fatal.length === 0)) continue;
    const file: FileResult = { path, errors: fatal, tests: [], hasTestCommand: hasTestCommand(program) };
    files.push(file);
    progress?.file(file);
    hasFailed ||= fatal.length > 0;
    for (const test of tests) {
      // Tests of pure ops never wait, and a signal is only seen between turns.
      await new Promise(setImmediate);
      if (isStopped()) break;
      const tree = options.report ? createReportTree() : undefined;
      const observers = [tree, coverage, options.observer].filter((observer) => observer !== undefined);
      const flags = policyAfter(policy, now() - began);
      const outcome = await runner.run(program, test, { flags, observers });
      const result = { steps: tree?.roots ?? [], ...outcome };
      file.tests.push(result);
      progress?.test(result);
      hasFailed ||= result.status === "fail";
    }
  }
  const notRun = planned.flat().length - files.reduce((sum, { tests }) => sum + tests.length, 0);
  return { files, ms: now() - began, notRun };
}

export async function runSuite(
  found: readonly FoundFile[],
  options: SuiteOptions,
  progress?: Progress,
): Promise<SuiteResult> {
  const runner = createTestRunner({ ...options, cwd: process.cwd(), env: process.env });
  const close = (): void => runner.close();
  // A closed output pipe ends the process between two tests.
  process.once("exit", close);
  try {
    return await runFiles(runner, found, options, progress);
  } finally {
    process.off("exit", close);
    close();
  }
}
