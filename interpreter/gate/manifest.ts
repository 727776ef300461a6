// Resolves the manifest's entries to real paths.
import { dirname } from "node:path";
import {
  type Manifest,
  manifestRestriction,
  type Restriction,
  type SourceFile,
  type Word,
} from "../../language/mod.ts";
import { placeAt, realPath } from "../real_path.ts";
import type { Run } from "../scope.ts";

/** The real path of the directory that a file lies in. For standard input it is where the run started. */
export function directoryOf({ startDirectory }: Run, file: SourceFile): string {
  return realPath(startDirectory, dirname(file.path));
}

/** `fill` gives an entry's text, or nothing if it cannot be filled. */
export function locatedManifest(
  run: Run,
  manifest: Manifest,
  rootOf: (file: SourceFile) => string,
  fill: (word: Word) => string | undefined,
): Restriction {
  return manifestRestriction(manifest, {
    fill,
    locate: (path, file) => placeAt(rootOf(file), typeof path === "string" ? path : ""),
    locateBeside: (file, path) => placeAt(directoryOf(run, file), path),
  });
}

/** The manifest before a command starts: its programs and variables, but no host or path yet. */
export function unfilledManifest(run: Run, manifest: Manifest): Restriction {
  return locatedManifest(
    run,
    manifest,
    () => run.startDirectory,
    () => undefined,
  );
}
