// The manifest's entries, as real places.
import { dirname } from "node:path";
import {
  type Manifest,
  manifestRestriction,
  PerchError,
  type Restriction,
  type SourceFile,
  type Word,
} from "../../language/mod.ts";
import { wordText } from "../evaluator/words.ts";
import { placeAt, realPath } from "../real_path.ts";
import type { Run, Scope } from "../scope.ts";

/** The real path of the directory that a file lies in. For standard input it is where the run started. */
export function directoryOf({ startDirectory }: Run, file: SourceFile): string {
  return realPath(startDirectory, dirname(file.path));
}

function restrictionOf(
  run: Run,
  manifest: Manifest,
  cwd: string,
  fill: (word: Word) => string | undefined,
): Restriction {
  return manifestRestriction(manifest, {
    fill,
    locate: (path) => placeAt(cwd, typeof path === "string" ? path : ""),
    locateBeside: (file, path) => placeAt(directoryOf(run, file), path),
  });
}

/** The manifest before a command starts: its programs and variables, but no host or path yet. */
export function unfilledManifest(run: Run, manifest: Manifest): Restriction {
  return restrictionOf(run, manifest, run.startDirectory, () => undefined);
}

/** The manifest with its placeholders filled and its roots fixed, as the command of this scope starts. */
export function fillManifest(scope: Scope): Restriction | undefined {
  const { run, state } = scope;
  const { manifest } = run.program;
  if (!manifest) return undefined;
  const held = { ...scope, held: true };
  return restrictionOf(run, manifest, state.cwd, (word) => {
    try {
      return wordText(word, held);
    } catch (error) {
      if (error instanceof PerchError) return undefined;
      throw error;
    }
  });
}
