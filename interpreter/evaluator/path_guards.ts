// Applies the language's path guards, such as the refusals of `rm`, to the real disk.
import { realpathSync } from "node:fs";
import {
  type Effect,
  globalsAt,
  guardRemoval,
  isDiskPath,
  keptDirectories,
  type OpCall,
  type Place,
  refuseMisreadPath,
  show,
  toText,
  type Value,
} from "../../language/mod.ts";
import { placeOfReal } from "../gate/mod.ts";
import { statOf } from "../ops/disk/mod.ts";
import { realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { variableOf } from "../variables.ts";
import { isPending } from "./globals.ts";
import { bindingOf } from "./words.ts";

/** A directory is spelt as the disk has it, since a file system may ignore letter case. */
function placeOnDisk({ state }: Scope, path: string, onLink = false): Place {
  const real = realPath(state.cwd, path, { onLink });
  return placeOfReal(statOf(real, { onLink: true })?.isDirectory() ? realpathSync.native(real) : real);
}

export function refuseMisreadPaths(call: OpCall, values: readonly Value[]): void {
  for (const [index, value] of values.entries()) if (isDiskPath(call.op, index)) refuseMisreadPath(call, value);
}

export function guardRemovals(call: OpCall, effects: readonly Effect[], scope: Scope): void {
  const { run, state, host } = scope;
  for (const effect of effects) {
    if (effect.kind !== "remove") continue;
    guardRemoval({
      program: run.program,
      call,
      path: effect.path,
      place: placeOnDisk(scope, show(effect.path), true),
      kept: keptDirectories(
        (name) => host.fact(name),
        (path) => placeOnDisk(scope, show(path)),
      ),
      lookUp(name) {
        const global = state.bindings.has(name) ? undefined : globalsAt(run.program, call.span).get(name);
        // What has not been worked out has not gone into the path.
        if (global && isPending(run, global)) return undefined;
        const value = bindingOf(name, call.span, scope);
        return value === undefined ? variableOf(run, state, name) : toText(value);
      },
      equals: (left, right) => left === right,
    });
  }
}
