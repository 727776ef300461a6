import { match } from "ts-pattern";
import { failsGate } from "../../simulator/mod.ts";
import {
  defineTool,
  formatFlags,
  formatOf,
  guardOutputs,
  openForAnalysis,
  OUTPUT_FLAG,
  RUN_SETTINGS,
  type Tool,
} from "../frame/mod.ts";
import { jsonText, stdoutColors, writeOutput } from "../output/mod.ts";
import { documentOf } from "./document.ts";
import { HOST_FLAGS, hostChoiceOf, hostFilePaths } from "./host_flags.ts";
import { renderJunitReport } from "./junit.ts";
import { renderMarkdown } from "./markdown.ts";
import { simulatedRuns } from "./request.ts";
import { renderText } from "./text.ts";

export type { OpEntry, RunEntry, SimulationDocument } from "./document.ts";
export { simulateRequest } from "./request.ts";

export const tool: Tool = defineTool({
  name: "simulate",
  summary: "Say what each op would do on a described host, running nothing",
  operands: "[command] [...args]",
  command: "anywhere",
  policy: true,
  flags: {
    ...HOST_FLAGS,
    ...RUN_SETTINGS,
    verbose: { kind: "switch", short: "v", summary: "Show every op, and not only what can fail" },
    strict: { kind: "switch", summary: "Exit 1 on MIGHT_FAIL too" },
    ...formatFlags("text", "json", "junit", "markdown"),
    ...OUTPUT_FLAG,
  },
  examples: [
    "perch simulate -f install.sh --sim-host debian,alpine,macos",
    "perch simulate --sim-os linux,darwin,windows",
    "perch simulate --sim-have-bin git,docker --sim-no-network deploy -stage=prod",
    "perch simulate --sim-file ci.json --strict --format junit -o simulate.xml",
  ],
  run(invocation) {
    const { flags } = invocation;
    const format = formatOf(flags);
    const strict = flags.strict === true;
    const { program, cwd, name, args, followedBy, policy, help } = openForAnalysis(invocation);
    if (help) return tool.main(["--help"]);
    const scripts = new Map<string, Uint8Array>();
    const runs = simulatedRuns(
      program,
      { cwd, command: name, args, followedBy, policy },
      () => hostChoiceOf(flags),
      scripts,
    );
    const sources = [...program.files.map(({ path }) => path), ...scripts.keys(), ...hostFilePaths(flags)];
    guardOutputs({ "-o": flags.output }, () => sources);
    const report = match(format)
      .with("text", () => renderText(runs, stdoutColors(flags.output), flags.verbose === true))
      .with("json", () => `${jsonText(documentOf(runs))}\n`)
      .with("junit", () => renderJunitReport(runs, strict))
      .with("markdown", () => renderMarkdown(runs))
      .exhaustive();
    writeOutput(flags.output, report);
    return runs.some((run) => failsGate(run, { strict })) ? 1 : 0;
  },
});
