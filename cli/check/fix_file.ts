import { readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { fixManifest, type ManifestFix } from "../../analyzer/mod.ts";
import { errorCode, writeAtomic } from "../../interpreter/mod.ts";
import { decodeBytes, encodeText, LIMITS, loadScriptOrProgram, type PolicyFlags } from "../../language/mod.ts";
import { diskReader, findDefaultFile, type FoundFile, loadFile } from "../frame/mod.ts";
import { displayPath } from "../output/mod.ts";
import { createScriptReader } from "../scan/script_reader.ts";

export interface FixedFile extends ManifestFix {
  readonly path: string;
}

/** Maps each imported file to a file without a manifest that imports it, looking at these files and the default one. */
export function unrestrictedImporters(files: readonly FoundFile[], policy: PolicyFlags): ReadonlyMap<string, string> {
  const importers = new Map<string, string>();
  for (const found of [...files, findDefaultFile() ?? []].flat()) {
    try {
      const { root, manifest, files: sources } = loadFile(found, policy).program;
      for (const file of manifest ? [] : sources) if (file !== root) importers.set(file.path, found.path);
    } catch (error) {
      // The check that follows reports a file that cannot be read.
      if (errorCode(error) === undefined) throw error;
    }
  }
  return importers;
}

/** Brings a file's manifest up to what it needs. Its imports are read, never written. */
export function fixFile(found: FoundFile, policy: PolicyFlags, importers: ReadonlyMap<string, string>): FixedFile {
  const path = realpathSync(found.path);
  const disk = diskReader(found, policy);
  // The loader refuses a file past the limit by its size, unread.
  const source = disk.size(path) > LIMITS.sourceBytes ? "" : decodeBytes(readFileSync(path));
  const reload = (text: string) =>
    loadScriptOrProgram(found.path, {
      ...disk,
      read: (file) => (realpathSync(file) === path ? encodeText(text) : disk.read(file)),
    });
  const fix = fixManifest(source, reload, { readScript: createScriptReader(dirname(found.path), new Map()) });
  const importer = importers.get(path);
  if (fix.isNewBlock && importer !== undefined) {
    const text = `${displayPath(importer)} imports this file, and a block here would restrict that one too`;
    const left = [{ span: { file: { path, text: source }, start: 0, end: 0 }, text }];
    return { path: found.path, source, added: [], isNewBlock: false, isWithheld: true, left };
  }
  if (fix.source !== source) writeAtomic(path, fix.source);
  return { ...fix, path: found.path };
}
