// `perch test`.
import { constants } from "node:os";
import { resolve } from "node:path";
import { match } from "ts-pattern";
import { createCoverage } from "../../interpreter/mod.ts";
import { shellQuote } from "../../language/mod.ts";
import {
  defineTool,
  expandFiles,
  findDefaultFile,
  type Flags,
  formatFlags,
  formatOf,
  type FoundFile,
  guardOutputs,
  interruptOnSignals,
  type Invocation,
  OUTPUT_FLAG,
  recordInputs,
  renderFailure,
  SET_FLAG,
  sourcesOf,
  type Tool,
  UsageError,
  YES_FLAG,
} from "../frame/mod.ts";
import {
  counted,
  displayPath,
  escapeText,
  jsonText,
  PLAIN,
  print,
  printError,
  stdoutColors,
  writeOutput,
} from "../output/mod.ts";
import { coverageTable, lcovOf, summarizeCoverage } from "./coverage_report.ts";
import { documentOf, junitOf, tapOf, type TestDocument } from "./machine_reports.ts";
import { ownCommandLine } from "./own_command.ts";
import { snapshotIndex } from "./staged.ts";
import { type Progress, runSuite, type SuiteOptions, type SuiteResult, totalsOf } from "./suite.ts";
import { renderText, tallyOf, textReport, type TextReport } from "./text_report.ts";
import { createWatcher } from "./watch.ts";

export type { TestDocument, TestRecord } from "./machine_reports.ts";
export type { ReportedTest } from "./suite.ts";
export { excuseOf, failureText } from "./text_report.ts";

const FLAGS = {
  ...SET_FLAG,
  ...YES_FLAG,
  filter: { kind: "text", value: "TEXT", summary: "Run only the tests whose names hold this" },
  verbose: { kind: "switch", short: "v", summary: "Show the output of passing tests too" },
  bail: { kind: "switch", summary: "Stop at the first failure" },
  report: { kind: "switch", summary: "Show each test's steps as a tree" },
  "keep-tempdir": { kind: "switch", summary: "Keep each test's directory, and say where it is" },
  "test-timeout": { kind: "number", value: "SECONDS", summary: "The limit for tests that set none (default 30)" },
  staged: { kind: "switch", summary: "Test what is about to be committed, and pass if that has no tests" },
  watch: { kind: "switch", summary: "Run again when a file or one of its imports changes" },
  coverage: { kind: "optional", value: "FILE", summary: "Show what the tests reach; with FILE, write lcov too" },
  "min-coverage": { kind: "number", value: "PERCENT", summary: "Fail if less of the ops and branches is reached" },
  ...formatFlags("text", "json", "junit", "tap"),
  ...OUTPUT_FLAG,
} as const satisfies Flags;

type TestInvocation = Invocation<typeof FLAGS>;
type Controls = Pick<SuiteOptions, "signal" | "force" | "load">;

const isTestFile = (name: string): boolean => /^(commands|test_.*|.*_test)\.perch$/s.test(name);

function isSuccess(suite: SuiteResult, allowsNone = false): boolean {
  const { failed, errors, tests } = totalsOf(suite);
  return failed + errors + suite.notRun === 0 && (tests > 0 || allowsNone);
}

/** Notes that say why no test ran, if none did, and how to reach a command that `perch test` hides. */
function remarks(suite: SuiteResult, filter: string | undefined): string {
  const { errors, tests } = totalsOf(suite);
  const none = filter === undefined ? "no tests were found\n" : `no test's name holds "${escapeText(filter)}"\n`;
  const hidden = suite.files.filter((file) => file.hasTestCommand && file.errors.length === 0);
  const hints = hidden.map(({ path }) => {
    const file = path === findDefaultFile()?.path ? "" : ` -f ${escapeText(shellQuote(displayPath(path)))}`;
    return `\`perch${file} -- test\` runs the command named test\n`;
  });
  return (tests + errors + suite.notRun === 0 ? none : "") + hints.join("");
}

function printing(report: TextReport): Progress {
  print(report.heading);
  return { file: (file) => print(report.file(file)), test: (result) => print(report.test(result)) };
}

async function runOnce(
  found: readonly FoundFile[],
  { flags, words, policy }: TestInvocation,
  controls: Controls,
): Promise<number> {
  const { filter, bail, report, "min-coverage": least } = flags;
  const format = formatOf(flags);
  const outputs = { "-o": flags.output, "--coverage": flags.coverage };
  guardOutputs(outputs, () => sourcesOf(found, policy));
  const inputs = recordInputs(outputs);
  const coverage = flags.coverage !== undefined || least !== undefined ? createCoverage() : undefined;
  const style = {
    grouped: words.length > 0 || found.length !== 1,
    verbose: flags.verbose === true,
    colors: stdoutColors(),
  };
  // With `-o` the chosen format goes to the file, and a CI log still gets the text.
  const text = format === "text" || (flags.output ?? "-") !== "-" ? textReport(style) : undefined;
  const limits = { keepTempdir: flags["keep-tempdir"], timeoutSeconds: flags["test-timeout"] };
  const suite = await runSuite(
    found,
    { ...controls, ...limits, policy, filter, bail, report, coverage, observer: inputs },
    text && printing(text),
  );

  const units = coverage?.units();
  const covered = units && summarizeCoverage(units);
  const table = covered ? coverageTable(covered) : "";
  if (text) print(table + text.summary(suite));
  else if (format !== "json") printError(table);
  guardOutputs(outputs, () => inputs.paths);
  if (format !== "text" || (flags.output ?? "-") !== "-") {
    const document = match(format)
      .with("text", () => renderText(suite, { ...style, colors: PLAIN }) + table)
      .with("json", () => `${jsonText({ ...documentOf(suite), coverage: covered })}\n`)
      .with("junit", () => junitOf(suite))
      .with("tap", () => tapOf(suite))
      .exhaustive();
    writeOutput(flags.output, document);
  }
  if (units && typeof flags.coverage === "string") writeOutput(flags.coverage, lcovOf(units));

  if (!flags.staged) printError(remarks(suite, filter));
  const isUndercovered = covered !== undefined && covered.percent < (least ?? 0);
  if (isUndercovered) printError(`coverage is ${covered.percent}%, below the ${least}% that --min-coverage asks for\n`);
  return isSuccess(suite, flags.staged && filter === undefined) && !isUndercovered ? 0 : 1;
}

async function runWatching(
  first: readonly FoundFile[],
  invocation: TestInvocation,
  controls: Controls & { signal: AbortSignal },
): Promise<void> {
  let found = first;
  let problem = "";
  // A named file may be gone for a moment, as while a branch is switched.
  function search(): readonly FoundFile[] {
    try {
      problem = "";
      return expandFiles(invocation, isTestFile);
    } catch (error) {
      problem = renderFailure(error);
      return [];
    }
  }
  while (!controls.signal.aborted) {
    const watcher = createWatcher(found);
    if (problem) printError(problem);
    else await runOnce(found, invocation, { ...controls, load: watcher.load });
    if (!controls.signal.aborted) printError(`\nwatching ${counted(watcher.count(), "file")}; Ctrl-C stops\n\n`);
    await watcher.changed(search, controls.signal);
    found = search();
  }
}

/** Moves into a copy of the index. Output paths still mean what they did where perch was started. */
function runStaged(invocation: TestInvocation, controls: Controls): Promise<number> {
  const { flags, files, words } = invocation;
  const absolute = <T>(path: T): T | string => (typeof path === "string" && path !== "-" ? resolve(path) : path);
  const outputs = { output: absolute(flags.output), coverage: absolute(flags.coverage) };
  guardOutputs({ "-o": flags.output, "--coverage": flags.coverage }, () => [...files, ...words]);
  const { found, cwd, load } = snapshotIndex([...files, ...words], isTestFile);
  process.chdir(cwd);
  return runOnce(found, { ...invocation, flags: { ...flags, ...outputs } }, { ...controls, load });
}

const testTool = defineTool({
  name: "test",
  summary: "Run the tests of a file, or of the test files beneath a directory",
  operands: "[...paths]",
  policy: true,
  flags: FLAGS,
  examples: ["perch test --filter build -v", "perch test . --format junit -o junit.xml --min-coverage 80"],
  async run(invocation) {
    const { flags } = invocation;
    const found = flags.staged ? [] : expandFiles(invocation, isTestFile);
    if (flags.staged && flags.watch) throw new UsageError("--staged and --watch cannot be combined");
    if ((flags["min-coverage"] ?? 0) > 100) throw new UsageError("--min-coverage takes a percentage, from 0 to 100");
    if (flags["test-timeout"] === 0) throw new UsageError("--test-timeout takes a number of seconds above 0");
    if (flags.watch && found.some(({ path }) => path === "-"))
      throw new UsageError("--watch cannot watch standard input");
    const { signal, force, release } = interruptOnSignals();
    try {
      const status = flags.watch
        ? await runWatching(found, invocation, { signal: signal.standard, force })
        : await (flags.staged
            ? runStaged(invocation, { signal, force })
            : runOnce(found, invocation, { signal, force }));
      return signal.aborted ? 128 + constants.signals[signal.reason as NodeJS.Signals] : (status ?? 0);
    } finally {
      release();
    }
  },
});

export const tool: Tool = {
  spec: testTool.spec,
  async main(argv, place = 0) {
    const line = ownCommandLine(testTool.spec, argv, place);
    return line ? (await import("../run/mod.ts")).tool.main(line) : testTool.main(argv);
  },
};

/** Runs one file's tests for a server. It touches none of the process's streams. */
export async function testFile(
  found: FoundFile,
  options: Pick<SuiteOptions, "policy" | "filter" | "signal" | "force" | "load">,
  onTest?: Progress["test"],
): Promise<{ ok: boolean; document: TestDocument; text: string; tally: string }> {
  const suite = await runSuite([found], options, onTest && { file() {}, test: onTest });
  const text = renderText(suite, { grouped: false, verbose: false, colors: PLAIN });
  return { ok: isSuccess(suite), document: documentOf(suite), text, tally: tallyOf(suite) };
}
