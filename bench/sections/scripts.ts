// The scan beside ShellCheck, on each shell script of a directory: by default, those of examples/.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { findProgram } from "../../test/support/programs.ts";
import { PERCH, runCapped, time } from "../measure.ts";
import { mibText, msText, type Section, verdictText } from "../table.ts";

/** ShellCheck does the same work whatever it is to report, and exits with 0 if that is nothing. */
const QUIETLY = ["--severity=error", "--include=SC1000"];

export const SCRIPTS: Section = {
  title: "Shell scripts (target: ShellCheck's time)",
  heads: ["Script", "`--scan`", "ShellCheck", "Ratio", "Peak memory", "Target"],
  *rows({ budgetMs, wanted, scripts = "examples" }) {
    const [cwd, shellcheck] = [resolve(scripts), findProgram("shellcheck")];
    if (!shellcheck) return console.error("shellcheck is not on the PATH, so the scripts are left out");
    const row = (name: string, ours: number, theirs: number, peak: string) => {
      return [name, msText(ours), msText(theirs), (ours / theirs).toFixed(1), peak, verdictText(ours <= theirs)];
    };
    const names = readdirSync(cwd).filter((name) => name.endsWith(".sh") && wanted(name));
    const total = { ours: 0, theirs: 0 };
    for (const name of names) {
      const { peakMiB } = runCapped(["--scan", name], cwd);
      const ours = time([...PERCH, "--scan", name], cwd, budgetMs / 2).ms;
      const theirs = time([shellcheck, ...QUIETLY, name], cwd, budgetMs / 2).ms;
      total.ours += ours;
      total.theirs += theirs;
      yield row(name, ours, theirs, mibText(peakMiB));
    }
    if (names.length < 2) return;
    yield row(`all ${names.length}, one by one`, total.ours, total.theirs, "");
    const ours = time([...PERCH, "--scan", ...names], cwd, budgetMs).ms;
    const theirs = time([shellcheck, ...QUIETLY, ...names], cwd, budgetMs).ms;
    yield row(
      `all ${names.length} in one command`,
      ours,
      theirs,
      mibText(runCapped(["--scan", ...names], cwd).peakMiB),
    );
  },
};
