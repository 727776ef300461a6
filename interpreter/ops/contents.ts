// Ops on what a file holds.
import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { decodeBytes, encodeText, hasLine, matchesDigest } from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { FILE_MODE, hashFile, makeDirectory, refuseDirectory, statOf, withBytes, writeAtomic } from "./disk/mod.ts";

function append(path: string, text: string): void {
  const stats = statOf(path);
  refuseDirectory(path, stats);
  if (!stats) makeDirectory(dirname(path));
  appendFileSync(path, encodeText(text), { mode: FILE_MODE });
}

function endsInMidLine(path: string): boolean {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size === 0) return false;
  const last = Buffer.alloc(1);
  const file = openSync(path, "r");
  try {
    readSync(file, last, 0, 1, stats.size - 1);
  } finally {
    closeSync(file);
  }
  return last.toString() !== "\n";
}

function appendLine(path: string, line: string): void {
  append(path, `${endsInMidLine(path) ? "\n" : ""}${line}\n`);
}

/** Appends a line unless the file has it, and says whether it did. */
export function ensureLine(context: OpContext, file: string, line: string): boolean | Promise<boolean> {
  const path = context.resolve(file);
  const addUnlessIn = (text: string): boolean => {
    if (hasLine(text, line)) return false;
    appendLine(path, line);
    return true;
  };
  if (!statOf(path)?.isFile()) return addUnlessIn("");
  return withBytes(path, context.signal, (bytes) => addUnlessIn(decodeBytes(bytes)));
}

function replaceInFile(context: OpContext, file: string, old: string, replacement: string): void | Promise<void> {
  const path = context.resolve(file);
  return withBytes(path, context.signal, (bytes) => {
    const text = decodeBytes(bytes);
    if (old !== "" && text.includes(old)) writeAtomic(path, encodeText(text.replaceAll(old, () => replacement)));
  });
}

async function verifySha256(context: OpContext, file: string, expected: string): Promise<boolean> {
  const path = context.resolve(file);
  if (statOf(path)?.isDirectory() ?? true) return false;
  return matchesDigest(await hashFile(path, "sha256", context.signal), expected);
}

export const CONTENT_HANDLERS: readonly Implementation[] = [
  implement("read_file", (context, path) => withBytes(context.resolve(path), context.signal, decodeBytes)),
  implement("write_file", (context, path, text) => writeAtomic(context.resolve(path), encodeText(text))),
  implement("append_file", (context, path, text) => append(context.resolve(path), text)),
  implement("append_line", (context, path, line) => appendLine(context.resolve(path), line)),
  implement("ensure_line_in_file", ensureLine),
  implement("replace_in_file", replaceInFile),
  implement("verify_sha256", verifySha256),
  ...["md5", "sha1", "sha256"].map((algorithm) =>
    implement(`${algorithm}_file`, (context, path) => hashFile(context.resolve(path), algorithm, context.signal)),
  ),
];
