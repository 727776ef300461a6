import { readFileSync, realpathSync } from "node:fs";
import { fixManifest, type ManifestFix } from "../../analyzer/mod.ts";
import { writeAtomic } from "../../interpreter/mod.ts";
import { decodeBytes, encodeText, LIMITS, loadScriptOrProgram, type PolicyFlags } from "../../language/mod.ts";
import { diskReader, type FoundFile } from "../frame/mod.ts";

export interface FixedFile extends ManifestFix {
  readonly path: string;
}

/** Brings a file's manifest up to what it needs. Its imports are read, never written. */
export function fixFile(found: FoundFile, policy: PolicyFlags): FixedFile {
  const path = realpathSync(found.path);
  const disk = diskReader(found, policy);
  // The loader refuses a file past the limit by its size, unread.
  const source = disk.size(path) > LIMITS.sourceBytes ? "" : decodeBytes(readFileSync(path));
  const fix = fixManifest(source, (text) =>
    loadScriptOrProgram(found.path, {
      ...disk,
      read: (file) => (realpathSync(file) === path ? encodeText(text) : disk.read(file)),
    }),
  );
  if (fix.source !== source) writeAtomic(path, fix.source);
  return { ...fix, path: found.path };
}
