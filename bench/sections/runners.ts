// perch beside other task runners: on a task that does nothing, and on one that starts a shell.
import { findProgram } from "../../test/support/programs.ts";
import { command, text } from "../generate.ts";
import { lay, PERCH, run, time } from "../measure.ts";
import { inN, msText, type Section } from "../table.ts";

const TASKS = ["noop", "hello"];
const FILES = {
  "commands.perch": text(command("noop"), command("hello", 'shell "echo hello"')),
  justfile: "noop:\n\nhello:\n    @echo hello\n",
  "Taskfile.yml": "version: '3'\ntasks:\n  noop:\n    cmds: []\n  hello:\n    cmds: [echo hello]\n",
  "package.json": JSON.stringify({ scripts: { noop: "", hello: "echo hello" } }),
  // Otherwise npm asks its registry for a newer version of itself.
  ".npmrc": "update-notifier=false\n",
};

/** Each one's program, and the words that come before a task's name. */
const RIVALS = [["just"], ["task"], ["npm", "run"]] as const;

export const RUNNERS: Section = {
  title: "Other task runners",
  heads: ["Runner", "No-op", "In N", "One shell command", "In N"],
  *rows({ budgetMs, wanted }) {
    const cwd = lay("runners", FILES);
    function row(name: string, start: readonly string[], words: readonly string[]): string[] {
      const version = /\d[\d.]+/.exec(String(run([...start, "--version"], cwd)))?.[0];
      const timings = TASKS.map((task) => time([...start, ...words, task], cwd, budgetMs));
      return [`${name} ${version}`, ...timings.flatMap((timing) => [msText(timing.ms), inN(timing).toFixed(1)])];
    }
    if (wanted("perch")) yield row("perch", PERCH, []);
    for (const [name, ...words] of RIVALS.filter(([each]) => wanted(each))) {
      const path = findProgram(name);
      if (path) yield row(name, [path], words);
      else console.error(`${name} is not on the PATH, so it is left out`);
    }
  },
};
