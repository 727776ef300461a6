// `--confine`: a launch, rewritten to start under bubblewrap.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { type Effect, known, PerchError, scriptEffects } from "../../language/mod.ts";
import { findDeclared } from "../gate/pins.ts";
import { findAtStart } from "../processes/find_program.ts";
import type { Launch } from "../processes/launch.ts";
import { realPath } from "../real_path.ts";
import type { Run, Scope } from "../scope.ts";
import { grantsOf } from "./grants.ts";
import { installations } from "./installation.ts";
import { isBeneath, viewArguments } from "./mounts.ts";
import { holdRoot, looksLikeFile } from "./placeholders.ts";

const ISOLATION = ["--unshare-all", "--cap-drop", "ALL"];
const TYPING_SWITCH = "/proc/sys/dev/tty/legacy_tiocsti";

/** The bubblewrap programs that have been seen to work. */
const proven = new Set<string>();

function unavailable(reason: string, help: string): PerchError {
  return new PerchError("confinement_unavailable", `--confine cannot confine programs here: ${reason}`, { help });
}

function findBubblewrap(run: Run): string {
  if (run.machine.os !== "linux") throw unavailable("it needs Linux", "run it in a Linux container or virtual machine");
  const file = findAtStart(run, "bwrap");
  if (!file) throw unavailable("bwrap is not on the PATH", "install the bubblewrap package");
  if (proven.has(file)) return file;
  const view = viewArguments({ read: [file], write: [], cwd: "/", readOnly: true });
  const { status, stderr, error } = spawnSync(file, [...ISOLATION, ...view, file, "--version"], {
    env: {},
    encoding: "utf8",
  });
  if (status !== 0) throw unavailable(error?.message ?? stderr.trim(), "permit unprivileged user namespaces");
  proven.add(file);
  return file;
}

/** An older kernel lets a program type into its terminal, and so into the user's shell. */
function canTypeIntoTerminal(): boolean {
  return !existsSync(TYPING_SWITCH) || readFileSync(TYPING_SWITCH, "utf8").trim() !== "0";
}

function programPaths({ run, host }: Scope, launch: Launch, inScript: readonly Effect[]): string[] {
  const declared = run.program.manifest?.bin.flatMap((entry) => findDeclared(run, entry) ?? []) ?? [];
  const started = inScript.flatMap((effect) => (effect.kind === "spawn" ? (known(effect.program) ?? []) : []));
  const personal = [host.fact("home_dir"), host.fact("script_dir"), run.startDirectory].map((path) =>
    realPath(launch.cwd, path),
  );
  return installations([launch.file, ...declared, ...started], (name) => host.findProgram(name), personal);
}

/** Makes the missing roots, and gives what lets go of those that the program's end leaves no use for. */
function holdRoots({ run }: Scope, roots: readonly string[], launch: Launch, inScript: readonly Effect[]): () => void {
  const redirected = inScript.flatMap((effect) => (effect.kind === "write" ? (known(effect.path) ?? []) : []));
  const files = new Set(redirected.map((path) => realPath(launch.cwd, path)));
  const releases = roots.flatMap((root) => {
    const release = holdRoot(root, files.has(root) || looksLikeFile(root));
    if (!release) return [];
    run.cleanups.push(release);
    // `mkdir -p dist` leaves no trace in a directory that is there, and yet later ops count on it.
    return launch.argv.some((word) => word.includes(basename(root))) ? [] : [release];
  });
  return () => releases.toReversed().forEach((release) => release());
}

/** The same launch inside a sandbox. `script` is what it runs, if it is a shell. Throws `confinement_unavailable`. */
export function confine(scope: Scope, launch: Launch, script?: string): Launch {
  const bubblewrap = findBubblewrap(scope.run);
  const { read, write, readOnly, network } = grantsOf(scope);
  const inScript = script === undefined ? [] : scriptEffects(script, { windows: false });
  const onEnd = holdRoots(scope, write, launch, inScript);
  const resolver = network ? [realPath("/", "/etc/resolv.conf")] : [];
  const temp = launch.env["TMPDIR"];
  const keepsTemp = temp === undefined || write.some((root) => isBeneath(root, temp));
  const env = keepsTemp ? launch.env : { ...launch.env, TMPDIR: "/tmp" };
  const settings = [
    ...ISOLATION,
    ...(network ? ["--share-net"] : []),
    ...viewArguments({
      read: [...read, ...programPaths(scope, launch, inScript), ...resolver],
      write,
      cwd: launch.cwd,
      readOnly,
    }),
    ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
  ];
  // The variables go by a pipe: in bubblewrap's own environment `LD_PRELOAD` would act before the sandbox exists, and
  // in its arguments every user could read them.
  return {
    file: bubblewrap,
    argv: ["bwrap", "--args", "3", "--", launch.file, ...launch.argv.slice(1)],
    env: {},
    cwd: launch.cwd,
    sideInput: settings.map((word) => `${word}\0`).join(""),
    // Not bubblewrap's `--new-session`: there Ctrl-C ends bubblewrap itself, and perch loses track of the program.
    leavesTerminal: canTypeIntoTerminal(),
    onEnd,
  };
}
