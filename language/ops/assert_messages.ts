import { PerchError } from "../error.ts";
import { withoutCredentials } from "../policy/http_rules.ts";
import { quoteValue } from "./bad_value.ts";

const CONTEXT_LINES = 2;
const MOST_LINES = 40;
const LARGEST_TABLE = 250_000;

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

/** Each line with `-`, `+` or a blank before it, keeping a longest common run. */
function markLines(expected: readonly string[], actual: readonly string[]): string[] {
  const width = actual.length + 1;
  const isSmall = expected.length * actual.length <= LARGEST_TABLE;
  const table = new Uint32Array(isSmall ? (expected.length + 1) * width : 0);
  const common = (row: number, column: number): number => table[row * width + column] ?? 0;
  for (let row = isSmall ? expected.length - 1 : -1; row >= 0; row -= 1) {
    for (let column = actual.length - 1; column >= 0; column -= 1) {
      table[row * width + column] =
        expected[row] === actual[column]
          ? common(row + 1, column + 1) + 1
          : Math.max(common(row + 1, column), common(row, column + 1));
    }
  }
  const marked: string[] = [];
  for (let row = 0, column = 0; row < expected.length || column < actual.length;) {
    if (expected[row] === actual[column]) {
      marked.push(`  ${expected[row++]}`);
      column += 1;
    } else if (
      row < expected.length &&
      (column === actual.length || common(row + 1, column) >= common(row, column + 1))
    )
      marked.push(`- ${expected[row++]}`);
    else marked.push(`+ ${actual[column++]}`);
  }
  return marked;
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
