// To the grammar all letters and digits are alike, outside its keywords. So `x = upper "one"` and `y = lower "two"` have
// the same skeleton, `a = a "a"`, and one parse of that gives the tree of both.

export interface Skeleton {
  readonly text: string;
  /** For each offset into `text`, its end included, the offset into the text that it stands for. */
  readonly offsets: readonly number[];
}

/** A run of letters and digits that may be one of the grammar's keywords stays as it is. */
export const KEYWORD = /^(?:if|else|assert|assert_version|not|let|local)$/;

export function skeletonOf(source: string): Skeleton {
  const offsets: number[] = [];
  const parts = source.split(/(\w+)/);
  let at = 0;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] ?? "";
    // After a backslash a letter may be an escape, and a name cannot start with a digit.
    if (index % 2 === 1 && source[at - 1] !== "\\" && !KEYWORD.test(part)) {
      parts[index] = part < "A" ? "0" : "a";
      offsets.push(at);
    } else for (let inside = 0; inside < part.length; inside++) offsets.push(at + inside);
    at += part.length;
  }
  offsets.push(at);
  return { text: parts.join(""), offsets };
}
