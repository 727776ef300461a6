// Calls may nest deeper than the JavaScript stack. A call that lies too deep is put off: the analysis unwinds, evaluates that
// callee from a shallow stack, and starts over, this time finding the callee's summary remembered.
import { isStackOverflow } from "../../language/mod.ts";
import type { Analysis, Frame } from "./analysis.ts";
import type { Completion } from "./completion.ts";
import { MAX_NESTING, MAX_POSTPONEMENTS } from "./limits.ts";

class Postponed extends Error {
  readonly frame: Frame;
  readonly evaluateCallee: () => void;

  constructor(frame: Frame, evaluateCallee: () => void) {
    super("a deep call is put off");
    this.frame = frame;
    this.evaluateCallee = evaluateCallee;
  }
}

export function postponeIfDeep(analysis: Analysis, callee: { postponed: number }, evaluateCallee: () => void): void {
  if (analysis.nesting < MAX_NESTING || callee.postponed === MAX_POSTPONEMENTS) return;
  callee.postponed += 1;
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

/** Evaluates an entry's body. It gives `undefined` if even so the stack runs out, and the caller must give up. */
export function evaluateDeeply(analysis: Analysis, evaluateBody: () => Completion): Completion | undefined {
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
      else if (isStackOverflow(thrown)) break;
      else throw thrown;
    }
  }
  resumeIn(analysis, frame);
  frame.visit = visit;
  return undefined;
}
