/** Past this many results the earlier ones are dropped, so that a server does not grow. */
const KEPT_RESULTS = 4096;
/** A longer text seldom comes twice, and keeping it would cost memory. */
const LONGEST_KEY = 4096;

/** A pure function of a string that works each result out once. Its callers share the result, and must not change it. */
export function memoised<Result>(find: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    let result = results.get(text);
    if (result !== undefined) return result;
    result = find(text);
    if (results.size === KEPT_RESULTS) results.clear();
    if (text.length <= LONGEST_KEY) results.set(text, result);
    return result;
  };
}
