// `parallel for_each`. As in `parallel`, the turns are taken not to race. But one that fails does not undo those that have
// already started, so each turn is evaluated however the ones before it ended.
import { blockCount, type ForEach } from "../../language/mod.ts";
import { CLOCK } from "../domain/locations.ts";
import { discardCopy, type State, withRecovery, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { lostText } from "../domain/values.ts";
import { addError, andThen, type Completion, goOn, mapStates } from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { joinMaybe } from "../solver/joins.ts";
import { step } from "./expressions.ts";
import { blockSetting } from "./scopes.ts";

/** Evaluates the loop in order, with `adapt` applied to the completion of each turn. */
type InOrder = (start: State, context: Context, adapt: (turn: Completion, before: State) => Completion) => Completion;

export function evaluateParallelLoop(loop: ForEach, state: State, context: Context, inOrder: InOrder): Completion {
  const { analysis } = context;
  const { span, parallel } = loop;
  const join = (...states: (State | undefined)[]) => states.reduce((all, each) => joinMaybe(analysis, all, each));
  const opened = step({ span, op: "parallel" }, state, context, (current) => {
    if (parallel?.max) blockSetting(current, parallel.max, (text) => blockCount("parallel", text));
  });
  let anyEndsWell = false;
  let turns = 0;
  function adapt(completion: Completion, before: State): Completion {
    const turn = mapStates(completion, (after) => discardCopy(after, before));
    const well = join(turn.next, turn.continue, turn.return, turn.break);
    const badly = join(turn.error, turn.exit);
    [anyEndsWell, turns] = [anyEndsWell || well !== undefined, turns + 1];
    // No real run gets past the loop from a turn that ended badly, which is what a state in recovery stands for.
    const next = well ? join(well, badly && withRecovery(badly, true)) : badly && withRecovery(badly, true);
    return { ...turn, next, continue: undefined, return: undefined };
  }
  return andThen(context, opened, (start) => {
    // How long the turns take together hangs on the number of cores.
    const timed = context.deadline ? withValue(start, CLOCK, abstractValue(lostText({ id: "clock", span }))) : start;
    const ran = inOrder(timed, within(context, { catching: true }), adapt);
    const withLaterTurns = (ended: State | undefined) =>
      ended && withRecovery(join(ended, ran.next) ?? ended, ended.recovering);
    const isDoomed = turns > 0 && !anyEndsWell && ran.next?.recovering === true && !start.recovering;
    const result = { ...goOn(isDoomed ? undefined : ran.next), exit: withLaterTurns(ran.exit) };
    addError(context, result, withLaterTurns(ran.error), ran.failures);
    return result;
  });
}
