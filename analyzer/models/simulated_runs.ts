// What comes of a program or a script on a described host, as the op that has started it sees it.
import {
  cmdStatus,
  type CmdProbe,
  isProgramPath,
  joinTexts,
  placeText,
  readScript,
  type RunOptions,
  type RunResult,
  show,
  type SourceFile,
  known,
  type Text,
} from "../../language/mod.ts";
import { DIRECTORY, FILE, FOREIGN, lookUp, MISSING, PRESENT } from "../domain/file_tree.ts";
import { withRecovery } from "../domain/state.ts";
import type { Failure, Unknown } from "../facts.ts";
import { expect, isKind, locate, nodeAt, refuseKinds } from "../host/files.ts";
import type { Ending, Simulated, Started } from "../host/front_end.ts";
import { workingDirectory } from "../host/host_facts.ts";
import { installing, isOnPath, isProgramAt, obstacleOfMissing, programUnknowns } from "../host/installed_programs.ts";
import { consult } from "../host/oracles.ts";
import type { Case, FailureDetails } from "../solver/case.ts";
import { reaches } from "../solver/context.ts";
import { unknownsIn, unknownText } from "../solver/holes.ts";
import { stopOf } from "./confinement.ts";
import { writeFile } from "./file_changes.ts";
import { HIDDEN_SYNTAX } from "./gate.ts";
import { CaseProgramContext } from "./program_context.ts";
import { joinPath } from "./programs/words.ts";
import { forgetMissingFiles } from "./uncertain_changes.ts";

const FAILS = "shell_exit_nonzero";

function presenceOf(current: Case, program: Text, directory?: Text): boolean | undefined {
  if (!isProgramPath(show(program))) return isOnPath(current, program);
  const path = joinPath(directory, program);
  return isProgramAt(current, program, path, new CaseProgramContext(current).projectScript(path) !== undefined);
}

/** No program starts in a directory that the run has removed. */
function requireWorkingDirectory(current: Case): void {
  const place = workingDirectory(current);
  if (lookUp(current.files(), place).kinds & (MISSING | FILE))
    refuseKinds(current, place, MISSING | FILE, "file_not_found", "is the working directory, and is gone");
}

/** No oracle can be written for a script until its values are known. */
function scriptUnknowns(current: Case, script: Text): Unknown[] {
  const values = unknownsIn(current, script);
  return values.length > 0 ? values : [{ kind: "output", name: show(script) }];
}

function resultOf(current: Case, line: Text, ok: boolean, { capture }: RunOptions, printed?: Text): RunResult {
  if (!capture) return { ok, output: "" };
  const told = consult(current, current.analysis.host.oracles.shellOutput, line);
  return { ok, output: told ?? printed ?? unknownText(current, "program", show(line)) };
}

function endWith(current: Case, line: Text, status: number, options: RunOptions): RunResult {
  if (status !== 0 && !options.tolerant)
    current.fail(FAILS, `"${show(line)}" exits with status ${status}`, { code: status });
  return resultOf(current, line, status === 0, options);
}

function resume(current: Case, { state }: Ending): void {
  current.resume(withRecovery(state, current.state.recovering));
}

/** Raises what stands in the way, and goes on from where the script would end without it. An op sees only a status. */
function recover(current: Case, { obstacles, mended }: Simulated, code: number | undefined, isAlone: boolean): Ending {
  for (const { kind, message, obstacle } of obstacles)
    current.failAndRecover(isAlone && kind === "bin_not_found" ? kind : FAILS, message, { code, obstacle });
  const ending = current.choose(mended);
  resume(current, ending);
  return ending;
}

type Reason = Pick<Failure, "message" | "definite" | "obstacle" | "unknowns">;

function statusReason(line: Text, code: number | undefined, isSure: boolean): Reason {
  const status = code === undefined ? "a status other than 0" : `status ${code}`;
  return { message: `"${show(line)}" ${isSure ? "exits" : "may exit"} with ${status}`, definite: isSure };
}

/** Records why the program may fail, and gives the last reason, with which the case is to end. */
function lastFailure(
  current: Case,
  line: Text,
  { failures, unknowns }: Simulated,
  code: number | undefined,
  isSure: boolean,
): { readonly message: string; readonly details: FailureDetails } {
  const own = failures.filter(({ handled, span }) => !handled && span === current.site.span);
  const last: Reason = own.pop() ?? statusReason(line, code, isSure);
  for (const { message, definite, obstacle, unknowns: about = [] } of own)
    if (!definite) current.mayFail(FAILS, message, { code, obstacle, unknowns: about });
  const { message, definite, obstacle } = last;
  const details = { code, definite, obstacle, unknowns: last.unknowns ?? (isSure ? [] : unknowns) };
  return { message, details };
}

function follow(current: Case, line: Text, started: Started, options: RunOptions): RunResult {
  const { tolerant = false, capture = false } = options;
  const isRescued = tolerant || reaches(current.context.follows, FAILS);
  const { frontEnd } = current.analysis;
  const simulated = current.nested(() => frontEnd.simulate(current, started, { captures: capture, isRescued }));
  const { endings, obstacles, failures, unknowns, runsFile } = simulated;
  const isSure = endings.every(({ status }) => status !== 0);
  const differs = !isSure && endings.some(({ status }) => status !== 0);
  const ending = current.choose(endings, differs ? unknowns : undefined);
  const code = ending.status === "failed" ? undefined : ending.status;
  resume(current, ending);
  if (tolerant) return resultOf(current, line, code === 0, options, ending.output);
  // A script file that ends with status 0 after a refusal has still not done its work.
  const endsAfterRefusal = code === 0 && runsFile && !differs && obstacles.length > 0 && current.either();
  if (code === 0 && !endsAfterRefusal) {
    for (const { obstacle, definite } of differs || runsFile ? [] : failures)
      if (definite && obstacle?.need.kind === "bin") current.emit({ kind: "absent", program: obstacle.need.name });
    return resultOf(current, line, true, options, ending.output);
  }
  if (obstacles.length === 0) {
    const { message, details } = lastFailure(current, line, simulated, code, isSure);
    current.end(FAILS, message, details);
  }
  return resultOf(
    current,
    line,
    true,
    options,
    recover(current, simulated, code || undefined, started.kind === "file").output,
  );
}

export function simulateProgram(
  current: Case,
  argv: readonly Text[],
  options: RunOptions,
  open?: () => Text | undefined,
): RunResult {
  const [program = ""] = argv;
  const name = show(program);
  const present = presenceOf(current, program);
  if (!(present ?? current.either(programUnknowns(current, program)))) {
    if (options.tolerant) return { ok: false, output: "" };
    const definite = present === false;
    current.failAndRecover("bin_not_found", `"${name}" ${definite ? "is not" : "may not be"} on this host`, {
      definite,
      obstacle: obstacleOfMissing(current, program) ?? installing(name),
    });
  } else if (isProgramPath(name)) {
    const { kinds, contents } = nodeAt(current, locate(current, program));
    if (kinds & FILE && contents.length > 0)
      current.mayFail(FAILS, `the run made "${name}" itself, so what it does is unknown`, { anyKind: true });
  }
  requireWorkingDirectory(current);
  return follow(current, joinTexts(argv, " "), { kind: "program", argv, input: open?.() }, options);
}

function simulateCmd(current: Case, script: Text, start: Text | undefined, options: RunOptions): RunResult {
  const directory = start === undefined ? undefined : locate(current, start);
  const unknowns = scriptUnknowns(current, script);
  const obstacles: Parameters<Case["failAndRecover"]>[] = [];
  const probe: CmdProbe = {
    either: () => current.either(unknowns),
    run(argv) {
      const [program = ""] = argv;
      const [name, present] = [show(program), presenceOf(current, program, start)];
      const stop =
        (present ?? current.either(programUnknowns(current, program)))
          ? stopOf(current, argv, directory)
          : {
              message: `"${name}" is not on this host`,
              details: { definite: present === false, obstacle: installing(name) },
            };
      if (stop) obstacles.push([FAILS, stop.message, { code: 1, ...stop.details }]);
      else forgetMissingFiles(current);
      return stop ? 1 : (consult(current, current.analysis.host.oracles.exitCode, joinTexts(argv, " ")) ?? 0);
    },
    exists: (path) => isKind(current, locate(current, path, { directory }), PRESENT),
    write(path, append) {
      const place = locate(current, path, { directory });
      const parent = { ...place, segments: place.segments.slice(0, -1) };
      if (!isKind(current, parent, DIRECTORY | FOREIGN) || isKind(current, place, DIRECTORY)) return false;
      writeFile(current, placeText(place), unknownText(current, "program", show(script)), { append });
      return true;
    },
  };
  const status = cmdStatus(script, probe);
  if (status === undefined) forgetMissingFiles(current);
  if (options.tolerant) return endWith(current, script, status ?? (current.either(unknowns) ? 0 : 1), options);
  if (status === undefined) current.mayFail(FAILS, "the script's status cannot be worked out", { unknowns });
  for (const [, , { obstacle, definite } = {}] of status === 0 ? obstacles : [])
    if (definite && obstacle?.need.kind === "bin") current.emit({ kind: "absent", program: obstacle.need.name });
  if (!status || obstacles.length === 0) return endWith(current, script, status ?? 0, options);
  for (const obstacle of obstacles) current.failAndRecover(...obstacle);
  return endWith(current, script, 0, options);
}

export function simulateScript(current: Case, script: Text, options: RunOptions): RunResult {
  const { host } = current.analysis;
  const directory = options.directory === undefined || known(options.directory) === "" ? undefined : options.directory;
  if (directory !== undefined) expect(current, directory, "directory", "file_not_found");
  else requireWorkingDirectory(current);
  const told = consult(current, host.oracles.exitCode, script);
  const isOpen = host.os !== "windows" && readScript(script).liveHoles.length > 0;
  if (told !== undefined || isOpen) forgetMissingFiles(current);
  if (told !== undefined && (told !== 0 || host.os === "windows")) return endWith(current, script, told, options);
  if (host.os === "windows") return simulateCmd(current, script, directory, options);
  if (told === 0) {
    follow(current, script, { kind: "script", code: script, directory }, { tolerant: true });
    return endWith(current, script, 0, options);
  }
  // An unknown value may bring syntax with it, or be the plain word that its author meant. Both are tried.
  const unknowns = scriptUnknowns(current, script);
  if (!isOpen || current.either(unknowns))
    return follow(current, script, { kind: "script", code: script, directory }, options);
  if (!options.tolerant) current.mayFail(FAILS, HIDDEN_SYNTAX, { unknowns });
  return resultOf(current, script, !options.tolerant || current.either(unknowns), options);
}

/** A script that is simulated by itself. */
export function simulateScriptFile(current: Case, file: SourceFile, words: readonly Text[]): void {
  follow(current, file.path.split(/[\\/]/).at(-1) ?? "", { kind: "file", file, words }, {});
}
