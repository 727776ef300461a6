// Turns the policy's objection into an error.
import {
  contains,
  decide,
  type Effect,
  isPathEffect,
  known,
  type LocatedEffect,
  type PathEffect,
  PerchError,
  type Policy,
  showPlace,
} from "../../language/mod.ts";
import { placeAt, placeOfReal } from "../real_path.ts";
import type { Run } from "../scope.ts";
import { directoryOf as manifestDirectory } from "./manifest.ts";

export function locatePath({ temporaries }: Run, effect: PathEffect, directory: string): LocatedEffect {
  const path = known(effect.path);
  if (path === undefined) return effect;
  let throughSelf = false;
  const follows = (link: string): void => void (throughSelf ||= /^\/proc\/(thread-)?self$/.test(link));
  const place = placeAt(directory, path, { onLink: effect.onLink, follows });
  // `/proc/self` is another process for the shell than it is for perch.
  if (throughSelf && effect.inScript) return effect;
  return { ...effect, place, temporary: temporaries.some((made) => contains(made, place) === "yes") };
}

export function refuse(policy: Policy, effects: readonly LocatedEffect[], run?: Run): void {
  const [objection] = decide(policy, effects);
  if (!objection) return;
  // Advise a path relative to the file, so that the entry works in another checkout too.
  const beside = run && `"${showPlace(placeOfReal(manifestDirectory(run, run.program.root)))}/`;
  const start = objection.need.kind === "bin" ? '"./' : '"${script_dir}/';
  const help = beside ? objection.help.replace(beside, () => start) : objection.help;
  throw new PerchError(objection.kind, objection.message, { help, detail: objection.need.name });
}

/** The gate for what perch does on its own account, which only the operator's flags limit. */
export function permitOwn(run: Run, effect: Effect): void {
  const policy = { layers: run.flagLayers, windows: run.machine.windows };
  refuse(policy, [isPathEffect(effect) ? locatePath(run, effect, run.startDirectory) : effect]);
}
