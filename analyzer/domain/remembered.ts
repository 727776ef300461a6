import { memoised, memoisedWeakly, type Pattern, type Text } from "../../language/mod.ts";

/** A function of a text that works each result out once. Joins ask about the same texts again and again. */
export function remembered<Result>(find: (text: Text) => Result): (text: Text) => Result {
  const ofString = memoised(find);
  const ofPattern = memoisedWeakly<Pattern, Result>(find);
  return (text) => (typeof text === "string" ? ofString(text) : ofPattern(text));
}
