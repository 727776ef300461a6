// A function that ends in `exit`, such as one that reports a fatal error, may be called from a hundred places, and may
// call itself as it cleans up. Once it has proved costly, its calls wait for the shell's end, as a trap does. There it
// is evaluated on their joined states.
import { isSameState, type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { isOutOfBudget } from "../solver/analysis.ts";
import { joinMaybe } from "../solver/joins.ts";
import { MAX_ROUNDS, MAX_STEPS_TO_EXIT } from "../solver/limits.ts";
import { endsInExit } from "./ends_in_exit.ts";
import { evaluateCall } from "./functions.ts";
import { fatalCallAt } from "./locations.ts";
import { eitherWay, withStatus } from "./results.ts";
import { type Definition, type Shell, shellWith } from "./shell.ts";
import { havocCommand } from "./unseen_code.ts";

/** Gives false if the call is to be evaluated where it stands. */
export function postponeFatalCall(shell: Shell, definition: Definition, state: State): boolean {
  const { analysis, tables, exits } = shell;
  const spent = tables.stepsToExit.get(definition) ?? 0;
  const isCostly = spent > MAX_STEPS_TO_EXIT || (spent >= 0 && shell.calls.includes(definition));
  if (!isCostly || analysis.host.isDescribed || !endsInExit(definition)) return false;
  const failed = withStatus(shell, state, "failed");
  if (tables.aborting.has(definition)) exits.addAborted(failed);
  exits.addTrapped(withValue(failed, fatalCallAt(shell), abstractValue(definition.id)));
  return true;
}

/** Evaluates the calls that have waited. Their exits go to the shell's traps like any other. */
export function evaluateFatalCalls(shell: Shell): void {
  const { analysis, tables, exits } = shell;
  const location = fatalCallAt(shell);
  let evaluated: State | undefined;
  for (let round = 0; ; round += 1) {
    const trapped = exits.joinTrapped();
    const waiting = trapped && valueAt(trapped, location);
    if (!trapped || !waiting) return;
    const input = joinMaybe(analysis, evaluated, trapped, true) ?? trapped;
    exits.takeTrapped();
    if (waiting.absent) exits.addTrapped(withValue(trapped, location, undefined));
    if (evaluated && isSameState(evaluated, input)) return;
    evaluated = input;
    const start = withValue(input, location, undefined);
    const givesUp = round === MAX_ROUNDS || isOutOfBudget(analysis);
    for (const id of valueAt(input, location)?.alternatives ?? []) {
      const definition = tables.definitions.at(Number(id));
      const inside = shellWith(shell, { code: definition.code });
      const head = { start: definition.node.start, end: definition.node.body.start };
      const wasAborting = tables.aborting.has(definition);
      const after = givesUp ? start : eitherWay(shell, evaluateCall(inside, definition, head, start));
      // The callers were not followed past it.
      if (after || wasAborting !== tables.aborting.has(definition))
        havocCommand(inside, head, after ?? start, `\`${definition.node.name}\` is called in too many ways`);
    }
    if (givesUp) return;
  }
}
