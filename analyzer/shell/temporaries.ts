// What a command changes only for its own duration: its redirections, its arguments and the variables in front of it.
import type { Location } from "../domain/locations.ts";
import { restore, type State, valueAt } from "../domain/state.ts";
import { joinStates } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { attributesAt, variableAt } from "./locations.ts";

/** The attribute of a variable that stands in front of a command. `export`, `readonly` and `unset` take it away. */
export const IN_FRONT = "t";

/** The state after the command. If it has declared a variable that stood in front of it, bash may let that last. */
export function undoTemporaries(command: Command, after: State, before: State): State {
  const isUntouched = (name: string): boolean => {
    const held = valueAt(after, attributesAt(command, name));
    return (
      held?.absent === false && held.alternatives.every((each) => typeof each === "string" && each.includes(IN_FRONT))
    );
  };
  const undone = restore(after, before, [...command.temporary]);
  const lasting = command.inFront
    .filter((name) => !isUntouched(name))
    .flatMap((name): Location[] => [variableAt(command, name), attributesAt(command, name)]);
  return lasting.length === 0 ? undone : joinStates(command.analysis, undone, restore(undone, after, lasting));
}
