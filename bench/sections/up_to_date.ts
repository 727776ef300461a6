// How long it takes to find that a command with many sources is up to date, beside Task on the same files.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../test/support/programs.ts";
import { lay, PERCH, run, time } from "../measure.ts";
import { countText, msText, type Section, type Settings, verdictText } from "../table.ts";

const FILES = 10_000;
const LINES_PER_FILE = 100;

const COMMANDS = `command build
    sources "src/**/*.c"
    generates "out.txt"
    touch "out.txt"
    print "ran"
end
`;

const taskfile = (method: string): string => `version: '3'
tasks:
  build:
    method: ${method}
    sources: ['src/**/*.c']
    generates: [out.txt]
    cmds: [touch out.txt, echo ran]
`;

function sources(): Record<string, string> {
  const path = (at: number): string => `src/module${at % 200}/file${at}.c`;
  const text = (at: number): string => `int value${at}(void) { return ${at}; }\n`.repeat(LINES_PER_FILE);
  return Object.fromEntries(Array.from({ length: FILES }, (_, at) => [path(at), text(at)]));
}

function* rows({ budgetMs, wanted }: Settings): Generator<string[]> {
  const methods = ["checksum", "timestamp"].filter((method) => wanted(`up to date by ${method}`));
  if (methods.length === 0) return;
  const task = findProgram("task");
  if (!task) return console.error("task is not on the PATH, so the up-to-date table is left out");
  const taskfiles = { "checksum.yml": taskfile("checksum"), "timestamp.yml": taskfile("timestamp") };
  const cwd = lay("up to date", { ...sources(), ...taskfiles, "commands.perch": COMMANDS });
  rmSync(join(cwd, ".task"), { recursive: true, force: true });
  function timeSkip(argv: readonly string[]): number {
    run(argv, cwd);
    const { ms } = time(argv, cwd, budgetMs);
    if (run(argv, cwd).length > 0) throw new Error(`"${argv.join(" ")}" ran a command that is up to date`);
    return ms;
  }
  for (const method of methods) {
    const [theirs, ours] = [timeSkip([task, "--taskfile", `${method}.yml`, "build"]), timeSkip([...PERCH, "build"])];
    const name = `${countText(FILES)} sources, Task by ${method}`;
    const goal = `below 1: ${verdictText(ours < theirs)}`;
    yield [name, msText(ours), msText(theirs), (ours / theirs).toFixed(2), goal];
  }
}

export const UP_TO_DATE: Section = {
  title: "Skipping a command that is up to date",
  heads: ["Work", "perch", "Task", "Ratio", "Target"],
  rows,
};
