// The reports for programs: JSON, JUnit XML and TAP.
import { match } from "ts-pattern";
import type { TestResult } from "../../interpreter/mod.ts";
import { positionOf } from "../../language/mod.ts";
import { type JunitCase, renderJunit } from "../formats/junit.ts";
import { displayPath, escapeText, jsonText, locate, placeText, PLAIN } from "../output/mod.ts";
import { type FileResult, type ReportedTest, type SuiteResult, totalsOf } from "./suite.ts";
import { failureText, loadErrorsText, treeText } from "./text_report.ts";

export interface TestRecord {
  readonly name: string;
  readonly status: TestResult["status"];
  readonly ms: number;
  readonly message?: string;
  /** Where the test is declared. */
  readonly line: number;
  readonly output: string;
  /** The error's kind and place. */
  readonly kind?: string;
  readonly at?: { readonly file: string; readonly line: number; readonly column: number };
  readonly sandbox?: string;
  readonly report?: string;
}

export interface TestDocument {
  readonly schema: 1;
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly xfailed: number;
  readonly files: readonly { readonly file: string; readonly error?: string; readonly tests: readonly TestRecord[] }[];
}

function loadError({ errors }: FileResult): string | undefined {
  return (
    errors.map(({ code, message, span }) => `${placeText(span)}: error[${code}]: ${message}`).join("\n") || undefined
  );
}

function recordOf(result: ReportedTest): TestRecord {
  const { test, status, ms, message, output, error, keptAt } = result;
  return {
    name: test.name,
    status,
    ms: Math.round(ms),
    message,
    line: positionOf(test.span).line,
    output,
    kind: error?.kind,
    at: error?.span && locate(error.span),
    sandbox: keptAt,
    report: treeText(result, PLAIN) || undefined,
  };
}

export function documentOf(suite: SuiteResult): TestDocument {
  const { passed, failed, skipped, xfailed } = totalsOf(suite);
  const files = suite.files.map((file) => ({
    file: displayPath(file.path),
    error: loadError(file),
    tests: file.tests.map(recordOf),
  }));
  return { schema: 1, passed, failed, skipped: skipped + xfailed, xfailed, files };
}

function junitCase(result: ReportedTest): JunitCase {
  const { test, status, ms, message, error, output } = result;
  const { file, line } = locate(test.span);
  const base = { name: test.name, file, line, seconds: ms / 1000, output: output + treeText(result, PLAIN) };
  return match<TestResult["status"], JunitCase>(status)
    .with("pass", () => ({ ...base, outcome: "pass" }))
    .with("fail", () => ({ ...base, outcome: "fail", message, kind: error?.kind, detail: failureText(result) }))
    .with("skip", () => ({ ...base, outcome: "skip", message }))
    .with("xfail", () => ({ ...base, outcome: "skip", message: `expected failure: ${message}` }))
    .exhaustive();
}

export function junitOf({ files }: SuiteResult): string {
  const suites = files.map(({ path, errors, tests }) => {
    const name = displayPath(path);
    const [first] = errors;
    if (!first) return { name, cases: tests.map(junitCase) };
    const detail = loadErrorsText(errors, PLAIN);
    const broken: JunitCase = { name, file: name, outcome: "error", message: first.message, kind: first.code, detail };
    return { name, cases: [broken] };
  });
  return renderJunit("perch test", suites);
}

/** An unescaped `#` would start a directive, and `# TODO` in a name would excuse a failure. */
const tapText = (text: string): string => escapeText(text).replace(/[\\#]/g, "\\$&");

/** A YAML block. A JSON string is a YAML string too, and needs no indentation rules. */
function diagnostics(fields: Readonly<Record<string, string | number | undefined>>): string[] {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== "");
  return ["  ---", ...given.map(([key, value]) => `  ${key}: ${jsonText(value)}`), "  ..."];
}

function tapPoint(result: ReportedTest, number: number): string[] {
  const { test, status, message = "", error, output } = result;
  const title = `${number} - ${tapText(test.name)}`;
  const { file, line } = locate(error?.span ?? test.span);
  return match(status)
    .with("pass", () => [`ok ${title}`])
    .with("skip", () => [`ok ${title} # SKIP ${tapText(message)}`.trimEnd()])
    .with("xfail", () => [`not ok ${title} # TODO ${tapText(message)}`.trimEnd()])
    .with("fail", () => [
      `not ok ${title}`,
      ...diagnostics({ message, kind: error?.kind, file, line, output, report: treeText(result, PLAIN) }),
    ])
    .exhaustive();
}

/** Version 13, which every consumer reads: `prove` refuses a later one. */
export function tapOf({ files, notRun }: SuiteResult): string {
  let count = 0;
  const body = files.flatMap((file) => {
    const name = tapText(displayPath(file.path));
    const message = loadError(file);
    if (message) return [`not ok ${(count += 1)} - ${name} does not load`, ...diagnostics({ message })];
    return [`# ${name}`, ...file.tests.flatMap((result) => tapPoint(result, (count += 1)))];
  });
  const ending = notRun > 0 ? [`Bail out! ${notRun} not run`] : [];
  return ["TAP version 13", `1..${count + notRun}`, ...body, ...ending, ""].join("\n");
}
