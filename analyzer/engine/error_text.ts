// An op's error names the path, URL or value that it failed on, so `${err.message}` can carry a stranger's text.
import { isPathEffect, type OpCall, type Text } from "../../language/mod.ts";
import { attempt } from "./attempt.ts";
import type { Context } from "./context.ts";
import { derive } from "./holes.ts";
import { opArguments, opEffects } from "./op_calls.ts";
import type { State } from "./state.ts";
import type { Trial } from "./trial.ts";
import { mergeTexts } from "./values.ts";

/** What the message of this op's error may be, where a scan is to follow it into a `rescue`. */
export function errorText(call: OpCall, state: State, context: Context): Text | undefined {
  if (!context.walk.settings.followPrograms || context.handled !== "all") return undefined;
  const { op, span } = call;
  const message = (trial: Trial): Text => {
    const values = opArguments(trial, call);
    const subjects = opEffects(trial, op, values).map((effect) =>
      isPathEffect(effect) ? effect.path : effect.kind === "connect" ? (effect.url ?? "") : "",
    );
    return derive(trial, op.kind === "pure" && op.raises.length > 0 ? values : subjects);
  };
  const { survivors } = attempt({ span, op: op.name, silent: true }, state, context, message, (trial) =>
    derive(trial, []),
  );
  const texts = survivors.map(({ value }) => value);
  return mergeTexts(texts, { id: `merged:${span.start}`, span });
}
