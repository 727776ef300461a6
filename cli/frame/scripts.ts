// Finding the files of a tool that takes shell scripts too.
import { closeSync, openSync, readSync } from "node:fs";
import { isScript, SHEBANG_BYTES } from "../../language/mod.ts";
import { prepareCompilerFor } from "./compiler.ts";
import { expandFiles, type FoundFile } from "./files.ts";
import { UsageError } from "./usage_error.ts";

export const SCRIPTS_FLAG = {
  scripts: { kind: "switch", summary: "Take the shell scripts in a directory too" },
} as const;

function isScriptFile(path: string): boolean {
  const start = Buffer.alloc(SHEBANG_BYTES);
  const descriptor = openSync(path, "r");
  try {
    return isScript(path, start.subarray(0, readSync(descriptor, start)));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * The files that a command line names. Finding none is an error, so that a CI job cannot pass by looking at nothing.
 */
export function filesToAnalyse(named: Parameters<typeof expandFiles>[0], withScripts = false): FoundFile[] {
  const found = expandFiles(named, (name, path) => name.endsWith(".perch") || (withScripts && isScriptFile(path)));
  prepareCompilerFor(found);
  if (found.length > 0) return found;
  throw new UsageError(
    `no .perch file ${withScripts ? "or shell script " : ""}in ${[...named.files, ...named.words].join(", ")}`,
    withScripts ? undefined : "add --scripts to take shell scripts too",
    "file_not_found",
  );
}
