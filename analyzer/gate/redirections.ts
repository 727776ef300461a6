import { openingOf, possibleSocket, type ShellRedirection, show } from "../../language/mod.ts";
import { pathsFrom } from "./directories.ts";
import type { Step } from "./step.ts";
import { assignName } from "./variables.ts";
import { inspectWords } from "./words.ts";

export function inspectRedirection(step: Step, redirection: ShellRedirection): void {
  const { descriptor, operator, target } = redirection;
  const { effects } = step;
  const { descriptors } = step.gate;
  inspectWords(step, [target]);
  const opening = openingOf(redirection);
  if (opening.kind === "socket") effects.add(opening.effect);
  if (opening.kind === "descriptor") {
    descriptors.isReopenedToWrite ||= opening.reopensToWrite;
    descriptors.mayBeInput ||= opening.number !== 1 && opening.number !== 2;
  }
  if (opening.kind === "file") {
    for (const path of pathsFrom(step, opening.path)) {
      if (opening.writes) effects.add({ kind: "write", path });
      if (opening.reads) effects.add({ kind: "read", path });
    }
    descriptors.mayBeInput ||= operator === "<" && (descriptor === 1 || descriptor === 2);
    const socket = possibleSocket(opening.path);
    if (socket) effects.addPossible(socket, opening.path);
    // The word after `>&` is expanded a second time.
    if (operator === ">&" && /[$`*?[{~(\\'"]/.test(show(opening.path))) effects.addHiddenScript(opening.path);
  }
  if (typeof descriptor === "string") assignName(step, descriptor, "number");
}
