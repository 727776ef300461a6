import { spawnSync } from "node:child_process";
import { DIST } from "./options.ts";

const RUNS = [["warm"], ["test"], ["--check"], ["--scan"], ["simulate"]];

/** Runs perch on a small file, and stores the code that V8 compiled beside each chunk. */
export function writeCodeCache(): void {
  const perch = ["-r", "./scripts/build/save_code_cache.cjs", `${DIST}/perch.cjs`, "-f", "scripts/build/warm_up.perch"];
  for (const words of RUNS) spawnSync(process.execPath, [...perch, ...words]);
}
