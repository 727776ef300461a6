// Output that is as its author meant, unless something unusual happens: a value is taken for an option or leads to
// `/dev/stdout`, the shell complains, or the writer is killed. Doubting it outright would blur each path that a function
// prints. So it carries a mark, and only where it decides what runs is the surprise tried as well.
import { concat, holesOf, known, mayBeEmpty, Pattern, piecesOf, type Text } from "../../language/mod.ts";
import { holdsDigest } from "../domain/checksum_samples.ts";
import { mapSurprises, maySurprise, surpriseMark } from "../domain/trust_marks.ts";
import { derive } from "../solver/holes.ts";
import type { Command } from "./command.ts";
import { streamsAfterWriting } from "./error_output.ts";
import type { Shell } from "./shell.ts";

/** No text, but with the mark. It does not say which command has set it, or like texts would count as different ones. */
export const surprise = ({ statement }: Shell): Text => new Pattern([], [surpriseMark(statement.span)]);

export const asSurprising = ({ analysis, shell }: Command, text: Text): Text =>
  analysis.preset.tracksDataFlow ? concat(surprise(shell), text) : text;

/** What goes to this descriptor may differ from what the analysis has written there. */
export function noteSurprise(command: Command, descriptor = 1): void {
  if (!command.analysis.preset.tracksDataFlow) return;
  for (const [stream, held] of streamsAfterWriting(command.shell, command.current.state, descriptor, () =>
    surprise(command.shell),
  ))
    command.current.replace(stream, held);
}

const withoutMark = (text: Text): Text => mapSurprises(text, () => []);

/**
 * Splits the case in two for text that may surprise: one gets the text as it was meant, and the other gets unknown text.
 * If the text is wholly unknown already, the other case gets empty text instead, so a test of `-n` can rule that case out.
 * A checksum is not split, because its sample already tracks what happens to it.
 */
export function withSurprise({ current, shell }: Command, text: Text): Text {
  if (!maySurprise(text)) return text;
  const meant = withoutMark(text);
  if (holdsDigest(meant) || current.either()) return meant;
  const isAllUnknown = known(meant) === undefined && holesOf(meant).length === piecesOf(meant).length;
  return isAllUnknown && !holesOf(meant).some(({ directory }) => directory)
    ? surprise(shell)
    : derive(current, [meant]);
}

/** Whether the text is unknown, and nothing that a script finds out elsewhere says anything of it. */
const mayBeAnything = (text: Text): boolean =>
  known(text) === undefined && mayBeEmpty(text) && holesOf(text).every(({ constant }) => !constant);

/** The result of a substitution. No output at all names no place, so its surprise is tried at once. */
export function asCaptured(command: Command, text: Text): Text {
  if (!maySurprise(text)) return text;
  if (mayBeAnything(text) || holdsDigest(text)) return withoutMark(text);
  return command.current.isTest || known(text) === "" ? withSurprise(command, text) : text;
}
