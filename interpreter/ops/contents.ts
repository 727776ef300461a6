// Ops on what a file holds.
import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import {
  addedLine,
  type ArgumentsOf,
  decodeBytes,
  encodeText,
  hasLine,
  matchesDigest,
  ops,
  replacedIn,
} from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import {
  feedPipe,
  FILE_MODE,
  hashFile,
  isNamedPipe,
  makeDirectory,
  refuseDirectory,
  statOf,
  tailOf,
  withBytes,
  withPath,
  writeAtomic,
} from "./disk/mod.ts";

function append(path: string, text: string): void {
  const stats = statOf(path);
  refuseDirectory(path, stats);
  if (!stats) makeDirectory(dirname(path));
  try {
    appendFileSync(path, encodeText(text), { mode: FILE_MODE });
  } catch (error) {
    throw withPath(error, path);
  }
}

/** The run's outputs are not always the process's, and one that is a socket cannot be opened by name. */
function store(context: OpContext, file: string, text: string, write: (path: string) => void): void | Promise<void> {
  const output = file === "/dev/stdout" ? context.stdout : file === "/dev/stderr" ? context.stderr : undefined;
  if (output) return output.write(encodeText(text));
  const path = context.resolve(file);
  return isNamedPipe(path) ? feedPipe(path, [encodeText(text)], context.signal) : write(path);
}

function appendLine(path: string, line: string): void {
  append(path, addedLine(tailOf(path), line));
}

/** Appends a line unless the file has it, and says whether it did. */
export function ensureLine(context: OpContext, file: string, line: string): boolean | Promise<boolean> {
  const path = context.resolve(file);
  if (isNamedPipe(path)) return feedPipe(path, [encodeText(`${line}\n`)], context.signal).then(() => true);
  const addUnlessIn = (text: string): boolean => {
    if (hasLine(text, line)) return false;
    appendLine(path, line);
    return true;
  };
  if (!statOf(path)?.isFile()) return addUnlessIn("");
  return withBytes(path, context, (bytes) => addUnlessIn(decodeBytes(bytes)));
}

function replaceInFile(
  { path: file, old, replacement }: ArgumentsOf<typeof ops.replaceInFile>,
  context: OpContext,
): void | Promise<void> {
  const path = context.resolve(file);
  return withBytes(path, context, (bytes) => {
    const text = decodeBytes(bytes);
    const changed = old === "" ? text : replacedIn(text, old, replacement);
    if (changed !== text) writeAtomic(path, encodeText(changed));
  });
}

async function verifySha256(
  { path: file, hash: expected }: ArgumentsOf<typeof ops.verifySha256>,
  context: OpContext,
): Promise<boolean> {
  const path = context.resolve(file);
  if (statOf(path)?.isDirectory() ?? true) return false;
  return matchesDigest(await hashFile(path, "sha256", context.signal), expected);
}

function hashWith(algorithm: string) {
  return ({ path }: { path: string }, context: OpContext) => hashFile(context.resolve(path), algorithm, context.signal);
}

export const CONTENT_HANDLERS: readonly Implementation[] = [
  implement(ops.readFile, ({ path }, context) => withBytes(context.resolve(path), context, decodeBytes)),
  implement(ops.writeFile, ({ path, text }, context) =>
    store(context, path, text, (real) => writeAtomic(real, encodeText(text))),
  ),
  implement(ops.appendFile, ({ path, text }, context) => store(context, path, text, (real) => append(real, text))),
  implement(ops.appendLine, ({ path, line }, context) =>
    store(context, path, `${line}\n`, (real) => appendLine(real, line)),
  ),
  implement(ops.ensureLineInFile, ({ path, line }, context) => ensureLine(context, path, line)),
  implement(ops.replaceInFile, replaceInFile),
  implement(ops.verifySha256, verifySha256),
  implement(ops.md5File, hashWith("md5")),
  implement(ops.sha1File, hashWith("sha1")),
  implement(ops.sha256File, hashWith("sha256")),
];
