// `sources` and `generates`. Their files are read, and a command with `sources` runs on a copy or not at all.
import {
  type Command,
  concat,
  hasSamePieces,
  type Text,
  patternRoot,
  reads,
  type Word,
  writes,
} from "../../language/mod.ts";
import { RESULT } from "../domain/locations.ts";
import { discardCopy, type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { lostText } from "../domain/values.ts";
import { exists, locate } from "../host/files.ts";
import { hostFact, pathStyle } from "../host/host_facts.ts";
import { gate, ungated } from "../models/gate.ts";
import type { Case } from "../solver/case.ts";
import { splitCases, stateAfter } from "../solver/case_splitting.ts";
import { addCompletion, andThen, type Completion, goOn, mapStates } from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { withValuesIn } from "./computed_values.ts";
import { step } from "./expressions.ts";
import { argvOfWords } from "./words.ts";

const MODIFIERS = ["generates", "sources"] as const;

function rootOf(current: Case, pattern: Text, { span }: Word): Text | undefined {
  return current.guard(() => patternRoot(pattern, pathStyle(current)), { fault: "bad-literal", span });
}

/** Passes each pattern through the gate, and notes it for the rule that compares a command's reads with its sources. */
function readPatterns(command: Command, state: State, context: Context): Completion {
  let completion = goOn(state);
  for (const modifier of MODIFIERS) {
    for (const word of command[modifier]) {
      const read = (current: Case): void => {
        for (const pattern of argvOfWords(current, [word])) {
          const root = rootOf(current, pattern, word);
          current.emit({ kind: "pattern", pattern, directory: locate(current, ".") });
          if (root !== undefined) gate(current, [reads(root)]);
        }
        if (word === command.sources[0]) ungated(current, writes(concat(hostFact(current, "cache_dir"), "/perch")));
      };
      completion = andThen(context, completion, (start) =>
        step({ span: word.span, op: modifier }, start, context, read),
      );
    }
  }
  return completion;
}

/** The state in which the command is up to date, if it can be: each file that it generates is there. */
function whenSkipped(command: Command, state: State, context: Context): State | undefined {
  const mayBeSkipped = (current: Case): boolean =>
    command.generates.every((word) =>
      argvOfWords(current, [word]).every((pattern) => {
        const root = rootOf(current, pattern, word);
        return root === undefined || !hasSamePieces(root, pattern) || exists(current, root);
      }),
    );
  const split = splitCases(
    { span: command.span, op: "sources", silent: true },
    state,
    context,
    mayBeSkipped,
    () => false,
  );
  return stateAfter(
    split,
    split.feasible.filter(({ value }) => value),
  );
}

/** `body` gives a completion whose `next` holds the command's value in `RESULT`. */
export function evaluateTracked(
  command: Command,
  state: State,
  context: Context,
  body: (start: State, isSure: boolean) => Completion,
): Completion {
  const { settings, host, frame } = context.analysis;
  const words = [...command.sources, ...command.generates];
  const read = withValuesIn(words, state, context, (ready) => readPatterns(command, ready, context));
  return andThen(context, read, (start) => {
    if (command.sources.length === 0) return body(start, true);
    const skipped = settings.flags?.force ? undefined : whenSkipped(command, start, context);
    const ran = mapStates(body(start, !skipped), (after) =>
      withValue(discardCopy(after, start), RESULT, valueAt(after, RESULT)),
    );
    // On a host of which nothing is known, a command that cannot succeed has no success to be skipped for.
    if (!skipped || !(ran.next || host.isDescribed)) return ran;
    const returned = ran.next && valueAt(ran.next, RESULT);
    const isPlain = !host.isDescribed || returned?.alternatives.every((value) => value === "") !== false;
    const value = isPlain
      ? (returned ?? abstractValue(""))
      : abstractValue(lostText({ id: "skipped", span: command.span }));
    if (host.isDescribed) frame.activation.mayBeSkipped = true;
    return addCompletion(context, ran, goOn(withValue(skipped, RESULT, value)));
  });
}
