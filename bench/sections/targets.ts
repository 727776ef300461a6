// The work that has a target for its speed.
import { type Files, longLoop, only, project, small, smallTests, times } from "../generate.ts";
import { lay, PERCH, runCapped, time } from "../measure.ts";
import { countText, inN, mibText, msText, type Section, verdictText } from "../table.ts";

interface Work {
  readonly name: string;
  readonly args: readonly string[];
  readonly files: () => Files;
  /** The target, as a multiple of an empty Node script's time. */
  readonly target: number;
  readonly targetMiB?: number;
}

function analysis(args: readonly string[], lines: number, target: number, targetMiB?: number): Work {
  const name = `\`${args.join(" ")}\`, ${countText(lines)} lines`;
  return { name, args, files: () => only(project(lines)), target, targetMiB };
}

const WORKS: readonly Work[] = [
  { name: "a no-op command from a 20-line file", args: ["noop"], files: () => only(small()), target: 1.5 },
  analysis(["--scan"], 120, 3),
  analysis(["--check"], 10_000, 15),
  analysis(["--scan"], 10_000, 18),
  analysis(["simulate", "all"], 10_000, 11),
  analysis(["--check"], 100_000, 55, 400),
  analysis(["--scan"], 100_000, 85, 400),
  analysis(["simulate", "all"], 100_000, 50, 400),
  {
    name: "`--scan` of 1,000 files of 120 lines",
    args: ["--scan", "."],
    files: () => Object.fromEntries(times(1000, (at) => [`p${at}/commands.perch`, project(120, at + 1)])),
    target: 100,
  },
  { name: "200 small tests", args: ["test"], files: () => only(smallTests(200)), target: 4 },
  { name: "`for_each` over 100,000 items", args: ["all"], files: () => longLoop(100_000), target: 4 },
];

export const TARGETS: Section = {
  title: "Whole processes",
  heads: ["Work", "Median", "N", "In N", "Peak memory", "Runs", "Target"],
  *rows({ budgetMs, wanted }) {
    for (const { name, args, files, target, targetMiB } of WORKS.filter((work) => wanted(work.name))) {
      const cwd = lay(name, files());
      // This run also warms the system's caches for the timed ones.
      const { peakMiB } = runCapped(args, cwd);
      const timing = time([...PERCH, ...args], cwd, budgetMs);
      const isMet = inN(timing) <= target && peakMiB !== undefined && peakMiB <= (targetMiB ?? Infinity);
      yield [
        name,
        msText(timing.ms),
        msText(timing.emptyMs),
        inN(timing).toFixed(2),
        mibText(peakMiB),
        String(timing.runs),
        `≤ ${target} N${targetMiB ? `, ${targetMiB} MiB` : ""}: ${verdictText(isMet)}`,
      ];
    }
  },
};
