// `$(…)`, `<(…)` and `>(…)`.
import {
  concat,
  mayBeEmpty,
  Pattern,
  piecesOf,
  type ShellList,
  type ShellPart,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import { type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { textOf } from "../domain/values.ts";
import { CASE_ENDED } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { redirectTo, withChannel } from "./descriptors.ts";
import { expandWord } from "./expansion.ts";
import { evaluateList } from "./lists.ts";
import { optionAt, statusAt, streamAt, substitutionStatusAt } from "./locations.ts";
import { doubted, withDoubt } from "./program_output.ts";
import { callFor } from "./program_start.ts";
import { eitherWay, withAnyStatus } from "./results.ts";
import { type Shell, shellWith } from "./shell.ts";
import { inSubshell } from "./subshells.ts";
import { hasLowLimit } from "./sudden_ends.ts";
import { asCaptured } from "./surprising_output.ts";
import { afterUnseenCode } from "./unseen_code.ts";

type Substitution = ShellPart & { kind: "substitution" };

/** bash numbers the descriptors of process substitutions down from here. */
const FIRST_PROCESS_DESCRIPTOR = 63;

/** If the unknown text at the end is empty, the line break before it goes too. */
function withLooseEnd(text: Text): Text {
  const pieces = piecesOf(text);
  const at = pieces.findLastIndex((piece) => typeof piece === "string" || !mayBeEmpty(concat(piece)));
  const last = pieces[at];
  if (typeof text === "string" || typeof last !== "string" || !last.endsWith("\n")) return text;
  const loose = pieces.map((piece, index) =>
    index > at && typeof piece === "object" ? { ...piece, loose: true } : piece,
  );
  return new Pattern(loose, text.marks);
}

function withoutFinalNewlines(text: Text): Text {
  const suffix = suffixOf(text);
  let end = suffix.length;
  while (suffix[end - 1] === "\n") end -= 1;
  if (end === suffix.length) return text;
  if (typeof text === "string") return suffix.slice(0, end);
  return concat(new Pattern([...text.pieces.slice(0, -1), suffix.slice(0, end)], text.marks));
}

/** bash turns `set -e` off in a substitution, unless it is told not to; other shells leave it on. */
function withErrexitInside(shell: Shell, state: State): State {
  const errexit = optionAt(shell, "errexit");
  if (!load(shell.analysis, state, errexit)) return state;
  const mayInherit = ["inherit_errexit", "posix"].some((name) => load(shell.analysis, state, optionAt(shell, name)));
  return withValue(
    state,
    errexit,
    shell.dialect !== "bash" || mayInherit ? { ...abstractValue(true), absent: true } : undefined,
  );
}

/** Runs the commands with their output going to a stream, and gives one of the texts that it may then hold. */
function capture(command: Command, body: ShellList, name: string, isShown = false): Text {
  const { current, shell } = command;
  const stream = streamAt(command, name);
  const { state } = current;
  const evaluate = (): State | undefined => {
    const begun = withErrexitInside(shell, state);
    const start = isShown
      ? withChannel(shell, begun, 1, { kind: "outside" })
      : withChannel(shell, withValue(begun, stream, abstractValue("")), 1, { kind: "stream", name });
    return eitherWay(
      shell,
      inSubshell(
        shellWith(shell, { tested: false, mayBeTested: shell.tested || shell.mayBeTested }),
        start,
        (inside, first) => evaluateList(inside, body, first),
      ),
    );
  };
  // While the command has changed nothing, all its cases share one evaluation.
  const after = current.nested(evaluate, state === command.start ? name : undefined);
  if (!after) throw CASE_ENDED;
  current.resume(after);
  const output = isShown ? command.unknown("a message") : textOf(current.read(stream) ?? "");
  current.replace(stream, load(shell.analysis, state, stream));
  // bash reports no failure if it cannot make the pipe.
  const ended = hasLowLimit(shell, state) ? withAnyStatus(shell, after) : after;
  current.replace(substitutionStatusAt(command), valueAt(ended, statusAt(command)));
  command.temporary.add(substitutionStatusAt(command));
  command.hasSubstituted = true;
  return output;
}

/** In the body of a `case` or a `for`, bash starts with the status of the substitution in its head. */
export function keepSubstitutionStatus(command: Command): void {
  const { current, analysis, hasSubstituted } = command;
  if (!hasSubstituted) return;
  const before = load(analysis, current.state, statusAt(command))?.alternatives ?? [0];
  const after = valueAt(current.state, substitutionStatusAt(command))?.alternatives ?? [];
  current.replace(statusAt(command), abstractValue(...new Set([...before, ...after])));
}

/** `$(<file)` is the file's content. */
function fileContent(command: Command, [statement, another]: ShellList): Text | undefined {
  const [only, next] = statement?.first.stages ?? [];
  if (another || next || only?.kind !== "simple" || only.words.length + only.assignments.length > 0) return undefined;
  const [redirection] = only.redirections;
  if (redirection?.operator !== "<") return undefined;
  command.mayFail = true;
  const content = callFor(command).read(expandWord(command, redirection.target));
  return withDoubt(command, doubted(command, content));
}

export function substitute(command: Command, part: Substitution): Text {
  const { form, body } = part;
  const { current, shell } = command;
  const name = `${shell.code.id}:${body[0]?.start}`;
  if (form === "command" || form === "inPlace") {
    const output = withoutFinalNewlines(
      fileContent(command, body) ?? withDoubt(command, capture(command, body, name, command.shown?.includes(part))),
    );
    if (form === "inPlace") current.state = afterUnseenCode(shell, current.state, current.site.span);
    return withLooseEnd(asCaptured(command, output));
  }
  const descriptor = FIRST_PROCESS_DESCRIPTOR + command.temporary.size;
  if (form === "output") redirectTo(command, descriptor, { kind: "process", name, body, code: shell.code }, "");
  else redirectTo(command, descriptor, { kind: "stream", name }, capture(command, body, name));
  return `/dev/fd/${descriptor}`;
}
