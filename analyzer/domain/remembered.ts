import { memoised, type Pattern, type Text } from "../../language/mod.ts";

/** A function of a text that works each result out once. Joins ask about the same texts again and again. */
export function remembered<Result>(find: (text: Text) => Result): (text: Text) => Result {
  const ofString = memoised(find);
  const ofPatterns = new WeakMap<Pattern, Result>();
  return (text) => {
    if (typeof text === "string") return ofString(text);
    let result = ofPatterns.get(text);
    if (result === undefined) ofPatterns.set(text, (result = find(text)));
    return result;
  };
}
