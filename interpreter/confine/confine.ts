// Turns a launch into one that is confined by the policy's layers.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import {
  type Effect,
  known,
  type PerchError,
  programDenials,
  programNetwork,
  type Restriction,
} from "../../language/mod.ts";
import { declaredBins, findDeclared } from "../gate/pins.ts";
import { scriptEffects } from "../gate/script_effects.ts";
import type { Ending, Launch } from "../processes/child.ts";
import { realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { unavailable } from "./choose.ts";
import { inheritedDescriptors } from "./inherited.ts";
import { installations } from "./installation.ts";
import { outermost, rootsOf } from "./limits.ts";
import { isBeneath, type Limits } from "./mechanism.ts";
import { holdRoot, looksLikeFile } from "./placeholders.ts";
import { proxyVariables } from "./proxy.ts";
import { sessionOf } from "./session.ts";
import { SYSTEM_DIRECTORIES } from "./system_paths.ts";

export interface Confined {
  readonly launch: Launch;
  /** What the program has been denied so far. */
  denial(): Ending["denial"];
  /** Processes that its time limit must end too, wherever they have gone. */
  strays(): number[];
  /** Call it once, when the program has ended. */
  release(): void;
}

const MOST_NAMED_HOSTS = 5;

const isAmong = (roots: readonly string[] | undefined, path: string): boolean =>
  roots?.some((root) => isBeneath(root, path)) ?? true;

const scriptEffectsOf = ({ script }: Launch): readonly Effect[] =>
  script === undefined ? [] : scriptEffects(script, { windows: false });

/** What a program needs to read in order to start. */
function necessities(scope: Scope, launch: Launch): Required<Pick<Limits, "read" | "links">> {
  const { run, host, state } = scope;
  const declared = declaredBins(scope).flatMap((entry) => findDeclared(run, entry, state.around.paths) ?? []);
  const started = scriptEffectsOf(launch).flatMap((effect) =>
    effect.kind === "spawn" ? (known(effect.program) ?? []) : [],
  );
  const personal = [host.fact("home_dir"), host.fact("script_dir"), run.startDirectory].map((path) =>
    realPath(launch.cwd, path),
  );
  const installed = installations([launch.file, ...declared, ...started], (name) => host.findProgram(name), personal);
  const { paths, links } = sessionOf(run).linkedFromEtc(personal);
  return {
    read: [...SYSTEM_DIRECTORIES, ...paths, ...installed, ...(run.bundleDirectory ? [run.bundleDirectory] : [])],
    links,
  };
}

/** Creates the write roots that are missing. The function that it returns removes those that stayed unused. */
function holdRoots({ run }: Scope, roots: readonly string[], launch: Launch): () => void {
  const isRedirectedTo = (root: string): boolean =>
    scriptEffectsOf(launch).some(
      (effect) => effect.kind === "write" && realPath(launch.cwd, known(effect.path) ?? "") === root,
    );
  const releases = roots.flatMap((root) => {
    const release = holdRoot(root, () => looksLikeFile(root) || isRedirectedTo(root));
    if (!release) return [];
    run.cleanups.push(release);
    // `mkdir -p dist` leaves no trace if `dist` is already there, so a root that the arguments name must stay for later
    // ops.
    return launch.argv.some((word) => word.includes(basename(root))) ? [] : [release];
  });
  return () => releases.toReversed().forEach((release) => release());
}

/** Git fails if its settings exist but cannot be read, where other programs go on without theirs. */
function gitVariables({ env }: Launch, readable: readonly string[] | undefined): Record<string, string> {
  if (!readable || env["GIT_CONFIG_GLOBAL"] !== undefined) return {};
  const home = env["HOME"] ?? "/";
  const files = [join(home, ".gitconfig"), join(env["XDG_CONFIG_HOME"] || join(home, ".config"), "git/config")].filter(
    existsSync,
  );
  const open = files.filter((file) => isAmong(readable, realPath("/", file)));
  return open.length === files.length ? {} : { GIT_CONFIG_GLOBAL: open[0] ?? "/dev/null" };
}

function denialOf(
  { run }: Scope,
  layers: readonly Restriction[],
  refused: ReadonlyMap<string, PerchError>,
): Ending["denial"] {
  const { denied, remedies } = programDenials(layers, run.flags);
  const hosts = [...refused].map(([address, { message }]) => `; the proxy refused ${address}: ${message}`);
  const helps = refused.size > 0 ? [...refused.values()].flatMap(({ help }) => help ?? []) : remedies;
  return {
    message: `it was denied ${denied}${hosts.join("")}`,
    help: `if that is the cause, ${[...new Set(helps)].join(", or ")}`,
  };
}

/** `layers` come from `programLayers`. Throws `confinement_unavailable`. */
export async function confine(scope: Scope, layers: readonly Restriction[], launch: Launch): Promise<Confined> {
  const { run } = scope;
  if (run.machine.windows) throw unavailable("perch has no way to do so on Windows");
  const session = sessionOf(run);
  const roots = rootsOf(layers);
  const given = realPath(launch.cwd, launch.env["TMPDIR"] || "/tmp");
  const temp = isAmong(roots.write, given) && isAmong(roots.read, given) ? undefined : session.tempDirectory();
  const own = temp === undefined ? [] : [temp];
  const mode = programNetwork(layers, run.flags);
  const network = mode === "proxy" ? { proxyPort: await session.proxyPort(layers) } : mode;
  const write = roots.write && outermost([...roots.write, ...own]);
  const needed = roots.read && necessities(scope, launch);
  const read = needed && outermost([...needed.read, ...(roots.read ?? []), ...own], write);
  const hasScratch = !layers.some(({ denies }) => denies?.includes("write"));

  const releaseRoots = holdRoots(scope, roots.write ?? [], launch);
  const { confiner, strays, release } = await session.take(
    { read, links: needed?.links, write, hasScratch, hasFileInput: launch.hasFileInput, network },
    launch.outlivesRun ?? false,
    scope.signal,
  );
  const refused = new Map<string, PerchError>();
  const stopListening = session.onContact(({ host, port, refusal }) => {
    if (refusal && refused.size < MOST_NAMED_HOSTS) refused.set(`${host}:${port}`, refusal);
  });
  const env = {
    ...launch.env,
    ...(temp && { TMPDIR: temp, TMP: temp, TEMP: temp }),
    ...(typeof network === "object" && proxyVariables(network.proxyPort)),
    ...gitVariables(launch, read && [...read, ...(write ?? [])]),
  };
  return {
    launch: confiner.confine({ ...launch, env, withheld: inheritedDescriptors() }),
    strays,
    denial: () => denialOf(scope, layers, refused),
    release() {
      stopListening();
      release();
      releaseRoots();
    },
  };
}
