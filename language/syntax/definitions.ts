// Lowers what commands, templates, tests and `catch` say about themselves. Bodies wait until every name is known.
import type { Command, Name, Template, TestAllowance, TestSettings } from "../ir.ts";
import { parseDuration } from "../ops/mod.ts";
import type { Span } from "../source.ts";
import { lowerArgs } from "./arguments.ts";
import { expandedText } from "./bare_text.ts";
import { lowerEnvFile } from "./file_scopes.ts";
import { expectForm, TEST_MODIFIERS } from "./forms.ts";
import { extentOf, type Line, lineSpan } from "./lines.ts";
import { lowerNeeds } from "./needs.ts";
import { complain, mention, type Report, syntaxError } from "./report.ts";
import type { Draft, Scope } from "./scope.ts";
import { headLines, impliesProxyArgs, statementLines } from "./short_forms.ts";
import { lowerBlock, lowerDo } from "./statements.ts";
import { COMMAND_NAME, DASHED_NAME, expectName, PLAIN_NAME, writtenName, writtenText } from "./words.ts";

export interface Definition<Node extends Command | Template = Command | Template> {
  readonly node: Draft<Node>;
  /** Its name in its own file. */
  readonly name: string;
  readonly onSignal?: Name;
  /** Its `requires` blocks. */
  readonly requires?: readonly Line[];
  /** Fills in the body. */
  finish(scope: Scope): void;
}

const ALLOWANCES: readonly TestAllowance[] = ["shell", "subprocess", "network", "write"];

export function defineTemplate(line: Line, report: Report): Definition<Template> {
  const name = definedName(line, report);
  const node: Draft<Template> = {
    kind: "template",
    name,
    span: lineSpan(line),
    extent: extentOf(line),
    description: "",
    args: [],
    body: [],
  };
  const modifiers = modifiersOf(line, "template", report);
  return { node, name, finish: readCommon(line, node, modifiers, report) };
}

export function defineCommand(line: Line, kind: "command" | "catch", report: Report): Definition<Command> {
  const name = definedName(line, report);
  const node = blankCommand(line, kind, name);
  const modifiers = modifiersOf(line, kind, report);
  const lowerBody = readCommon(line, node, modifiers, report);
  const finish = (scope: Scope) => {
    node.needs = lowerNeeds(modifiers, scope);
    lowerBody(scope);
  };
  const env: Command["env"][number][] = [];
  let onSignal: Name | undefined;
  node.proxyArgs = impliesProxyArgs(line);
  for (const modifier of modifiers) {
    const keyword = modifier.shape.keyword;
    if (keyword === "arg" || keyword === "description" || keyword === "do") continue;
    const { 1: first, 2: second } = modifier.shape.words;
    if (keyword === "private") node.private = true;
    else if (keyword === "alias") node.aliases = [...(node.aliases ?? []), ...aliasNames(modifier, report)];
    else if (keyword === "proxy_args") node.proxyArgs = true;
    else if (keyword === "test") node.test = testSettings(modifiers, report);
    else if (keyword === "dir") node.dir = first && expandedText(modifier, first);
    else if (keyword === "sources" || keyword === "generates")
      node[keyword] = [
        ...node[keyword],
        ...modifier.shape.words.slice(1).map((token) => expandedText(modifier, token)),
      ];
    else if (keyword === "env_file") node.envFiles = [...(node.envFiles ?? []), ...lowerEnvFile(modifier, report)];
    else if (keyword === "on_signal") onSignal = first && writtenName(modifier, first);
    else if (keyword === "require_os") node.requireOs = [...node.requireOs, ...namesAfterKeyword(modifier)];
    else if (keyword === "require_arch") node.requireArch = [...node.requireArch, ...namesAfterKeyword(modifier)];
    else if (keyword === "env" && second) {
      const variable = expectName(modifier, first, PLAIN_NAME, report);
      if (variable) env.push({ name: variable, value: expandedText(modifier, second) });
    }
  }
  node.env = env;
  return { node, name, onSignal, requires: modifiers.filter((each) => each.shape.keyword === "requires"), finish };
}

/** A `test "…"` block. */
export function defineTest(line: Line, report: Report): Definition<Command> {
  const name = writtenText(line.shape.words[1]);
  const node = blankCommand(line, "test", name);
  const lines = line.body ?? [];
  const firstStatement = lines.findIndex((inner) => !TEST_MODIFIERS.has(inner.shape.keyword ?? ""));
  const count = firstStatement < 0 ? lines.length : firstStatement;
  const modifiers = lines.slice(0, count).filter((inner) => expectForm(inner, "command", report) !== undefined);
  node.test = testSettings(modifiers, report);
  const finish = (scope: Scope) => {
    node.body = lowerBlock(lines.slice(count), scope);
  };
  return { node, name, finish };
}

export function namesAfterKeyword(line: Line): Name[] {
  return line.shape.words.slice(1).map((token) => writtenName(line, token));
}

function aliasNames(line: Line, report: Report): Name[] {
  return line.shape.words.slice(1).flatMap((token) => expectName(line, token, COMMAND_NAME, report) ?? []);
}

function definedName(line: Line, report: Report): string {
  const token = line.shape.words[1];
  const pattern = line.shape.keyword === "catch" ? DASHED_NAME : COMMAND_NAME;
  return expectName(line, token, pattern, report)?.text ?? writtenText(token);
}

function blankCommand(line: Line, kind: Command["kind"], name: string): Draft<Command> {
  return Object.assign(emptyCommand(name, lineSpan(line)), { kind, extent: extentOf(line) });
}

/** A public command that has no modifiers and does nothing. */
export function emptyCommand(name: string, span: Span): Command {
  return {
    kind: "command",
    name,
    span,
    extent: span,
    description: "",
    args: [],
    private: false,
    proxyArgs: false,
    env: [],
    dir: undefined,
    requireOs: [],
    requireArch: [],
    onSignal: undefined,
    needs: [],
    sources: [],
    generates: [],
    test: undefined,
    locals: [],
    body: [],
  };
}

function modifiersOf(opener: Line, context: "command" | "template" | "catch", report: Report): Line[] {
  return headLines(opener).filter((line) => expectForm(line, context, report) !== undefined);
}

/** Reads `description` and `arg`, and gives the function that lowers the body. */
function readCommon(opener: Line, node: Draft<Command> | Draft<Template>, modifiers: readonly Line[], report: Report) {
  const named = (keyword: string) => modifiers.filter((line) => line.shape.keyword === keyword);
  node.description = writtenText(named("description").at(-1)?.shape.words[1]);
  node.args = lowerArgs(named("arg"), node, report);
  const [body, second] = named("do");
  if (second) syntaxError(report, lineSpan(second), `${mention(node.name)} already has a \`do\` block`, "join the two");
  if (opener.body && opener.firstStatement) node.omitsDo = true;
  return (scope: Scope) => {
    const context = node.kind === "test" ? "command" : node.kind;
    if (body) node.body = lowerDo(body, scope);
    else if (opener.firstStatement)
      node.body = lowerDo({ ...opener, body: statementLines(opener, context, scope) }, scope);
  };
}

function testSettings(modifiers: readonly Line[], report: Report): TestSettings {
  const byKeyword = new Map(modifiers.map((line) => [line.shape.keyword, line]));
  const find = (keyword: string) => byKeyword.get(keyword);
  const textOf = (line: Line | undefined) => line && writtenText(line.shape.words[1]);
  const limit = find("test_timeout");
  const timeoutSeconds = limit && parseDuration(textOf(limit) ?? "");
  if (limit && timeoutSeconds === undefined) {
    const message = `${mention(textOf(limit) ?? "")} is not a duration`;
    complain(report, { code: "bad-literal", message, span: lineSpan(limit), help: "write seconds, or `1m30s`" });
  }
  return {
    allow: new Set(ALLOWANCES.filter((allowance) => find(`test_allow_${allowance}`))),
    keepCwd: find("test_keep_cwd") !== undefined,
    confirms: find("test_confirm") !== undefined,
    timeoutSeconds,
    skip: textOf(find("test_skip")),
    xfail: textOf(find("test_xfail")),
  };
}
