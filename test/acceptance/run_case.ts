import { spawn, type SpawnOptions } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { PERCH, project } from "../support/mod.ts";
import type { Case, Step } from "./case_file.ts";
import { cut, EXPECTATIONS, type Result } from "./expectations.ts";
import { markFaults, type Report } from "./marks.ts";

const STEP_LIMIT_MS = 60_000;
const STACK_TRACE = /^\s+at .*:\d+:\d+\)?$/m;

function splitWords(text: string): string[] {
  return [...text.matchAll(/(?:'[^']*'|"[^"]*"|\S)+/g)].map(([word]) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}

export function execute(
  [program = "", ...args]: readonly string[],
  options: SpawnOptions,
  input: Buffer | string = "",
) {
  const child = spawn(program, args, { ...options, detached: true });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const)
    child[stream]?.setEncoding("utf8").on("data", (text: string) => (output[stream] += text));
  child.stdin?.on("error", () => {}).end(input);
  return new Promise<Omit<Result, "dir">>((resolve, reject) => {
    const timer = setTimeout(() => {
      if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
      resolve({ ...output, exit: "timeout" });
    }, STEP_LIMIT_MS);
    child.on("error", reject).on("close", (code, signal) => {
      clearTimeout(timer);
      resolve({ ...output, exit: code ?? signal ?? "" });
    });
  });
}

interface StepSetting extends Pick<ReturnType<typeof project>, "dir" | "env"> {
  readonly cwd: string;
  /** The step's own variables, which override `env`. */
  readonly variables: Readonly<Record<string, string>>;
  readonly input: Buffer | string;
}

/** Where perch runs. */
export interface System {
  readonly casesDirectory?: string;
  /** A path of this machine as perch would be given it there. */
  spell(path: string): string;
  runPerch(args: readonly string[], setting: StepSetting): Promise<Omit<Result, "dir">>;
}

function runHere(argv: readonly string[], { cwd, env, variables, input }: StepSetting) {
  return execute(argv, { cwd, env: { ...env, ...variables } }, input);
}

const THIS_SYSTEM: System = {
  spell: (path) => path,
  runPerch: (args, setting) => runHere([process.execPath, PERCH, ...args], setting),
};

function stepFaults(step: Step, result: Result, fill: (text: string) => string): string[] {
  function holds([directive, text]: readonly [string, string]): boolean {
    try {
      return EXPECTATIONS[directive]?.(result, fill(text)) ?? false;
    } catch {
      return false;
    }
  }
  const exitHolds = step.exit === "nonzero" ? Number(result.exit) > 0 : String(result.exit) === step.exit;
  return [
    ...(exitHolds ? [] : [`exit ${result.exit}, expected ${step.exit}`]),
    ...(STACK_TRACE.test(result.stderr) ? ["a stack trace reached the user"] : []),
    ...step.expect.filter((expectation) => !holds(expectation)).map(([directive, text]) => `${directive}: ${text}`),
  ].map((fault) => `(${step.command}) ${fault}`);
}

function reportFaults({ marks }: Case, { command }: Step, { stdout }: Result): string[] {
  if (!command.includes("--json") || !/--check|--scan|simulate/.test(command)) return [];
  const several = /^\{.*\}\n\{/.test(stdout);
  if (several || (stdout.trim() === "" && marks.length === 0)) return [];
  try {
    return markFaults(JSON.parse(stdout) as Report, marks);
  } catch (error) {
    return [`unreadable report: ${String(error)}`];
  }
}

/** Runs a case in a directory of its own. It passes if there are no faults; `result` is of the last step that ran. */
export async function runCase(
  testCase: Case,
  port: number,
  system = THIS_SYSTEM,
): Promise<{ faults: string[]; result?: Result }> {
  const { dir, env, write } = project({}, system.casesDirectory);
  const values: Record<string, string> = {
    perch: `'${process.execPath}' '${PERCH}'`,
    dir: system.spell(dir),
    http: `http://127.0.0.1:${port}`,
    port: String(port),
  };
  const fill = (text: string) =>
    text.replace(/\{\{(perch|dir|http|port)\}\}/g, (_, name: string) => values[name] ?? "");
  for (const [name, body] of testCase.files) write(name, fill(body));
  try {
    for (const step of testCase.steps) {
      const command = fill(step.command);
      const variables = { NO_COLOR: "1", ...Object.fromEntries(step.env.map((entry) => cut(fill(entry), "="))) };
      const input = step.stdin ? readFileSync(join(dir, step.stdin)) : "";
      const setting = { dir, env, cwd: join(dir, step.cwd ?? ""), variables, input };
      const ran =
        step.kind === "setup" ? runHere(["sh", "-c", command], setting) : system.runPerch(splitWords(command), setting);
      const result = { dir, ...(await ran) };
      const faults = stepFaults(step, result, fill);
      if (faults.length === 0 && step === testCase.steps.at(-1)) {
        if (testCase.stdout !== undefined && fill(testCase.stdout) !== result.stdout)
          faults.push("standard output differs");
        faults.push(...reportFaults(testCase, step, result));
      }
      if (faults.length > 0) return { faults, result };
    }
    return { faults: [] };
  } finally {
    rmSync(dirname(dir), { recursive: true, force: true });
  }
}
