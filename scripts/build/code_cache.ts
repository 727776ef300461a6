import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { CHUNKS, DIST } from "./options.ts";

const RUNS = [["warm"], ["test"], ["--check"], ["--scan"], ["simulate"]];
const SCRIPT_RUNS = [["--check"], ["--scan"], ["simulate", "--sim-host", "debian,alpine"]];

/** Runs perch on a small file, and stores the code that V8 compiled beside each chunk. */
export function writeCodeCache(): void {
  const perch = (file: string, words: readonly string[]) =>
    spawnSync(process.execPath, [
      "-r",
      "./scripts/build/save_code_cache.cjs",
      `${DIST}/perch.cjs`,
      "-f",
      `scripts/build/${file}`,
      ...words,
    ]);
  perch("warm_up.perch", ["script"]);
  // That run only warms the gate's chunk. Its cache for the run chunk would make a plain run read code that it does not
  // need.
  for (const name of readdirSync(CHUNKS)) if (/^run\..*\.cache$/.test(name)) rmSync(`${CHUNKS}/${name}`);
  for (const words of RUNS) perch("warm_up.perch", words);
  for (const words of SCRIPT_RUNS) perch("warm_up.sh", words);
}
