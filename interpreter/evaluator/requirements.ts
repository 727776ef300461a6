// A command's own `requires` block, and the preflight of an invocation.
import {
  type Command,
  computedIn,
  entryWords,
  type EnvRequirement,
  fileScope,
  requirementsOf,
  uniteRestrictions,
} from "../../language/mod.ts";
import { preflight, unfilledManifest, unsetVariable } from "../gate/mod.ts";
import type { Scope } from "../scope.ts";
import { hostValue, startVariable } from "../variables.ts";
import { tryValues } from "./computed_values.ts";
import { fillManifest, rootsAt } from "./fill_manifest.ts";
import { topLevelScope } from "./surroundings.ts";

/** The scope with the command's block in force. Its hosts and paths permit nothing until they are filled. */
export function withOwnBlock({ manifest: own }: Command, scope: Scope): Scope {
  if (!own || scope.ownBlocks.includes(own)) return scope;
  const manifest = uniteRestrictions(scope.manifest, unfilledManifest(scope.run, own));
  return { ...scope, manifest, held: true, ownBlocks: [...scope.ownBlocks, own] };
}

/** The scope of an invoked command, with the file's manifest filled and its roots fixed as things stand now. */
export function withFilledManifest(scope: Scope): Scope {
  const roots = rootsAt(scope);
  return { ...scope, roots, manifest: fillManifest({ ...scope, roots }) };
}

/** The command's relative roots lie where the file's do, unless it has a `dir`. */
export function withFilledBlock(command: Command, outer: Scope): Scope {
  if (!command.manifest) return outer;
  const scope = withOwnBlock(command, outer);
  const { cwd } = scope.state;
  const { project } = fileScope(scope.run.program, command.span.file);
  const roots = command.dir ? { main: cwd, own: project && { project, cwd } } : scope.roots;
  return { ...scope, manifest: uniteRestrictions(scope.manifest, fillManifest({ ...scope, roots }, command.manifest)) };
}

/** An entry whose value cannot be worked out permits nothing, and stops no command. */
export function needManifestValues(scope: Scope): Promise<void> {
  const { program } = scope.run;
  return tryValues(
    entryWords(program.manifest).flatMap((word) => computedIn(program, word)),
    scope,
  );
}

function isSetAtTopLevel({ run }: Scope, { name, span }: EnvRequirement): boolean {
  if (startVariable(run, name)) return true;
  return Boolean(hostValue(run, topLevelScope(run, span.file).state, name));
}

/** Checks the file's manifest once, and the blocks of the invoked command and of all that it needs. */
export function checkRequirements(invoked: Command, scope: Scope): void {
  const { run, state } = scope;
  if (run.isTest) return;
  const blocks = requirementsOf(run.program, invoked).filter(({ command }) => command ?? run.needsPreflight);
  preflight(scope, blocks, (entry, { command = invoked }) => {
    if (hostValue(run, state, entry.name) || isSetAtTopLevel(scope, entry)) return true;
    if (!command.envFiles) return false;
    run.awaitedVariables.set(command, [...(run.awaitedVariables.get(command) ?? []), entry]);
    return true;
  });
  run.needsPreflight = false;
}

/** The rest of the preflight: the required variables that were left to the command's env files. */
export function checkAwaitedVariables(command: Command, { run, state }: Scope): void {
  const unset = run.awaitedVariables.get(command)?.find(({ name }) => !hostValue(run, state, name));
  run.awaitedVariables.delete(command);
  if (unset) throw unsetVariable(unset);
}
