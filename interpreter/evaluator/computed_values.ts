// Works out the top-level values that come from a program or an op with effects. Words are filled without waiting, so
// whatever is about to fill some asks here first.
import {
  computedIn,
  type Global,
  globalsAt,
  isRefusal,
  type Part,
  PerchError,
  type Statement,
  uniteRestrictions,
} from "../../language/mod.ts";
import { abortable } from "../interrupts.ts";
import type { Scope, Soon } from "../scope.ts";
import { fillManifest } from "./fill_manifest.ts";
import { isPending } from "./globals.ts";
import { runBlock } from "./nested.ts";
import { topLevelScope } from "./surroundings.ts";
import { valuelessBinding } from "./words.ts";

/** The names, directory and variables are those of the start of the run. The restrictions and the deadline are the user's. */
function scopeFor({ span }: Global, user: Scope): Scope {
  const { run } = user;
  const start = topLevelScope(run, span.file);
  const { state, host } = start;
  state.globals = globalsAt(run.program, span);
  return {
    ...user,
    state,
    host,
    held: start.held || user.ownBlocks.length > 0,
    manifest: uniteRestrictions(fillManifest(start), user.manifest),
    stdout: user.shown,
    headers: new Map(),
    assigned: undefined,
    footprint: undefined,
    invokes: false,
    testPath: undefined,
    computes: user.computes || !user.inHook,
  };
}

async function compute(global: Global, user: Scope): Promise<void> {
  const { run } = user;
  // Going on in a fresh turn keeps a long chain of bindings off the call stack.
  await Promise.resolve();
  try {
    const scope = scopeFor(global, user);
    await runBlock(global.computation?.body ?? [], scope);
    if (!run.globals.has(global)) run.globals.set(global, scope.state.bindings.get(global.name.text) ?? "");
  } catch (error) {
    if (!(error instanceof PerchError) || user.signal.aborted) throw error;
    // A refusal speaks only for the place of this use.
    if (isRefusal(error.kind)) throw valuelessBinding(global.name.text, error);
    run.globals.set(global, valuelessBinding(global.name.text, error));
  }
}

async function workOut(global: Global, scope: Scope): Promise<void> {
  const { run } = scope;
  while (isPending(run, global)) {
    const other = run.computing.get(global);
    if (!other) {
      const own = compute(global, scope).finally(() => run.computing.delete(global));
      run.computing.set(
        global,
        own.catch(() => undefined),
      );
      await own;
    } else if (scope.computes && scope.inHook) {
      // A handler may have interrupted the very value that it needs, so it waits for none.
      await compute(global, scope);
    } else await abortable(other, scope.signal);
  }
  const value = run.globals.get(global);
  if (value instanceof PerchError) throw valuelessBinding(global.name.text, value);
}

async function workOutAll(globals: readonly Global[], scope: Scope): Promise<void> {
  for (const global of globals) await workOut(global, scope);
}

/** Waits for those of these values that no binding hides. In a dry run they stay unknown. */
function needValues(globals: readonly Global[], scope: Scope): Soon<void> {
  const { run, state } = scope;
  if (globals.length === 0 || run.options.dryRun) return undefined;
  const isDue = (global: Global): boolean => isPending(run, global) || run.globals.get(global) instanceof PerchError;
  const due = globals.filter((global) => global.computation && !state.bindings.has(global.name.text) && isDue(global));
  return due.length > 0 ? workOutAll(due, scope) : undefined;
}

/** Waits for the computed values that these statements, conditions or words name. */
export function needValuesIn(nodes: readonly (Statement | Part | undefined)[], scope: Scope): Soon<void> {
  const { program } = scope.run;
  if (program.computed.length === 0) return undefined;
  return needValues(
    nodes.flatMap((node) => computedIn(program, node)),
    scope,
  );
}

/** As `needValues`, where one that fails is only left without a value. */
export async function tryValues(globals: readonly Global[], scope: Scope): Promise<void> {
  for (const global of globals) {
    try {
      await needValues([global], scope);
    } catch (error) {
      if (!(error instanceof PerchError) || scope.signal.aborted) throw error;
    }
  }
}

/** Works out the values that an earlier run has read under these names, so that they can be compared. */
export function tryValuesNamed(names: readonly string[], scope: Scope): Promise<void> {
  return tryValues(
    names.flatMap((name) => scope.state.globals.get(name) ?? []),
    scope,
  );
}
