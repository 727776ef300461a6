// The manifest where it differs from the invoked command's: under a command's own block, and at the top level.
import { type Command, type Manifest, type Place, type Restriction, uniteRestrictions } from "../../language/mod.ts";
import { CWD } from "../domain/locations.ts";
import { type State, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { surroundingsUsed } from "../host/surroundings.ts";
import { type Context, type RootOf, type Rules, within } from "../solver/context.ts";
import { fillAnew } from "./rules.ts";

/** Stands for a file without a manifest whose commands have blocks, which need its roots. Nothing is held to it. */
export const NO_ENTRIES: Manifest = {
  blocks: [],
  holds: new Set(),
  bin: [],
  env: [],
  host: [],
  read: [],
  write: [],
  path: [],
  os: [],
  arch: [],
};

function widened(rules: Rules, key: string, more: Restriction | undefined): Rules {
  const [manifest, testManifest] = [rules.manifest, rules.testManifest].map((each) => uniteRestrictions(each, more));
  return { ...rules, key: `${rules.key}+${key}`, manifest, testManifest, ownKeys: [...(rules.ownKeys ?? []), key] };
}

/** The context with the command's block in force. Its relative roots lie where the file's do, unless it has a `dir`. */
export function withOwnBlock({ manifest: own, dir }: Command, state: State, context: Context): Context {
  if (!own) return context;
  const { rules, analysis } = context;
  const roots = (directory: Place): RootOf => (dir || !rules.rootOf ? () => directory : rules.rootOf);
  const filled = fillAnew(own, state, context, undefined, roots);
  const { ownRequirements } = analysis.perch;
  for (const [entry, permits] of filled.requirements)
    ownRequirements.set(entry, uniteRestrictions(ownRequirements.get(entry), permits) ?? permits);
  const { key, manifest } = filled.rules;
  // A recursion comes back to the context that it started in.
  if (rules.ownKeys?.includes(key)) return within(context, { underManifest: true });
  const ownBlocks = [...new Set([...(rules.ownBlocks ?? []), own])];
  return within(context, { underManifest: true, rules: { ...widened(rules, key, manifest), ownBlocks } });
}

/** A computed value may use what the file's manifest permits from where the run starts, whatever `dir` its user has. */
export function rulesForComputing({ rules, analysis }: Context): Rules {
  const { startManifest } = analysis.perch;
  return !startManifest || rules.ownKeys?.includes("start") ? rules : widened(rules, "start", startManifest);
}

/** Fills the manifest for computed values and for top-level env files, if the program has any. */
export function fillForTopLevel(initial: State, base: Context): void {
  const { program, perch, scriptDirectory } = base.analysis;
  if (!program.manifest) return;
  const from = (state: State) => fillAnew(program.manifest ?? NO_ENTRIES, state, base, undefined).rules.manifest;
  if (program.computed.length > 0) perch.startManifest ??= from(initial);
  if (surroundingsUsed(program).envFiles)
    perch.topLevelManifest ??= from(withValue(initial, CWD, abstractValue(scriptDirectory)));
}
