import { CLOSED_PIPE_STATUS, errorCode } from "../../interpreter/mod.ts";
import { createMasker, type Diagnostic, PerchError } from "../../language/mod.ts";
import { printError, renderDiagnostic, renderFrame, stderrColors } from "../output/mod.ts";
import { UsageError } from "./usage_error.ts";

/** A file that does not load. It ends perch with status 1. */
export class LoadError extends Error {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics[0]?.message);
    this.diagnostics = diagnostics;
  }
}

/** An error as a user reads it: `error[KIND]: message`, with its place and the next step. */
export function renderFailure(error: unknown, colors = stderrColors()): string {
  if (error instanceof LoadError) return error.diagnostics.map((one) => renderDiagnostic(one, colors)).join("\n");
  if (error instanceof UsageError) {
    // It may quote the command line. A run masks its own errors.
    const message = createMasker(process.env).mask(error.message);
    return renderFrame({ severity: "error", code: error.kind, message, help: error.help }, colors);
  }
  if (error instanceof PerchError) {
    const { kind: code, message, help, span } = error;
    return renderFrame({ severity: "error", code, message, help, span }, colors);
  }
  const message = error instanceof Error ? error.message : String(error);
  return renderFrame({ severity: "error", code: "unclassified", message }, colors);
}

/** Prints an error that nothing handled, and gives the exit status for it. */
export function describeFailure(error: unknown): number {
  if (errorCode(error) === "EPIPE") return CLOSED_PIPE_STATUS;
  printError(renderFailure(error));
  return error instanceof UsageError ? 2 : 1;
}
