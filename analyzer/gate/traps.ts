// A trap may run between any two commands, so it is evaluated afterwards, from a state that covers the whole script.
import { type ShellWord, SOME_DIRECTORY, textKey } from "../../language/mod.ts";
import { isSameState, type State, valueAt } from "../domain/state.ts";
import { isSameAbstractValue } from "../domain/store.ts";
import { optionAt } from "../shell/locations.ts";
import { type Shell, shellWith } from "../shell/shell.ts";
import { setErrexit } from "./builtins.ts";
import { evaluateText } from "./code.ts";
import { directoriesOf, directoryNumber } from "./directories.ts";
import { readOptions, splits } from "./options.ts";
import { addSettings, atAnyTime, setFlag, settingAt } from "./settings.ts";
import { Step } from "./step.ts";
import type { Setting, Trap } from "./tables.ts";

export function setTrap(step: Step, args: readonly ShellWord[]): void {
  const { gate } = step;
  const [action, ...signals] = readOptions(args).operands;
  if (action?.parts.some(splits)) step.effects.addHiddenScript(action.text);
  if (!action || signals.length === 0 || action.text === "-") return;
  step.preventSummaries();
  const isAtExit = signals.every(({ text }) => text === "EXIT" || text === "0");
  if (!isAtExit) setFlag(step, "a trap is set");
  const key = `${isAtExit} ${textKey(action.text)}`;
  const earlier = gate.traps.get(key)?.state;
  const state = step.join(step.state, earlier);
  if (earlier && isSameState(earlier, state)) return;
  gate.traps.set(key, { code: action.text, isAtExit, state });
  gate.pendingTraps.add(key);
}

/** The script goes on after the trap. Gives whether it must be evaluated again, with more that may have changed. */
function noteChanges(step: Step, before: State, after: State): boolean {
  const { gate, effects } = step;
  const directory = settingAt(step, "directory");
  const steering = [settingAt(step, "PATH is changed"), optionAt(step, "errexit")];
  for (const location of directoriesOf(step).includes(SOME_DIRECTORY) ? steering : [directory, ...steering])
    if (!isSameAbstractValue(valueAt(before, location), valueAt(after, location))) effects.addHiddenScript();
  // Even what the script also sets by itself is set by the trap at another time.
  const written = [...gate.settings.keys()].filter((each) => valueAt(before, each) !== valueAt(after, each));
  const grown = written.filter((location) => {
    const values = (valueAt(after, location)?.alternatives ?? []) as readonly Setting[];
    return addSettings(
      gate.setByTraps,
      location,
      location === directory ? [directoryNumber(step, SOME_DIRECTORY)] : values,
    );
  });
  return grown.length > 0;
}

/** Evaluates a trap's code. Returns whether it has changed something, so that the script must be evaluated again. */
export function evaluateTrap(shell: Shell, { code, isAtExit, state }: Trap): boolean {
  const step = new Step(shellWith(shell, { tested: true }), atAnyTime(shell, state));
  // The status is tested, so this only shows whether the trap turns the option off.
  setErrexit(step, true);
  const before = step.state;
  const after = step.throughout(before, (inside) => evaluateText(inside, code, before));
  return !isAtExit && noteChanges(step, before, after);
}
