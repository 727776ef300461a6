import { type Block, childBlocks, isPublic, type Statement } from "../../../language/mod.ts";
import type { Failure } from "../../facts.ts";
import type { Evidence } from "../evidence.ts";
import { namesReadBy, type Owner } from "../mentions.ts";
import type { Problem } from "../problem.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { deadBranches } from "../scripts/dead_branches.ts";
import { inScripts } from "../scripts/script_evidence.ts";

/** Whether nothing after the statement can run, whatever the values. */
function stops(statement: Statement): boolean {
  const { kind } = statement;
  if (kind === "op") return statement.op.neverReturns;
  if (kind === "if" || kind === "match")
    return statement.otherwise !== undefined && childBlocks(statement).every(blockStops);
  if (kind === "try") return blockStops(statement.body) && (!statement.rescue || blockStops(statement.rescue.body));
  return kind === "return" || kind === "break" || kind === "continue";
}

const blockStops = (block: Block): boolean => block.some(stops);

/** What follows a line that is itself at fault needs no second report. */
function isReachedAndSound(statement: Statement, owner: Owner, { visits }: Evidence): boolean {
  const isSound = ({ definite, fault, obstacle }: Failure): boolean => !definite || (!fault && !obstacle);
  return visits.of(statement, owner)?.every(({ failures }) => failures.every(isSound)) ?? false;
}

/** A branch that a top-level binding turns off is a setting, not a mistake. */
function isDecidedHere(statement: Statement, { program }: Evidence): boolean {
  const isChoice =
    statement.kind === "if" || statement.kind === "match" || statement.kind === "os" || statement.kind === "arch";
  return isChoice && !namesReadBy(statement).some((name) => program.globals.has(name));
}

/** Whether no value gets past `by` to the line. That is not asked where the known callers need not be the only ones. */
function isCutOff(line: Statement, by: Statement, owner: Owner, evidence: Evidence): boolean {
  const followsValues = evidence.gaps.length === 0 && owner.kind !== "template" && isPublic(owner);
  return followsValues && !evidence.visits.isReached(line, owner) && isReachedAndSound(by, owner, evidence);
}

/** Adds the lines of a block in `owner` that can never run to `problems`. */
function findDeadLines(block: Block, owner: Owner, evidence: Evidence, problems: Problem[], inParallel = false): void {
  for (let at = 0; at < block.length; at += 1) {
    const statement = block[at] as Statement;
    let isDecided: boolean | undefined;
    const children = childBlocks(statement);
    for (let index = 0; index < children.length; index += 1) {
      const child = children[index] as Block;
      const first = child[0];
      // A branch that only fails is a guard against what should not happen.
      if (
        first &&
        !(first.kind === "op" && stops(first)) &&
        isCutOff(first, statement, owner, evidence) &&
        (isDecided ??= isDecidedHere(statement, evidence))
      ) {
        problems.push({
          message: "this branch can never run",
          span: first.span,
          notes: [{ span: statement.span, text: "no value that gets here leads into it" }],
          help: "correct the condition, or remove the branch",
        });
      } else findDeadLines(child, owner, evidence, problems, statement.kind === "parallel");
    }
    const next = block[at + 1];
    if (!next || inParallel) continue;
    if (stops(statement) || (statement.kind === "command" && isCutOff(next, statement, owner, evidence))) {
      const notes = [{ span: statement.span, text: "nothing gets past this" }];
      return void problems.push({ message: "this line can never run", span: next.span, notes });
    }
  }
}

export const unreachable: CheckRule = {
  code: "unreachable",
  severity: "warning",
  summary: "A line can never run.",
  explanation:
    "It follows `fail`, `exit`, `return`, `break`, `continue` or a command that never returns, or lies in a branch that an earlier condition rules out. A branch that a top-level binding turns off is not reported. In a script it is a branch or loop that no value enters, or a `case` pattern that an earlier one covers; there, a variable with one literal value is taken for a setting.",
  help: "remove it, or move it before the line that stops",
  example: inCommand('fail "not yet"', 'print "built"'),
  check(evidence) {
    const problems: Problem[] = [];
    for (const owner of evidence.owners) findDeadLines(owner.body, owner, evidence, problems);
    return [...problems, ...inScripts(deadBranches)(evidence)];
  },
};
