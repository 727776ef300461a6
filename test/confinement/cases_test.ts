// The acceptance cases of confinement, as other users and on other machines.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { ROOT } from "../support/mod.ts";
import { CONTAINER, CONTAINER_USER, onLinux, USER } from "./machines.ts";

for (const machine of [USER, CONTAINER, CONTAINER_USER]) {
  test(`confinement.cases passes ${machine.name}`, onLinux("bwrap", "curl", "git", "setpriv"), () => {
    const args = ["--import", "tsx", "test/acceptance/run.ts", "-v", "test/acceptance/cases/confinement.cases"];
    const env = { ...process.env, PERCH_BIN: machine.nodeScript() };
    const { stdout } = spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" });
    assert.match(stdout, /^[1-9]\d* passed, 0 failed$/m);
  });
}
