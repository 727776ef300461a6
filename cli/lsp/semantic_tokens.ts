// Colours. The grammar gives keywords, text and comments; the IR says what each name turned out to be.
import { match } from "ts-pattern";
import { type SemanticTokens, SemanticTokensBuilder } from "vscode-languageserver";
import {
  AUTO_BOUND,
  chainOperator,
  formOf,
  FORMS,
  isPipeSign,
  isScalar,
  type PlacedLine,
  redirectionSign,
  type Span,
  spanOf,
} from "../../language/mod.ts";
import type { Mention } from "./mentions.ts";
import { positionAt, type View } from "./view.ts";

const TYPES = [
  "keyword",
  "comment",
  "string",
  "number",
  "operator",
  "function",
  "macro",
  "method",
  "variable",
  "parameter",
] as const;
const MODIFIERS = ["declaration", "defaultLibrary"];
const DECLARATION = 1;
const BUILT_IN = 2;

export const LEGEND = { tokenTypes: [...TYPES], tokenModifiers: MODIFIERS };

type Paint = readonly [span: Span, type: (typeof TYPES)[number], modifiers?: number];

export function semanticTokens(view: View): SemanticTokens {
  const { root } = view.loaded.program;
  // Tokens may not overlap, so each character gets one style, and later paint covers earlier.
  const styles = new Uint8Array(root.text.length + 1);
  const paint = ([{ file, start, end }, type, modifiers = 0]: Paint) => {
    if (file === root) styles.fill(((TYPES.indexOf(type) + 1) << MODIFIERS.length) | modifiers, start, end);
  };
  for (const placed of view.lines()) for (const each of linePaint(placed)) paint(each);
  for (const each of view.mentions().flatMap(mentionPaint)) paint(each);

  const builder = new SemanticTokensBuilder();
  for (let start = 0, end = 0; start < root.text.length; start = end) {
    const style = root.text[start] === "\n" ? 0 : (styles[start] ?? 0);
    end = start + 1;
    if (style === 0) continue;
    while (styles[end] === style && root.text[end] !== "\n") end++;
    const { line, character } = positionAt(view, root, start);
    builder.push(line, character, end - start, (style >> MODIFIERS.length) - 1, style % (1 << MODIFIERS.length));
  }
  return { data: builder.build().data };
}

function* linePaint({ line, context, role }: Pick<PlacedLine, "line" | "context" | "role">): Generator<Paint> {
  const { tokens, operator, subject, comment, kind } = line.shape;
  const keyword = line.shape.keyword;
  const leads = role !== "statement" || formOf(line, context) !== undefined || keyword === "exec";
  const inline = line.body ? undefined : line.firstStatement;
  const isCall =
    (context === "body" || context === "pipe" || kind === "assignment") && (kind !== "conditional" || operator < 0);
  if (inline) yield* linePaint({ line: inline, role, context: "body" });
  for (const [index, token] of tokens.entries()) {
    if (inline && line.at + token.start >= inline.at) break;
    const span = spanOf(line, token);
    const sign = isCall ? redirectionSign(token) : undefined;
    const bare = token.bare ?? "";
    const isLet = kind === "assignment" && index < operator - 1;
    const isPipe = bare === "pipe" && line.body !== undefined;
    if ((index === 0 && leads) || index < subject || isLet || isPipe || isMinorKeyword(bare, context, keyword))
      yield [span, "keyword"];
    else if (index === operator || chainOperator(token) || (isCall && isPipeSign(token)) || (inline && bare === "="))
      yield [span, "operator"];
    else if (isScalar(token)) yield [span, "number"];
    else if (token.quoted) yield [span, "string"];
    if (sign) yield [{ ...span, end: sign.endsWith("&") ? span.end : span.start + sign.length }, "operator"];
    for (const part of token.parts) if (typeof part !== "string") yield [spanOf(line, part), "variable"];
  }
  if (comment) yield [spanOf(line, comment), "comment"];
}

/** The words that a form has after its first. */
function isMinorKeyword(word: string, context: PlacedLine["context"], keyword: string | undefined): boolean {
  if (keyword === "arg" && context !== "body") return FORMS.arg.has(word) || word === "end";
  if (keyword === "env_file" && context !== "body") return word === "optional";
  if (keyword === "import" && word === "dir") return context === "file";
  if (keyword === "for_each") return word === "in";
  if (keyword === "parallel") return word === "for_each" || word === "in";
  return (
    (context === "requires" || keyword === "import" || keyword === "include") && (word === "as" || word === "optional")
  );
}

function mentionPaint(mention: Mention): Paint[] {
  const { span } = mention;
  return match<Mention, Paint[]>(mention)
    .with({ kind: "op" }, () => [[span, "function", BUILT_IN]])
    .with({ kind: "program" }, () => [[span, "method"]])
    .with({ kind: "callee" }, ({ callee, defines }) => [
      [span, callee.kind === "template" ? "macro" : "function", defines ? DECLARATION : 0],
    ])
    .with({ kind: "binding" }, ({ name, owner, defines }) => {
      // A `rescue` without a name defines `err` at its own keyword, which must still be coloured as a keyword.
      if (defines && !span.file.text.startsWith(name, span.start)) return [];
      const type = owner?.args.some((arg) => arg.name === name) ? "parameter" : "variable";
      return [[span, type, defines ? DECLARATION : type === "variable" && AUTO_BOUND.has(name) ? BUILT_IN : 0]];
    })
    .with({ kind: "import" }, () => [])
    .exhaustive();
}
