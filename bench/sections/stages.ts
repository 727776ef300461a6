// Where a scan's time goes.
import { buildSync } from "esbuild";
import { join } from "node:path";
import { only, project, times } from "../generate.ts";
import { lay, median, run, WORK } from "../measure.ts";
import { countText, msText, type Section } from "../table.ts";

const NAMES = ["parse", "lower", "analyse", "render"];

export const STAGES: Section = {
  title: "Stages of `--scan`",
  heads: ["File", ...NAMES],
  *rows({ wanted }) {
    const outfile = join(WORK, "stages.cjs");
    buildSync({ entryPoints: ["bench/stages.ts"], bundle: true, platform: "node", outfile, logLevel: "error" });
    for (const lines of [10_000, 100_000]) {
      const name = `${countText(lines)} lines`;
      if (!wanted(name)) continue;
      const cwd = lay(`stages ${lines}`, only(project(lines)));
      const sample = () => JSON.parse(String(run([process.execPath, outfile], cwd))) as Record<string, number>;
      const samples = times(3, sample);
      yield [name, ...NAMES.map((stage) => msText(median(samples.map((each) => each[stage] ?? NaN))))];
    }
  },
};
