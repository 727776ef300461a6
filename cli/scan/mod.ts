// `perch --scan`.
import { resolve } from "node:path";
import { match } from "ts-pattern";
import { compareScans, isAtLeast } from "../../analyzer/mod.ts";
import {
  defineTool,
  filesToAnalyse,
  formatFlags,
  formatOf,
  guardOutputs,
  LoadError,
  OUTPUT_FLAG,
  renderFailure,
  SCRIPTS_FLAG,
} from "../frame/mod.ts";
import { type Colors, printError, stdoutColors, writeOutput } from "../output/mod.ts";
import { renderScanGithub, renderScanSarif } from "./annotations.ts";
import { type Baseline, readBaseline } from "./baseline.ts";
import { renderHtml } from "./html/mod.ts";
import { renderJson } from "./json.ts";
import { renderMarkdown } from "./markdown.ts";
import { gatedRisk, isRated, scanFile, type Scanned, digestsOf } from "./scan_file.ts";
import { renderSummary, renderTerminal } from "./terminal.ts";

export { renderReport, REPORT_STYLE } from "./html/mod.ts";
export { scanDocument } from "./json.ts";
export { digestsOf, isRated, type Rated, scanFile, type Scanned } from "./scan_file.ts";
export { renderTerminal } from "./terminal.ts";

function withChanges(scanned: Scanned, baseline: Baseline | undefined): Scanned {
  if (!baseline || !isRated(scanned)) return scanned;
  return { ...scanned, changes: compareScans(baseline(scanned.file), scanned.report, digestsOf(scanned)) };
}

function renderReports(files: Iterable<Scanned>, colors: Colors): string {
  return Array.from(files, (file) => (isRated(file) ? renderTerminal(file, colors) : "")).join("");
}

export const tool = defineTool({
  name: "--scan",
  summary: "Audit files without running them: what they can reach, what is dangerous, and how to confine them",
  operands: "[...paths]",
  examples: [
    "perch --scan install.sh",
    "perch --scan deploy.perch",
    "perch --scan . --fail-on high --format sarif -o perch.sarif",
    "perch --scan --baseline reviewed.json --fail-on low",
    "perch --scan --format html -o review.html",
  ],
  flags: {
    ...formatFlags("text", "json", "sarif", "github", "markdown", "html"),
    ...OUTPUT_FLAG,
    ...SCRIPTS_FLAG,
    "fail-on": {
      kind: "choice",
      value: "LEVEL",
      choices: ["low", "med", "high"],
      summary: "Exit 1 at this rating or above",
    },
    baseline: {
      kind: "text",
      value: "OLD",
      summary: "Show what changed since an earlier JSON report or version of the file",
    },
    "trust-ignores": { kind: "switch", summary: "Let `# perch-ignore RULE` comments silence findings" },
  },
  run(invocation) {
    const { flags, policy } = invocation;
    const format = formatOf(flags);
    const named = [...invocation.files, ...invocation.words];
    const found = filesToAnalyse(invocation, flags.scripts);
    const options = { policy, trustIgnores: flags["trust-ignores"] };
    const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline, found.length, options);
    const level = flags["fail-on"];
    const inputs = [...(flags.baseline === undefined ? [] : [flags.baseline]), ...found.map(({ path }) => path)];
    const failures: LoadError[] = [];
    let reachesLevel = false;
    // An analysis is far larger than what most formats say of it, so each is made only once the last has been rendered.
    function* scanEach(): Generator<Scanned> {
      for (const each of found) {
        const file = withChanges(scanFile(each, options), baseline);
        if (isRated(file)) {
          for (const path of file.inputs.keys()) inputs.push(path);
          reachesLevel ||= level !== undefined && isAtLeast(gatedRisk(file), level);
        } else failures.push(new LoadError(file.fatal));
        yield file;
      }
    }

    const files = scanEach();
    const isList = found.length > 1 || named.some((path) => path !== "-" && resolve(path) !== found[0]?.path);
    const text = match(format)
      .with("text", () => (found.length > 1 ? renderSummary : renderReports)(files, stdoutColors(flags.output)))
      .with("json", () => renderJson(files, isList))
      .with("sarif", () => renderScanSarif(files))
      .with("github", () => renderScanGithub(files))
      .with("markdown", () => renderMarkdown([...files]))
      .with("html", () => renderHtml([...files]))
      .exhaustive();
    guardOutputs({ "-o": flags.output }, () => inputs);
    for (const failure of failures) printError(renderFailure(failure));
    writeOutput(flags.output, text);
    if (reachesLevel) printError(`--fail-on ${level} is reached${baseline ? " by what is new" : ""}\n`);
    return failures.length > 0 || reachesLevel ? 1 : 0;
  },
});
