import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { effectKinds } from "../../cli/help/op_facts.ts";
import { OPS } from "../../language/mod.ts";
import { references } from "../../scripts/references/mod.ts";
import { FAMILY_NOTES } from "../../scripts/references/ops.ts";
import { project } from "../support/mod.ts";

test("the generated references are current", async () => {
  const hint = "run: node --import tsx scripts/generate_references.ts";
  for (const { url, text } of await references()) assert.ok(readFileSync(url, "utf8") === text, hint);
  assert.deepEqual(new Set(OPS.map(({ family }) => family)), new Set(Object.keys(FAMILY_NOTES)));
});

const commandOf = (op) => `command example_${op.name}\n    do\n        ${op.example}\n    end\nend\n`;

test("every op's example passes --check", () => {
  const { stdout } = project(OPS.map(commandOf).join("\n")).run(["--check", "--json"]);
  assert.deepEqual(
    JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === "error"),
    [],
  );
});

/** Each example runs in a folder of its own, so none depends on another. */
const SCENE = `template scene
    arg name string
    do
        copy_dir "\${script_dir}/fixtures" "\${script_dir}/scenes/\${name}"
        cd "\${script_dir}/scenes/\${name}"
        gzip "notes.txt" "notes.txt.gz"
        tar_create "site" "site.tar.gz"
        zip_create "site" "site.zip"
        symlink "notes.txt" "current"
    end
end

bundle
    include "./fixtures"
end
`;

test("every example that needs no network runs", () => {
  const offline = OPS.filter((op) => !effectKinds(op).includes("connect") && op.name !== "exit");
  const tries = offline.map(
    (op) =>
      `scene ${op.name}_scene\ntry\n${op.example}\nrescue\nappend_line "\${script_dir}/failed" "${op.name} \${err.kind}"\nend`,
  );
  const stubs = ["git", "pgrep", "pkill", "sudo", "apt", "apt-get", "dpkg", "brew"].map((name) => [
    `bin/${name}`,
    "#!/bin/sh\n",
  ]);
  const folder = project({
    "commands.perch": `${SCENE}\ncommand all\ndo\n${tries.join("\n")}\nend\nend\n`,
    "fixtures/notes.txt": "draft\n",
    "fixtures/tool.sh": "#!/bin/sh\n",
    "fixtures/site/index.html": "<p>",
    ...Object.fromEntries(stubs),
  });
  const { status, stderr } = folder.run(["all"]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(folder.read("failed").trim().split("\n").sort(), [
    "confirm not_confirmed",
    "fail user_fail",
    "test_output bad_value",
  ]);
});
