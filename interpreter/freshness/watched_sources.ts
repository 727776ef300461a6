import { Interruption } from "../interruption.ts";
import type { WatchedSources } from "../observer.ts";
import type { Scope } from "../scope.ts";
import { type FileSet, holdsFile, mayHoldFiles, withSlashes } from "./file_set.ts";
import { type Fingerprint, takeSnapshot } from "./fingerprint.ts";

/** Tells observers of a command's sources as they are now, so that one of them can wait for a change. */
export function announceSources(set: FileSet, fingerprint: Fingerprint, scope: Scope): void {
  const watchers = scope.run.observers.filter((observer) => "sources" in observer);
  if (watchers.length === 0) return;
  // The sources are looked at again after the run has ended, and outside any timeout.
  const later: Scope = { ...scope, signal: new Interruption(), footprint: undefined };
  let known = fingerprint;
  const sources: WatchedSources = {
    bases: set.wanted.map(({ base }) => base),
    concerns: (path, isDirectory) => (isDirectory ? mayHoldFiles : holdsFile)(set, withSlashes(path)),
    async haveChanged() {
      known = (await takeSnapshot(set, later, known)).fingerprint;
      return known.contents !== fingerprint.contents;
    },
  };
  for (const watcher of watchers) watcher.sources?.(sources);
}
