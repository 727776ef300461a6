// The words of a line that lead a program's streams elsewhere.
import type { Redirection } from "../ir.ts";
import { expandedText } from "./bare_text.ts";
import { AS_TEXT } from "./leftovers.ts";
import { type Line, spanOf } from "./lines.ts";
import { mention, type Report, syntaxError } from "./report.ts";
import { afterLead, isBare, piecesOf, type Token } from "./token.ts";

const OPERATOR = /^(?:\d?[<>]|&>)[<>&|]*/;
const TO_FILE: ReadonlyMap<string, Pick<Redirection, "stream" | "append">> = new Map([
  ["<", { stream: "stdin" }],
  [">", { stream: "stdout" }],
  ["1>", { stream: "stdout" }],
  ["&>", { stream: "stdout" }],
  ["2>", { stream: "stderr" }],
  [">>", { stream: "stdout", append: true }],
  ["1>>", { stream: "stdout", append: true }],
  ["&>>", { stream: "stdout", append: true }],
  ["2>>", { stream: "stderr", append: true }],
]);
const TO_OTHER_OUTPUT: ReadonlyMap<string | undefined, Redirection["stream"]> = new Map([
  ["2>&1", "stderr"],
  [">&2", "stdout"],
  ["1>&2", "stdout"],
]);

export function isPipeSign({ bare }: Token): boolean {
  return bare === "|";
}

/** The operator that a word starts with, whether or not perch has it. */
export function redirectionSign({ lead }: Token): string | undefined {
  return OPERATOR.exec(lead)?.[0];
}

/** Whether these words hold a pipe or a redirection. */
export function leadsStreams(tokens: readonly Token[]): boolean {
  return tokens.some((token) => isPipeSign(token) || redirectionSign(token) !== undefined);
}

/** `<b>` and `>=1.2` would name files that nobody meant. */
function looksLikeText(target: Token, touches: boolean): boolean {
  const hasSign = piecesOf(target).some((piece) => isBare(piece) && /[<>|*]|^&/.test(piece.bare));
  return hasSign || (touches && target.lead.startsWith("="));
}

/** Divides a call's words into its own and its redirections. A fault is reported. */
export function takeRedirections(
  line: Line,
  tokens: readonly Token[],
  report: Report,
): { words: readonly Token[]; redirections: Redirection[] } | undefined {
  if (!line.shape.hasSigns) return { words: tokens, redirections: [] };
  const words: Token[] = [];
  const redirections: Redirection[] = [];
  for (let at = 0, token = tokens[0]; token; token = tokens[++at]) {
    const sign = redirectionSign(token);
    const joined = TO_OTHER_OUTPUT.get(token.bare);
    if (sign === undefined) words.push(token);
    else if (joined) redirections.push({ span: spanOf(line, token), stream: joined });
    else {
      const form = TO_FILE.get(sign);
      const touches = token.bare !== sign;
      const target = touches ? afterLead(token, sign.length) : tokens[++at];
      const span = spanOf(line, token, target);
      if (!form) {
        const help = `the redirections are \`< F\`, \`> F\`, \`>> F\`, \`2> F\`, \`2>> F\`, \`2>&1\` and \`>&2\`; ${AS_TEXT}`;
        return syntaxError(
          report,
          spanOf(line, token),
          `${mention(token.lead)} is no redirection that perch has`,
          help,
        );
      }
      if (!target || looksLikeText(target, touches))
        return syntaxError(report, span, `expected one file after \`${sign}\``, AS_TEXT);
      redirections.push({ span, ...form, target: expandedText(line, target) });
      if (sign.startsWith("&")) redirections.push({ span, stream: "stderr" });
    }
  }
  return { words, redirections };
}
