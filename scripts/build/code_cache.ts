import { spawnSync } from "node:child_process";
import { DIST } from "./options.ts";

/** Runs perch on a small file, and stores the code that V8 compiled for it beside each chunk. */
export function writeCodeCache(): void {
  const preload = "./scripts/build/save_code_cache.cjs";
  spawnSync(process.execPath, ["-r", preload, `${DIST}/perch.cjs`, "-f", "scripts/build/warm_up.perch", "warm"]);
}
