import { ops, quoteValue, readSha256, toText } from "../../../language/mod.ts";
import { definiteProblems, type Evidence } from "../evidence.ts";
import type { Problem } from "../problem.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { brokenLiterals } from "../unvisited.ts";

/** A run treats a malformed hash as a mismatch, so the line still works, and a test may want just that. */
function* malformedHashes({ callsOf }: Evidence): Generator<Problem> {
  for (const { call, line } of callsOf("op").filter((each) => each.call.op === ops.verifySha256)) {
    const hash = call.args[1];
    const isInTest = line !== undefined && line.owner.kind !== "template" && line.owner.test !== undefined;
    if (hash?.kind !== "literal" || isInTest || readSha256(toText(hash.value)) !== undefined) continue;
    yield {
      severity: "warning",
      message: `${quoteValue(hash.value)} is no SHA-256, so no file can match it`,
      span: hash.span,
      help: "write the 64 hex digits that `sha256sum` prints",
    };
  }
}

export const badLiteral: CheckRule = {
  code: "bad-literal",
  severity: "error",
  summary: "A regex, duration, mode, URL, hash, sandbox flag or other spelt-out value is invalid.",
  explanation:
    "Regexes have RE2's syntax, without look-around or back-references. A duration is seconds or a form such as `1m30s`, a mode is octal, a URL is http or https, and a hash is 64 hex digits. Known text that is not the JSON, base64 or `format` template that an op needs is reported too, as are a path that starts with `~/` and, with a warning, a Windows path whose `\\n`, `\\r` or `\\t` is read as an escape, and shell syntax such as `$(date)` or `a|b` that would reach a program as text.",
  help: "correct the value; `perch help bad-literal` gives each form",
  example: inCommand('chmod "run.sh" "+x"'),
  check: (evidence) => [
    ...definiteProblems(evidence, ({ fault }) => fault === "bad-literal"),
    ...brokenLiterals(evidence, "bad-literal"),
    ...malformedHashes(evidence),
  ],
};
