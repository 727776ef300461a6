import { lstatSync, readlinkSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, parse, resolve, sep } from "node:path";
import { PerchError, memoised, type Place, placeOf } from "../language/mod.ts";

const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;
/** These are links to open descriptors, whose targets (`pipe:[7]`) are no paths. */
export const DESCRIPTOR = /^\/dev\/(stdin|stdout|stderr|fd\/\d+)$/;
const WINDOWS_NULL_DEVICE = String.raw`\\.\NUL`;

export interface RealPathOptions {
  /** A link in last place is not followed. */
  readonly onLink?: boolean;
  /** Told of each link that is followed. */
  readonly follows?: (link: string) => void;
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // What cannot be looked at cannot be opened either, and the op will say why.
    return undefined;
  }
}

/** `parse` does far more, which only the drives and shares of Windows need. */
const rootOf = (path: string): string => (sep === "\\" ? parse(path).root : path.startsWith("/") ? "/" : "");

function namesInReverse(path: string): string[] {
  return path
    .slice(rootOf(path).length)
    .split(SEPARATOR)
    .filter((name) => name !== "")
    .reverse();
}

/**
 * The path that the system would reach from `directory`, which is itself real. Unlike `fs.realpath` it also works
 * where the end is missing or a link dangles, since that is where a write lands. `link/..` is the parent of the
 * link's target, so nothing may be tidied as text first.
 */
export function realPath(directory: string, path: string, { onLink, follows }: RealPathOptions = {}): string {
  if (DESCRIPTOR.test(path)) return path;
  // Node would take the plain name for that of a file, and make one that hardly any program can remove.
  if (sep === "\\" && /^(\\\\\.\\)?nul$/i.test(path)) return WINDOWS_NULL_DEVICE;
  const pending = namesInReverse(path);
  let current = resolve(directory, rootOf(path));
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    const target = onLink && pending.length === 0 ? undefined : linkTarget(next);
    if (target === undefined) {
      current = next;
      continue;
    }
    links += 1;
    if (links > MOST_LINKS) throw new PerchError("file_not_found", `"${path}" leads through a loop of links`);
    follows?.(next);
    if (isAbsolute(target)) current = resolve(current, rootOf(target));
    pending.push(...namesInReverse(target));
  }
  return current;
}

/** The real path of a directory that must exist. */
export function realDirectory(directory: string, path: string): string {
  const real = realPath(directory, path);
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return real;
  throw new PerchError(
    "file_not_found",
    `cannot enter "${path}": ${stats ? "it is not a directory" : "no such directory"}`,
  );
}

export const placeOfReal = memoised((path) => placeOf(path, sep === "/" ? "posix" : "windows"));

/** The place that a path really leads to from a directory. */
export function placeAt(directory: string, path: string, options?: RealPathOptions): Place {
  return placeOfReal(realPath(directory, path, options));
}
