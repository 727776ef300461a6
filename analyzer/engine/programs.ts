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
import type { Unknown } from "../facts.ts";
import { followProgram, followScript } from "../models/programs/mod.ts";
import type { DescribedHost } from "../settings.ts";
import { PROGRAM_RAN } from "./cells.ts";
import { writeFile } from "./file_changes.ts";
import { DIRECTORY, FILE, type FileNode, FOREIGN, lookUp, MISSING, PRESENT } from "./file_tree.ts";
import { expect, isKind, locate, nodeAt, refuseKinds } from "./files.ts";
import { gate, HIDDEN_SYNTAX } from "./gate.ts";
import { unknownsIn, unknownText, withVerified } from "./holes.ts";
import { describedProgram, workingDirectory } from "./host_facts.ts";
import { TrialScene } from "./scene.ts";
import type { Trial } from "./trial.ts";
import { isPathChanged, isPathKept } from "./variables.ts";
import { bindingOf } from "./words.ts";

const NOT_FOUND = 127;

export interface Start extends RunOptions {
  readonly input?: Text | undefined;
}

/** A capitalised binding reaches programs, so one that loads code is gated as they start. */
export function checkExportedBindings(trial: Trial): void {
  if (trial.walk.slots.loaders.length === 0) return;
  const loaders = trial.walk.slots.loaders.filter((name) => bindingOf(trial, name) !== undefined);
  gate(trial, loaders.map(passesEnv));
}

/** What an oracle says of a command line or URL. If that is partly unknown, any entry that it may be is tried too. */
export function consult<T>(trial: Trial, oracle: ReadonlyMap<string, T>, key: Text): T | undefined {
  const whole = known(key);
  if (whole !== undefined) return oracle.get(whole);
  const candidates = [...oracle]
    .filter(([text]) => mayBe(key, text.trimEnd()) || mayBe(key, `${text} `))
    .map(([, answer]) => answer);
  return trial.choose([undefined, ...candidates], unknownsIn(trial, key));
}

function isPresent(trial: Trial, program: Text, directory?: Place): boolean {
  const name = show(program);
  const about: Unknown[] = [{ kind: "program", name }, ...unknownsIn(trial, program)];
  if (!isProgramPath(name)) {
    const described = describedProgram(trial, program);
    const holds = !isPathChanged(trial) || (described === true && isPathKept(trial));
    return (holds ? described : undefined) ?? trial.either(about);
  }
  const { kinds, executable } = nodeAt(trial, locate(trial, program, { directory }));
  if (kinds === MISSING || kinds === DIRECTORY) return false;
  if (kinds & FILE) return ((kinds & ~FOREIGN) === FILE && executable) || trial.either(about);
  return describedProgram(trial, program) ?? (kinds === FOREIGN || trial.either(about));
}

const installing = (name: string) =>
  ({ source: "host", need: { kind: "bin", name }, help: `install ${name}` }) as const;

function withoutFinalNewlines(text: Text): Text {
  const pieces = piecesOf(text);
  return suffixOf(text) === "" ? text : concatAll([...pieces.slice(0, -1), suffixOf(text).replace(/(\r?\n)+$/, "")]);
}

function outputOf(trial: Trial, host: DescribedHost, line: Text, fallback?: Text): Text {
  return withoutFinalNewlines(
    consult(trial, host.oracles.shellOutput, line) ?? fallback ?? unknownText(trial, "program", show(line)),
  );
}

function finish(trial: Trial, line: Text, status: number, options: Start, output: () => Text): RunResult {
  if (status !== 0 && !options.tolerant)
    trial.fail("shell_exit_nonzero", `"${show(line)}" exits with status ${status}`, { code: status });
  return { ok: status === 0, output: options.capture ? output() : "" };
}

const isWrittenByRun = ({ kinds, contents }: FileNode): boolean => (kinds & FILE) !== 0 && contents.length > 0;

/** No program starts in a directory that the run has removed. */
function requireWorkingDirectory(trial: Trial): void {
  const place = workingDirectory(trial);
  if (lookUp(trial.files(), place).kinds & (MISSING | FILE))
    refuseKinds(trial, place, MISSING | FILE, "file_not_found", "is the working directory, and is gone");
}

function simulateProgram(trial: Trial, host: DescribedHost, argv: readonly Text[], options: Start): RunResult {
  const [program = ""] = argv;
  const line = joinTexts(argv, " ");
  const choices = trial.widths.length;
  if (!isPresent(trial, program)) {
    if (options.tolerant) return { ok: false, output: "" };
    const name = show(program);
    const definite = trial.widths.length === choices;
    trial.stumble("bin_not_found", `"${name}" ${definite ? "is not" : "may not be"} on this host`, {
      definite,
      obstacle: installing(name),
    });
  } else if (isProgramPath(show(program)) && isWrittenByRun(nodeAt(trial, locate(trial, program)))) {
    trial.mayFail("shell_exit_nonzero", `the run made "${show(program)}" itself, so what it does is unknown`, {
      anyKind: true,
    });
  }
  requireWorkingDirectory(trial);
  return finish(trial, line, consult(trial, host.oracles.exitCode, line) ?? 0, options, () =>
    outputOf(trial, host, line),
  );
}

/** No oracle can be written for a script until its values are known. */
function scriptUnknowns(trial: Trial, script: Text): Unknown[] {
  const values = unknownsIn(trial, script);
  return values.length > 0 ? values : [{ kind: "output", name: show(script) }];
}

function shellProbe(
  trial: Trial,
  host: DescribedHost,
  script: Text,
  directory: Place | undefined,
  missing: Map<string, boolean>,
): ShellProbe {
  return {
    either: () => trial.either(scriptUnknowns(trial, script)),
    run(argv) {
      const [program = ""] = argv;
      const choices = trial.widths.length;
      if (isPresent(trial, program, directory)) return consult(trial, host.oracles.exitCode, joinTexts(argv, " ")) ?? 0;
      missing.set(show(program), trial.widths.length === choices);
      return NOT_FOUND;
    },
    output: (argv) => host.oracles.shellOutput.get(show(joinTexts(argv, " ")))?.replace(/(?<=[^\n])$/, "\n"),
    has: (program) => isPresent(trial, program, directory),
    canRead: (path) =>
      isKind(trial, locate(trial, path, { directory }), suffixOf(path).endsWith("/.") ? DIRECTORY | FOREIGN : PRESENT),
    write(path, append) {
      const place = locate(trial, path, { directory });
      const parent = { ...place, segments: place.segments.slice(0, -1) };
      if (!isKind(trial, parent, DIRECTORY | FOREIGN) || isKind(trial, place, DIRECTORY)) return false;
      writeFile(trial, placeText(place), unknownText(trial, "program", show(script)), { append });
      return true;
    },
  };
}

/** A script that is not followed to its end may still come to any program that it names. */
function doubtScript(trial: Trial, script: Text, unknowns: readonly Unknown[]): void {
  const isOpen = readScript(script).liveHoles.length > 0;
  trial.mayFail("shell_exit_nonzero", isOpen ? HIDDEN_SYNTAX : "the script's status cannot be worked out", {
    unknowns,
  });
  if (isOpen || isPathChanged(trial) || trial.walk.host?.os === "windows") return;
  for (const effect of scriptEffects(script, { windows: false })) {
    if (effect.kind !== "spawn" || effect.displaced || describedProgram(trial, effect.program) !== false) continue;
    const name = show(effect.program);
    const message = `the script may need "${name}", which is not on this host`;
    trial.mayFail("shell_exit_nonzero", message, { unknowns, obstacle: installing(name) });
  }
}

function simulateScript(trial: Trial, host: DescribedHost, script: Text, options: Start): RunResult {
  const start = options.directory === undefined || known(options.directory) === "" ? undefined : options.directory;
  if (start !== undefined) expect(trial, start, "directory", "file_not_found");
  else requireWorkingDirectory(trial);
  const missing = new Map<string, boolean>();
  const probe = shellProbe(trial, host, script, start === undefined ? undefined : locate(trial, start), missing);
  const windows = host.os === "windows";
  const worked = scriptStatus(withStartOptions(script, windows), probe, { windows });
  const status = consult(trial, host.oracles.exitCode, script) ?? worked.status;
  const output = (): Text => outputOf(trial, host, script, worked.output);
  const unknowns = scriptUnknowns(trial, script);
  if (options.tolerant) return finish(trial, script, status ?? (trial.either(unknowns) ? 0 : 1), options, output);
  if (status === undefined) doubtScript(trial, script, unknowns);
  if (status === 0) for (const [program, definite] of missing) if (definite) trial.emit({ kind: "absent", program });
  if (status === undefined || status === 0 || missing.size === 0)
    return finish(trial, script, status ?? 0, options, output);
  for (const [name, definite] of missing) {
    trial.stumble("shell_exit_nonzero", `the script needs "${name}", which is not on this host`, {
      code: status,
      definite,
      obstacle: installing(name),
    });
  }
  return finish(trial, script, 0, options, output);
}

/** Without a host, a program may do anything, and only a scan asks what a known one does. */
function startUnknown(trial: Trial, name: Text, options: Start, follow: (scene: TrialScene) => Text): RunResult {
  const ok = !options.tolerant || trial.either();
  if (!trial.walk.settings.followPrograms)
    return { ok, output: options.capture ? unknownText(trial, "program", show(name)) : "" };
  const output = follow(new TrialScene(trial, ok));
  trial.mark(PROGRAM_RAN);
  if (!options.capture && !options.tolerant) trial.emit({ kind: "print", data: output });
  // Output that looks known is still only what the table expects of the program.
  const isTrusted = known(output) === undefined || !options.capture || trial.either();
  return { ok, output: isTrusted ? withoutFinalNewlines(output) : concat(unknownText(trial, "program", show(name))) };
}

export function runProgram(trial: Trial, argv: readonly Text[], options: Start = {}): RunResult {
  const { host } = trial.walk;
  if (host) return simulateProgram(trial, host, argv, options);
  return startUnknown(trial, argv[0] ?? "", options, (scene) =>
    followProgram(
      argv.map((word) => withVerified(trial, word)),
      options.input && withVerified(trial, options.input),
      scene,
    ),
  );
}

export function runScript(trial: Trial, script: Text, options: Start = {}): RunResult {
  const { host } = trial.walk;
  if (host) return simulateScript(trial, host, script, options);
  return startUnknown(trial, script, options, (scene) =>
    followScript(withVerified(trial, script), undefined, scene, options.directory),
  );
}
