// The directories that a module may use, and the check of every path that it names.
import { basename, posix, relative, sep } from "node:path";
import { type Effect, PerchError } from "../../language/mod.ts";
import type { OpContext, WasmRequest } from "../handler.ts";
import { expectDirectory, isInside, makeDirectory } from "../ops/disk/mod.ts";
import { absolutePath } from "../ops/entries.ts";
import type { PathAnswer, PathQuestion } from "./protocol.ts";

export interface Mount {
  /** As the module sees it. */
  readonly name: string;
  /** Resolved. */
  readonly root: string;
  readonly isWritable: boolean;
}

/** The mounts that the grants give, which have passed the gate. A writable one is created if it is missing. */
export function openMounts(context: OpContext, grants: WasmRequest["grants"]): Mount[] {
  const mounts = new Map<string, Mount>();
  for (const { kind, value } of grants) {
    if (kind !== "wasm_mount_read" && kind !== "wasm_mount_write") continue;
    if (value === "") throw new PerchError("bad_value", `${kind}: "" is an empty path`);
    const isWritable = kind === "wasm_mount_write";
    const name = posix.join(isWritable ? "/rw" : "/ro", basename(absolutePath(context, value)));
    const root = context.resolve(value);
    const other = mounts.get(name)?.root ?? root;
    if (other !== root) throw new PerchError("bad_value", `Cannot mount both "${other}" and "${root}" at ${name}`);
    if (!isWritable) expectDirectory(root);
    mounts.set(name, { name, root, isWritable });
  }
  for (const { root, isWritable } of mounts.values()) if (isWritable) makeDirectory(root);
  return [...mounts.values()];
}

function isSpeltWithin({ root }: Mount, directory: string, path: string): boolean {
  if (path.startsWith("/") || path.includes("\0") || (sep === "\\" && /[\\:]/.test(path))) return false;
  return posix.join(relative(root, directory).replaceAll(sep, "/"), path).split("/")[0] !== "..";
}

function resolveUnlessLoop(context: OpContext, path: string, onLink: boolean): string | undefined {
  try {
    return context.resolve(path, { onLink });
  } catch (error) {
    if (error instanceof PerchError && error.kind === "file_not_found") return undefined;
    throw error;
  }
}

/** Where a module's path leads, if that is inside the mount and the policy allows the access. */
export function locate(
  context: OpContext,
  mount: Mount,
  { directory, path, access, follow }: PathQuestion,
): PathAnswer {
  if (path === "") return { code: "ENOENT" };
  if (!isSpeltWithin(mount, directory, path)) return { code: "ENOTCAPABLE" };
  // A final slash or dot asks for the directory itself, so a link before it is followed.
  const onLink = !follow && !/(^|\/)\.{0,2}$/.test(path);
  const real = resolveUnlessLoop(context, directory + sep + path, onLink);
  if (real === undefined) return { code: "ELOOP" };
  if (!isInside(mount.root, real) || (access === "remove" && real === mount.root)) return { code: "ENOTCAPABLE" };
  if (access !== "read" && !mount.isWritable) return { code: "EROFS" };
  const effect: Effect = { kind: access, path: real, onLink: true };
  return context.permits(effect) ? { path: real } : { code: "EACCES" };
}
