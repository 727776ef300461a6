// Finds the tightest flags under which every command still works. Each restriction is put to the policy function that a
// run uses. It is kept only if it objects to no effect that the gate would see, and to none that a confined program
// needs.
import {
  allowsAll,
  allRequirements,
  anyText,
  CAPABILITIES,
  type ConnectEffect,
  flagRestrictions,
  isExact,
  isLoaderVariable,
  isProgramPath,
  isUnderManifest,
  known,
  type Launch,
  type LocatedEffect,
  type Place,
  placeOf,
  type PolicyFlags,
  type Program,
  showPlace,
  statementName,
  TEMP,
} from "../../language/mod.ts";
import type { Activation, AnalysisResult } from "../facts.ts";
import { allFacts, reachableFrom } from "./call_graph.ts";
import { type EffectFact, intendedEffects } from "../intended_effects.ts";
import { programNeeds } from "./program_needs.ts";
import { showHost } from "./uses.ts";

/** Statements that may outlast the 60 seconds of `--untrusted`, though they need nothing that it switches off. */
const SLOW_STATEMENTS = ["sleep", "retry", "wasm_run"];

function hostDirectory(id: string): Place {
  return placeOf(anyText({ id, constant: true, directory: true }), "posix");
}

const isListable = (name: string): boolean => name !== "" && name === name.trim() && !name.includes(",");
const toList = (names: readonly string[]): string[] => [...new Set(names)].filter(isListable).sort();

/** The name by which `--allow-bin` can list the program that starts. It is empty if there is none. */
function listedName(effect: LocatedEffect): string {
  if (effect.kind !== "spawn") return "";
  if (effect.place) {
    const path = showPlace(effect.place);
    return isExact(effect.place) && /^[./]/.test(path) ? path : "";
  }
  const name = known(effect.program);
  return name === undefined || isProgramPath(name) ? "" : name;
}

/** `https://${region}.cdn.example` is meant to stay below `cdn.example`, so holding it there breaks no proper use. */
function hostPattern(effect: ConnectEffect): string | undefined {
  const shown = showHost(effect);
  if (!shown.includes("*")) return shown;
  const domain = /\*[^*.]*((?:\.[\w-]+){2,})$/.exec(shown)?.[1];
  return domain === undefined ? undefined : `*${domain}`;
}

function allowedHosts(effects: readonly LocatedEffect[]): string[] | undefined {
  const patterns: string[] = [];
  for (const effect of effects) {
    if (effect.kind !== "connect" || effect.host === undefined) continue;
    const pattern = hostPattern(effect);
    if (pattern === undefined || !isListable(pattern)) return undefined;
    patterns.push(pattern);
  }
  return toList(patterns);
}

/** Without a manifest nobody has said which variables the programs need, so there is no list to give. */
function allowedVariables(facts: readonly EffectFact[], program: Program): string[] | undefined {
  const manifest = allRequirements(program);
  const starts = facts.filter(({ effect }) => effect.kind === "spawn" || effect.kind === "shell");
  if (starts.some(({ span }) => !isUnderManifest(program, span))) return undefined;
  const declared = (manifest?.env ?? []).filter(({ optional }) => starts.length > 0 || !optional);
  if (declared.some(({ name }) => name === "*")) return undefined;
  const isNeeded = ({ effect }: EffectFact): boolean =>
    effect.kind === "env" ||
    ((effect.kind === "setenv" || effect.kind === "passenv") && isLoaderVariable(effect.name) === "yes");
  const used = facts.filter(isNeeded).map(({ effect }) => ("name" in effect && known(effect.name)) || "");
  return toList([...used, ...declared.map(({ name }) => name)]);
}

function mayBeSlow(activations: Iterable<Activation>): boolean {
  for (const { visits } of activations) {
    for (const statement of visits.keys()) if (SLOW_STATEMENTS.includes(statementName(statement))) return true;
  }
  return false;
}

/** `--untrusted` holds imports to the roots of reads. */
function importsLieNearby({ root, files }: Program): boolean {
  const directory = root.path.replace(/[^\\/]*$/, "");
  return files.every((file) => file === root || (directory !== "" && file.path.startsWith(directory)));
}

function toWords({ untrusted, deny = [], noShellMetachars, allowBin, allowHost, env }: PolicyFlags): string[] {
  const list = (flag: string, names: readonly string[] | undefined): string[] =>
    names ? [`${flag}=${names.join(",")}`] : [];
  if (untrusted) return ["--untrusted", ...list("--env", env?.length ? env : undefined)];
  return [
    ...deny.map((capability) => `--no-${capability}`),
    ...(noShellMetachars ? ["--no-shell-metachars"] : []),
    ...list("--allow-bin", allowBin),
    ...list("--allow-host", allowHost),
    ...list("--env", env),
  ];
}

/** Flags as argv words. Tests are left out: they run in a sandbox of their own. */
export function recommendFlags({ program, entries, topLevel }: AnalysisResult): string[] {
  const roots = entries.filter(({ role }) => role === "command" || role === "catch");
  const activations = reachableFrom(roots.map(({ activation }) => activation));
  const facts = allFacts(topLevel, activations);
  if (facts.some(({ kind }) => kind === "gap")) return [];
  const gated = intendedEffects(facts);
  const effects = gated.map(({ effect }) => effect);
  const needs = programNeeds(facts, gated);
  effects.push(...needs.effects);
  // Where writing is refused a `cache` block or a command with `sources` stores nothing, and would run again.
  if (facts.some(({ op }) => op === "cache" || op === "sources")) effects.push(TEMP);
  const cwd = hostDirectory("cwd");
  const launch: Launch = {
    locate: (path) => placeOf(path, "posix", cwd),
    scriptDirectory: () => hostDirectory("script_dir"),
  };

  let flags: PolicyFlags = {};
  const tighten = (extra: PolicyFlags): void => {
    const policy = { layers: flagRestrictions({ ...flags, ...extra }, launch), windows: false };
    if (allowsAll(policy, effects)) flags = { ...flags, ...extra };
  };
  const permits = (capability: (typeof CAPABILITIES)[number]): boolean => !flags.deny?.includes(capability);

  for (const capability of CAPABILITIES) tighten({ deny: [...(flags.deny ?? []), capability] });
  if (permits("shell")) tighten({ noShellMetachars: true });
  // Variables come before programs: while programs are restricted, a loader variable must be on the list.
  tighten({ env: allowedVariables(gated, program) });
  if (permits("shell") || permits("subprocess")) tighten({ allowBin: toList(effects.map(listedName)) });
  if (!CAPABILITIES.some(permits) && !mayBeSlow(activations) && importsLieNearby(program)) tighten({ untrusted: true });
  return toWords({
    ...flags,
    allowHost: permits("network") && needs.proxySuffices ? allowedHosts(effects) : undefined,
  });
}
