// `# perch-ignore CODE…` comments, in `.perch` files and shell scripts alike.
import { lineText, positionOf, type Span } from "../source.ts";

/** The codes that a comment names, or nothing for any other comment. A reason may follow, after `--`, `:` or a bracket. */
export function ignoredCodes(comment: string): string[] | undefined {
  const listed = /^#\s*perch-ignore(?![\w-]):?([\w\s,-]*)/.exec(comment)?.[1];
  return listed === undefined ? undefined : (listed.split(/\s-/, 1)[0]?.match(/[\w-]+/g) ?? []);
}

/** No loader collects a shell script's comments, so they are looked for on the line itself. */
export function isIgnoredInScript(code: string, span: Span): boolean {
  const [, comment = ""] = /\s(#\s*perch-ignore.*)/.exec(lineText(span.file, positionOf(span).line)) ?? [];
  return ignoredCodes(comment)?.includes(code) === true;
}
