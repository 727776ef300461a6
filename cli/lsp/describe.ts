// What hovers and completions say, as Markdown. Text from a file goes into code blocks only, so it stays text.
import { type Arg, type Op, opUsage, spanText } from "../../language/mod.ts";
import { describeOp } from "../help/op_facts.ts";
import { escapeLines } from "../output/mod.ts";
import type { Owner } from "./mentions.ts";

export function codeBlock(text: string, language = "perch"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${escapeLines(text)}\n${fence}`;
}

function listed(label: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${label}: ${items.map((item) => `\`${item}\``).join(", ")}`] : [];
}

export function opSignature(op: Op): string {
  return op.result === "none" ? opUsage(op) : `${opUsage(op)} -> ${op.result}`;
}

export function opMarkdown(op: Op): string {
  const { effects, refused_by } = describeOp(op);
  return [
    codeBlock(opSignature(op)),
    op.summary,
    ...(effects.length > 0 ? listed("Effects", effects) : ["No effects."]),
    ...listed("Refused by", refused_by),
    ...listed("Raises", op.raises),
    codeBlock(op.example),
  ].join("\n\n");
}

export function argLine(arg: Arg): string {
  const fields = [
    `arg ${arg.name} ${arg.type}`,
    arg.index !== undefined && `index ${arg.index}`,
    arg.rest && "rest",
    arg.optional && "optional",
    arg.default && `default ${spanText(arg.default.span)}`,
    arg.choices && `choices ${arg.choices.map((choice) => JSON.stringify(choice)).join(" ")}`,
    arg.description !== "" && ` # ${arg.description}`,
  ];
  return fields.filter((field) => typeof field === "string").join(" ");
}

export function calleeMarkdown({ kind, name, description, args }: Owner): string {
  const head = `${kind} ${name}${description === "" ? "" : `  # ${description}`}`;
  return codeBlock([head, ...args.map((arg) => `    ${argLine(arg)}`)].join("\n"));
}
