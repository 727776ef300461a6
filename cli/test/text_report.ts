// The report for people, in two layouts: one file's tests under a heading, or several files' grouped by file.
import { type Diagnostic, lineText, positionOf } from "../../language/mod.ts";
import {
  type Colors,
  counted,
  displayPath,
  durationText,
  escapeLines,
  escapeText,
  placeText,
  renderDiagnostic,
  renderReportTree,
  ruleLine,
} from "../output/mod.ts";
import { type FileResult, type ReportedTest, type SuiteResult, totalsOf } from "./suite.ts";

const NAME_WIDTH = 39;
const LONGEST_SOURCE = 160;

const SKIPPED = { mark: "-", word: "SKIP", color: "yellow" } as const;
const LOOKS = {
  pass: { mark: "✓", word: "PASS", color: "green" },
  fail: { mark: "✗", word: "FAIL", color: "red" },
  skip: SKIPPED,
  xfail: SKIPPED,
} as const;

export interface TextOptions {
  readonly grouped: boolean;
  readonly verbose: boolean;
  readonly colors: Colors;
}

export interface TextReport {
  readonly heading: string;
  file(file: FileResult): string;
  test(result: ReportedTest): string;
  summary(suite: SuiteResult): string;
}

function indented(text: string, width: number): string {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => `${" ".repeat(width)}${line}`.trimEnd() + "\n").join("");
}

/** The message, the place and the next step of a failure. */
export function failureText({ message = "", error }: ReportedTest): string {
  const lines = [escapeLines(message)];
  if (error?.span) {
    const source = lineText(error.span.file, positionOf(error.span).line).trim();
    lines.push(`${error.kind} at ${placeText(error.span)}: ${escapeText(source.slice(0, LONGEST_SOURCE))}`);
  }
  if (error?.help) lines.push(`help: ${escapeText(error.help)}`);
  return lines.join("\n");
}

/** The test is the root, so it needs no branch of its own. */
export function treeText({ steps }: ReportedTest, colors: Colors): string {
  return steps.length === 0 ? "" : ruleLine("perch trace") + renderReportTree(steps, colors).replace(/^.{3}/gm, "");
}

export function loadErrorsText(errors: readonly Diagnostic[], colors: Colors): string {
  return errors.map((error) => renderDiagnostic(error, colors)).join("");
}

function details(result: ReportedTest, { verbose, colors }: TextOptions): string {
  const { status, output, keptAt } = result;
  const isFailure = status === "fail";
  const lines = isFailure || verbose ? output.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  return [
    isFailure ? `${failureText(result)}\n` : "",
    ...(output === "" ? [] : lines.map((line) => `${colors.dim("│")} ${escapeText(line)}\n`)),
    keptAt === undefined ? "" : `(sandbox kept at ${escapeText(keptAt)})\n`,
    treeText(result, colors),
  ].join("");
}

/** Why a test was skipped, or was expected to fail. */
export function excuseOf({ status, message = "" }: ReportedTest): string | undefined {
  if (status !== "skip" && status !== "xfail") return undefined;
  return [status === "skip" ? "skipped" : "expected failure", escapeText(message)].filter(Boolean).join(": ");
}

function testLine(result: ReportedTest, { grouped, colors }: TextOptions): string {
  const { mark, word, color } = LOOKS[result.status];
  const paint = colors[color];
  const name = escapeText(result.test.name);
  const remark = excuseOf(result);
  if (grouped) return `  ${paint(word)}  ${name}${remark ? colors.dim(` (${remark})`) : ""}\n`;
  return `${paint(mark)} ${name.padEnd(NAME_WIDTH)} ${colors.dim(`(${remark ?? durationText(result.ms)})`)}\n`;
}

export function tallyOf(suite: SuiteResult): string {
  const { passed, failed, skipped, xfailed, errors } = totalsOf(suite);
  const counts = [
    `${passed} passed, ${failed} failed`,
    skipped + xfailed > 0 && `${skipped + xfailed} skipped`,
    suite.notRun > 0 && `${suite.notRun} not run`,
    errors > 0 && counted(errors, "error"),
  ];
  return counts.filter(Boolean).join(", ");
}

function summary(suite: SuiteResult, { grouped }: TextOptions): string {
  const [tally, { tests }] = [tallyOf(suite), totalsOf(suite)];
  if (!grouped) return `\n${tally} in ${durationText(suite.ms)}.\n`;
  return `${suite.files.length > 0 ? "\n" : ""}${counted(suite.files.length, "file")}, ${counted(tests, "test")}: ${tally}\n`;
}

/** The pieces of the report, so that each can be printed as soon as it is known. */
export function textReport(options: TextOptions): TextReport {
  const { grouped, colors } = options;
  const margin = grouped ? 8 : 4;
  let isFirstFile = true;
  return {
    heading: grouped ? "" : ruleLine("perch test"),
    file({ path, errors }) {
      const name = escapeText(displayPath(path));
      const title = grouped ? `${isFirstFile ? "" : "\n"}${colors.bold(name)}\n` : "";
      isFirstFile = false;
      if (errors.length === 0) return title;
      return `${title}${grouped ? "  " : ""}${colors.red("ERROR")} ${name} does not load\n${indented(loadErrorsText(errors, colors), margin)}`;
    },
    test: (result) => testLine(result, options) + indented(details(result, options), margin),
    summary: (suite) => summary(suite, options),
  };
}

/** The whole report at once. */
export function renderText(suite: SuiteResult, options: TextOptions): string {
  const report = textReport(options);
  const body = suite.files.flatMap((file) => [report.file(file), ...file.tests.map((test) => report.test(test))]);
  return [report.heading, ...body, report.summary(suite)].join("");
}
