import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { project, ROOT } from "../support/mod.ts";

const RISKS = {
  "examples/hello.perch": "safe",
  "examples/release.perch": "low",
  "examples/installer.perch": "high",
  "commands.perch": "med",
};

for (const [name, risk] of Object.entries(RISKS)) {
  test(`${name} passes --check --strict, and is rated ${risk}`, () => {
    const place = project();
    const checked = place.run(["--check", "--strict", join(ROOT, name)]);
    assert.equal(checked.status, 0, checked.stdout);
    assert.equal(JSON.parse(place.run(["--scan", "--json", join(ROOT, name)]).stdout).risk, risk);
  });
}

test("the tests of the examples and of the project's own commands pass", () => {
  const files = ["examples/hello.perch", "examples/release.perch", "commands.perch"].map((name) => join(ROOT, name));
  const { status, stdout } = project().run(["test", "--json", ...files]);
  assert.deepEqual([status, JSON.parse(stdout).passed], [0, 5], stdout);
});
