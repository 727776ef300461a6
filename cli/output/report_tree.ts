import type { ReportNode, Step } from "../../interpreter/mod.ts";
import type { Colors } from "./colors.ts";
import { escapeText } from "./escape.ts";

const RULE_WIDTH = 64;

/** A heading: `── title ────`. */
export function ruleLine(title: string): string {
  return `${`── ${title} `.padEnd(RULE_WIDTH, "─")}\n`;
}

export function durationText(ms: number): string {
  if (ms < 1) return `${Math.round(ms * 1000)}µs`;
  return ms < 999.5 ? `${Math.round(ms)}ms` : `${(ms / 1000).toFixed(2)}s`;
}

/** A step as it could be written in a file, with its arguments filled in. */
export function stepText({ name, args, capture }: Step): string {
  const quoted = args.map((arg) => (/^[^\s"'`#\\]+$/.test(arg) ? arg : `"${arg.replace(/["\\]/g, "\\$&")}"`));
  return escapeText([...(capture ? [capture, "="] : []), name, ...quoted].join(" "));
}

function nodeText({ step, outcome, children }: ReportNode, colors: Colors): string {
  if (!outcome || outcome.skipped) return colors.dim(`- ${stepText(step)}`);
  const { error, ms } = outcome;
  const line = `${error ? colors.red("✗") : colors.green("✓")} ${stepText(step)} ${colors.dim(`(${durationText(ms)})`)}`;
  const arisesHere = error && !children.some((child) => child.outcome?.error?.message === error.message);
  return arisesHere ? `${line} ${colors.red(`${error.kind}: ${escapeText(error.message)}`)}` : line;
}

/** The steps of a run as a tree. An error is spelled out where it arose. */
export function renderReportTree(roots: readonly ReportNode[], colors: Colors): string {
  const lines: string[] = [];
  function visit(nodes: readonly ReportNode[], indent: string, omitted = 0): void {
    for (const node of nodes) {
      const last = node === nodes.at(-1) && omitted === 0;
      lines.push(`${indent}${last ? "└─" : "├─"} ${nodeText(node, colors)}\n`);
      visit(node.children, indent + (last ? "   " : "│  "), node.omitted);
    }
    if (omitted === 0) return;
    const note = `… ${omitted} more step${omitted === 1 ? "" : "s"}; --trace lists them all`;
    lines.push(`${indent}└─ ${colors.dim(note)}\n`);
  }
  visit(roots, "");
  return lines.join("");
}
