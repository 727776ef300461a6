// Runs the built perch, or the one that PERCH_BIN names, in a temporary project.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findProgram } from "./programs.ts";

export { findProgram };

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** The script of the `perch` bin. Start it with `process.execPath`. */
export const PERCH = realpathSync(process.env.PERCH_BIN ?? join(ROOT, ".build/dist/perch.cjs"));
export const PERCH_MCP = join(dirname(PERCH), "perch-mcp.cjs");

export interface RunOptions {
  readonly env?: Record<string, string | undefined>;
  readonly input?: string | Uint8Array;
  /** Relative to the project. */
  readonly cwd?: string;
}

const roots: string[] = [];
process.on("exit", () => roots.forEach((root) => rmSync(root, { recursive: true, force: true })));

/**
 * A directory with these files, and its own HOME and TMPDIR beside it. A string is the text of `commands.perch`. Files
 * under `bin/` are executable and on the PATH. All is removed when the test process ends.
 */
export function project(files: string | Record<string, string | Uint8Array> = {}, parent = tmpdir()) {
  const root = realpathSync(mkdtempSync(join(parent, "perch-test-")));
  roots.push(root);
  const [dir, HOME, TMPDIR] = [join(root, "work"), join(root, "home"), join(root, "tmp")];
  for (const folder of [dir, HOME, TMPDIR]) mkdirSync(folder);
  const env = { PATH: join(dir, "bin") + delimiter + process.env.PATH, HOME, TMPDIR, USER: "tester", LANG: "C.UTF-8" };
  const spawnOptions = (options: RunOptions) => ({
    cwd: join(dir, options.cwd ?? ""),
    env: { ...env, ...options.env },
  });

  function write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content, { mode: path.startsWith("bin/") ? 0o755 : 0o644 });
  }

  /** Runs any program in the project to its end. */
  function exec(program: string, args: readonly string[], options: RunOptions = {}) {
    const limits = { timeout: 120_000, maxBuffer: 1 << 28, input: options.input ?? "" };
    const { status, stdout, stderr } = spawnSync(program, args, {
      ...spawnOptions(options),
      ...limits,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  /** Starts perch. `done` gives its status and all that it printed. */
  function start(args: readonly string[], options: RunOptions = {}) {
    const child = spawn(process.execPath, [PERCH, ...args], spawnOptions(options));
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
    if (options.input !== undefined) child.stdin.end(options.input);
    const done = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) =>
      child.on("close", (status) => resolve({ status, ...output })),
    );
    /** Waits until either stream matches. */
    const waitFor = (pattern: RegExp) =>
      new Promise<RegExpExecArray>((resolve, reject) => {
        const look = () => {
          const found = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (found) resolve(found);
        };
        for (const stream of [child.stdout, child.stderr]) stream.on("data", look);
        look();
        void done.then(() => reject(new Error(`perch ended without printing ${pattern}: ${output.stderr}`)));
      });
    return { child, done, waitFor };
  }

  for (const [path, content] of Object.entries(typeof files === "string" ? { "commands.perch": files } : files))
    write(path, content);
  return {
    dir,
    env,
    write,
    exec,
    start,
    read: (path: string) => readFileSync(join(dir, path), "utf8"),
    exists: (path: string) => existsSync(join(dir, path)),
    /** Runs perch to its end. It blocks, so use `start` beside a server in the same process. */
    run: (args: readonly string[], options?: RunOptions) => exec(process.execPath, [PERCH, ...args], options),
  };
}

/** Options for `test()` that skip it, giving the reason, unless these programs are installed. */
export function needs(...programs: string[]): { skip: string | false } {
  const absent = programs.filter((name) => !findProgram(name));
  return { skip: absent.length > 0 && `${absent.join(", ")} is not installed` };
}
