import type { Diagnostic, Note } from "../../language/mod.ts";
import {
  defineTool,
  filesToAnalyse,
  formatFlags,
  formatOf,
  type FoundFile,
  guardOutputs,
  OUTPUT_FLAG,
  SCRIPTS_FLAG,
  sourcesOf,
  UsageError,
} from "../frame/mod.ts";
import { placeText, printError, stderrColors, stdoutColors, writeOutput } from "../output/mod.ts";
import { checkFile } from "./check_file.ts";
import { type FixedFile, fixFile, unrestrictedImporters } from "./fix_file.ts";
import { renderFix, renderReport } from "./report.ts";

export { checkFile } from "./check_file.ts";
export { checkDocument, renderGaps } from "./report.ts";

/** A file that is both named and imported is checked twice. */
function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return [
    ...new Map(
      diagnostics.map((found) => [`${placeText(found.span)} ${found.severity} ${found.message}`, found]),
    ).values(),
  ];
}

/** A file that cannot be read or written gets an error of its own, and the others are still checked. */
function despiteDisk(
  { path }: FoundFile,
  verb: string,
  work: () => readonly Diagnostic[] | undefined,
): readonly Diagnostic[] {
  try {
    return work() ?? [];
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error && "code" in error)) throw error;
    const code = error.code === "EACCES" || error.code === "EPERM" ? "file_permission_denied" : "unclassified";
    const message = `the file cannot be ${verb}: ${error.message.replace(/,.*/s, "")}`;
    return [
      {
        severity: "error",
        code,
        message,
        span: { file: { path, text: "" }, start: 0, end: 0 },
        help: "see to the file's and its directory's permissions",
      },
    ];
  }
}

export const tool = defineTool({
  name: "--check",
  summary: "Find the lines that cannot work, without running anything",
  operands: "[...paths]",
  examples: [
    "perch --check",
    "perch --check --strict tasks/",
    "perch --check --fix -f deploy.perch",
    "perch --check --format sarif -o check.sarif .",
  ],
  flags: {
    ...formatFlags("text", "json", "sarif", "github"),
    ...OUTPUT_FLAG,
    ...SCRIPTS_FLAG,
    strict: { kind: "switch", summary: "Fail on warnings too" },
    fix: {
      kind: "switch",
      summary: "Write the least `requires` block that the file needs, or add what its block lacks",
    },
  },
  run(invocation) {
    const { flags, policy } = invocation;
    const format = formatOf(flags);
    const files = filesToAnalyse(invocation, flags.scripts);
    if (flags.fix && files.some(({ path }) => path === "-"))
      throw new UsageError("--fix cannot rewrite standard input", "name a file");
    guardOutputs({ "-o": flags.output }, () => sourcesOf(files, policy));
    const importers = flags.fix ? unrestrictedImporters(files, policy) : new Map<string, string>();
    const fixes: FixedFile[] = [];
    const unfixed = (flags.fix ? files : []).flatMap((found) =>
      despiteDisk(found, "rewritten", () => void fixes.push(fixFile(found, policy, importers))),
    );
    const gaps = new Map<string, Note>();
    const diagnosticsOf = (found: FoundFile): readonly Diagnostic[] => {
      const checked = checkFile(found, policy);
      for (const gap of checked.gaps) gaps.set(placeText(gap.span), gap);
      return checked.diagnostics;
    };
    const diagnostics = distinct([
      ...unfixed,
      ...files.flatMap((found) => despiteDisk(found, "read", () => diagnosticsOf(found))),
    ]);
    const report = { paths: files.map(({ path }) => path), diagnostics, gaps: [...gaps.values()], fixes };
    if (format === "sarif" || format === "github") for (const fix of fixes) printError(renderFix(fix, stderrColors()));
    writeOutput(flags.output, renderReport(report, format, stdoutColors(flags.output)));
    return diagnostics.some(({ severity }) => flags.strict || severity === "error") ? 1 : 0;
  },
});
