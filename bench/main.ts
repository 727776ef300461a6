// Times whole perch processes against an empty Node script (N), and prints the results as Markdown.
// npm run bench -- [--only TEXT] [--time MS] [--scripts DIRECTORY]
import { buildSync } from "esbuild";
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { findProgram } from "../test/support/mod.ts";
import { type Files, longLoop, project, SHAPES, small, smallTests } from "./generate.ts";
import { lay, median, peakMemory, PERCH, run, time, type Timing, WORK } from "./measure.ts";

interface Work {
  readonly name: string;
  readonly args: readonly string[];
  readonly files: () => Files;
  /** The target, as a multiple of an empty Node script's time. */
  readonly target: number;
  readonly targetMiB?: number;
}

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    time: { type: "string", default: "2000" },
    scripts: { type: "string" },
  },
});
const budget = Number(options.time);
const wanted = (name: string) => name.includes(options.only);

const ANALYSES = [["--check"], ["--scan"], ["simulate", "all"]];
const SIZES = [
  { lines: 10_000, target: 10 },
  { lines: 100_000, target: 50, targetMiB: 400 },
];
const STAGES = ["parse", "lower", "analyse", "render"] as const;
/** Ten times the input may take this many times as long. */
const GROWTH_TARGET = 12;
const CONFINING_FLAGS = [["--no-network"], ["--no-write"], ["--allow-host=localhost"], ["--confine"]];
const LATER_PROGRAMS = 50;

const only = (text: string): Files => ({ "commands.perch": text });
const linesText = (lines: number) => `${lines.toLocaleString("en")} lines`;
const msText = (ms: number) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
const inN = ({ ms, emptyMs }: Timing) => ms / emptyMs;

const WORKS: readonly Work[] = [
  { name: "a no-op command from a 20-line file", args: ["noop"], files: () => only(small()), target: 2 },
  ...SIZES.flatMap(({ lines, ...targets }) =>
    ANALYSES.map((args) => ({
      name: `\`${args.join(" ")}\`, ${linesText(lines)}`,
      args,
      files: () => only(project(lines)),
      ...targets,
    })),
  ),
  {
    name: "`--scan` of 1,000 files of 120 lines",
    args: ["--scan", "."],
    files: () =>
      Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`p${at}/commands.perch`, project(120, at + 1)])),
    target: 60,
  },
  { name: "200 small tests", args: ["test"], files: () => only(smallTests(200)), target: 5 },
  { name: "`for_each` over 100,000 items", args: ["all"], files: () => longLoop(100_000), target: 4.5 },
];

/** Prints each row as soon as it is measured. A table without rows is left out. */
function table(title: string, heads: readonly string[], rows: Iterable<readonly string[]>): void {
  const line = (cells: readonly string[]) => `| ${cells.join(" | ")} |`;
  let heading = `\n### ${title}\n\n${line(heads)}\n${line(heads.map(() => "---"))}\n`;
  for (const row of rows) {
    console.log(heading + line(row));
    heading = "";
  }
}

function* processRows() {
  for (const { name, args, files, target, targetMiB } of WORKS.filter((work) => wanted(work.name))) {
    const cwd = lay(name, files());
    const timing = time([...PERCH, ...args], cwd, budget);
    const peak = peakMemory(args, cwd);
    const met = inN(timing) <= target && peak <= (targetMiB ?? Infinity);
    const goal = `≤ ${target} N${targetMiB ? `, ${targetMiB} MiB` : ""}: ${met ? "met" : "**missed**"}`;
    yield [
      name,
      msText(timing.ms),
      msText(timing.emptyMs),
      inN(timing).toFixed(1),
      `${peak.toFixed(0)} MiB`,
      String(timing.runs),
      goal,
    ];
  }
}

/** What confinement adds: to a run of one program, and to each further program. */
function* confinementRows() {
  const commandOf = (name: string, count: number) => `command ${name}\ndo\n${"exec true\n".repeat(count)}end\nend\n`;
  const source = `requires\nbin "true"\nend\n${commandOf("one", 1)}${commandOf("many", LATER_PROGRAMS + 1)}`;
  function cost(flags: readonly string[]) {
    const cwd = lay("confinement", only(source));
    const first = time([...PERCH, ...flags, "one"], cwd, budget);
    return { first, laterMs: (time([...PERCH, ...flags, "many"], cwd, budget).ms - first.ms) / LATER_PROGRAMS };
  }
  for (const flags of CONFINING_FLAGS.filter((each) => wanted(`confinement ${each.join(" ")}`))) {
    const [free, confined] = [cost([]), cost(flags)];
    const [first, later] = [inN(confined.first) - inN(free.first), confined.laterMs - free.laterMs];
    const goal = `≤ 3 N, 10 ms: ${first <= 3 && later <= 10 ? "met" : "**missed**"}`;
    yield [`\`${flags.join(" ")}\``, first.toFixed(1), msText(later), goal];
  }
}

function* rivalRows() {
  const cwd = lay("rivals", { justfile: "noop:\n", "Taskfile.yml": "version: '3'\ntasks:\n  noop:\n    cmds: []\n" });
  for (const name of ["just", "task"].filter((rival) => wanted(`${rival} no-op`))) {
    const path = findProgram(name);
    if (path) {
      const timing = time([path, "noop"], cwd, budget);
      yield [
        `${name} ${/\d[\d.]+/.exec(String(run([path, "--version"], cwd)))?.[0]}`,
        msText(timing.ms),
        inN(timing).toFixed(1),
      ];
    } else console.error(`${name} is not on the PATH, so it is left out`);
  }
}

/** The shell scripts of a directory, scanned and linted: each by a process of its own, and then all by one. */
function* scriptRows() {
  if (options.scripts === undefined || !wanted("scripts")) return;
  const [cwd, shellcheck] = [resolve(options.scripts), findProgram("shellcheck")];
  if (!shellcheck) throw new Error("--scripts compares with shellcheck, which is not on the PATH");
  const names = readdirSync(cwd).filter((name) => name.endsWith(".sh"));
  for (const files of [...names.map((name) => [name]), names]) {
    const args = ["--scan", ...files];
    // ShellCheck does the same work for any severity, and exits 0 if it has nothing to report.
    const [ours = NaN, theirs = NaN] = [
      [...PERCH, ...args],
      [shellcheck, "--severity=error", "--include=SC1000", ...files],
    ].map((argv) => time(argv, cwd, budget).ms);
    const name = files === names ? `all ${names.length} together` : files.join();
    yield [name, msText(ours), msText(theirs), (ours / theirs).toFixed(1), `${peakMemory(args, cwd).toFixed(0)} MiB`];
  }
}

function* growthRows() {
  for (const { name, size, files } of SHAPES.filter((shape) => wanted(`growth ${shape.name}`))) {
    const [less = "", more = ""] = [size, size * 10].map((count) => lay(`${name} ${count}`, files(count)));
    const cells = ANALYSES.map((args) => {
      const [before = NaN, after = NaN] = [less, more].map((cwd) => time([...PERCH, ...args], cwd, budget / 4).ms);
      const growth = after / before;
      return `${msText(before)} → ${msText(after)} (×${growth.toFixed(1)}${growth > GROWTH_TARGET ? ", **missed**" : ""})`;
    });
    yield [`${name}, ${size} → ${size * 10}`, ...cells];
  }
}

function* stageRows() {
  const outfile = join(WORK, "stages.cjs");
  for (const { lines } of SIZES.filter((size) => wanted(`stages ${linesText(size.lines)}`))) {
    buildSync({ entryPoints: ["bench/stages.ts"], bundle: true, platform: "node", outfile, logLevel: "error" });
    const cwd = lay(`stages ${lines}`, only(project(lines)));
    const samples = [1, 2, 3].map(
      () => JSON.parse(String(run([process.execPath, outfile], cwd))) as Record<string, number>,
    );
    yield [linesText(lines), ...STAGES.map((stage) => msText(median(samples.map((sample) => sample[stage] ?? NaN))))];
  }
}

console.log(
  `Node ${process.versions.node} on ${process.platform}-${process.arch}; ${cpus().length} × ${cpus()[0]?.model}; ${Math.round(totalmem() / 2 ** 30)} GiB.`,
);
table("Whole processes", ["Work", "Median", "N", "In N", "Peak memory", "Runs", "Target"], processRows());
table("What confinement adds", ["Flags", "First program, in N", "Each later one", "Target"], confinementRows());
table("Shell scripts", ["Script", "`--scan`", "ShellCheck", "Ratio", "Peak memory"], scriptRows());
table("Other runners' no-op", ["Runner", "Median", "In N"], rivalRows());
table(
  `Ten times the input (target: at most ×${GROWTH_TARGET})`,
  ["Shape", ...ANALYSES.map((args) => `\`${args.join(" ")}\``)],
  growthRows(),
);
table("Stages of `--scan`", ["File", ...STAGES], stageRows());
