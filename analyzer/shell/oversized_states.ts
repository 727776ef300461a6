// Out of budget, a scan or a check still evaluates each remaining command once. That takes linear time only if the state
// stops growing, and two of its parts have no bound of their own: the files, and the alternatives of a shell's settings.
import { copyWith, type ShellRange } from "../../language/mod.ts";
import { type FileNode, unknownFiles } from "../domain/file_tree.ts";
import { type State, withParts } from "../domain/state.ts";
import type { AbstractValue } from "../domain/store.ts";
import { mapValues, valuesOf } from "../domain/trie.ts";
import { freshVersion } from "../domain/versions.ts";
import { FEW_ALTERNATIVES, MAX_ALTERNATIVES, MAX_LATE_FILES } from "../solver/limits.ts";
import type { Shell } from "./shell.ts";
import { recordGap } from "./unseen_code.ts";

const countNodes = ({ children }: FileNode): number =>
  valuesOf(children).reduce((count, child) => count + countNodes(child), 1);

function latestOf(held: AbstractValue): AbstractValue {
  if (held.alternatives.length <= MAX_ALTERNATIVES) return held;
  const alternatives = held.alternatives.slice(-FEW_ALTERNATIVES);
  return copyWith(held, { alternatives, arms: undefined, version: freshVersion() });
}

/** The state without the parts that have grown too large. Forgetting any is recorded as a gap. */
export function withoutOversizedParts(shell: Shell, range: ShellRange, state: State): State {
  const shellSettings = mapValues(state.shellSettings, latestOf);
  const files = countNodes(state.files.root) > MAX_LATE_FILES ? unknownFiles(state.files.numbers) : state.files;
  if (shellSettings === state.shellSettings && files === state.files) return state;
  recordGap(shell, range, state, "too many files, redirections or definitions have built up to follow them all");
  shell.analysis.frame.readsFiles = true;
  return withParts(state, { shellSettings, files });
}
