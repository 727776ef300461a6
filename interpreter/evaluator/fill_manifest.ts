import { fileScope, type Manifest, PerchError, type Restriction, type SourceFile } from "../../language/mod.ts";
import { folderPath } from "../folders.ts";
import { locatedManifest } from "../gate/mod.ts";
import type { Roots, Scope } from "../scope.ts";
import { wordText } from "./words.ts";

/** Where relative roots lie if the invoked command starts here. Those of other projects do not move with it. */
export function rootsAt({ run, state: { cwd, around } }: Scope): Roots {
  const { project } = around;
  return project ? { main: run.startDirectory, own: { project, cwd } } : { main: cwd };
}

/** A manifest with its placeholders filled and its roots fixed, as the command of this scope starts. */
export function fillManifest(
  scope: Scope,
  manifest: Manifest | undefined = scope.run.program.manifest,
): Restriction | undefined {
  if (!manifest) return undefined;
  const { run } = scope;
  const { main, own } = scope.roots ?? rootsAt(scope);
  const directoryFor = (file: SourceFile): string => {
    const { project } = fileScope(run.program, file);
    return project ? (project === own?.project ? own.cwd : folderPath(run, project)) : main;
  };
  const held = { ...scope, held: true };
  return locatedManifest(run, manifest, directoryFor, (word) => {
    try {
      return wordText(word, held);
    } catch (error) {
      if (error instanceof PerchError) return undefined;
      throw error;
    }
  });
}
