// Tells the enclosing `cache` block, or command with `sources`, what its body reads and writes.
import { type Effect, isExportedBinding, known, PerchError } from "../language/mod.ts";
import { realPath } from "./real_path.ts";
import type { Scope } from "./scope.ts";

/** Stands, among the names that a body read, for which bindings its programs inherit. A new one is an input too. */
export const EXPORTED_NAMES = "*";

export function exportedNames({ state }: Scope): string[] {
  return [...state.globals.keys(), ...state.bindings.keys()].filter(isExportedBinding);
}

/** A name that the body has assigned itself is not one of its inputs. */
export function noteRead({ footprint, assigned }: Scope, name: string): void {
  if (footprint && !assigned?.has(name)) footprint.read.add(name);
}

export function noteEffects(scope: Scope, effects: readonly Effect[]): void {
  const { footprint, state, run } = scope;
  if (!footprint) return;
  const isWorkedOut = (name: string): boolean => {
    const global = state.bindings.has(name) ? undefined : state.globals.get(name);
    return !global?.computation || !(run.evaluator.globalValue(run, global) instanceof PerchError);
  };
  for (const effect of effects) {
    if (effect.kind === "write" || effect.kind === "remove") {
      const path = known(effect.path);
      if (path !== undefined) footprint.written.add(realPath(state.cwd, path, { onLink: effect.onLink }));
    } else if (effect.kind === "env") noteRead(scope, known(effect.name) ?? "");
    else if (effect.kind === "spawn" || effect.kind === "shell") {
      // A program reads these from its environment.
      for (const name of exportedNames(scope)) if (isWorkedOut(name)) noteRead(scope, name);
      noteRead(scope, EXPORTED_NAMES);
    }
  }
}

/** What a block reads and writes also counts for the `cache` block around it. */
export function passOutward(read: Iterable<string>, written: Iterable<string>, scope: Scope): void {
  for (const name of read) noteRead(scope, name);
  for (const path of written) scope.footprint?.written.add(path);
}
