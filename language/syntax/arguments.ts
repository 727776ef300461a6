// Lowers `arg` blocks, in their long, one-line and short forms.
import { PerchError } from "../error.ts";
import type { Arg, ArgType, Command, Template } from "../ir.ts";
import { convertArgument } from "../semantics/mod.ts";
import type { Span } from "../source.ts";
import { toText } from "../value.ts";
import { withShorthands } from "./bare_text.ts";
import { expectForm, FORMS } from "./forms.ts";
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { complain, definedTwice, didYouMean, mention, refuse, type Report, syntaxError } from "./report.ts";
import type { Draft } from "./scope.ts";
import type { Token } from "./token.ts";
import { DASHED_NAME, expectName, scalarWord, writtenText } from "./words.ts";

/** The policy flags that no argument may be named after, since a command's own flags win after its name. */
export const RESERVED_ARGUMENTS: readonly string[] = [
  "untrusted",
  "confine",
  "trust-programs",
  "no-shell",
  "no-subprocess",
  "no-network",
  "no-write",
  "no-shell-metachars",
  "no-redirects",
  "allow-bin",
  "allow-host",
  "allow-shell",
  "allow-subprocess",
  "allow-network",
  "allow-write",
  "allow-private-ips",
  "allow-scheme-downgrade",
];

export const ARG_TYPES: readonly ArgType[] = ["string", "int", "float", "bool"];

interface Field {
  readonly line: Line;
  readonly keyword: string;
  readonly values: readonly Token[];
}

/** The arguments that these `arg` lines give a command or template. */
export function lowerArgs(lines: readonly Line[], owner: Command | Template, report: Report): Arg[] {
  if (lines.length === 0) return [];
  const args = new Map<string, Draft<Arg>>();
  for (const line of lines) {
    const arg = lowerArg(line, report);
    if (!arg) continue;
    const earlier = args.get(arg.name);
    if (earlier) complain(report, definedTwice(`the argument ${mention(arg.name)}`, arg.span, earlier.span));
    if (owner.kind === "command" && RESERVED_ARGUMENTS.includes(arg.name)) {
      const message = `an argument may not be named \`${arg.name}\`: it would swallow perch's own --${arg.name}`;
      refuse(report, { code: "duplicate-name", message, span: arg.span, help: "choose another name" });
    }
    checkValues(arg, owner, report);
    args.set(arg.name, arg);
  }
  const all = [...args.values()];
  if (owner.kind === "command" && all.some(({ rest, index }) => rest || index !== undefined))
    checkPositionals(all, report);
  return all;
}

function lowerArg(line: Line, report: Report): Draft<Arg> | undefined {
  const faults = report.fatal.length;
  const name = expectName(line, line.shape.words[1], DASHED_NAME, report)?.text;
  const span = lineSpan(line);
  const fields = inlineFields(line, report);
  line.body?.forEach((inner) => {
    const keyword = expectForm(inner, "arg", report);
    if (keyword !== undefined) fields.push({ line: inner, keyword, values: inner.shape.words.slice(1) });
  });
  const arg: Draft<Arg> = { name: name ?? "", span, type: "string", description: "", optional: false, rest: false };
  fields.forEach((field) => setField(arg, field, report));
  if (report.fatal.length === faults && !fields.some(({ keyword }) => keyword === "type")) {
    syntaxError(
      report,
      span,
      `the argument ${mention(arg.name)} has no type`,
      "add `type string`, `int`, `float` or `bool`",
    );
  }
  return name === undefined ? undefined : arg;
}

/** The fields on the `arg` line itself. */
function inlineFields(line: Line, report: Report): Field[] {
  if (line.shape.words.length <= 2) return [];
  const tokens = line.shape.words.slice(2);
  if (tokens.at(-1)?.bare === "end") tokens.pop();
  const [type, description, surplus] = tokens;
  if (type && !FORMS.arg.has(type.bare ?? "")) {
    const help = "other fields need the long form: `arg NAME type TYPE default VALUE end`";
    if (surplus) syntaxError(report, spanOf(line, surplus), "expected `arg NAME TYPE [TEXT]`", help);
    const short = [{ line, keyword: "type", values: [type] }];
    return description ? [...short, { line, keyword: "description", values: [description] }] : short;
  }
  const fields: Field[] = [];
  for (let at = 0, token = tokens[0]; token; token = tokens[at]) {
    const keyword = token.bare ?? "";
    const form = FORMS.arg.get(keyword);
    let end = at + 1 + (form?.least ?? 0);
    while (keyword === "choices" && end < tokens.length && !FORMS.arg.has(tokens[end]?.bare ?? "")) end++;
    if (!form || end > tokens.length) {
      const message = form ? `expected \`${form.usage}\`` : `${mention(writtenText(token))} is no field of an argument`;
      syntaxError(report, spanOf(line, token), message, didYouMean(keyword, FORMS.arg.keys()));
      break;
    }
    fields.push({ line, keyword, values: tokens.slice(at + 1, end) });
    at = end;
  }
  return fields;
}

function setField(arg: Draft<Arg>, { line, keyword, values }: Field, report: Report): void {
  const value = values[0];
  const text = writtenText(value);
  if (keyword === "optional" || keyword === "rest") arg[keyword] = true;
  else if (keyword === "description") arg.description = text;
  else if (keyword === "choices") arg.choices = [...(arg.choices ?? []), ...values.map(writtenText)];
  else if (!value) return;
  else if (keyword === "default") arg.default = scalarWord(line, withShorthands(value));
  else if (keyword === "index") {
    if (/^\d{1,9}$/.test(text)) arg.index = Number(text);
    else syntaxError(report, spanOf(line, value), "expected a whole number after `index`", "the first positional is 0");
  } else {
    const type = ARG_TYPES.find((known) => known === text);
    if (type) arg.type = type;
    else syntaxError(report, spanOf(line, value), `${mention(text)} is not a type`, "use string, int, float or bool");
  }
}

function checkValues(arg: Arg, owner: Command | Template, report: Report): void {
  const check = (what: string, against: Arg, text: string, span: Span) => {
    try {
      convertArgument(owner, against, text);
    } catch (error) {
      if (!(error instanceof PerchError)) throw error;
      complain(report, { code: "type", message: `${what} cannot be used: ${error.message}`, span });
    }
  };
  if (arg.default?.kind === "literal") check("the default", arg, toText(arg.default.value), arg.default.span);
  for (const choice of arg.choices ?? []) check("a choice", { ...arg, choices: undefined }, choice, arg.span);
}

function checkPositionals(args: readonly Draft<Arg>[], report: Report): void {
  let last = args.reduce((most, { index = -1 }) => Math.max(most, index), -1);
  for (const arg of args) if (arg.rest) arg.index ??= ++last;
  const taken = new Map<number, Arg>();
  for (const arg of args) {
    if (arg.index === undefined) continue;
    const earlier = taken.get(arg.index);
    if (earlier) complain(report, definedTwice(`\`index ${arg.index}\``, arg.span, earlier.span));
    taken.set(arg.index, arg);
    if (arg.rest && arg.index < last) {
      complain(report, { code: "type", message: "only the last positional can be `rest`", span: arg.span });
    }
  }
}
