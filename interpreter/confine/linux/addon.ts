// Where koffi's native module is. It is the one part of perch that cannot be bundled.
import { mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ADDON_PACKAGE = `@koromix/koffi-${process.platform}-${process.arch}`;

/** The file that the package picks for this system's C library, if the package is installed and loads. */
export function installedAddon(): string | undefined {
  try {
    const load = createRequire(import.meta.url);
    load(ADDON_PACKAGE);
    return load.cache[load.resolve(ADDON_PACKAGE)]?.children.find(({ loaded }) => loaded)?.filename;
  } catch {
    return undefined;
  }
}

/** Stores the module's bytes at a path that lasts as long as the process and leaves no file behind. */
export function unpackAddon(bytes: Uint8Array): string {
  const directory = mkdtempSync(join(tmpdir(), "perch-"));
  try {
    const file = join(directory, "koffi.node");
    writeFileSync(file, bytes);
    return `/proc/self/fd/${openSync(file, "r")}`;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
