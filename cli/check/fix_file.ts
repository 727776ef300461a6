import {
  accessSync,
  chmodSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { fixManifest, type ManifestFix } from "../../analyzer/mod.ts";
import { decodeBytes, encodeText, loadProgram, type PolicyFlags } from "../../language/mod.ts";
import { diskReader, type FoundFile } from "../frame/mod.ts";

export interface FixedFile extends ManifestFix {
  readonly path: string;
}

/** Replaces a file whole or not at all, and keeps its mode. */
function replaceFile(path: string, text: string): void {
  accessSync(path, constants.W_OK);
  const draft = `${path}.${process.pid}.partial`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: 0o600 });
    chmodSync(draft, statSync(path).mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Brings a file's manifest up to what it needs. Its imports are read, never written. */
export function fixFile(found: FoundFile, policy: PolicyFlags): FixedFile {
  const path = realpathSync(found.path);
  const disk = diskReader(found, policy);
  const source = decodeBytes(readFileSync(path));
  const fix = fixManifest(source, (text) =>
    loadProgram(found.path, {
      ...disk,
      read: (file) => (realpathSync(file) === path ? encodeText(text) : disk.read(file)),
    }),
  );
  if (fix.source !== source) replaceFile(path, fix.source);
  return { ...fix, path: found.path };
}
