// The shell front end: what programs and shell scripts do, over the same values, state and solver as perch's own code.
// `command.ts` says how one command is evaluated, `lists.ts` how commands combine, and `expansion.ts` what words become.
import { concat, known, mapHoles, type SourceFile, startsWithErrexit, type Text } from "../../language/mod.ts";
import type { Followed, FollowOptions, Simulated, SimulateOptions, Started } from "../host/front_end.ts";
import { hostFact } from "../host/host_facts.ts";
import { isOnPath } from "../host/installed_programs.ts";
import { Call } from "../models/programs/call.ts";
import { loadPreloads, optionsOfShebang } from "../models/programs/run_file.ts";
import type { ScriptRun } from "../models/programs/site.ts";
import { systemProgramName } from "../models/programs/start_program.ts";
import type { Case } from "../solver/case.ts";
import { unknownText } from "../solver/holes.ts";
import { trustedOutput, withLooseDoubt } from "./program_output.ts";
import { ProgramStart } from "./program_start.ts";
import { simulateStart } from "./simulation/mod.ts";

export { scriptCoverage } from "./coverage.ts";

function follow(
  current: Case,
  { captures, needsFailure }: FollowOptions,
  run: (start: ProgramStart) => Text,
): Followed {
  const start = new ProgramStart(current, { captures, wanted: needsFailure ? "all" : "ok" });
  return {
    output: withLooseDoubt(run(start)),
    hasFailed: start.scriptStatus === "failed",
    succeed: () => start.succeed(),
  };
}

export function followProgram(
  current: Case,
  argv: readonly Text[],
  input: Text | undefined,
  options: FollowOptions,
): Followed {
  return follow(current, options, (start) => {
    const output = start.program(argv, input, start.site());
    // The caller tries other text for output that is all known.
    if (!options.captures || start.scriptStatus || known(output) !== undefined) return output;
    const given = { args: argv.slice(1), input, hasReadFiles: start.hasReadFiles };
    return trustedOutput(start, systemProgramName(argv[0] ?? ""), given, output);
  });
}

function inlineRun(code: Text, shell: string): ScriptRun {
  return { code, shell, runner: "the shell", form: "inline", options: startsWithErrexit(code) ? ["errexit"] : [] };
}

/** The script of a `shell` op. */
export function followScript(current: Case, code: Text, directory: Text | undefined, options: FollowOptions): Followed {
  return follow(current, options, (start) => {
    const site = start.site(directory);
    loadPreloads(new Call("bash", [], undefined, site));
    return start.script(inlineRun(code, "bash"), site);
  });
}

/** What perch starts, on a described host. */
export function simulate(current: Case, started: Started, options: SimulateOptions): Simulated {
  return simulateStart(current, options, (start) => {
    if (started.kind === "program") return start.program(started.argv, started.input, start.site());
    if (started.kind === "script") {
      const { code, directory } = started;
      const shell = current.analysis.host.system && isOnPath(start.current, "bash") === false ? "sh" : "bash";
      return start.script(inlineRun(code, shell), start.site(directory));
    }
    const { file, words } = started;
    const parameters = [hostFact(start.current, "script_path"), ...words];
    const run = { code: file.text, file, runner: "the shell", form: "stream", parameters } as const;
    return start.script({ ...run, options: optionsOfShebang(file.text) }, start.site());
  });
}

/** A script that is analysed by itself, with any words. It may have been saved under any name. */
export function followScriptFile(current: Case, file: SourceFile): void {
  const words = mapHoles(unknownText(current, "argument", "$@"), (hole) => ({ ...hole, spread: true }));
  const parameters = [concat(hostFact(current, "script_path")), words];
  const start = new ProgramStart(current, { captures: false, wanted: "none" });
  start.script(
    { code: file.text, file, runner: "the shell", form: "stream", parameters, options: optionsOfShebang(file.text) },
    start.site(),
  );
}
