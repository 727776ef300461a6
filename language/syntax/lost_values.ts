// Finds the reads of a name that was last assigned in `parallel`, whose branches keep their values to themselves.
import { PerchError } from "../error.ts";
import type { Block, Command, Global, Placeholder, Statement, Template } from "../ir.ts";
import { type Span, spanText } from "../source.ts";
import { complain, mention, type Report } from "./report.ts";
import { childBlocks, walkCalls, walkParts, walkStatements } from "./walk.ts";

/** Each name whose value was lost on every path to here, with the assignment that gave it. */
type Lost = Map<string, Span>;

interface Search {
  readonly globals: ReadonlyMap<string, Global>;
  readonly report: Report;
  readonly reads: Set<Span>;
}

const HELP = "assign it before or after the block, or have the branch write a file";
const problem = (name: string): string =>
  `${mention(name)} was assigned in \`parallel\`, and that value stays in its branch`;

export function lostValueError(name: string, span: Span): PerchError {
  return new PerchError("unresolved_var", problem(name), { span, help: HELP });
}

function boundBy(statement: Statement): string | undefined {
  if (statement.kind === "assign" || statement.kind === "for_each") return statement.name.text;
  return statement.kind === "try" ? statement.rescue?.name : undefined;
}

/** Forgets what these statements, or anything that they call, may assign. */
function forgetAssigned(block: Block, lost: Lost): void {
  const bodies = new Set([block]);
  for (const body of bodies) {
    if (lost.size === 0) return;
    walkStatements(body, (statement) => {
      lost.delete(boundBy(statement) ?? "");
      walkCalls(statement, (callee) => bodies.add(callee.body));
    });
  }
}

function reportReads(statement: Statement, lost: Lost, { globals, report, reads }: Search): void {
  const check = ({ name, span }: Placeholder): void => {
    const assignment = lost.get(name);
    // A top-level binding shows through wherever no assignment hides it, so there a run has a value to give.
    if (!assignment || globals.has(name)) return;
    const notes = [{ span: assignment, text: "assigned here" }];
    complain(report, { code: "unresolved-name", message: problem(name), span, help: HELP, notes });
    reads.add(span);
  };
  walkParts(statement, (part) => {
    if (part.kind === "name" || part.kind === "placeholder" || part.kind === "lookup") check(part);
    else if (part.kind === "interpolated") for (const each of part.parts) if (typeof each !== "string") check(each);
  });
}

function searchBlock(block: Block, lost: Lost, search: Search): void {
  for (const statement of block) {
    const isParallel = statement.kind === "parallel" || (statement.kind === "for_each" && !!statement.parallel);
    if (lost.size > 0 && statement.kind === "assign") reportReads(statement, lost, search);
    if (lost.size > 0 && !isParallel) forgetAssigned([statement], lost);
    if (lost.size > 0 && statement.kind !== "assign") reportReads(statement, lost, search);
    const blocks = statement.kind === "parallel" ? statement.body.map((branch) => [branch]) : childBlocks(statement);
    const inside = statement.kind === "for_each" ? [...lost].filter(([name]) => name !== statement.name.text) : lost;
    for (const inner of blocks) searchBlock(inner, new Map(inside), search);
    if (!isParallel) continue;
    walkStatements(statement.body, (inner) => {
      if (inner.kind === "assign") lost.set(inner.name.text, inner.name.span);
    });
  }
}

/** Reports each such read, and gives their places, at which a run fails. */
export function findLostReads(
  owners: readonly (Command | Template)[],
  globals: ReadonlyMap<string, Global>,
  report: Report,
): Set<Span> {
  const reads = new Set<Span>();
  for (const { body, extent } of owners)
    if (spanText(extent).includes("parallel")) searchBlock(body, new Map(), { globals, report, reads });
  return reads;
}
