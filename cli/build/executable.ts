// Makes a Node single executable: a copy of the running Node with a script injected.
import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject } from "postject";
import { PerchError } from "../../language/mod.ts";

/** The mark in Node's executable that injection flips, to say that a script is there. */
const FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";

function cannotBuild(reason: string): PerchError {
  return new PerchError("unclassified", `Cannot make an executable: ${reason}`, {
    help: "use a Node from nodejs.org, or pass --script for a small file that needs Node to run",
  });
}

function runTool(program: string, args: readonly string[], cwd: string): void {
  const { status, stderr, error } = spawnSync(program, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw cannotBuild(`${program} failed: ${error?.message ?? stderr.trim()}`);
}

async function injectBlob(executable: string, blob: Buffer): Promise<void> {
  // The injector warns of harmless traits of Node's executable, and has no setting to silence that.
  const { warn } = console;
  console.warn = () => {};
  try {
    await inject(executable, "NODE_SEA_BLOB", blob, { sentinelFuse: FUSE, machoSegmentName: "NODE_SEA" });
  } catch (error) {
    throw cannotBuild(`${process.execPath} cannot hold a script (${String(error)})`);
  } finally {
    console.warn = warn;
  }
}

async function assemble(script: string, directory: string): Promise<Buffer> {
  const executable = join(directory, "program.exe");
  const isMac = process.platform === "darwin";
  const settings = { main: "main.cjs", output: "main.blob", disableExperimentalSEAWarning: true };
  writeFileSync(join(directory, settings.main), script);
  writeFileSync(join(directory, "settings.json"), JSON.stringify(settings));
  runTool(process.execPath, ["--experimental-sea-config", "settings.json"], directory);
  copyFileSync(process.execPath, executable);
  chmodSync(executable, 0o755);
  // macOS kills a program whose signature does not match its bytes.
  if (isMac) runTool("codesign", ["--remove-signature", executable], directory);
  await injectBlob(executable, readFileSync(join(directory, settings.output)));
  if (isMac) runTool("codesign", ["--sign", "-", executable], directory);
  return readFileSync(executable);
}

/** The bytes of an executable for this system that runs the script. */
export async function makeExecutable(script: string): Promise<Buffer> {
  if ("deno" in process.versions) throw cannotBuild("perch is running on Deno");
  const directory = mkdtempSync(join(tmpdir(), "perch-build-"));
  try {
    return await assemble(script, directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/** The script as a file for Node. It asks for nothing that depends on being loaded as CommonJS or as a module. */
export function makeScript(script: string): string {
  const wrapped = `(function (require, __filename, __dirname) {\n${script}\n})`;
  return `#!/usr/bin/env node\n${wrapped}(process.getBuiltinModule, process.argv[1], ".");\n`;
}
