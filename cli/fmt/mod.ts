import { writeAtomic } from "../../interpreter/mod.ts";
import {
  formatObstacles,
  formatSource,
  loadScriptOrProgram,
  type PolicyFlags,
  secretSpans,
  spanText,
} from "../../language/mod.ts";
import {
  defineTool,
  diskReader,
  expandFiles,
  type FoundFile,
  LoadError,
  notForScripts,
  renderFailure,
  UsageError,
} from "../frame/mod.ts";
import { displayPath, escapeText, print, printError, stdoutColors } from "../output/mod.ts";
import { renderDiff } from "./diff.ts";

export const tool = defineTool({
  name: "--fmt",
  summary: "Give files the one layout, keeping their comments",
  operands: "[...paths]",
  flags: {
    check: { kind: "switch", summary: "Write nothing: show what would change as a diff, and exit 1 if anything would" },
  },
  examples: ["perch --fmt", "perch --fmt --check .", "perch --fmt -f - < commands.perch"],
  run(invocation) {
    const files = expandFiles(invocation);
    if (files.length === 0) throw new UsageError("found no .perch file to format", undefined, "file_not_found");
    const results = files.map((found) => {
      try {
        return formatFile(found, invocation.flags.check ?? false, invocation.policy);
      } catch (error) {
        // One faulty or read-only file does not keep the others from being formatted.
        printError(renderFailure(error));
        return false;
      }
    });
    return results.includes(false) ? 1 : 0;
  },
});

/** Formats a file, or only checks it. Says whether the file is formatted afterwards. */
function formatFile(found: FoundFile, checkOnly: boolean, policy: PolicyFlags): boolean {
  const disk = diskReader(found, policy);
  let bytes: Uint8Array | undefined;
  const read = (path: string) => (path === found.path ? (bytes = disk.read(path)) : disk.read(path));
  const loaded = loadScriptOrProgram(found.path, { ...disk, read });
  if (loaded.program.script) throw notForScripts(found, "formats");
  const obstacles = formatObstacles(loaded);
  if (obstacles.length > 0) throw new LoadError(obstacles);

  const original = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const formatted = formatSource(loaded.program.root, original);
  if (found.path === "-" && !checkOnly) print(formatted);
  else if (formatted !== original) {
    if (!checkOnly) writeAtomic(found.path, formatted);
    print(`${checkOnly ? "would format" : "formatted"} ${escapeText(displayPath(found.path))}\n`);
    if (checkOnly) {
      const secrets = secretSpans(loaded.program).map(spanText);
      print(renderDiff(displayPath(found.path), original, formatted, secrets, stdoutColors()));
    }
    return !checkOnly;
  }
  return true;
}
