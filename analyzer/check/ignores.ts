import { type Diagnostic, type Ignore, positionOf, type Span } from "../../language/mod.ts";

export interface Silenced {
  readonly kept: readonly Diagnostic[];
  /** The codes of each comment that silenced nothing. */
  readonly idle: readonly { readonly ignore: Ignore; readonly code: string | undefined }[];
}

export function lineKey(span: Span): string {
  return `${positionOf(span).line}:${span.file.path}`;
}

/** Drops what a `# perch-ignore CODE` on its line names. What stops the file from loading cannot be silenced. */
export function applyIgnores(
  diagnostics: readonly Diagnostic[],
  ignores: readonly Ignore[],
  fatal: ReadonlySet<Diagnostic>,
): Silenced {
  const byLine = new Map(ignores.map((ignore) => [lineKey(ignore.span), { ignore, unused: new Set(ignore.codes) }]));
  const kept = diagnostics.filter((diagnostic) => {
    const comment = byLine.get(lineKey(diagnostic.span));
    if (!comment?.ignore.codes.includes(diagnostic.code) || fatal.has(diagnostic)) return true;
    comment.unused.delete(diagnostic.code);
    return false;
  });
  const idle = [...byLine.values()].flatMap(({ ignore, unused }) =>
    (ignore.codes.length === 0 ? [undefined] : [...unused]).map((code) => ({ ignore, code })),
  );
  return { kept, idle };
}
