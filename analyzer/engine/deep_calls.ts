// Calls may nest deeper than the JavaScript stack. A call that lies too deep is put off: the walk unwinds, walks that
// callee from a shallow stack, and starts over, this time finding the callee's summary remembered.
import type { Callee } from "./arguments.ts";
import type { Context } from "./context.ts";
import { giveUpOn } from "./give_up.ts";
import { addOutcome, goOn, type Outcome } from "./outcome.ts";
import type { State } from "./state.ts";
import type { Frame, Walk } from "./walk.ts";

/** Statements inside one another, through calls and blocks, that are walked on one stack. */
const MAX_NESTING = 80;
/** A summary that a recursion keeps from being remembered would otherwise be put off for ever. */
const MAX_POSTPONEMENTS = 4;

class Postponed extends Error {
  readonly frame: Frame;
  readonly walkCallee: () => void;

  constructor(frame: Frame, walkCallee: () => void) {
    super("a deep call is put off");
    this.frame = frame;
    this.walkCallee = walkCallee;
  }
}

export function postponeIfDeep(walk: Walk, memo: { postponed: number }, walkCallee: () => void): void {
  if (walk.nesting < MAX_NESTING || memo.postponed === MAX_POSTPONEMENTS) return;
  memo.postponed += 1;
  throw new Postponed(walk.frame, walkCallee);
}

/** Makes this the current frame again, with its callers as the active ones. */
function resumeIn(walk: Walk, frame: Frame): void {
  const stackOf = ({ activation }: Frame): Frame[] | undefined => walk.memos.get(activation.callee)?.active;
  for (let open = walk.frame; open.parent; open = open.parent) stackOf(open)?.splice(0);
  for (let open = frame; open.parent; open = open.parent) stackOf(open)?.unshift(open);
  walk.frame = frame;
  walk.nesting = 0;
}

/** Walks an entry's body. If even so it nests deeper than the stack allows, nothing is known of it. */
export function walkDeeply(callee: Callee, state: State, context: Context, walkBody: () => Outcome): Outcome {
  const { walk } = context;
  const { frame } = walk;
  const { visit } = frame;
  const pending: Postponed[] = [];
  for (;;) {
    const next = pending.at(-1);
    resumeIn(walk, next?.frame ?? frame);
    frame.visit = visit;
    try {
      if (!next) return walkBody();
      next.walkCallee();
      pending.pop();
    } catch (thrown) {
      if (thrown instanceof Postponed) pending.push(thrown);
      else if (thrown instanceof RangeError) break;
      else throw thrown;
    }
  }
  resumeIn(walk, frame);
  frame.visit = visit;
  const lost = callee.body.map((statement) =>
    giveUpOn(statement, { span: statement.span, op: callee.name }, state, context),
  );
  return lost.reduce((all, each) => addOutcome(context, all, each), goOn(state));
}
