// A Windows of its own for the cases: a fresh Wine prefix, in which only the drive C: leads to this machine.
import { spawnSync } from "node:child_process";
import {
  closeSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { execute, type System } from "../acceptance/run_case.ts";
import { PERCH } from "../support/mod.ts";

/** Cases are written for every system, so their output is compared with `/` in its paths and `\n` at its line ends. */
function portable(output: string): string {
  return output.replaceAll("\r\n", "\n").replace(/\bC:\\[^\s"]*/g, (path) => path.replace(/\\+/g, "/"));
}

/** It lasts until this process ends. */
export function startWine(windowsNode: string): System {
  const prefix = realpathSync(mkdtempSync(join(tmpdir(), "perch-wine-")));
  const drive = join(prefix, "drive_c");
  const wineEnv = { PATH: process.env.PATH, HOME: prefix, LANG: "C.UTF-8", WINEPREFIX: prefix, WINEDEBUG: "-all" };
  function wine(program: string, ...args: string[]): void {
    const { status, error } = spawnSync(program, args, { env: wineEnv, stdio: "ignore" });
    if (status !== 0) throw new Error(`Cannot prepare Wine: ${program} failed (${error?.message ?? status})`);
  }
  process.on("exit", () => {
    for (const flag of ["--kill", "--wait"]) spawnSync("wineserver", [flag], { env: wineEnv });
    rmSync(prefix, { recursive: true, force: true });
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  // The server would otherwise end, and boot again, between two cases.
  wine("wineserver", "--persistent");
  wine("wineboot", "--init");
  wine("winecfg", "-v", "win10");
  rmSync(join(prefix, "dosdevices/z:"));
  for (const folder of ["drive_c/cases", "dosdevices/unc/server"]) mkdirSync(join(prefix, folder), { recursive: true });
  symlinkSync(drive, join(prefix, "dosdevices/unc/server/c"));
  cpSync(windowsNode, join(drive, "node/node.exe"));
  cpSync(dirname(PERCH), join(drive, "perch"), { recursive: true });
  cpSync(fileURLToPath(new URL("preload.cjs", import.meta.url)), join(drive, "preload.cjs"));

  const spell = (path: string): string => `C:/${relative(drive, path)}`;
  const native = (path: string): string => spell(path).replaceAll("/", "\\");
  return {
    casesDirectory: join(drive, "cases"),
    spell,
    async runPerch(args, { dir, cwd, env, variables, input }) {
      const own = {
        PATH: `${native(join(dir, "bin"))};C:\\node;C:\\windows\\system32`,
        USERPROFILE: native(env.HOME),
        APPDATA: native(join(env.HOME, "AppData/Roaming")),
        LOCALAPPDATA: native(join(env.HOME, "AppData/Local")),
        TEMP: native(env.TMPDIR),
        TMP: native(env.TMPDIR),
        ...variables,
      };
      // Node cannot use a Unix pipe through Wine, so its three streams are files.
      const [stdin = "", stdout = "", stderr = ""] = ["in", "out", "err"].map((name) => join(dirname(dir), name));
      writeFileSync(stdin, input);
      const stdio = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
      const argv = ["wine", "C:\\node\\node.exe", "--require=C:\\preload.cjs", "C:\\perch\\perch.cjs", ...args];
      const { exit } = await execute(argv, { cwd, stdio, env: { ...wineEnv, CASE_ENV: JSON.stringify(own) } });
      for (const descriptor of stdio) closeSync(descriptor);
      return { exit, stdout: portable(readFileSync(stdout, "utf8")), stderr: portable(readFileSync(stderr, "utf8")) };
    },
  };
}
