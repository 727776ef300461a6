// Tells observers which files a run may read, so that no report is written over one of them.
import { resolve } from "node:path";
import { type Effect, known, show } from "../../language/mod.ts";
import type { Scope } from "../scope.ts";

/** What separates a path from its neighbours in a script, or from its option as in `--file=a` and `@a`. */
const SEPARATORS = /[\s"'`;&|<>()=@]+/;

const isWatched = ({ run }: Scope): boolean => run.observers.some((observer) => observer.input !== undefined);

function report({ run, state }: Scope, paths: readonly string[], directory = "."): void {
  for (const path of paths) for (const observer of run.observers) observer.input?.(resolve(state.cwd, directory, path));
}

/** A program may read any file that its words name. */
export function reportWords(scope: Scope, words: readonly string[], directory?: string): void {
  if (!isWatched(scope)) return;
  const pieces = words.flatMap((word) => [word, ...word.split(SEPARATORS), ...word.split(/["']/)]);
  report(scope, pieces, directory);
}

export function reportReads(scope: Scope, effects: readonly Effect[]): void {
  if (!isWatched(scope)) return;
  for (const effect of effects) {
    if (effect.kind === "read") report(scope, [show(effect.path)]);
    else if (effect.kind === "shell") reportWords(scope, [show(effect.script)], known(effect.directory ?? "."));
  }
}
