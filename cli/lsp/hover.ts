import { match } from "ts-pattern";
import type { Hover, Position } from "vscode-languageserver";
import { analyze, CHECK } from "../../analyzer/mod.ts";
import {
  type Abstract,
  AUTO_BOUND,
  canAnalyse,
  formOf,
  originsOf,
  Pattern,
  show,
  type Span,
  spanOf,
  spanText,
  toJson,
  UnknownList,
} from "../../language/mod.ts";
import { displayPath } from "../output/mod.ts";
import { argLine, calleeMarkdown, codeBlock, opMarkdown } from "./describe.ts";
import type { BindingMention, Mention } from "./mentions.ts";
import { covers, mentionAt, offsetOf, rangeOf, type View } from "./view.ts";

const MOST_VALUES = 12;
const LONGEST_VALUE = 200;

export function hoverAt(view: View, position: Position): Hover | undefined {
  const mention = mentionAt(view, position);
  const found = mention
    ? { span: mention.span, value: describe(view, mention) }
    : keywordAt(view, offsetOf(view, position));
  return found && { range: rangeOf(view, found.span), contents: { kind: "markdown", value: found.value } };
}

function keywordAt(view: View, offset: number): { span: Span; value: string } | undefined {
  const placed = view.lines().findLast(({ line }) => line.at <= offset);
  const [first] = placed?.line.shape.words ?? [];
  const form = placed && formOf(placed.line, placed.context);
  if (!first || !form) return undefined;
  const span = spanOf(placed.line, first);
  return covers(view, span, offset) ? { span, value: `${codeBlock(form.usage)}\n\n${form.summary}` } : undefined;
}

function describe(view: View, mention: Mention): string {
  return match(mention)
    .with({ kind: "op" }, ({ op }) => opMarkdown(op))
    .with({ kind: "callee" }, ({ callee }) => calleeMarkdown(callee))
    .with({ kind: "import" }, ({ file }) => codeBlock(displayPath(file.path), "text"))
    .with(
      { kind: "program" },
      ({ bin }) => `A program, started without a shell.${bin ? `\n\n${codeBlock(spanText(bin.span))}` : ""}`,
    )
    .with({ kind: "binding" }, (binding) => describeBinding(view, binding))
    .exhaustive();
}

function describeBinding(view: View, mention: BindingMention): string {
  const { name, owner } = mention;
  const arg = owner?.args.find((each) => each.name === name);
  const head = codeBlock(arg ? argLine(arg) : AUTO_BOUND.has(name) ? `${name}  # auto-bound` : name);
  const values = valuesAt(view, mention);
  if (values.length === 0) return head;
  const more = values.length > MOST_VALUES ? [`and ${values.length - MOST_VALUES} more`] : [];
  return [head, "Possible values:", codeBlock([...values.slice(0, MOST_VALUES), ...more].join("\n"))].join("\n\n");
}

/**
 * The values that the analysis finds for the binding there. In a broken file, it goes by the lines that could be read.
 */
function valuesAt({ loaded }: View, { name, span }: BindingMention): string[] {
  if (!canAnalyse(loaded)) return [];
  const values = new Set<string>();
  analyze(loaded.program, CHECK, {
    onValue(read, at, value) {
      if (read === name && at.file === span.file && at.start === span.start) values.add(showValue(value));
    },
  });
  return [...values];
}

function showValue(value: Abstract): string {
  if (value instanceof UnknownList) return `a list of ${showValue(value.item)}`;
  const whole = toJson(value instanceof Pattern ? show(value) : value);
  const shown = whole.length > LONGEST_VALUE ? `${whole.slice(0, LONGEST_VALUE)}...` : whole;
  const origins = value instanceof Pattern ? originsOf(value).map((origin) => `${origin.source} ${origin.name}`) : [];
  return origins.length > 0 ? `${shown}  # from ${[...new Set(origins)].join(", ")}` : shown;
}
