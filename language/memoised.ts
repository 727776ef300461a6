/** Past either of these the earlier results are dropped, so that a server or a long loop does not grow. */
const KEPT_RESULTS = 4096;
const KEPT_CHARACTERS = 4 * 2 ** 20;

/** A pure function of a string that works each result out once. Its callers share the result, and must not change it. */
export function memoised<Result>(find: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  let characters = 0;
  return (text) => {
    let result = results.get(text);
    if (result !== undefined) return result;
    result = find(text);
    characters += text.length;
    if (results.size === KEPT_RESULTS || characters > KEPT_CHARACTERS) {
      results.clear();
      characters = text.length;
    }
    if (characters <= KEPT_CHARACTERS) results.set(text, result);
    return result;
  };
}

/** A pure function of an object that works each result out once. A result is kept for as long as its object is. */
export function memoisedWeakly<Key extends object, Result>(find: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined && !results.has(key)) results.set(key, (result = find(key)));
    return result as Result;
  };
}

/** A value that is worked out when it is first asked for. */
export function once<Result>(make: () => Result): () => Result {
  let made: { result: Result } | undefined;
  return () => (made ??= { result: make() }).result;
}
