// Warns of words that a shell would take for syntax, and that perch passes on as they are.
import { spanText } from "../source.ts";
import { AS_TEXT } from "./leftovers.ts";
import { type Line, spanOf } from "./lines.ts";
import type { Report } from "./report.ts";
import { isBare, piecesOf, type Token } from "./token.ts";

type Habit = readonly [sign: RegExp, instead: string];

/** In the bare text of an argument. */
const OPERATORS: readonly Habit[] = [
  [/\$\(/, "assign the output first, as in `x = PROGRAM …`"],
  [/\|\||&&/, "put blanks around it"],
  [/\|/, "put blanks around a pipe's `|`"],
  [/(?<=\w)>>?(?=[\w./]|$)/, "put a blank before a redirection"],
  [/^&$/, "run programs side by side in a `parallel` block"],
];

/** In an argument as it is written. */
const ARGUMENTS: readonly Habit[] = [
  [/(?<!\\);$/, "put a blank before it"],
  [/^~$/, "write `~/` for the home directory"],
];

/** In the place of a program's name, as it is written. */
const OPENERS: readonly Habit[] = [
  [/^\(/, "leave the brackets out: a `cd` holds only to the end of its line"],
  [/^\{$/, "give each statement a line of its own"],
  [/^!$/, "write `if not …`, or `assert not …`"],
  [/^\[\[$/, "write an `if` block"],
];

/** A whole word, or the start of a path. Inside longer text, a `$` is more often meant for the program. */
const QUOTED_VARIABLE = /^"\$([A-Za-z_]\w*)["/]/;

function findHabit(texts: readonly string[], habits: readonly Habit[]): { sign: string; instead: string } | undefined {
  for (const [pattern, instead] of habits) {
    const sign = texts.map((text) => pattern.exec(text)?.[0]).find(Boolean);
    if (sign !== undefined) return { sign, instead };
  }
  return undefined;
}

function warn(line: Line, token: Token, report: Report, message: string, help: string): void {
  report.diagnostics.push({ severity: "warning", code: "bad-literal", message, span: spanOf(line, token), help });
}

/** Warns of `"$NAME"`, which a shell fills in. */
export function warnOfQuotedVariable(line: Line, token: Token, report: Report): void {
  const start = token.parts[0];
  if (typeof start !== "string" || !start.startsWith("$")) return;
  const name = QUOTED_VARIABLE.exec(spanText(spanOf(line, token)))?.[1];
  if (name === undefined) return;
  const help = `write \`\${${name}}\` for the value, or single quotes for the text`;
  warn(line, token, report, `\`$${name}\` stays as it is, because it is quoted`, help);
}

function warnOfArgument(line: Line, token: Token, report: Report): void {
  const written = line.file.text.slice(line.at + token.start, line.at + token.end);
  // Every habit has one of these signs. The `$` of a placeholder is none.
  if (!/\$(?!\{)|[|>&;~]/.test(written)) return;
  const bare = piecesOf(token).flatMap((piece) => (isBare(piece) ? piece.bare : []));
  const habit = findHabit(bare, OPERATORS) ?? findHabit([written], ARGUMENTS);
  if (habit)
    warn(line, token, report, `this \`${habit.sign}\` reaches the program as text`, `${habit.instead}, or ${AS_TEXT}`);
}

export function warnOfShellSyntax(line: Line, program: Token, args: readonly Token[], report: Report): void {
  const opener = /^[({![]/.test(program.lead) ? findHabit([program.lead], OPENERS) : undefined;
  if (opener) warn(line, program, report, `this \`${opener.sign}\` is taken for a program's name`, opener.instead);
  if (!line.shape.hasSigns) return;
  if (!opener) warnOfArgument(line, program, report);
  args.forEach((token, index) => {
    warnOfArgument(line, token, report);
    // After `-c` or `-e` comes code, which has variables of its own.
    if (index === 0 || !/^-\w*[ce]$/.test(args[index - 1]?.bare ?? "") || program.bare === "test")
      warnOfQuotedVariable(line, token, report);
  });
}
