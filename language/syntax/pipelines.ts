// Programs, and the lines that join them: pipes and chains.
import type { Chain, Clause, EnvSetting, Pipe, ProgramCall } from "../ir.ts";
import { findOp, ops } from "../ops/mod.ts";
import { expandedText, patternWord } from "./bare_text.ts";
import { type Line, spanOf } from "./lines.ts";
import { chainOperator, isPhrase, opCall, ownCall, type Phrase, spanOfPhrase } from "./phrases.ts";
import { isPipeSign, leadsStreams, takeRedirections } from "./redirections.ts";
import { syntaxError } from "./report.ts";
import type { Scope } from "./scope.ts";
import { warnOfShellSyntax } from "./shell_habits.ts";
import { afterLead, type Token } from "./token.ts";
import { CALLEE, writtenText } from "./words.ts";

/** The words of one stage of a pipe, and the line that they stand on. */
export interface Stage {
  readonly line: Line;
  readonly phrase: Phrase;
}

const SETTING = /^([A-Za-z_]\w*)=/;
const NO_SETTINGS: readonly EnvSetting[] = [];

/** `[NAME=WORD…] [exec] PROGRAM WORD…`, with any redirections among the words. */
export function lowerProgram(line: Line, phrase: Phrase, forced: boolean, scope: Scope): ProgramCall | undefined {
  const span = spanOfPhrase(line, phrase);
  const taken = takeRedirections(line, phrase, scope.report);
  if (!taken) return undefined;
  const { words, redirections } = taken;
  const env = leadingSettings(line, words);
  const at = words[env.length]?.bare === "exec" ? env.length + 1 : env.length;
  const program = words[at];
  if (!program) {
    const usual = at > env.length ? "write `exec PROGRAM`" : "to assign, write one `NAME = value` a line";
    const help = words.length === 0 ? 'to empty a file, write `write_file PATH ""`' : usual;
    return syntaxError(scope.report, span, "expected a program to run", help);
  }
  warnOfShellSyntax(line, program, words.slice(at + 1), scope.report);
  const bin = program.text === undefined ? undefined : scope.bins.get(program.text);
  return {
    kind: "program",
    span,
    env,
    program: expandedText(line, program),
    args: words.slice(at + 1).map((token) => patternWord(line, token)),
    forced: forced || at > 0,
    alias: bin?.alias === program.text ? bin : undefined,
    redirections: redirections.length > 0 ? redirections : undefined,
  };
}

function leadingSettings(line: Line, words: readonly Token[]): readonly EnvSetting[] {
  if (!words[0]?.lead.includes("=")) return NO_SETTINGS;
  const settings: EnvSetting[] = [];
  for (const token of words) {
    const text = SETTING.exec(token.lead)?.[1];
    if (text === undefined) break;
    const span = spanOf(line, { start: token.start, end: token.start + text.length });
    settings.push({ name: { text, span }, value: expandedText(line, afterLead(token, text.length + 1)) });
  }
  return settings;
}

/** The phrases between the signs, each with the sign before it. An empty one is reported. */
function divide(
  line: Line,
  phrase: Phrase,
  isSign: (token: Token) => unknown,
  scope: Scope,
): { sign: Token | undefined; phrase: Phrase }[] | undefined {
  const parts: { sign: Token | undefined; phrase: Token[] }[] = [{ sign: undefined, phrase: [] }];
  for (const token of phrase) {
    if (isSign(token)) parts.push({ sign: token, phrase: [] });
    else parts.at(-1)?.phrase.push(token);
  }
  const empty = parts.find((part) => part.phrase.length === 0);
  if (!empty) return parts.flatMap((part) => (isPhrase(part.phrase) ? { ...part, phrase: part.phrase } : []));
  const sign = empty.sign ?? phrase[0];
  const [message, help] = [
    `\`${sign.bare}\` needs a program on each side`,
    `to pass it as an argument, write "${sign.bare}"`,
  ];
  return syntaxError(scope.report, spanOf(line, sign), message, help);
}

export function stagesOf(line: Line, phrase: Phrase, scope: Scope): Stage[] | undefined {
  return divide(line, phrase, isPipeSign, scope)?.map((part) => ({ line, phrase: part.phrase }));
}

function startsWithPrint([{ bare = "" }]: Phrase, scope: Scope): boolean {
  return findOp(bare) === ops.print && !scope.bins.has(bare);
}

function lowerPrint({ line, phrase }: Stage, { report }: Scope): Pipe["print"] {
  const { words = [], redirections = [] } = takeRedirections(line, phrase, report) ?? {};
  const input = redirections.find(({ stream }) => stream === "stdin");
  if (input)
    return syntaxError(report, input.span, "`print` reads no input", "put `<` in quotes if it is meant as text");
  return isPhrase(words) ? { call: opCall(line, words, ops.print), redirections } : undefined;
}

export function lowerStages(span: Pipe["span"], all: readonly Stage[], scope: Scope): Pipe {
  const source = all[0] && startsWithPrint(all[0].phrase, scope) ? all[0] : undefined;
  const stages = all.slice(source ? 1 : 0).flatMap(({ line, phrase }) => lowerProgram(line, phrase, true, scope) ?? []);
  return { kind: "pipe", span, print: source && lowerPrint(source, scope), stages };
}

/** Words that hold a pipe or a redirection, and no chain. */
export function lowerPipeline(line: Line, phrase: Phrase, scope: Scope): ProgramCall | Pipe | undefined {
  if (!phrase.some(isPipeSign) && !startsWithPrint(phrase, scope)) return lowerProgram(line, phrase, true, scope);
  const stages = stagesOf(line, phrase, scope);
  return stages && lowerStages(spanOfPhrase(line, phrase), stages, scope);
}

/** `cd` says nothing, so silencing it changes nothing. */
function isDirectoryChange([name, path, ...rest]: Phrase): boolean {
  const isSilenced = /^(?:2>\/dev\/null)?$/.test(rest.map(writtenText).join(""));
  return name.bare === "cd" && path !== undefined && !leadsStreams([path]) && isSilenced;
}

export function lowerChain(line: Line, phrase: Phrase, scope: Scope): Chain | undefined {
  const links = divide(line, phrase, chainOperator, scope) ?? [];
  const mayPrint = leadsStreams(phrase) || links.some((link) => isDirectoryChange(link.phrase));
  let first: Clause | undefined;
  const rest: Chain["rest"][number][] = [];
  for (const link of links) {
    const clause = lowerClause(line, link.phrase, mayPrint, scope);
    const operator = link.sign && chainOperator(link.sign);
    if (!clause) return undefined;
    if (operator) rest.push({ operator, clause });
    else first = clause;
  }
  return first && { kind: "chain", span: spanOfPhrase(line, phrase), first, rest };
}

function lowerClause(line: Line, phrase: Phrase, mayPrint: boolean, scope: Scope): Clause | undefined {
  const own = leadsStreams(phrase) ? undefined : ownCall(line, phrase, scope);
  if (own?.kind === "command") return own;
  // As a program it would not be found, and the clause behind a `||` would run as if the answer were no.
  if (phrase[0].bare === ops.confirm.name && phrase.length === 2 && !scope.bins.has(ops.confirm.name))
    return opCall(line, phrase, ops.confirm);
  if (isDirectoryChange(phrase)) return opCall(line, [phrase[0], ...phrase.slice(1, 2)], ops.cd);
  if (leadsStreams(phrase) || (mayPrint && startsWithPrint(phrase, scope))) return lowerPipeline(line, phrase, scope);
  return lowerProgram(line, phrase, !CALLEE.test(phrase[0].bare ?? ""), scope);
}
