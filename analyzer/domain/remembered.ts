import type { Pattern, Text } from "../../language/mod.ts";

/** Past this many plain strings, the earlier results are dropped, so that a server does not grow. */
const KEPT_STRINGS = 4096;

/** A function of a text that works each result out once. Joins ask about the same texts again and again. */
export function remembered<Result>(find: (text: Text) => Result): (text: Text) => Result {
  const [ofStrings, ofPatterns] = [new Map<string, Result>(), new WeakMap<Pattern, Result>()];
  return (text) => {
    let result = typeof text === "string" ? ofStrings.get(text) : ofPatterns.get(text);
    if (result !== undefined) return result;
    result = find(text);
    if (ofStrings.size === KEPT_STRINGS) ofStrings.clear();
    if (typeof text === "string") ofStrings.set(text, result);
    else ofPatterns.set(text, result);
    return result;
  };
}
