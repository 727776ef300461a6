// A manifest entry that a `help:` line advises works when it is pasted.
import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/mod.ts";

const BODIES = {
  "a variable that is not set": 'region = get_env "REGION"\nprint region',
  "a variable that is exported": 'export STAGE "test"',
  "a program that the command makes": 'write_file "made.sh" "#!/bin/sh\\n"\nchmod "made.sh" "755"\n./made.sh',
  "a program, after cd": 'cd "site"\n./tool.sh',
  "a path with quotes and a dollar sign": 'touch "a \\"b\\" \\${c}"',
  "a path in the home directory": 'mkdir "${home_dir}/.cache/app"',
  "a path, after cd": 'cd "site"\ntouch "out"\ntext = read_file "../notes.txt"\nprint text',
  "a path beside the file": 'touch "${script_dir}/stamp"',
  "a path in the temp directory": 'touch "${temp_dir}/stamp"',
  "a redirection": 'shell "sort < notes.txt > sorted.txt"',
};

for (const [title, body] of Object.entries(BODIES)) {
  for (const [adviser, words] of Object.entries({ "a run": ["go"], "--check": ["--check"] })) {
    test(`the advice of ${adviser} admits ${title}`, () => {
      const place = project({ "site/tool.sh": "#!/bin/sh\n", "notes.txt": "notes" });
      chmodSync(join(place.dir, "site/tool.sh"), 0o755);
      const entries: string[] = [];
      for (;;) {
        place.write("commands.perch", `requires\n${entries.join("\n")}\nend\ncommand go\ndo\n${body}\nend\nend\n`);
        const { status, stdout, stderr } = place.run(words);
        if (status === 0) break;
        const advised = /help: add `(.*)` to the `requires` block/.exec(stdout + stderr)?.[1];
        assert.ok(advised !== undefined && !entries.includes(advised), stdout + stderr);
        entries.push(advised);
      }
      assert.notDeepEqual(entries, []);
      rmSync(join(place.dir, "made.sh"), { force: true });
      const { status, stderr } = place.run(["go"]);
      assert.equal(status, 0, stderr);
    });
  }
}
