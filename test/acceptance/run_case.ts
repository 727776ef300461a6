import { spawn, type SpawnOptionsWithoutStdio } from "node:child_process";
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

function execute(
  [program = "", ...args]: readonly string[],
  options: SpawnOptionsWithoutStdio,
  input: Buffer | string,
) {
  const child = spawn(program, args, { ...options, detached: true });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const)
    child[stream].setEncoding("utf8").on("data", (text: string) => (output[stream] += text));
  child.stdin.on("error", () => {}).end(input);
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
export async function runCase(testCase: Case, port: number): Promise<{ faults: string[]; result?: Result }> {
  const { dir, env, write } = project();
  const values: Record<string, string> = {
    perch: `'${process.execPath}' '${PERCH}'`,
    dir,
    http: `http://127.0.0.1:${port}`,
    port: String(port),
  };
  const fill = (text: string) =>
    text.replace(/\{\{(perch|dir|http|port)\}\}/g, (_, name: string) => values[name] ?? "");
  for (const [name, body] of testCase.files) write(name, fill(body));
  try {
    for (const step of testCase.steps) {
      const command = fill(step.command);
      const argv = step.kind === "setup" ? ["sh", "-c", command] : [process.execPath, PERCH, ...splitWords(command)];
      const variables = Object.fromEntries(step.env.map((entry) => cut(fill(entry), "=")));
      const options = { cwd: join(dir, step.cwd ?? ""), env: { ...env, NO_COLOR: "1", ...variables } };
      const result = { dir, ...(await execute(argv, options, step.stdin ? readFileSync(join(dir, step.stdin)) : "")) };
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
