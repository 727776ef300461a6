// Calls may nest deeper than the JavaScript stack. A call that lies too deep is put off: the analysis unwinds, evaluates that
// callee from a shallow stack, and starts over, this time finding the callee's summary remembered.
import type { State } from "../domain/state.ts";
import type { Callee } from "../perch/arguments.ts";
import type { Analysis, Frame } from "./analysis.ts";
import { addCompletion, type Completion, goOn } from "./completion.ts";
import type { Context } from "./context.ts";
import { havocStatement } from "./havoc.ts";

/** Statements inside one another, through calls and blocks, that are evaluated on one stack. */
const MAX_NESTING = 80;
/** A summary that a recursion keeps from being remembered would otherwise be put off for ever. */
const MAX_POSTPONEMENTS = 4;

class Postponed extends Error {
  readonly frame: Frame;
  readonly evaluateCallee: () => void;

  constructor(frame: Frame, evaluateCallee: () => void) {
    super("a deep call is put off");
    this.frame = frame;
    this.evaluateCallee = evaluateCallee;
  }
}

export function postponeIfDeep(analysis: Analysis, table: { postponed: number }, evaluateCallee: () => void): void {
  if (analysis.nesting < MAX_NESTING || table.postponed === MAX_POSTPONEMENTS) return;
  table.postponed += 1;
  throw new Postponed(analysis.frame, evaluateCallee);
}

/** Makes this the current frame again, with its callers as the active ones. */
function resumeIn(analysis: Analysis, frame: Frame): void {
  const stackOf = ({ activation }: Frame): Frame[] | undefined => analysis.summaries.get(activation.callee)?.active;
  for (let open = analysis.frame; open.parent; open = open.parent) stackOf(open)?.splice(0);
  for (let open = frame; open.parent; open = open.parent) stackOf(open)?.unshift(open);
  analysis.frame = frame;
  analysis.nesting = 0;
}

/** Evaluates an entry's body. If even so it nests deeper than the stack allows, nothing is known of it. */
export function evaluateDeeply(
  callee: Callee,
  state: State,
  context: Context,
  evaluateBody: () => Completion,
): Completion {
  const { analysis } = context;
  const { frame } = analysis;
  const { visit } = frame;
  const pending: Postponed[] = [];
  for (;;) {
    const next = pending.at(-1);
    resumeIn(analysis, next?.frame ?? frame);
    frame.visit = visit;
    try {
      if (!next) return evaluateBody();
      next.evaluateCallee();
      pending.pop();
    } catch (thrown) {
      if (thrown instanceof Postponed) pending.push(thrown);
      else if (thrown instanceof RangeError) break;
      else throw thrown;
    }
  }
  resumeIn(analysis, frame);
  frame.visit = visit;
  const lost = callee.body.map((statement) =>
    havocStatement(statement, { span: statement.span, op: callee.name }, state, context),
  );
  return lost.reduce((all, each) => addCompletion(context, all, each), goOn(state));
}
