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
import { byCodePoint, existenceFailure, PerchError } from "../../language/mod.ts";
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

function remove(path: string): void {
  if (statOf(path, ON_LINK)) rmSync(path, { recursive: true, force: true });
}

function makeExecutable(context: OpContext, file: string): void {
  if (context.host.os() === "windows") return;
  const path = context.resolve(file);
  chmodSync(path, statSync(path).mode | 0o111);
}

function symlink(context: OpContext, target: string, link: string): void {
  const path = context.resolve(link, ON_LINK);
  if (statOf(path, ON_LINK)?.isSymbolicLink() === false) {
    throw new PerchError("file_already_exists", `Cannot make the link "${link}": a file or directory is there`, {
      help: "remove it with `rm` first, if it may go",
    });
  }
  placeLink(target, path);
}

function readLink(context: OpContext, link: string): string {
  const path = context.resolve(link, ON_LINK);
  if (!lstatSync(path).isSymbolicLink()) throw new PerchError("bad_value", `read_link: "${link}" is not a link`);
  return readlinkSync(path);
}

function listDirectory(path: string): string[] {
  expectDirectory(path);
  return readdirSync(path).sort(byCodePoint);
}

/** Makes a new, empty entry in the temp directory that only its owner can use. */
export function makeTemp(context: OpContext, kind: "file" | "directory", prefix = ""): string {
  const path = join(context.host.fact("temp_dir"), (prefix || "perch-") + randomName());
  if (kind === "file") writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  else mkdirSync(path, { mode: 0o700 });
  return path;
}

export const ENTRY_HANDLERS: readonly Implementation[] = [
  implement("touch", (context, path) => touch(context.resolve(path))),
  implement("mkdir", (context, path) => makeDirectory(context.resolve(path))),
  implement("ensure_dir", (context, path) => {
    makeDirectory(context.resolve(path));
    return absolutePath(context, path);
  }),
  implement("rm", (context, path) => remove(context.resolve(path, ON_LINK))),
  implement("chmod", (context, path, mode) => chmodSync(context.resolve(path), Number.parseInt(mode, 8))),
  implement("make_executable", makeExecutable),
  implement("symlink", symlink),
  implement("read_link", readLink),
  implement("exists", (context, path) => find(context, path) !== undefined),
  implement("is_file", (context, path) => find(context, path)?.isDirectory() === false),
  implement("is_dir", (context, path) => find(context, path)?.isDirectory() === true),
  implement("file_size", (context, path) => statSync(context.resolve(path)).size),
  implement("list_dir", (context, path) => listDirectory(context.resolve(path))),
  implement("mktemp_dir", (context, prefix) => makeTemp(context, "directory", prefix)),
  implement("mktemp_file", (context, prefix) => makeTemp(context, "file", prefix)),
  implement("assert_exists", (context, path) => {
    if (!find(context, path)) throw existenceFailure("assert_exists", path);
  }),
  implement("assert_not_exists", (context, path) => {
    if (find(context, path)) throw existenceFailure("assert_not_exists", path);
  }),
];
