// An op's error names the path, URL or value that it failed on, so `${err.message}` can carry a stranger's text.
import { isPathEffect, type OpCall, type Text } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { mergeTexts } from "../domain/values.ts";
import type { Case } from "../solver/case.ts";
import { splitCases } from "../solver/case_splitting.ts";
import type { Context } from "../solver/context.ts";
import { derive } from "../solver/holes.ts";
import { opArguments, opEffects } from "./op_calls.ts";

/** What the message of this op's error may be, where a scan is to follow it into a `rescue`. */
export function errorText(call: OpCall, state: State, context: Context): Text | undefined {
  if (!context.analysis.preset.tracksDataFlow || context.handled !== "all") return undefined;
  const { op, span } = call;
  const message = (current: Case): Text => {
    const values = opArguments(current, call);
    const subjects = opEffects(current, op, values).map((effect) =>
      isPathEffect(effect) ? effect.path : effect.kind === "connect" ? (effect.url ?? "") : "",
    );
    return derive(current, op.kind === "pure" && op.raises.length > 0 ? values : subjects);
  };
  const { feasible } = splitCases({ span, op: op.name, silent: true }, state, context, message, (current) =>
    derive(current, []),
  );
  const texts = feasible.map(({ value }) => value);
  return mergeTexts(texts, { id: `merged:${span.start}`, span });
}
