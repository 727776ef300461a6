// Starting programs and scripts. A simulation asks the host what they do; a scan asks the table of known programs.
import {
  concat,
  concatAll,
  isProgramPath,
  joinTexts,
  known,
  mayBe,
  passesEnv,
  piecesOf,
  type Place,
  placeText,
  readScript,
  type RunOptions,
  type RunResult,
  scriptEffects,
  scriptStatus,
  type ShellProbe,
  show,
  suffixOf,
  type Text,
  withStartOptions,
} from "../../language/mod.ts";
import { DIRECTORY, FILE, type FileNode, FOREIGN, lookUp, MISSING, PRESENT } from "../domain/file_tree.ts";
import { PROGRAM_RAN } from "../domain/locations.ts";
import type { Unknown } from "../facts.ts";
import { expect, isKind, locate, nodeAt, refuseKinds } from "../host/files.ts";
import type { Followed, FollowOptions } from "../host/front_end.ts";
import { describedProgram, workingDirectory } from "../host/host_facts.ts";
import { isPathChanged, isPathKept } from "../host/variables.ts";
import type { Case } from "../solver/case.ts";
import { unknownsIn, unknownText, withVerified } from "../solver/holes.ts";
import type { Host } from "../solver/preset.ts";
import { type Stop, stopOf } from "./confinement.ts";
import { writeFile } from "./file_changes.ts";
import { gate, HIDDEN_SYNTAX } from "./gate.ts";

const NOT_FOUND = 127;

export interface Start extends RunOptions {
  readonly input?: Text | undefined;
}

/** A capitalised binding reaches programs, so one that loads code is gated as they start. */
export function checkExportedBindings(current: Case): void {
  if (current.analysis.locations.loaders.length === 0) return;
  const loaders = current.analysis.locations.loaders.filter(
    (name) => current.analysis.frontEnd.bindingOf(current, name) !== undefined,
  );
  gate(current, loaders.map(passesEnv));
}

/** What an oracle says of a command line or URL. If that is partly unknown, any entry that it may be is tried too. */
export function consult<T>(current: Case, oracle: ReadonlyMap<string, T>, key: Text): T | undefined {
  const whole = known(key);
  if (whole !== undefined) return oracle.get(whole);
  const candidates = [...oracle]
    .filter(([text]) => mayBe(key, text.trimEnd()) || mayBe(key, `${text} `))
    .map(([, answer]) => answer);
  return current.choose([undefined, ...candidates], unknownsIn(current, key));
}

function isPresent(current: Case, program: Text, directory?: Place): boolean {
  const name = show(program);
  const about: Unknown[] = [{ kind: "program", name }, ...unknownsIn(current, program)];
  if (!isProgramPath(name)) {
    const described = describedProgram(current, program);
    const holds = !isPathChanged(current) || (described === true && isPathKept(current));
    return (holds ? described : undefined) ?? current.either(about);
  }
  const { kinds, executable } = nodeAt(current, locate(current, program, { directory }));
  if (kinds === MISSING || kinds === DIRECTORY) return false;
  if (kinds & FILE) return ((kinds & ~FOREIGN) === FILE && executable) || current.either(about);
  return describedProgram(current, program) ?? (kinds === FOREIGN || current.either(about));
}

const installing = (name: string) =>
  ({ source: "host", need: { kind: "bin", name }, help: `install ${name}` }) as const;

function withoutFinalNewlines(text: Text): Text {
  const pieces = piecesOf(text);
  return suffixOf(text) === "" ? text : concatAll([...pieces.slice(0, -1), suffixOf(text).replace(/(\r?\n)+$/, "")]);
}

function outputOf(current: Case, host: Host, line: Text, fallback?: Text): Text {
  return withoutFinalNewlines(
    consult(current, host.oracles.shellOutput, line) ?? fallback ?? unknownText(current, "program", show(line)),
  );
}

function finish(current: Case, line: Text, status: number, options: Start, output: () => Text): RunResult {
  if (status !== 0 && !options.tolerant)
    current.fail("shell_exit_nonzero", `"${show(line)}" exits with status ${status}`, { code: status });
  return { ok: status === 0, output: options.capture ? output() : "" };
}

const isWrittenByRun = ({ kinds, contents }: FileNode): boolean => (kinds & FILE) !== 0 && contents.length > 0;

/** No program starts in a directory that the run has removed. */
function requireWorkingDirectory(current: Case): void {
  const place = workingDirectory(current);
  if (lookUp(current.files(), place).kinds & (MISSING | FILE))
    refuseKinds(current, place, MISSING | FILE, "file_not_found", "is the working directory, and is gone");
}

function simulateProgram(current: Case, host: Host, argv: readonly Text[], options: Start): RunResult {
  const [program = ""] = argv;
  const line = joinTexts(argv, " ");
  const choices = current.widths.length;
  if (!isPresent(current, program)) {
    if (options.tolerant) return { ok: false, output: "" };
    const name = show(program);
    const definite = current.widths.length === choices;
    current.failAndRecover("bin_not_found", `"${name}" ${definite ? "is not" : "may not be"} on this host`, {
      definite,
      obstacle: installing(name),
    });
  } else if (isProgramPath(show(program)) && isWrittenByRun(nodeAt(current, locate(current, program)))) {
    current.mayFail("shell_exit_nonzero", `the run made "${show(program)}" itself, so what it does is unknown`, {
      anyKind: true,
    });
  }
  requireWorkingDirectory(current);
  const stop = stopOf(current, argv);
  if (stop && options.tolerant)
    return finish(current, line, 1, options, () => unknownText(current, "program", show(line)));
  if (stop) current.failAndRecover("shell_exit_nonzero", stop.message, stop.details);
  return finish(current, line, consult(current, host.oracles.exitCode, line) ?? 0, options, () =>
    outputOf(current, host, line),
  );
}

/** No oracle can be written for a script until its values are known. */
function scriptUnknowns(current: Case, script: Text): Unknown[] {
  const values = unknownsIn(current, script);
  return values.length > 0 ? values : [{ kind: "output", name: show(script) }];
}

function shellProbe(
  current: Case,
  host: Host,
  script: Text,
  directory: Place | undefined,
  missing: Map<string, boolean>,
  stops: Stop[],
): ShellProbe {
  return {
    either: () => current.either(scriptUnknowns(current, script)),
    run(argv) {
      const [program = ""] = argv;
      const choices = current.widths.length;
      if (isPresent(current, program, directory)) {
        const stop = stopOf(current, argv, directory);
        if (stop) stops.push(stop);
        return stop ? 1 : (consult(current, host.oracles.exitCode, joinTexts(argv, " ")) ?? 0);
      }
      missing.set(show(program), current.widths.length === choices);
      return NOT_FOUND;
    },
    output: (argv) => host.oracles.shellOutput.get(show(joinTexts(argv, " ")))?.replace(/(?<=[^\n])$/, "\n"),
    has: (program) => isPresent(current, program, directory),
    canRead: (path) =>
      isKind(
        current,
        locate(current, path, { directory }),
        suffixOf(path).endsWith("/.") ? DIRECTORY | FOREIGN : PRESENT,
      ),
    write(path, append) {
      const place = locate(current, path, { directory });
      const parent = { ...place, segments: place.segments.slice(0, -1) };
      if (!isKind(current, parent, DIRECTORY | FOREIGN) || isKind(current, place, DIRECTORY)) return false;
      writeFile(current, placeText(place), unknownText(current, "program", show(script)), { append });
      return true;
    },
  };
}

/** A script that is not followed to its end may still come to any program that it names. */
function doubtScript(current: Case, script: Text, unknowns: readonly Unknown[]): void {
  const isOpen = readScript(script).liveHoles.length > 0;
  current.mayFail("shell_exit_nonzero", isOpen ? HIDDEN_SYNTAX : "the script's status cannot be worked out", {
    unknowns,
  });
  if (isOpen || isPathChanged(current) || current.analysis.host.os === "windows") return;
  for (const effect of scriptEffects(script, { windows: false })) {
    if (effect.kind !== "spawn" || effect.displaced || describedProgram(current, effect.program) !== false) continue;
    const name = show(effect.program);
    const message = `the script may need "${name}", which is not on this host`;
    current.mayFail("shell_exit_nonzero", message, { unknowns, obstacle: installing(name) });
  }
}

function simulateScript(current: Case, host: Host, script: Text, options: Start): RunResult {
  const start = options.directory === undefined || known(options.directory) === "" ? undefined : options.directory;
  if (start !== undefined) expect(current, start, "directory", "file_not_found");
  else requireWorkingDirectory(current);
  const missing = new Map<string, boolean>();
  const stops: Stop[] = [];
  const probe = shellProbe(
    current,
    host,
    script,
    start === undefined ? undefined : locate(current, start),
    missing,
    stops,
  );
  const windows = host.os === "windows";
  const worked = scriptStatus(withStartOptions(script, windows), probe, { windows });
  const status = consult(current, host.oracles.exitCode, script) ?? worked.status;
  const output = (): Text => outputOf(current, host, script, worked.output);
  const unknowns = scriptUnknowns(current, script);
  if (options.tolerant) return finish(current, script, status ?? (current.either(unknowns) ? 0 : 1), options, output);
  if (status === undefined) doubtScript(current, script, unknowns);
  if (status === 0) for (const [program, definite] of missing) if (definite) current.emit({ kind: "absent", program });
  if (status === undefined || status === 0 || missing.size + stops.length === 0)
    return finish(current, script, status ?? 0, options, output);
  for (const { message, details } of stops) current.failAndRecover("shell_exit_nonzero", message, details);
  for (const [name, definite] of missing) {
    current.failAndRecover("shell_exit_nonzero", `the script needs "${name}", which is not on this host`, {
      code: status,
      definite,
      obstacle: installing(name),
    });
  }
  return finish(current, script, 0, options, output);
}

/** Without a host, a program may do anything, and only a scan asks what a known one does. */
function startUnknown(
  current: Case,
  name: Text,
  options: Start,
  follow: (options: FollowOptions) => Followed,
): RunResult {
  const { capture = false, tolerant = false } = options;
  if (!current.analysis.preset.usesProgramTable)
    return { ok: !tolerant || current.either(), output: capture ? unknownText(current, "program", show(name)) : "" };
  const followed = follow({ captures: capture || tolerant, needsFailure: tolerant || current.context.catching });
  const { output, hasFailed } = followed;
  current.mark(PROGRAM_RAN);
  if (hasFailed && !tolerant) current.end("shell_exit_nonzero", "it may fail", { definite: false, anyKind: true });
  const ok = !hasFailed && (!tolerant || current.either());
  if (ok) followed.succeed();
  if (!options.capture && !options.tolerant) current.emit({ kind: "print", data: output });
  // Output that looks known is still only what the table expects of the program.
  const isTrusted =
    !options.capture || (current.analysis.preset.tracksDataFlow && (known(output) === undefined || current.either()));
  return { ok, output: isTrusted ? withoutFinalNewlines(output) : concat(unknownText(current, "program", show(name))) };
}

export function runProgram(current: Case, argv: readonly Text[], options: Start = {}): RunResult {
  const { host } = current.analysis;
  if (host.isDescribed) return simulateProgram(current, host, argv, options);
  return startUnknown(current, argv[0] ?? "", options, (wanted) =>
    current.analysis.frontEnd.followProgram(
      current,
      argv.map((word) => withVerified(current, word)),
      options.input && withVerified(current, options.input),
      wanted,
    ),
  );
}

export function runScript(current: Case, script: Text, options: Start = {}): RunResult {
  const { host } = current.analysis;
  if (host.isDescribed) return simulateScript(current, host, script, options);
  return startUnknown(current, script, options, (wanted) =>
    current.analysis.frontEnd.followScript(current, script, options.directory, wanted),
  );
}
