import { dirname } from "node:path";
import type { AnchorHints } from "../../language/mod.ts";
import type { FoundFile } from "./files.ts";

/** Where a project really lies, so that an analysis can tell that `write "."` does not cover `/etc`. */
export function projectHints({ path, cwd }: FoundFile, runsIn = cwd): AnchorHints {
  return new Map([
    ["cwd", runsIn],
    ["script_dir", dirname(path)],
  ]);
}
