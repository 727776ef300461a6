import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { fixManifest, type ManifestFix } from "../../analyzer/mod.ts";
import { decodeBytes, encodeText, LIMITS, loadProgram, type PolicyFlags } from "../../language/mod.ts";
import { diskReader, type FoundFile } from "../frame/mod.ts";

export interface FixedFile extends ManifestFix {
  readonly path: string;
}

/** Replaces a file whole or not at all, and keeps its mode and, under `sudo`, its owner. */
function replaceFile(path: string, text: string): void {
  accessSync(path, constants.W_OK);
  const draft = `${path}.${process.pid}.partial`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: 0o600 });
    const { mode, uid, gid } = statSync(path);
    if (process.getuid?.() === 0) chownSync(draft, uid, gid);
    chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Brings a file's manifest up to what it needs. Its imports are read, never written. */
export function fixFile(found: FoundFile, policy: PolicyFlags): FixedFile {
  const path = realpathSync(found.path);
  const disk = diskReader(found, policy);
  // The loader refuses a file past the limit by its size, unread.
  const source = disk.size(path) > LIMITS.sourceBytes ? "" : decodeBytes(readFileSync(path));
  const fix = fixManifest(source, (text) =>
    loadProgram(found.path, {
      ...disk,
      read: (file) => (realpathSync(file) === path ? encodeText(text) : disk.read(file)),
    }),
  );
  if (fix.source !== source) replaceFile(path, fix.source);
  return { ...fix, path: found.path };
}
