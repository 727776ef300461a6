// The `indentation` warning: places where the layout shows another structure than the `end`s give.
import { type Line, lineSpan } from "./lines.ts";
import { isArm } from "./outline.ts";
import { mention, type Report } from "./report.ts";

/** Warns at most once a block, and not again inside a stretch that is simply not indented. */
export function checkIndentation(lines: readonly Line[], report: Report, flatAt = -1): void {
  lines.forEach((opener) => {
    if (!opener.body) return;
    const fault = opener.indent === flatAt ? undefined : firstFault(opener, opener.body);
    if (fault) {
      report.diagnostics.push({
        severity: "warning",
        code: "indentation",
        message: `${fault.problem} the ${mention(opener.shape.keyword ?? "pipe")} block`,
        span: lineSpan(fault.line),
        help: "only `end` closes a block: move the `end`, or run `perch --fmt`",
        notes: [{ span: lineSpan(opener), text: "the block opens here" }],
      });
    }
    const flat = opener.indent === flatAt || fault?.line.indent === opener.indent;
    checkIndentation(opener.body, report, flat ? opener.indent : -1);
  });
}

function firstFault(opener: Line, body: readonly Line[]): { line: Line; problem: string } | undefined {
  // Pins say which `bin` they belong to by their order.
  if (opener.shape.keyword === "bin") return undefined;
  let previous: Line | undefined;
  for (let at = 0; at < body.length; at++) {
    const line = body[at] as Line;
    if (isArm(line, opener)) {
      const aligned = opener.shape.keyword === "match" ? line.indent >= opener.indent : line.indent === opener.indent;
      if (!aligned) return { line, problem: "this line is not aligned with its owner," };
      previous = undefined;
      continue;
    }
    if (line.indent <= opener.indent) return { line, problem: "this line looks as if it were outside, but is inside" };
    if (previous && line.indent > previous.indent) {
      return { line, problem: "this line is indented further than the one before it in" };
    }
    previous = line;
  }
  const { end } = opener;
  return end && end.indent !== opener.indent ? { line: end, problem: "this `end` is not aligned with" } : undefined;
}
