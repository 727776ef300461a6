// Where scripts really run: a temporary folder, whose PATH has only stubs that log their arguments and a few file tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { findProgram } from "../../support/programs.ts";
import { LIBRARY, type Machine } from "./generate.ts";
import { VALUES } from "./words.ts";

export const STUBS = ["probe", "ask", "curl"];
export const TOOLS = "basename cat cp cut dirname grep head mkdir mv rm sed sort tail touch tr wc".split(" ");
const TIME_LIMIT_MS = 60_000;

export interface RealRun {
  /** `null` if it had to be stopped. */
  readonly status: number | null;
  /** The name and arguments of each stub that was started. */
  readonly starts: readonly (readonly string[])[];
  /** Absolute paths that were made, changed or removed. */
  readonly changed: readonly string[];
  readonly errors: string;
}

/** What `ask` does with this tag. Its stub computes the same. */
export function answerTo(tag: number, { answers }: Machine): { status: number; output: string } {
  const mixed = Math.floor(((answers + tag * 7919) * ((answers % 97) + tag)) / 8);
  const value = VALUES[Math.floor(mixed / 2) % (VALUES.length + 1)];
  return { status: (mixed % 2) * 3, output: value === undefined ? "" : `${value}\n` };
}

function stub(name: string, log: string, shell: string): string {
  const outputs = VALUES.map((value, index) => `${index}) printf '%s\\n' '${value}';;`).join(" ");
  const answer = [
    "mixed=$(((ANSWERS + ${1#t} * 7919) * (ANSWERS % 97 + ${1#t}) / 8))",
    `case $((mixed / 2 % ${VALUES.length + 1})) in ${outputs} esac`,
    "exit $((mixed % 2 * 3))",
  ];
  return [`#!${shell}`, `printf '%s\\0' ${name} "$@" '\x01' >> '${log}'`, ...(name === "ask" ? answer : []), ""].join(
    "\n",
  );
}

function snapshot(directory: string, into = new Map<string, string>()): Map<string, string> {
  for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    into.set(path, entry.isDirectory() ? "/" : `=${fs.readFileSync(path, "latin1")}`);
    if (entry.isDirectory()) snapshot(path, into);
  }
  return into;
}

export class Stage {
  private readonly base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "perch-scripts-")));
  /** It is made anew for each run. */
  readonly root = join(this.base, "trial");
  readonly work = join(this.root, "work");
  readonly script = join(this.work, "script.sh");
  private readonly log = join(this.base, "log");

  constructor() {
    for (const shell of ["bash", "dash"]) {
      const bin = join(this.base, shell);
      fs.mkdirSync(bin);
      for (const name of STUBS)
        fs.writeFileSync(join(bin, name), stub(name, this.log, findProgram("dash")), { mode: 0o755 });
      for (const name of [...TOOLS, shell]) fs.symlinkSync(findProgram(name), join(bin, name));
      fs.symlinkSync(findProgram(shell), join(bin, "sh"));
    }
  }

  environment({ shell, env, answers }: Machine): Record<string, string> {
    return { PATH: join(this.base, shell), HOME: join(this.root, "home"), ANSWERS: String(answers), ...env };
  }

  private furnish(source: string, { files }: Machine): void {
    fs.rmSync(this.root, { recursive: true, force: true });
    fs.mkdirSync(join(this.root, "home"), { recursive: true });
    for (const [name, content] of Object.entries({ ...files, "script.sh": source, "library.sh": LIBRARY })) {
      fs.mkdirSync(dirname(join(this.work, name)), { recursive: true });
      fs.writeFileSync(join(this.work, name), content);
    }
    fs.writeFileSync(this.log, "");
  }

  async run(source: string, machine: Machine): Promise<RealRun> {
    this.furnish(source, machine);
    const before = snapshot(this.root);
    const child = spawn(join(this.base, machine.shell, machine.shell), [this.script, ...machine.args], {
      cwd: this.work,
      env: this.environment(machine),
      stdio: ["ignore", "ignore", "pipe"],
      detached: true,
    });
    const timer = setTimeout(() => child.pid && process.kill(-child.pid, "SIGKILL"), TIME_LIMIT_MS);
    // The pipe closes once all that the script has started is gone too.
    const [[status], errors] = await Promise.all([once(child, "close"), text(child.stderr)]);
    clearTimeout(timer);
    const after = snapshot(this.root);
    const records = fs.readFileSync(this.log, "utf8").split("\0\x01\0").slice(0, -1);
    return {
      status,
      errors,
      starts: records.map((record) => record.split("\0")),
      changed: [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path)),
    };
  }

  close(): void {
    fs.rmSync(this.base, { recursive: true, force: true });
  }
}
