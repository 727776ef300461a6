// `--check`, `simulate` and `test` for a request. `ok` is whether the command line would exit 0.
import * as v from "valibot";
import { checkDocument, checkFile, renderGaps } from "../check/mod.ts";
import { PLAIN, renderDiagnostic } from "../output/mod.ts";
import { simulateRequest } from "../simulate/mod.ts";
import { type ReportedTest, testFile } from "../test/mod.ts";
import { parseRequest, publicCommand, RequestError, wordsOf } from "./request.ts";
import type { PoolInterrupts } from "./run_pool.ts";
import type { ServedFile } from "./served_file.ts";

type Fields = Readonly<Record<string, unknown>>;

export function checkServed(served: ServedFile) {
  const checked = checkFile(served.find(), served.policy);
  const { diagnostics, gaps } = checked;
  const text = diagnostics.map((each) => renderDiagnostic(each, PLAIN)).join("\n") || "No errors or warnings.\n";
  const ok = diagnostics.every(({ severity }) => severity !== "error");
  return { ok, text: renderGaps(gaps) + text, diagnostics, gaps, document: checkDocument(checked) };
}

export interface Simulation {
  /** Without one, every public command. */
  readonly command?: string | null;
  readonly args: Fields;
  /** A host file. */
  readonly host: Fields;
  /** Flags of `perch simulate` that add to it. */
  readonly flags?: readonly string[];
}

export function simulateServed(served: ServedFile, { command, args, host, flags }: Simulation) {
  const program = served.program();
  if (!command && Object.keys(args).length > 0) throw new RequestError("bad_argument", '"args" needs a "command"');
  return simulateRequest(program, {
    cwd: served.find().cwd,
    command: command || undefined,
    args: command ? wordsOf(publicCommand(program, command), args) : [],
    fixture: host,
    hostFlags: flags,
    policy: served.policy,
  });
}

export function testServed(
  served: ServedFile,
  request: unknown,
  interrupts: PoolInterrupts,
  onTest?: (test: ReportedTest) => void,
) {
  const { filter } = parseRequest(v.strictObject({ filter: v.optional(v.string()) }), request);
  return testFile(served.find(), { policy: served.policy, filter, ...interrupts }, onTest);
}
