// Starting programs and scripts. A simulation asks the host what they do; a scan asks the table of known programs.
import {
  concat,
  known,
  passesEnv,
  Pattern,
  piecesOf,
  type RunOptions,
  type RunResult,
  show,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import { PROGRAM_RAN } from "../domain/locations.ts";
import type { Followed, FollowOptions } from "../host/front_end.ts";
import type { Case } from "../solver/case.ts";
import { unknownText, withVerified } from "../solver/holes.ts";
import { gate } from "./gate.ts";
import { simulateProgram, simulateScript } from "./simulated_runs.ts";

export interface Start extends RunOptions {
  /** Opens its files, once nothing else can stop the start, and gives its input. */
  readonly open?: () => Text | undefined;
}

/** A capitalised binding reaches programs, so one that loads code is gated as they start. */
export function checkExportedBindings(current: Case): void {
  const { locations, frontEnd } = current.analysis;
  if (locations.loaders.length === 0) return;
  const bound = locations.loaders.filter(
    ({ part, name }) => part === "bindings" && frontEnd.bindingOf(current, name) !== undefined,
  );
  gate(
    current,
    bound.map(({ name }) => passesEnv(name)),
  );
}

export function withoutFinalNewlines(text: Text): Text {
  if (suffixOf(text) === "") return text;
  const start = new Pattern(piecesOf(text).slice(0, -1), typeof text === "string" ? [] : text.marks);
  return concat(start, suffixOf(text).replace(/(\r?\n)+$/, ""));
}

const trimmed = ({ ok, output }: RunResult): RunResult => ({ ok, output: withoutFinalNewlines(output) });

const SCRIPT_OR_SHELL = /(?:^|\/)(?:ba|da|a)?sh$|^\.\/|\.(?:ba)?sh$/;

/** Without a host, a program may do anything, and only a scan asks what a known one does. */
function startUnknown(
  current: Case,
  name: Text,
  options: Start,
  follow: (options: FollowOptions) => Followed,
  isScript = false,
): RunResult {
  const { capture = false, tolerant = false } = options;
  const { usesProgramTable, observesScripts, tracksDataFlow } = current.analysis.preset;
  if (!usesProgramTable && !(observesScripts && (isScript || SCRIPT_OR_SHELL.test(show(name)))))
    return { ok: !tolerant || current.either(), output: capture ? unknownText(current, "program", show(name)) : "" };
  const followed = follow({ captures: capture || tolerant, needsFailure: tolerant || current.context.catching });
  const { output, hasFailed } = followed;
  current.mark(PROGRAM_RAN);
  if (hasFailed && !tolerant) current.end("shell_exit_nonzero", "it may fail", { definite: false, anyKind: true });
  const ok = !hasFailed && (!tolerant || current.either());
  if (ok) followed.succeed();
  if (!capture && !tolerant && tracksDataFlow) current.emit({ kind: "print", data: output });
  // Output that looks known is still only what the table expects of the program.
  const isTrusted = !capture || (tracksDataFlow && (known(output) === undefined || current.either()));
  return { ok, output: isTrusted ? withoutFinalNewlines(output) : concat(unknownText(current, "program", show(name))) };
}

export function runProgram(current: Case, argv: readonly Text[], options: Start = {}): RunResult {
  const { host } = current.analysis;
  if (host.isDescribed) return trimmed(simulateProgram(current, argv, options, options.open));
  const input = options.open?.();
  return startUnknown(current, argv[0] ?? "", options, (wanted) =>
    current.analysis.frontEnd.followProgram(
      current,
      argv.map((word) => withVerified(current, word)),
      input && withVerified(current, input),
      wanted,
    ),
  );
}

export function runScript(current: Case, script: Text, options: Start = {}): RunResult {
  const { host } = current.analysis;
  if (host.isDescribed) return trimmed(simulateScript(current, script, options));
  const follow = (wanted: FollowOptions): Followed =>
    current.analysis.frontEnd.followScript(current, script, options.directory, wanted);
  return startUnknown(current, script, options, follow, true);
}
