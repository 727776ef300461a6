// The analysis's side of the gate: places an op's effects, records them, and asks the policy.
import {
  copyWith,
  decide,
  type Effect,
  isPathEffect,
  isPlainSegment,
  isProgramPath,
  isSamePlace,
  joinTexts,
  known,
  type LocatedEffect,
  type Objection,
  type Place,
  placeText,
  show,
  type Text,
} from "../../language/mod.ts";
import { FRESH_NAME } from "../domain/file_tree.ts";
import { locate } from "../host/files.ts";
import { hostFact, isKnownWindows } from "../host/host_facts.ts";
import { isPathChanged, isPathChangedByFile } from "../host/variables.ts";
import type { Case, FailureDetails } from "../solver/case.ts";
import { unknownsIn } from "../solver/holes.ts";

export const HIDDEN_SYNTAX = "an unknown value in the script may be shell syntax";

/** Whether the place is, or lies in, what `mktemp_dir` or `mktemp_file` made. */
function isTemporary(current: Case, place: Place): boolean {
  const depth = place.segments.findIndex((name) => {
    const end = typeof name === "string" ? name : name.pieces.at(-1);
    return typeof end === "object" && end.id.startsWith(FRESH_NAME);
  });
  if (depth < 0 || !place.segments.slice(depth + 1).every(isPlainSegment)) return false;
  const parent = { ...place, segments: place.segments.slice(0, depth) };
  return isSamePlace(parent, locate(current, hostFact(current, "temp_dir"))) === "yes";
}

export function located(current: Case, effect: Effect, directory?: Place): LocatedEffect {
  if (isPathEffect(effect)) {
    if (effect.inTempDirectory) return { ...effect, place: locate(current, effect.path, { directory }) };
    const { kind, path, onLink, inScript, possible } = effect;
    const place = locate(current, path, { directory, onLink });
    const placed = { kind, path, onLink, inScript, possible, place };
    return isTemporary(current, place) ? { ...placed, temporary: true } : placed;
  }
  if (effect.kind !== "spawn") return effect;
  if (isProgramPath(show(effect.program)))
    return copyWith<LocatedEffect>(effect, { place: locate(current, effect.program, { directory }) });
  const displaced = effect.displaced ?? (isPathChanged(current) ? "maybe" : undefined);
  if (!displaced) return effect;
  const isInDeclaredFolder = !effect.displaced && !isPathChangedByFile(current);
  return { ...effect, displaced, fake: current.context.inTestBody || isInDeclaredFolder };
}

export function objectionsTo(current: Case, effects: readonly LocatedEffect[]): Objection[] {
  const { layers, analysis } = current;
  if (layers.length === 0) return [];
  const { hints, flags } = analysis.settings;
  const policy = { layers, windows: analysis.host.os === "windows", hints, confinesPrograms: !flags?.trustPrograms };
  const objections = decide(policy, effects);
  if (objections.length === 0) return objections;
  // Asking which system it is would split every op in two, so it is asked only where the answer may matter.
  const mayDiffer = objections.some(({ need }) => need.kind === "env" || need.kind === "bin");
  return mayDiffer && isKnownWindows(current) ? decide({ ...policy, windows: true }, effects) : objections;
}

function subjectsOf(effect: LocatedEffect): Text[] {
  if (effect.place) return [placeText(effect.place)];
  if (effect.kind === "connect") return [joinTexts([effect.host ?? "", effect.port ?? ""], ":")];
  return effect.kind === "spawn"
    ? [effect.program]
    : effect.kind === "shell"
      ? [effect.script]
      : "name" in effect
        ? [effect.name]
        : [];
}

function raise(current: Case, objections: readonly Objection[], details: FailureDetails): void {
  const obstacle = ({ source, need, help }: Objection): FailureDetails => ({
    ...details,
    obstacle: { source, need, help },
  });
  for (const objection of objections.filter(({ verdict }) => verdict === "undecided")) {
    const unknowns = unknownsIn(current, ...subjectsOf(objection.effect));
    if (unknowns.length === 0 && objection.effect.place) unknowns.push({ kind: "directory", name: "cwd" });
    // Syntax in a value may break every rule at once, and loosening them all is no advice.
    if (
      current.analysis.host.isDescribed &&
      objection.effect.possible &&
      subjectsOf(objection.effect).every((text) => /^\*:?$/.test(show(text)))
    )
      current.mayFail(objection.kind, HIDDEN_SYNTAX, { ...details, unknowns });
    else current.mayFail(objection.kind, `possibly, ${objection.message}`, { ...obstacle(objection), unknowns });
  }
  for (const objection of objections.filter(({ verdict }) => verdict === "refused")) {
    current.failAndRecover(objection.kind, objection.message, obstacle(objection));
  }
}

function objectionsAbout(effect: LocatedEffect, objections: readonly Objection[]): Objection[] | undefined {
  const own = objections.filter((objection) => objection.effect === effect);
  return own.length > 0 ? own : undefined;
}

export const isScript = (effect: Effect): effect is Effect & { kind: "shell" } => effect.kind === "shell";

/** A script's own effects start in its `shell` effect's directory. */
export function gate(current: Case, effects: readonly Effect[], details: FailureDetails = {}): void {
  if (effects.length === 0) return;
  const start = effects.find(isScript)?.directory;
  const directory = start === undefined || known(start) === "" ? undefined : locate(current, start);
  const all = effects.map((effect) => located(current, effect, effect.inScript ? directory : undefined));
  const objections = objectionsTo(current, all);
  for (let at = 0; at < all.length; at += 1) {
    const effect = all[at] as LocatedEffect;
    const own = objections.length === 0 ? undefined : objectionsAbout(effect, objections);
    current.emit({ kind: "effect", effect, ungated: false, objections: own });
  }
  if (objections.length > 0) raise(current, objections, details);
}

/** Records an effect that the policy does not see. */
export function ungated(current: Case, effect: Effect): void {
  current.emit({ kind: "effect", effect: located(current, effect), ungated: true, objections: undefined });
}
