/** Literal text, or the name of a binding whose value goes there. */
export type Segment = string | { readonly binding: string };

const BARE = /^[\w@%+:,./-][\w@%+=:,./-]*$/;

function escapeDoubleQuoted(text: string): string {
  return text.replaceAll(/["\\]|\$(?=\{|$)/g, "\\$&").replaceAll("\r", "\\r");
}

function merged(segments: readonly Segment[]): Segment[] {
  const result: Segment[] = [];
  for (const segment of segments) {
    const last = result.at(-1);
    if (typeof segment === "string" && typeof last === "string") result[result.length - 1] = last + segment;
    else result.push(segment);
  }
  return result;
}

function render(segments: readonly Segment[], escape: (text: string) => string): string {
  return merged(segments)
    .map((segment) => (typeof segment === "string" ? escape(segment) : `\${${segment.binding}}`))
    .join("");
}

/** One quoted word on one line. */
export function quote(segments: readonly Segment[]): string {
  return `"${render(segments, escapeDoubleQuoted).replaceAll("\n", "\\n").replaceAll("\t", "\\t")}"`;
}

/** A bare word, of text that needs no escapes. */
export function unquoted(segments: readonly Segment[]): string {
  return render(segments, (text) => text);
}

/** An argument of a program, quoted only if it must be. */
export function argument(segments: readonly Segment[]): string {
  const [only, another] = merged(segments);
  return typeof only === "string" && another === undefined && BARE.test(only) ? only : quote(segments);
}

/** The items, unless one is missing. */
export function all<Item>(items: readonly (Item | undefined)[]): Item[] | undefined {
  return items.includes(undefined) ? undefined : items.filter((item) => item !== undefined);
}

/** A script, with its own line breaks and in the quotes that need the fewest escapes. */
export function quoteScript(segments: readonly Segment[]): string {
  const text = segments.filter((segment) => typeof segment === "string").join("");
  const mark =
    text.includes('"') && !/[\\\r]/.test(text) ? ["'", "`"].find((other) => !text.includes(other)) : undefined;
  if (mark !== undefined) return mark + render(segments, (piece) => piece.replaceAll("${", "\\${")) + mark;
  // Blanks at the end of a line are kept only as escapes.
  return `"${render(segments, escapeDoubleQuoted).replaceAll(/(?<=[ \t])\n/g, "\\n")}"`;
}
