// `--watch` polls. The files are few, and polling sees what file events miss: an editor's rename, a mounted folder,
// an import whose folder does not exist yet.
import { setTimeout as sleep } from "node:timers/promises";
import { type Loaded, loadProgram, type PolicyFlags } from "../../language/mod.ts";
import { diskReader, type FoundFile, stampOf } from "../frame/mod.ts";

const POLL_MS = 150;
/** Searching directories for new test files costs more than a look at the known ones. */
const POLLS_PER_SEARCH = 6;

export interface Watcher {
  /** Loads a file, and notes each path that it asks for, whether or not that exists. */
  readonly load: (found: FoundFile, policy: PolicyFlags) => Loaded;
  count(): number;
  /** Waits until a noted path has changed, `search` finds other files, or the signal aborts. */
  changed(search: () => readonly FoundFile[], signal: AbortSignal): Promise<void>;
}

export function createWatcher(found: readonly FoundFile[]): Watcher {
  const stamps = new Map<string, string>();
  const listing = (files: readonly FoundFile[]): string => files.map(({ path }) => path).join("\0");
  return {
    load(file, policy) {
      const reader = diskReader(file, policy);
      function canonical(path: string): string {
        if (!stamps.has(path)) stamps.set(path, stampOf(path));
        return reader.canonical(path);
      }
      stamps.set(file.path, stampOf(file.path));
      return loadProgram(file.path, { ...reader, canonical });
    },
    count: () => stamps.size,
    async changed(search, signal) {
      for (let poll = 1; !signal.aborted; poll += 1) {
        await sleep(POLL_MS);
        if ([...stamps].some(([path, stamp]) => stampOf(path) !== stamp)) return;
        if (poll % POLLS_PER_SEARCH === 0 && listing(search()) !== listing(found)) return;
      }
    },
  };
}
