// Whether a restriction stops a well-known program in a simulation. Of any other program nothing is known to be stopped.
import {
  addressRefusal,
  contains,
  decide,
  type Effect,
  hostClass,
  isHttpRequest,
  isPathEffect,
  known,
  type LocatedEffect,
  memoisedWeakly,
  type Objection,
  type Place,
  placeOf,
  placeText,
  programLayers,
  programName,
  programNetwork,
  type Restriction,
  show,
  SYSTEM_DIRECTORIES,
  type Text,
} from "../../language/mod.ts";
import { MISSING } from "../domain/file_tree.ts";
import { nodeAt } from "../host/files.ts";
import type { Case, FailureDetails } from "../solver/case.ts";
import type { Context } from "../solver/context.ts";
import { unknownsIn } from "../solver/holes.ts";
import { located } from "./gate.ts";
import { CaseProgramContext } from "./program_context.ts";
import type { Follower } from "./programs/site.ts";
import { startProgram } from "./programs/start_program.ts";
import { traitsOf } from "./programs/table/mod.ts";
import { holds, type ProgramTraits } from "./programs/traits.ts";

/** Why a program fails with `shell_exit_nonzero`. */
export interface Stop {
  readonly message: string;
  readonly details: FailureDetails;
}

/** A shell opens only what its redirections name. */
const SHELL: ProgramTraits = { isPlainWriter: true };

/** Collects a program's effects, and leaves the state as it is. */
class EffectRecorder extends CaseProgramContext {
  readonly effects: Effect[] = [];
  override effect(effect: Effect): void {
    this.effects.push(effect);
  }
  override emit(): void {}
  override store(): void {}
  override link(): void {}
}

function effectsOf(
  current: Case,
  argv: readonly Text[],
  directory: Place | undefined,
): { effects: LocatedEffect[]; runsScript: boolean } {
  const context = new EffectRecorder(current);
  let runsScript = false;
  const follower: Follower = {
    context,
    program: startProgram,
    script: () => ((runsScript = true), context.unknown("program", "a script")),
    stream: () => undefined,
    verifyOnSuccess() {},
    hasReadFiles: false,
  };
  const start = directory && placeText(directory);
  startProgram(argv, undefined, {
    follower,
    realm: "local",
    depth: 0,
    inScript: false,
    isDirect: true,
    directory: start,
    variables: new Map(),
  });
  const effects = context.effects.filter((effect) => effect.kind === "connect" || isPathEffect(effect));
  return { effects: effects.map((effect) => located(current, effect)), runsScript };
}

/** Whether a confined program may always do this: read the system's files, or use its temporary directory. */
function isAlwaysLeft({ kind, place, temporary }: LocatedEffect): boolean {
  const isSystem = (root: string): boolean => place !== undefined && contains(placeOf(root, "posix"), place) === "yes";
  return temporary === true || (kind === "read" && [...SYSTEM_DIRECTORIES, "/proc"].some(isSystem));
}

/** Whether the program cannot succeed without the effect. */
function isVital(
  current: Case,
  { effect, source }: Objection,
  has: (trait: keyof ProgramTraits) => boolean,
  layers: readonly Restriction[],
): boolean {
  if (effect.kind === "connect") return effect.host !== undefined;
  if (effect.kind === "read" || !has("isPlainWriter")) return false;
  // If the host does not let a directory be made, the simulation does not assume that it is there already.
  if (has("makesDirectory") && source === "host" && effect.place && nodeAt(current, effect.place).kinds & MISSING)
    return true;
  // What is unpacked into a directory may all land in a root beneath it.
  const holdsRoot = layers.some(({ write = [] }) =>
    write.some((root) => effect.place && contains(effect.place, root) === "yes"),
  );
  return !has("mayHaveNoWork") && !holdsRoot;
}

/** Why the proxy blocks this connection, although no list of hosts refuses it. */
function proxyProblem(current: Case, effect: LocatedEffect): string | undefined {
  if (effect.kind !== "connect" || effect.host === undefined) return undefined;
  if (!isHttpRequest(effect)) return `a direct connection to "${show(effect.host)}" is refused`;
  const host = known(effect.host) ?? "";
  return addressRefusal(current.analysis.settings.flags ?? {}, { host, class: hostClass(host) ?? "public" })?.message;
}

/** Whether a simulated program is left no place to write but its private temp directory. */
export function deniesProgramsWrites({ context, analysis }: Case): boolean {
  if (!analysis.host.isDescribed || analysis.settings.flags?.trustPrograms) return false;
  return context.layers.some(({ source, denies }) => source !== "host" && denies?.includes("write"));
}

/** The layers that hold for programs. `own` are those that do not come from the host. */
const confiningLayers = memoisedWeakly(({ layers, rules, analysis }: Context) => {
  const own = programLayers(
    layers.filter(({ source }) => source !== "manifest" && source !== "host"),
    rules.manifest,
    analysis.settings.flags ?? {},
  );
  // What the host forbids, no flag can lift.
  const ofHost = programLayers(
    layers.filter(({ source }) => source === "host"),
    undefined,
    {},
  );
  return { own, layers: [...own, ...ofHost] };
});

/** What stops a shell from opening a file or a connection. */
export function stopOfShell(current: Case, effect: Effect): Stop | undefined {
  return stopOf(current, ["sh"], undefined, effect);
}

/** What stops the program in this case, if anything. Where that is open, the statement has a case for each answer. */
export function stopOf(current: Case, argv: readonly Text[], directory?: Place, only?: Effect): Stop | undefined {
  const { context, analysis } = current;
  const { flags = {}, hints } = analysis.settings;
  const { own, layers } = confiningLayers(context);
  if (layers.length === 0) return undefined;

  const { effects, runsScript } = only
    ? { effects: [located(current, only)], runsScript: false }
    : effectsOf(current, argv, directory);
  const objections = decide({ layers, windows: false, hints }, effects).filter(
    ({ effect, source }) => !isAlwaysLeft(effect) || (source === "host" && effect.kind !== "read"),
  );
  const name = only ? "the shell" : `"${show(argv[0] ?? "")}"`;
  const traits = only ? SHELL : traitsOf(programName(show(argv[0] ?? "")));
  const has = (trait: keyof ProgramTraits): boolean => holds(traits[trait], argv.slice(1).map(show));
  const obstacleOf = ({ source, need, help }: Objection) => ({ source, need, help });
  const fatal = objections.find(
    (objection) => objection.verdict === "refused" && isVital(current, objection, has, layers),
  );
  if (fatal) return { message: `${name} fails: ${fatal.message}`, details: { obstacle: obstacleOf(fatal) } };

  // A host is taken to allow what a program finds by itself, such as its repository and that one's remote.
  const objection = objections.find(
    ({ source, verdict, effect }) =>
      source !== "host" || verdict === "refused" || effect.kind === "connect" || has("isPlainWriter"),
  );
  const namesNoHost =
    own.some(({ hosts }) => hosts) && effects.some((effect) => effect.kind === "connect" && effect.host === undefined);
  const doubt =
    objection?.message ??
    (programNetwork(own, flags) === "proxy"
      ? effects.map((effect) => proxyProblem(current, effect)).find(Boolean)
      : undefined) ??
    (namesNoHost ? "it contacts a host that its own settings name, and only some hosts are allowed" : undefined) ??
    (runsScript ? "it runs a script that is not followed, and a restriction holds for that too" : undefined);
  if (doubt === undefined) return undefined;
  const open = unknownsIn(current, ...argv);
  const unknowns = open.length > 0 ? open : [{ kind: "precision", name: `what ${name} needs` } as const];
  if (current.either(unknowns)) return undefined;
  return {
    message: `${name} may fail: ${doubt}`,
    details: { definite: false, unknowns, obstacle: objection && obstacleOf(objection) },
  };
}
