import { namesIn, ERROR_KINDS, RETIRED_ERROR_KINDS, toText, type Word } from "../../../language/mod.ts";
import { createSuggester } from "../misspelling.ts";
import { type CheckRule, inCommand } from "../rule.ts";

/** Only `rescue` can bind a name that ends in `.kind`. */
function isErrorKind(word: Word): boolean {
  const isAlone = word.kind !== "interpolated" || word.parts.length === 1;
  return isAlone && namesIn(word).some((name) => /^\w+\.kind$/.test(name));
}

export const unknownErrorKind: CheckRule = {
  code: "unknown-error-kind",
  severity: "warning",
  summary: "`err.kind` is compared with a kind that does not exist.",
  explanation: "The `case` or condition can never match, so the error that it was written for goes to another branch.",
  help: "`perch help errors` lists the kinds",
  example: inCommand(
    "try",
    '    http_get "https://api.example.com/"',
    "rescue",
    "    match err.kind",
    "        case http_404",
    '            print "gone"',
    "    end",
    "end",
  ),
  *check({ linesOf, comparisons }) {
    const suggest = createSuggester(() => ERROR_KINDS);
    const known = new Set<string>([...ERROR_KINDS, ...RETIRED_ERROR_KINDS, ""]);
    const cases = linesOf("match").flatMap(({ statement: { subject, arms } }) =>
      isErrorKind(subject) ? arms.flatMap(({ words }) => words) : [],
    );
    const compared = comparisons.flatMap(({ left, right }) =>
      isErrorKind(left) ? [right] : isErrorKind(right) ? [left] : [],
    );
    for (const word of [...cases, ...compared]) {
      if (word.kind !== "literal" || known.has(toText(word.value))) continue;
      const kind = toText(word.value);
      yield {
        message: `no error has the kind \`${kind}\``,
        span: word.span,
        help: suggest(kind),
      };
    }
  },
};
