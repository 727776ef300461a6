// Ops that make, remove or ask about a directory entry, whatever it holds.
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { type ArgumentsOf, byCodePoint, existenceFailure, ops, PerchError, severalLines } from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { expectDirectory, FILE_MODE, makeDirectory, placeLink, randomName, statOf } from "./disk/mod.ts";

const ON_LINK = { onLink: true } as const;

/** A path as `path_abs` gives it, for a result: links keep the names that the user knows them by. */
export function absolutePath(context: OpContext, path: string): string {
  return resolve(context.host.fact("cwd"), path);
}

function find(context: OpContext, path: string): Stats | undefined {
  return path === "" ? undefined : statOf(context.resolve(path));
}

function touch(path: string): void {
  const now = new Date();
  if (statOf(path)) utimesSync(path, now, now);
  else writeFileSync(path, "", { flag: "a", mode: FILE_MODE });
}

function remove({ path: given }: ArgumentsOf<typeof ops.rm>, context: OpContext): void {
  const path = context.resolve(given, ON_LINK);
  if (statOf(path, ON_LINK)) return rmSync(path, { recursive: true, force: true });
  const lines = severalLines(given);
  if (lines) throw lines;
}

function makeExecutable({ path: file }: ArgumentsOf<typeof ops.makeExecutable>, context: OpContext): void {
  if (context.host.os() === "windows") return;
  const path = context.resolve(file);
  chmodSync(path, statSync(path).mode | 0o111);
}

function symlink({ target, link }: ArgumentsOf<typeof ops.symlink>, context: OpContext): void {
  const path = context.resolve(link, ON_LINK);
  if (statOf(path, ON_LINK)?.isSymbolicLink() === false) {
    throw new PerchError("file_already_exists", `Cannot make the link "${link}": a file or directory is there`, {
      help: "remove it with `rm` first, if it may go",
    });
  }
  placeLink(target, path);
}

function readLink({ path: link }: ArgumentsOf<typeof ops.readLink>, context: OpContext): string {
  const path = context.resolve(link, ON_LINK);
  if (!lstatSync(path).isSymbolicLink()) throw new PerchError("bad_value", `read_link: "${link}" is not a link`);
  return readlinkSync(path);
}

function listDirectory(path: string): string[] {
  expectDirectory(path);
  return readdirSync(path).sort(byCodePoint);
}

/** Makes a new, empty entry in the temp directory that only its owner can use. */
function makeTemp(context: OpContext, kind: "file" | "directory", prefix = ""): string {
  const path = join(context.host.fact("temp_dir"), (prefix || "perch-") + randomName());
  if (kind === "file") writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  else mkdirSync(path, { mode: 0o700 });
  context.madeTemporary(path);
  return path;
}

export const ENTRY_HANDLERS: readonly Implementation[] = [
  implement(ops.touch, ({ path }, context) => touch(context.resolve(path))),
  implement(ops.mkdir, ({ path }, context) => void makeDirectory(context.resolve(path))),
  implement(ops.ensureDir, ({ path }, context) => {
    makeDirectory(context.resolve(path));
    return absolutePath(context, path);
  }),
  implement(ops.rm, remove),
  implement(ops.chmod, ({ path, mode }, context) => chmodSync(context.resolve(path), mode)),
  implement(ops.makeExecutable, makeExecutable),
  implement(ops.symlink, symlink),
  implement(ops.readLink, readLink),
  implement(ops.exists, ({ path }, context) => find(context, path) !== undefined),
  implement(ops.isFile, ({ path }, context) => find(context, path)?.isDirectory() === false),
  implement(ops.isDir, ({ path }, context) => find(context, path)?.isDirectory() === true),
  implement(ops.fileSize, ({ path }, context) => statSync(context.resolve(path)).size),
  implement(ops.listDir, ({ path }, context) => listDirectory(context.resolve(path))),
  implement(ops.mktempDir, ({ prefix }, context) => makeTemp(context, "directory", prefix)),
  implement(ops.mktempFile, ({ prefix }, context) => makeTemp(context, "file", prefix)),
  implement(ops.assertExists, ({ path }, context) => {
    if (!find(context, path)) throw existenceFailure("assert_exists", path);
  }),
  implement(ops.assertNotExists, ({ path }, context) => {
    if (find(context, path)) throw existenceFailure("assert_not_exists", path);
  }),
];
