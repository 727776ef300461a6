// Stand-ins for other Linux machines and users. Each is a script that starts perch as it would start there.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ADDON_PACKAGE } from "../../interpreter/confine/linux/addon.ts";
import { needs, PERCH } from "../support/mod.ts";

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

/** Options for `test()` that skip it unless this is Linux with a C compiler and these programs. */
export const onLinux = (...programs) =>
  process.platform === "linux" ? needs("cc", ...programs) : { skip: "it needs Linux" };

const shared = realpathSync(mkdtempSync(join(tmpdir(), "perch-machines-")));
chmodSync(shared, 0o755);
process.on("exit", () => rmSync(shared, { recursive: true, force: true }));

const made = new Map();
function once(name, make) {
  if (!made.has(name)) made.set(name, make(join(shared, name)));
  return join(shared, name);
}

/** The path of a C program of this folder, compiled. */
export const compiled = (name) =>
  once(name, (path) => execFileSync("cc", ["-o", path, fileURLToPath(new URL(`${name}.c`, import.meta.url))]));

/** A copy that any user can read. */
const publicPerch = () =>
  join(
    once("perch", (path) => {
      cpSync(dirname(PERCH), path, { recursive: true });
      cpSync(dirname(createRequire(PERCH).resolve(ADDON_PACKAGE)), join(path, "node_modules", ADDON_PACKAGE), {
        recursive: true,
      });
    }),
    "perch.cjs",
  );

const programsButBubblewrap = () =>
  once("bin", (path) => {
    mkdirSync(path);
    for (const name of readdirSync("/usr/bin"))
      if (name !== "bwrap") symlinkSync(join("/usr/bin", name), join(path, name));
  });

/** `lacks` holds the features that lacking.c takes away. A machine without namespaces has no `bwrap` either. */
export function machine(name, { lacks = "", asUser = false } = {}) {
  const changesUser = asUser && isRoot;
  function prefix() {
    const user = ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];
    const perch = changesUser ? publicPerch() : PERCH;
    return [...(changesUser ? user : []), compiled("lacking"), lacks, process.execPath, perch];
  }
  // The project's own `bin` comes first on the PATH, and its home and temp directory lie beside it.
  const script = () =>
    [
      changesUser ? `case $PWD in */perch-test-*/work) chown -hR ${NOBODY}:${NOBODY} .. ;; esac` : "",
      lacks.includes("namespaces") ? `PATH=\${PATH%%:*}:'${programsButBubblewrap()}'` : "",
      `exec '${prefix().join("' '")}' "$@"`,
    ].join("\n");
  const stem = name.replace(/\W+/g, "-");
  const launcher = () => once(`${stem}.sh`, (path) => writeFileSync(path, `#!/bin/sh\n${script()}\n`, { mode: 0o755 }));
  return {
    name,
    launcher,
    /** For `PERCH_BIN`. */
    nodeScript: () =>
      once(`${stem}.cjs`, (path) => {
        const call = `spawnSync(${JSON.stringify(launcher())}, process.argv.slice(2), { stdio: "inherit" })`;
        writeFileSync(path, `process.exitCode = require("node:child_process").${call}.status ?? 1;`);
      }),
    /** Runs perch in a project without blocking, so that servers in this process can answer. */
    run: (project, args, env = {}) => runProgram(project, launcher(), args, env),
  };
}

export function runProgram({ dir, env: own }, program, args, env = {}) {
  const child = spawn(program, args, { cwd: dir, env: { ...own, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
}

export const HERE = machine("as this user");
export const USER = machine("as an ordinary user", { asUser: true });
export const CONTAINER = machine("without bwrap and namespaces", { lacks: "namespaces" });
export const CONTAINER_USER = machine("as an ordinary user without bwrap and namespaces", {
  lacks: "namespaces",
  asUser: true,
});
export const NO_LANDLOCK = machine("without Landlock", { lacks: "landlock" });
export const NO_LISTENER = machine("without a seccomp listener and namespaces", { lacks: "listener namespaces" });

/** A script that tries each shell command that it is given, and prints those that worked. */
export const TRY = '#!/bin/sh\nfor each; do if (eval "$each") >/dev/null 2>&1; then echo "$each"; fi; done';
export const trying = (attempts) => `try_each ${attempts.map((attempt) => `'${attempt}'`).join(" ")}`;

export function assertWorked({ stdout, stderr }, expected) {
  assert.deepEqual({ worked: stdout.split("\n").filter(Boolean), stderr }, { worked: expected, stderr: "" });
}

/** Whether a process that is not dead has this word among its arguments. */
export function isRunning(word) {
  return spawnSync("ps", ["-A", "-o", "args="], { encoding: "utf8" }).stdout.includes(word);
}
