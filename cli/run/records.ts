// What `--audit`, `--trace`, `--report` and `--dry-run` write about a run.
import { createReportTree, type Observer, type RunResult } from "../../interpreter/mod.ts";
import type { Program } from "../../language/mod.ts";
import { guardOutputs, type Invocation, recordInputs } from "../frame/mod.ts";
import { renderReportTree, ruleLine } from "../output/mod.ts";
import { AUDIT, createAudit } from "./audit.ts";
import type { RUN_FLAGS } from "./flags.ts";
import { openLog } from "./logs.ts";
import { dryRunPrinter, TRACE, tracer } from "./observers.ts";

export interface Records {
  readonly observers: readonly Observer[];
  /** Writes what can be said only after the run. */
  finish(result: RunResult): void;
  close(): void;
}

export function openRecords(program: Program, flags: Invocation<typeof RUN_FLAGS>["flags"]): Records {
  const outputs = { "--audit": flags.audit, "--trace": flags.trace, "--report": flags.report };
  guardOutputs(outputs, () => program.files.map(({ path }) => path));
  const inputs = recordInputs(outputs);
  const reportLog = flags.report ? openLog({ flag: "--report" }, flags.report) : undefined;
  const auditLog = flags.audit ? openLog(AUDIT, flags.audit) : undefined;
  const traceLog = flags.trace ? openLog(TRACE, flags.trace) : undefined;
  const audit = auditLog && createAudit(flags.audit ?? "-", auditLog);
  const tree = reportLog && createReportTree();
  return {
    observers: [flags["dry-run"] && dryRunPrinter(), traceLog && tracer(traceLog), tree, audit, inputs].flatMap(
      (observer) => observer || [],
    ),
    finish(result) {
      audit?.finish(result);
      if (tree) reportLog.write(ruleLine("perch trace") + renderReportTree(tree.roots, reportLog.colors));
    },
    close() {
      for (const [flag, log] of [
        ["--audit", auditLog],
        ["--trace", traceLog],
        ["--report", reportLog],
      ] as const) {
        if (log?.isDeferred) guardOutputs({ [flag]: outputs[flag] }, () => inputs.paths);
        log?.close();
      }
    },
  };
}
