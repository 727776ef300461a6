import { existsSync } from "node:fs";
import type { Loaded, PolicyFlags, Program } from "../../language/mod.ts";
import { type FoundFile, LoadError, loadFile, requireProgram } from "../frame/mod.ts";
import { displayPath } from "../output/mod.ts";
import { isRated, type Rated, scanFile, type Scanned } from "../scan/mod.ts";
import { RequestError } from "./request.ts";
import { trackRevision } from "./revision.ts";

/**
 * The file that a server offers. Every method reads it afresh, so an edit counts from the next request on, and throws a
 * `RequestError` if the file has gone.
 */
export interface ServedFile {
  /** The operator's flags. They hold for every run. */
  readonly policy: PolicyFlags;
  isThere(): boolean;
  find(): FoundFile;
  load(): Loaded;
  /** Throws a `LoadError` if the file does not load. */
  program(): Program;
  scan(): Scanned;
  /** Throws a `LoadError` if the file does not load. */
  rated(): Rated;
  /** It changes with the text of the file or of an import. */
  revision(): string;
}

/** Throws a `LoadError` if the file does not load now. */
export function openServedFile(found: FoundFile, policy: PolicyFlags): ServedFile {
  const isThere = (): boolean => found.path === "-" || existsSync(found.path);
  function find(): FoundFile {
    if (isThere()) return found;
    throw new RequestError("file_not_found", `${displayPath(found.path)} is no longer there`);
  }
  requireProgram(found, policy);
  return {
    policy,
    isThere,
    find,
    load: () => loadFile(find(), policy),
    program: () => requireProgram(find(), policy),
    revision: trackRevision(() => loadFile(find(), policy)),
    scan: () => scanFile(find(), { policy }),
    rated() {
      const scanned = scanFile(find(), { policy });
      if (!isRated(scanned)) throw new LoadError(scanned.fatal);
      return scanned;
    },
  };
}
