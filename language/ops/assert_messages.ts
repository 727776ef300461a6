import { diffArrays } from "diff";
import { PerchError } from "../error.ts";
import { withoutCredentials } from "../policy/http_rules.ts";
import { quoteValue } from "./bad_value.ts";

const CONTEXT_LINES = 2;
const MOST_LINES = 40;
/** The search takes time in the square of this. Past it, every line is shown as changed. */
const MOST_EDITS = 500;

/** The error of an assertion: `assert_eq failed: expected "a", got "b"`. */
export function assertionError(op: string, problem: string): PerchError {
  return new PerchError("assert_failed", `${op} failed: ${problem}`, { op });
}

/** The error of a check that stands as a statement and says no. */
export function failedCheck(op: string, args: readonly string[]): PerchError {
  const asked = args
    .map((text) => ` ${quoteValue(text.includes("://") ? withoutCredentials(text) : text, 200)}`)
    .join("");
  return new PerchError("assert_failed", `${op} failed${asked && ` for${asked}`}`, {
    op,
    help: `to go on either way, write \`if ${op} …\` or assign its answer`,
  });
}

/** What is wrong when `assert_exists` or `assert_not_exists` does not hold. */
export function existenceFailure(op: string, path: string): PerchError {
  return assertionError(
    op,
    `${quoteValue(path)} ${op === "assert_exists" ? "does not exist" : "exists, and should not"}`,
  );
}

/** Each line with `-`, `+` or a blank before it. */
function markLines(expected: string[], actual: string[]): string[] {
  const changes = diffArrays(expected, actual, { maxEditLength: MOST_EDITS });
  const marked = (mark: string, lines: readonly string[]): string[] => lines.map((line) => `${mark} ${line}`);
  if (!changes) return [...marked("-", expected), ...marked("+", actual)];
  return changes.flatMap(({ added, removed, value }) => marked(removed ? "-" : added ? "+" : " ", value));
}

/** The lines that differ, with a little context. */
function lineDiff(expected: string, actual: string): string {
  const [ours = [], theirs = []] = [expected, actual].map((text) => text.replaceAll("\r", "\\r").split("\n"));
  let [start, end] = [0, 0];
  const shortest = Math.min(ours.length, theirs.length);
  while (start < shortest && ours[start] === theirs[start]) start += 1;
  while (start + end < shortest && ours.at(-1 - end) === theirs.at(-1 - end)) end += 1;
  const middle = (lines: readonly string[]): string[] =>
    lines.slice(Math.max(0, start - CONTEXT_LINES), lines.length - end + CONTEXT_LINES);
  const marked = markLines(middle(ours), middle(theirs));
  const isNearChange = (index: number): boolean =>
    marked.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => !line.startsWith(" "));
  const shown = marked.flatMap((line, index) =>
    isNearChange(index) ? [line] : isNearChange(index - 1) ? ["  …"] : [],
  );
  const rest = shown.length > MOST_LINES ? [`  … and ${shown.length - MOST_LINES} more lines`] : [];
  return [`first difference on line ${start + 1} (- expected, + got):`, ...shown.slice(0, MOST_LINES), ...rest].join(
    "\n",
  );
}

export function inequality(actual: string, expected: string): string {
  if (!actual.includes("\n") && !expected.includes("\n"))
    return `expected ${quoteValue(expected)}, got ${quoteValue(actual)}`;
  return `expected ${quoteValue(expected, 200)}, got ${quoteValue(actual, 200)}\n${lineDiff(expected, actual)}`;
}
