import type { Loaded, PolicyFlags, Program } from "../../language/mod.ts";
import { type FoundFile, LoadError, loadFile, requireProgram } from "../frame/mod.ts";
import { isRated, type Rated, scanFile, type Scanned } from "../scan/mod.ts";

/** The file that a server offers. Every method reads it afresh, so an edit counts from the next request on. */
export interface ServedFile {
  readonly found: FoundFile;
  /** The operator's flags. They hold for every run. */
  readonly policy: PolicyFlags;
  load(): Loaded;
  /** Throws a `LoadError` if the file does not load. */
  program(): Program;
  scan(): Scanned;
  /** Throws a `LoadError` if the file does not load. */
  rated(): Rated;
}

/** Throws a `LoadError` if the file does not load now. */
export function openServedFile(found: FoundFile, policy: PolicyFlags): ServedFile {
  requireProgram(found, policy);
  return {
    found,
    policy,
    load: () => loadFile(found, policy),
    program: () => requireProgram(found, policy),
    scan: () => scanFile(found, { policy }),
    rated() {
      const scanned = scanFile(found, { policy });
      if (!isRated(scanned)) throw new LoadError(scanned.fatal);
      return scanned;
    },
  };
}
