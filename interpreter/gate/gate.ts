// The gate that every effect of a run passes. It works out what an effect really touches (links, the PATH, pinned
// bytes) and asks the policy.
import { delimiter, isAbsolute } from "node:path";
import {
  type Effect,
  isLoaderVariable,
  isPathEffect,
  isProgramPath,
  isShellProgram,
  known,
  type LocatedEffect,
  looksIntoScripts,
  passesEnv,
  PerchError,
  type Policy,
  show,
  type SpawnEffect,
  spawns,
  withScriptEffects,
} from "../../language/mod.ts";
import { noteEffects } from "../footprint.ts";
import { findAtStart, findOnPath } from "../processes/find_program.ts";
import { placeAt, realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { isOwnVariable, ownVariables, startVariable, withFolders } from "../variables.ts";
import { reportReads } from "./inputs.ts";
import { checkPins } from "./pins.ts";
import { locatePath, refuse } from "./refusals.ts";
import { scriptEffects } from "./script_effects.ts";

export function policyOf({ run, layers, manifest, held }: Scope): Policy {
  return {
    layers: held && manifest ? [manifest, ...layers] : layers,
    windows: run.machine.windows,
    confinesPrograms: !run.flags.trustPrograms,
  };
}

/** Whether the name finds another program than the starting PATH does, with `folders` put first on that. */
function displacement(
  { run, state, host }: Scope,
  { inScript }: SpawnEffect,
  name: string,
  folders: readonly string[] = [],
): SpawnEffect["displaced"] {
  const path = host.searchPath();
  const isChanged = path !== withFolders(folders, startVariable(run, "PATH"));
  const isRelative = path.split(delimiter).some((entry) => !isAbsolute(entry));
  if (!isChanged && (!isRelative || state.cwd === run.startDirectory)) return undefined;
  // After a `cd` in the script, a relative PATH entry finds something else. A shell also makes up a PATH if it has
  // none.
  if (inScript && isChanged && isRelative) return "maybe";
  const found = host.findProgram(name);
  const meant = findAtStart(run, name, folders);
  if (found === undefined || found === meant) return undefined;
  return meant !== undefined && realPath("/", found) === realPath("/", meant) ? undefined : "yes";
}

/** Whether it is the test, and not the command under test, that has put another program under this name. */
function isFake({ run, state, host, invokes, testPath }: Scope, { displaced }: SpawnEffect, name: string): boolean {
  if (!run.isTest || invokes) return run.isTest;
  if (displaced || testPath === undefined) return false;
  const search = { path: testPath, cwd: state.cwd, windows: run.machine.windows };
  return host.searchPath() === testPath || host.findProgram(name) === findOnPath(name, search);
}

function locateSpawn(scope: Scope, effect: SpawnEffect, directory: string): LocatedEffect {
  const name = known(effect.program);
  if (name === undefined) return effect;
  if (isProgramPath(name)) return { ...effect, place: placeAt(directory, name) };
  const displaced = effect.displaced ?? displacement(scope, effect, name);
  const { paths } = scope.state.around;
  const isInDeclaredFolder = (): boolean =>
    paths.length > 0 && !effect.displaced && !displacement(scope, effect, name, paths);
  return { ...effect, displaced, fake: displaced && (isFake(scope, effect, name) || isInDeclaredFolder()) };
}

/** The file that a spawn effect would start, if that is known. */
function fileOf({ host }: Scope, { program }: SpawnEffect, directory: string): string | undefined {
  const name = known(program);
  const file = name === undefined || isProgramPath(name) ? name : host.findProgram(name);
  return file && realPath(directory, file);
}

/** A shell is a shell also behind a link of another name. */
function refuseDisguisedShell(policy: Policy, file: string): void {
  if (isShellProgram(file) === "no") return;
  refuse({ ...policy, layers: policy.layers.map(({ source, denies }) => ({ source, denies })) }, [spawns(file)]);
}

function loaderEffects(scope: Scope): Effect[] {
  const given = [...ownVariables(scope)].filter(
    ([name, value]) => value !== undefined && isLoaderVariable(name) !== "no",
  );
  return given.map(([name]) => passesEnv(name));
}

/** Throws the refusal, unless every layer of the policy allows all of one op's effects. */
export function permit(scope: Scope, declared: readonly Effect[]): void {
  scope.run.mayHaveWritten ||= declared.some(({ kind }) => kind !== "read" && kind !== "env");
  reportReads(scope, declared);
  noteEffects(scope, declared);
  const policy = policyOf(scope);
  if (policy.layers.length === 0 || declared.length === 0) return;
  const { run, state } = scope;
  const script = declared.find((effect) => effect.kind === "shell");
  const startsProgram = script !== undefined || declared.some(({ kind }) => kind === "spawn");
  const effects = [
    ...(script && looksIntoScripts(policy) ? withScriptEffects(declared, policy.windows, scriptEffects) : declared),
    ...(startsProgram ? loaderEffects(scope) : []),
  ].filter((effect) => effect.kind !== "env" || effect.inScript || !isOwnVariable(run, state, show(effect.name)));
  const scriptDirectory = script?.directory ? realPath(state.cwd, show(script.directory)) : state.cwd;
  const directoryOf = ({ inScript }: Effect): string => (inScript ? scriptDirectory : state.cwd);

  refuse(
    policy,
    effects.map((effect) => {
      if (isPathEffect(effect)) return locatePath(run, effect, directoryOf(effect));
      return effect.kind === "spawn" ? locateSpawn(scope, effect, directoryOf(effect)) : effect;
    }),
    run,
  );
  for (const effect of effects) {
    const file = effect.kind === "spawn" ? fileOf(scope, effect, directoryOf(effect)) : undefined;
    if (!file) continue;
    if (!effect.inScript) refuseDisguisedShell(policy, file);
    if (scope.held) checkPins(scope, file);
  }
}

export function permits(scope: Scope, effects: readonly Effect[]): boolean {
  try {
    permit(scope, effects);
    return true;
  } catch (error) {
    if (error instanceof PerchError) return false;
    throw error;
  }
}
