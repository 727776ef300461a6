import { type Effect, spawns } from "../../effect.ts";
import type { ErrorKind } from "../../error.ts";
import type { Host } from "../../host.ts";
import { known, Pattern, type Text, UnknownList } from "../../text.ts";
import { shellQuote as quoteWord, slotsOf } from "../../value.ts";
import { opFamily } from "../define_op.ts";
import { processCommand } from "../system_commands.ts";
import { trimText, withTraits } from "../text_models.ts";

const defineOp = opFamily("Programs");

const RUN_ERRORS: readonly ErrorKind[] = ["shell_exit_nonzero", "shell_signal_killed", "bin_not_found"];
const runsScript = ({ script }: { readonly script: Text }): Effect[] => [{ kind: "shell", script }];

export const exec = defineOp("exec", () => ({
  summary: "Start a program without a shell. Captured, it gives the standard output less its trailing newlines.",
  example: `exec git status --short`,
  params: { bin: "text", args: "text*" },
  result: "text",
  raises: RUN_ERRORS,
  effects: ({ bin }) => [spawns(bin)],
  model: ({ bin, args }, context) => context.run([bin, ...args]).output,
}));

export const shell = defineOp("shell", () => ({
  summary:
    "Run a script with `bash -c` (`cmd /C` on Windows), streaming its output. One of several lines stops at its first failure.",
  example: `shell "git log --oneline | head -3"`,
  params: { script: "script" },
  raises: RUN_ERRORS,
  effects: runsScript,
  model: ({ script }, context) => void context.runScript(script),
}));

export const shellOutput = defineOp("shell_output", () => ({
  summary: "Run a script and give its standard output less trailing newlines. Its standard input is empty.",
  example: `commit = shell_output "git rev-parse HEAD"`,
  params: { script: "script" },
  result: "text",
  raises: RUN_ERRORS,
  effects: runsScript,
  model: ({ script }, context) => context.runScript(script, { capture: true }).output,
}));

export const shellIn = defineOp("shell_in", () => ({
  summary: "Run a script as `shell` does, in DIR. An empty DIR is the working directory.",
  example: `shell_in "site" "git status"`,
  params: { dir: "path", script: "script" },
  raises: [...RUN_ERRORS, "file_not_found"],
  effects: ({ dir, script }) => (dir === "" ? runsScript({ script }) : [{ kind: "shell", script, directory: dir }]),
  model({ dir, script }, context) {
    if (dir !== "") context.expect(dir, "directory", "file_not_found");
    context.runScript(script, dir === "" ? {} : { directory: dir });
  },
}));

export const tryShell = defineOp("try_shell", () => ({
  summary: "Whether a script exits 0. Both its outputs are dropped; a refusal still raises.",
  example: `clean = try_shell "git diff --quiet"`,
  checks: false,
  params: { script: "script" },
  result: "bool",
  effects: runsScript,
  model: ({ script }, context) => context.runScript(script, { capture: true, tolerant: true }).ok,
}));

export const shellDetached = defineOp("shell_detached", () => ({
  summary: "Start a script and return at once. It has no streams and may outlive perch.",
  example: `shell_detached "git fetch"`,
  params: { script: "script" },
  effects: runsScript,
  model: ({ script }, context) => void context.runScript(script, { capture: true, tolerant: true }),
}));

export const shellQuote = defineOp("shell_quote", () => ({
  summary: "Quote a value as exactly one POSIX shell word. A list gives one word for each item.",
  example: `word = shell_quote "it's here"`,
  params: { value: "value" },
  result: "text",
  evaluate: ({ value }) => slotsOf(value).map(quoteWord).join(" "),
  model({ value }, context) {
    if (value instanceof UnknownList)
      return withTraits(context.derive([value], { quotes: value.item }), { spread: true });
    if (value instanceof Pattern) {
      // The result stays a hole even for known text, which would otherwise lose the marks that say where it came from.
      const quotes = known(value) === undefined ? value : context.derive([value]);
      return context.derive([value], { quotes, nonEmpty: true });
    }
    return slotsOf(value).map(quoteWord).join(" ");
  },
}));

export const which = defineOp("which", () => ({
  summary: "Give the absolute path of an executable on the PATH, or empty text.",
  example: `path = which "git"`,
  kind: "host",
  params: { name: "text" },
  result: "text",
  evaluate: ({ name }, host) => (name === "" ? "" : (host.findProgram(name) ?? "")),
  model: ({ name }, context) => context.findProgram(name) ?? "",
}));

const isFound = ({ name }: { readonly name: Text }, host: Host): boolean =>
  name !== "" && host.findProgram(name) !== undefined;

export const hasBin = defineOp("has_bin", () => ({
  summary: "Whether an executable is on the PATH.",
  example: `ready = has_bin "git"`,
  kind: "host",
  params: { name: "text" },
  result: "bool",
  evaluate: isFound,
  model: isFound,
}));

export const binVersion = defineOp("bin_version", () => ({
  summary: "Give both outputs of `BIN --version` (or `BIN FLAG`), trimmed. Empty if BIN is missing or fails.",
  example: `version = bin_version "git"`,
  params: { bin: "text", flag: "text?" },
  result: "text",
  effects: ({ bin }) => [spawns(bin)],
  model({ bin, flag }, context) {
    const { ok, output } = context.run([bin, flag ?? "--version"], { capture: true, tolerant: true });
    return ok ? trimText(output, context) : "";
  },
}));

const startsProcessTool =
  (action: "find" | "kill") =>
  ({ pattern }: { readonly pattern: Text }, host: Host): Effect[] =>
    known(pattern) === "" ? [] : processCommand(action, pattern, host).slice(0, 1).map(spawns);

export const processRunning = defineOp("process_running", () => ({
  summary:
    "Whether `pgrep -f` finds a process other than perch and its ancestors (on Windows, `tasklist` by image name). An empty PATTERN is false.",
  example: `up = process_running "dev-server"`,
  params: { pattern: "text" },
  result: "bool",
  effects: startsProcessTool("find"),
  model({ pattern }, context) {
    if (context.equals(pattern, "")) return false;
    const { ok } = context.run(processCommand("find", pattern, context), { capture: true, tolerant: true });
    // `tasklist` exits 0 whatever it finds.
    return ok && (context.os() !== "windows" || context.either());
  },
}));

export const killByName = defineOp("kill_by_name", () => ({
  summary:
    "End processes with `pkill -f` (on Windows, `taskkill`), but never perch or its ancestors. Its status is ignored. An empty PATTERN starts nothing.",
  example: `kill_by_name "dev-server"`,
  params: { pattern: "text" },
  effects: startsProcessTool("kill"),
  model({ pattern }, context) {
    if (known(pattern) !== "") context.run(processCommand("kill", pattern, context), { capture: true, tolerant: true });
  },
}));
