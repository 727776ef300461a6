// A project that has perch in its node_modules may well have a command that removes them.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PERCH, project } from "../support/mod.ts";

const FILE = `
command clean
    exec rm -r node_modules
end

command pack
    sources "src/*.txt"
    generates "out/all.zip"
    cache "listing" "1h"
        found = glob "src/*.txt"
    end
    write_file "out/found" "\${found}"
    zip_create "src" "out/all.zip"
end
`;

test("a run goes on after a command has removed perch itself", () => {
  const p = project({ "commands.perch": FILE, "src/a.txt": "a" });
  cpSync(dirname(PERCH), join(p.dir, "node_modules/perch"), { recursive: true });
  const { status, stderr } = p.exec(process.execPath, ["node_modules/perch/perch.cjs", "clean", "pack"]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(["node_modules", "out/all.zip"].map(p.exists), [false, true]);
  assert.equal(p.read("out/found"), "src/a.txt");
});
