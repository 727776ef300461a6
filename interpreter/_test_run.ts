// Runs source text in this process, in a temporary directory.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { loadSource } from "../language/mod.ts";
import { runCommand } from "./mod.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "perch-run-")));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A command with this body, and these modifiers. */
export function command(name, body, modifiers = "") {
  return `command ${name}\n${modifiers}\ndo\n${body}\nend\nend\n`;
}

export function collector() {
  const sink = new Writable({ write: (chunk, _, done) => ((sink.text += chunk), done()) });
  sink.text = "";
  return sink;
}

/** A directory with these files. Those that start with `#!` are executable, and `bin/` is on the PATH. */
export function workspace(files = {}) {
  const dir = mkdtempSync(join(root, "w-"));
  const at = (path) => join(dir, path);
  function write(path, text) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  function load(source) {
    const sources = Object.fromEntries(Object.entries(files).map(([path, text]) => [at(path), text]));
    const { program, fatal } = loadSource(source, { path: at("commands.perch"), files: sources });
    assert.deepEqual(
      fatal.map(({ message }) => message),
      [],
    );
    return program;
  }
  const env = { PATH: `${at("bin")}:${process.env.PATH}`, HOME: at("home"), TMPDIR: dir };

  /** Runs the command `go` of a file, or a body with no file round it. */
  async function run(source, { words = [], ...options } = {}) {
    const streams = { stdout: collector(), stderr: collector() };
    const program = load(/^command go$/m.test(source) ? source : command("go", source));
    const result = await runCommand(program, "go", words, {
      cwd: dir,
      streams,
      ...options,
      env: { ...env, ...options.env },
    });
    return { ...result, kind: result.error?.kind, stdout: streams.stdout.text, stderr: streams.stderr.text };
  }

  for (const [path, text] of Object.entries(files)) write(path, text);
  return {
    dir,
    env,
    at,
    write,
    load,
    run,
    exists: (path) => existsSync(at(path)),
    read: (path) => readFileSync(at(path), "utf8"),
  };
}

export const run = (source, options) => workspace().run(source, options);

export async function assertPrints(source, expected, options) {
  const { stdout, error } = await run(source, options);
  assert.equal(error?.message, undefined);
  assert.equal(stdout, expected);
}

export async function until(isDone) {
  while (!isDone()) await sleep(10);
}

/** A zombie that nothing has collected is dead too. */
export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, "utf8"));
  } catch {
    return false;
  }
}
