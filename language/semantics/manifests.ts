// The file's manifest together with the `requires` blocks of its commands.
import { memoisedWeakly } from "../memoised.ts";
import type { Command, Manifest, Program } from "../ir.ts";
import { type Span } from "../source.ts";
import { reachable } from "../syntax/graph.ts";

function uniteManifests(manifests: readonly (Manifest | undefined)[]): Manifest | undefined {
  const all = manifests.filter((manifest) => manifest !== undefined);
  if (all.length < 2) return all[0];
  const united = <Item>(pick: (manifest: Manifest) => Iterable<Item>): Item[] => all.flatMap((each) => [...pick(each)]);
  return {
    blocks: united(({ blocks }) => blocks),
    holds: new Set(united(({ holds }) => holds)),
    bin: united(({ bin }) => bin),
    env: united(({ env }) => env),
    host: united(({ host }) => host),
    read: united(({ read }) => read),
    write: united(({ write }) => write),
    path: united(({ path }) => path),
    os: united(({ os }) => os),
    arch: united(({ arch }) => arch),
  };
}

/** Every entry of every block, for whatever lists them. No run is held to all of them at once. */
export const allRequirements = memoisedWeakly((program: Program): Manifest | undefined =>
  uniteManifests([program.manifest, ...program.allCommands.map(({ manifest }) => manifest)]),
);

/** Whether the text at this place is held to a manifest however it is reached. */
export function isUnderManifest(program: Program, { file, start }: Span): boolean {
  const { manifest, allCommands } = program;
  if (manifest?.holds.has(file)) return true;
  if (allRequirements(program) === manifest) return false;
  return allCommands.some(
    ({ manifest: own, extent }) => own && extent.file === file && extent.start <= start && start < extent.end,
  );
}

/** A `requires` block, with the command that holds it unless it is the file's. */
export interface Requirements {
  readonly manifest: Manifest;
  readonly command?: Command;
}

/** What is preflighted when this command is invoked: the file's manifest, its own block, and those of all that it needs. */
export function requirementsOf(program: Program, invoked: Command): Requirements[] {
  const commands =
    allRequirements(program) === program.manifest
      ? []
      : reachable([invoked], ({ needs }) => needs.map(({ command }) => command));
  const own = [...commands].flatMap((command) => (command.manifest ? { manifest: command.manifest, command } : []));
  return program.manifest ? [{ manifest: program.manifest }, ...own] : own;
}
