// A loop that may end in any round, such as one that retries, gives its counter a new value each time. Following those
// one by one would evaluate the body again and again, only to end in "some number".
import { type Abstract, concat, originsOf } from "../../language/mod.ts";
import { distinctOrigins } from "../domain/identity.ts";
import { forEachChange, type State, withValue } from "../domain/state.ts";
import { abstractValue, isSameAbstractValue } from "../domain/store.ts";
import { isNumeric, textOf } from "../domain/values.ts";
import type { Shell } from "./shell.ts";

const isNumber = (value: Abstract): boolean => value !== false && isNumeric(value);

/** `wider`, with any number in each variable that arithmetic reads and that has grown since `head`. */
export function widenCounters({ analysis, tables, statement }: Shell, head: State, wider: State): State {
  if (tables.counters.size === 0 || !analysis.preset.tracksDataFlow) return wider;
  let state = wider;
  forEachChange(
    analysis.locations,
    head,
    wider,
    (location, before, grown) => {
      if (!before || !grown || grown.absent || !tables.counters.has(location.name)) return;
      if (!grown.alternatives.every(isNumber) || isSameAbstractValue(before, grown)) return;
      const sources = grown.alternatives.map(textOf).flatMap(originsOf);
      const own = { source: "host", name: "number", span: statement.span } as const;
      const origins = distinctOrigins([own, ...sources.filter(({ source }) => source !== "host")]);
      const number = concat({ id: `merged:counter ${location.name}`, origins, alphabet: "number" });
      state = withValue(state, location, abstractValue(number));
    },
    ["shellVariables"],
  );
  return state;
}
