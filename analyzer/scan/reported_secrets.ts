import { MASK, type Span, spanText } from "../../language/mod.ts";
import type { ScanReport } from "./scan.ts";

type Reported = Pick<ScanReport, "findings" | "ignored">;

/**
 * The words to blank out of a secret that spans lines, which is a key's body. Short words stay, or a key's header in a
 * comment could blank out the code below.
 */
function secretWords(span: Span): Span[] {
  const text = spanText(span);
  if (!text.includes("\n")) return [span];
  const words = [...text.matchAll(/\S{16,}/g)];
  return words.map((word) => ({
    ...span,
    start: span.start + word.index,
    end: span.start + word.index + word[0].length,
  }));
}

/** What a review blanks out: only what is reported as a secret, so that a name alone cannot hide a value from a reader. */
export function reportedSecrets({ findings, ignored }: Reported): Span[] {
  const secrets = [...findings, ...ignored].filter(({ rule }) => rule === "hardcoded-secret");
  return secrets.flatMap(({ places }) => places).flatMap(({ span }) => secretWords(span));
}

/** Gives a function that hides those secrets in a worked-out value, such as a URL or a command line. */
export function createSecretHider(report: Reported): (text: string) => string {
  const secrets = [...new Set(reportedSecrets(report).map(spanText))].sort((left, right) => right.length - left.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
