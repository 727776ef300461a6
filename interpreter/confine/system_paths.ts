// What every program may read where reads are limited.
import { readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { SYSTEM_DIRECTORIES as ON_EVERY_SYSTEM } from "../../language/mod.ts";
import { realPath } from "../real_path.ts";
import { isBeneath } from "./mechanism.ts";

const MACOS = [
  "/System/Library",
  "/System/Volumes/Preboot",
  "/Library",
  "/Applications",
  "/private/etc",
  "/private/var/db",
  "/private/var/select",
];

export const SYSTEM_DIRECTORIES = [...ON_EVERY_SYSTEM, ...(process.platform === "darwin" ? MACOS : [])];

const PROVIDED = [...SYSTEM_DIRECTORIES, "/proc", "/dev"];

export interface Linked {
  readonly paths: readonly string[];
  /** The links that lead to those paths. */
  readonly links: readonly string[];
}

/**
 * Where the links in `directory` lead, outside the system's directories. A file brings its folder, since a resolver
 * replaces its settings there, unless that is a top folder such as `/run` or holds one of the `personal` directories.
 */
export function linkedFrom(directory: string, personal: readonly string[]): Linked {
  const [paths, links] = [new Set<string>(), new Set<string>()];
  const isOutside = (path: string): boolean => ![...PROVIDED, directory].some((root) => isBeneath(root, path));
  const isNarrow = (path: string): boolean => dirname(path) !== "/" && !personal.some((own) => isBeneath(path, own));
  for (const entry of readdirSync(directory, { withFileTypes: true }).filter((each) => each.isSymbolicLink())) {
    try {
      const passed: string[] = [];
      const target = realPath(directory, entry.name, { follows: (link) => passed.push(link) });
      const isFile = !statSync(target).isDirectory();
      const folder = isFile ? dirname(target) : target;
      if (isOutside(target) && (isFile || isNarrow(folder))) paths.add(isNarrow(folder) ? folder : target);
      for (const link of passed.filter(isOutside)) links.add(link);
    } catch {
      // A link that leads nowhere shows nothing.
    }
  }
  return { paths: [...paths], links: [...links] };
}
