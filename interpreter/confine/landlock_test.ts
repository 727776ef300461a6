import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compiled, onLinux } from "../../test/confinement/machines.ts";
import { workspace } from "../_test_run.ts";
import { landlock } from "./landlock.ts";

for (const newestVersion of [1, 2, 3]) {
  test(`landlock() keeps a file from being truncated with version ${newestVersion}`, onLinux(), async () => {
    const { dir } = workspace({ keep: "precious", "out/own": "x" });
    const limits = { write: [join(dir, "out")], network: "none" };
    const confiner = await landlock({ isSupervised: true, newestVersion })(limits, { options: {} });
    async function statusOf(file, ...args) {
      const launch = confiner.confine({ file, argv: [file, ...args], env: {}, cwd: dir });
      return (await launch.starter(launch, ["ignore", "ignore", "ignore"], {}).ended).status;
    }
    const attempt = compiled("attempt");
    assert.deepEqual(
      [
        await statusOf(attempt, "truncate", "keep"),
        await statusOf(attempt, "open-truncating", "keep"),
        await statusOf("/bin/sh", "-c", ": > out/own"),
      ],
      [1, 1, 0],
    );
    confiner.close();
    assert.deepEqual(
      ["keep", "out/own"].map((name) => readFileSync(join(dir, name), "utf8")),
      ["precious", ""],
    );
  });
}
