// The grammar looks at blanks, signs and keywords, and all other text is alike to it. So `x = upper "one"` and
// `v2 = git "log -5"` have the same skeleton, `a = a "a"`, and one parse of that gives the tree of both.

export interface Skeleton {
  readonly text: string;
  /** For each offset into `text`, its end included, the offset into the text that it stands for. */
  readonly offsets: readonly number[];
}

/** Text that may be one of the grammar's keywords stays as it is. */
export const KEYWORD = /^(?:if|else|assert|assert_version|not|let|local)$/;

/** An ASCII character after a backslash stays too, since it may be an escape. */
const BARE_TEXT = /(?<!\\(?=[!-~]))[^ \t\n\0"'`\\$#{}=!<>?]+/y;
const QUOTED_TEXT = /[^\n\0"${}]+/y;
const COMMENT_TEXT = /[^\n\0]+/y;

/** Without these, each double quote of a line opens or closes a quoted part. */
const MAY_HIDE_A_QUOTE = /['`\\#]|\$\{(?![\w.-]*\})/;

const NAME = /^[A-Za-z_][\w-]*$/;
const BEFORE_EQUALS = /[ \t]*\??=/y;

function endOfMatch(pattern: RegExp, source: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : at;
}

/** Only a name can be assigned, so other text in that place gets a stand-in that is no name. */
function standInFor(source: string, start: number, end: number): string {
  const text = source.slice(start, end);
  if (KEYWORD.test(text)) return text;
  return endOfMatch(BEFORE_EQUALS, source, end) > end && !NAME.test(text) ? "0" : "a";
}

export function skeletonOf(source: string): Skeleton {
  const offsets: number[] = [];
  const followsQuotes = !MAY_HIDE_A_QUOTE.test(source);
  let pattern = BARE_TEXT;
  let text = "";
  for (let at = 0; at < source.length;) {
    const end = endOfMatch(pattern, source, at);
    const part = end === at ? source.charAt(at) : pattern === BARE_TEXT ? standInFor(source, at, end) : "a";
    if (part === "#" && at === 0) pattern = COMMENT_TEXT;
    else if (part === '"' && followsQuotes) pattern = pattern === BARE_TEXT ? QUOTED_TEXT : BARE_TEXT;
    for (let inside = 0; inside < part.length; inside++) offsets.push(at + inside);
    text += part;
    at = Math.max(end, at + 1);
  }
  offsets.push(source.length);
  return { text, offsets };
}
