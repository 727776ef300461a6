import { match } from "ts-pattern";
import { type Block, childBlocks, isPublic, ops, type Statement } from "../../../language/mod.ts";
import type { Evidence } from "../evidence.ts";
import { namesReadBy } from "../mentions.ts";
import type { Problem } from "../problem.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { deadBranches } from "../scripts/conditions.ts";
import { inScripts } from "../scripts/script_evidence.ts";

/** Whether nothing after the statement can run, whatever the values. */
function stops(statement: Statement): boolean {
  if (statement.kind === "op") return statement.op === ops.fail || statement.op === ops.exit;
  if (statement.kind === "assign" || statement.kind === "program") return false;
  const blockStops = (block: Block | undefined): boolean => block?.some(stops) ?? false;
  return match(statement)
    .with({ kind: "return" }, { kind: "break" }, { kind: "continue" }, () => true)
    .with(
      { kind: "if" },
      { kind: "match" },
      (choice) => choice.otherwise !== undefined && childBlocks(choice).every(blockStops),
    )
    .with({ kind: "try" }, ({ body, rescue }) => blockStops(body) && (!rescue || blockStops(rescue.body)))
    .otherwise(() => false);
}

/** A branch that a top-level binding turns off is a setting, not a mistake. */
function isDecidedHere(statement: Statement, { program }: Evidence): boolean {
  const isChoice =
    statement.kind === "if" || statement.kind === "match" || statement.kind === "os" || statement.kind === "arch";
  return isChoice && !namesReadBy(statement).some((name) => program.globals.has(name));
}

/** `followsValues` is off where the known callers need not be the only ones. */
function* deadLines(block: Block, evidence: Evidence, followsValues: boolean, inParallel = false): Generator<Problem> {
  for (const [index, statement] of block.entries()) {
    const visits = followsValues ? evidence.visits.get(statement) : undefined;
    // What follows a line that is itself at fault needs no second report.
    const isSound =
      visits?.every(({ failures }) =>
        failures.every(({ definite, fault, obstacle }) => !definite || (!fault && !obstacle)),
      ) ?? false;
    let isDecided: boolean | undefined;
    for (const child of childBlocks(statement)) {
      const [first] = child;
      // A branch that only fails is a guard against what should not happen.
      if (
        first &&
        !(first.kind === "op" && stops(first)) &&
        isSound &&
        !evidence.visits.has(first) &&
        (isDecided ??= isDecidedHere(statement, evidence))
      ) {
        yield {
          message: "this branch can never run",
          span: first.span,
          notes: [{ span: statement.span, text: "no value that gets here leads into it" }],
          help: "correct the condition, or remove the branch",
        };
      } else yield* deadLines(child, evidence, followsValues, statement.kind === "parallel");
    }
    const next = block[index + 1];
    if (
      !next ||
      inParallel ||
      !(stops(statement) || (isSound && statement.kind === "command" && !evidence.visits.has(next)))
    )
      continue;
    yield {
      message: "this line can never run",
      span: next.span,
      notes: [{ span: statement.span, text: "nothing gets past this" }],
    };
    return;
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
  *check(evidence) {
    const isComplete = !evidence.analysis.activations.some(({ facts }) => facts.some(({ kind }) => kind === "gap"));
    for (const owner of evidence.owners)
      yield* deadLines(owner.body, evidence, isComplete && owner.kind !== "template" && isPublic(owner));
    yield* inScripts(deadBranches)(evidence);
  },
};
