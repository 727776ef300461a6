import {
  type Effect,
  openingOf,
  possibleSocket,
  type ShellRedirection,
  type ShellWord,
  show,
} from "../../language/mod.ts";
import { pathsFrom } from "./directories.ts";
import type { Step } from "./step.ts";
import { assignName } from "./variables.ts";
import { inspectWords } from "./words.ts";

/** `$TMPDIR/name` or `${TMPDIR:-…}/name`, with no `..` written in it. */
function isBeneathTempDirectory({ parts, text }: ShellWord): boolean {
  const [first, second] = parts.filter((part) => part.kind !== "literal" || part.text !== "");
  if (first?.kind !== "variable" || first.name !== "TMPDIR" || first.prefix || first.index) return false;
  if (first.operator !== undefined && !/^:?[-?]$/.test(first.operator)) return false;
  return second?.kind === "literal" && second.text.startsWith("/") && !show(text).split("/").includes("..");
}

/** Only at the end is it known whether the script leaves `TMPDIR` as it got it. */
function addInTempDirectory({ gate, effects }: Step, effect: Effect): void {
  gate.finalChecks.push(() =>
    effects.add({ ...effect, inTempDirectory: !gate.classes.has("TMPDIR") && !gate.unset.has("TMPDIR") }),
  );
}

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
    const isTemporary = isBeneathTempDirectory(target);
    const add = (effect: Effect): void => (isTemporary ? addInTempDirectory(step, effect) : effects.add(effect));
    for (const path of pathsFrom(step, opening.path)) {
      if (opening.writes) add({ kind: "write", path });
      if (opening.reads) add({ kind: "read", path });
    }
    descriptors.mayBeInput ||= operator === "<" && (descriptor === 1 || descriptor === 2);
    const socket = possibleSocket(opening.path);
    if (socket && isTemporary) add(socket);
    else if (socket) effects.addPossible(socket, opening.path);
    // The word after `>&` is expanded a second time.
    if (operator === ">&" && /[$`*?[{~(\\'"]/.test(show(opening.path))) effects.addHiddenScript(opening.path);
  }
  if (typeof descriptor === "string") assignName(step, descriptor, "number");
}
