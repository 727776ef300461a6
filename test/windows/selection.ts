// Which of the acceptance cases mean the same on Windows.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LoadError, scan } from "../../mod.ts";
import type { Case } from "../acceptance/case_file.ts";
import { project } from "../support/mod.ts";

const ONLY_ANALYSES = /(^| )(--scan|--check|simulate)( |$)/;

function startsPrograms({ files }: Case): boolean {
  const { dir } = project(Object.fromEntries(files));
  return [...files.keys()].some((name) => {
    if (!name.endsWith(".perch")) return false;
    try {
      const { shell, exec_bins } = scan(join(dir, name)).inferred;
      return shell.calls > 0 || exec_bins.length > 0;
    } catch (error) {
      if (error instanceof LoadError) return false;
      throw error;
    }
  });
}

export function needsUnixTool(testCase: Case): boolean {
  const { steps, files } = testCase;
  if (steps.some(({ kind }) => kind === "setup")) return true;
  if (steps.every(({ command }) => ONLY_ANALYSES.test(command))) return false;
  return [...files.keys()].some((name) => name.startsWith("bin/")) || startsPrograms(testCase);
}

/** The names of the cases that start no program and still cannot hold under Wine. */
export function exceptions(): Set<string> {
  const lines = readFileSync(new URL("exceptions.txt", import.meta.url), "utf8").split("\n");
  return new Set(lines.filter((line) => line !== "" && !line.startsWith("#")));
}
