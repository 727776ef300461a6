import { escapeXml } from "./escape.ts";

export interface JunitCase {
  readonly name: string;
  /** By default, the suite's name. */
  readonly classname?: string;
  readonly file?: string;
  readonly line?: number;
  readonly seconds?: number;
  readonly outcome: "pass" | "fail" | "error" | "skip";
  /** A short reason why it did not pass. The next two fields are the error's kind and the full text. */
  readonly message?: string;
  readonly kind?: string;
  readonly detail?: string;
  readonly output?: string;
}

export interface JunitSuite {
  readonly name: string;
  readonly cases: readonly JunitCase[];
}

const OUTCOME_TAGS = { fail: "failure", error: "error", skip: "skipped" } as const;

function attributes(values: Readonly<Record<string, string | number | undefined>>): string {
  // A parser turns a literal line end or tab in an attribute into a space.
  const quoted = (value: string): string => escapeXml(value).replaceAll("\n", "&#10;").replaceAll("\t", "&#9;");
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${quoted(String(value))}"`))
    .join("");
}

function totals(name: string, cases: readonly JunitCase[]): string {
  const count = (outcome: JunitCase["outcome"]): number => cases.filter((each) => each.outcome === outcome).length;
  const time = cases.reduce((sum, each) => sum + (each.seconds ?? 0), 0).toFixed(3);
  const [failures, errors, skipped] = [count("fail"), count("error"), count("skip")];
  return attributes({ name, tests: cases.length, failures, errors, skipped, time });
}

function caseLines(suite: string, testCase: JunitCase): string[] {
  const { name, classname = suite, file, line, seconds = 0, outcome, message, kind, detail, output } = testCase;
  const opening = `    <testcase${attributes({ name, classname, file, line, time: seconds.toFixed(3) })}`;
  const children: string[] = [];
  if (outcome !== "pass") {
    const tag = OUTCOME_TAGS[outcome];
    children.push(`<${tag}${attributes({ message, type: kind })}>${escapeXml(detail ?? message ?? "")}</${tag}>`);
  }
  if (output) children.push(`<system-out>${escapeXml(output)}</system-out>`);
  if (children.length === 0) return [`${opening}/>`];
  return [`${opening}>`, ...children.map((child) => `      ${child}`), "    </testcase>"];
}

/** JUnit XML, as CI servers read it. */
export function renderJunit(name: string, suites: readonly JunitSuite[]): string {
  const allCases = suites.flatMap((suite) => suite.cases);
  const suiteLines = suites.flatMap((suite) => [
    `  <testsuite${totals(suite.name, suite.cases)}>`,
    ...suite.cases.flatMap((each) => caseLines(suite.name, each)),
    "  </testsuite>",
  ]);
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites${totals(name, allCases)}>`];
  return [...head, ...suiteLines, "</testsuites>", ""].join("\n");
}
