// The files beside this one were written by released versions of perch, and docs/compatibility.md promises that they keep opening.
// When a format gets a new version, add a sample of it and keep these.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/mod.ts";

const sample = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const projectWith = (...names) =>
  project(Object.fromEntries(["commands.perch", ...names].map((name) => [name, sample(name)])));

test("a stored host file, with every key, gives its verdicts", () => {
  const { stdout } = projectWith("host.json").run(["simulate", "probe", "--sim-file", "host.json", "--json"]);
  assert.deepEqual(
    JSON.parse(stdout).runs.map(({ scenario, verdict }) => `${scenario}: ${verdict}`),
    ["usual: WILL_RUN", "moved: WILL_FAIL", "no checkout: WILL_FAIL"],
  );
});

test("a host file that --capture-host wrote says which programs there are", () => {
  const p = projectWith("captured_host.json");
  const { stdout } = p.run(["simulate", "probe", "--sim-file", "captured_host.json", "--json"]);
  const verdicts = JSON.parse(stdout).runs[0].ops.map(({ op, verdict }) => `${op}: ${verdict}`);
  assert.deepEqual(verdicts.slice(0, 2), ["assert: MIGHT_FAIL", "assert: WILL_RUN"]);
});

test("a stored scan report still vouches for the findings of its file", () => {
  const { status, stdout } = projectWith("baseline.json").run([
    "--scan",
    "--json",
    "--baseline",
    "baseline.json",
    "--fail-on",
    "low",
  ]);
  const { schema, baseline } = JSON.parse(stdout);
  assert.deepEqual(
    [status, schema, baseline.before.risk, baseline.new_findings, baseline.fixed_findings],
    [0, 1, "high", [], []],
  );
});

test("a stored scan report still vouches for the findings in a script of the project", () => {
  const names = ["commands.perch", "ci/provision.sh", "baseline.json"];
  const p = project(Object.fromEntries(names.map((name) => [name, sample(`with_script/${name}`)])));
  const { status, stdout } = p.run(["--scan", "--json", "--baseline", "baseline.json", "--fail-on", "med"]);
  const { baseline, findings } = JSON.parse(stdout);
  assert.deepEqual([status, baseline.new_findings, baseline.fixed_findings], [0, [], []]);
  assert.equal(findings[0].file, "ci/provision.sh");
});

test("a stored cache entry is found under its name, and restored", () => {
  const p = projectWith();
  const file = join(p.dir, "commands.perch");
  const name = createHash("sha256")
    .update(JSON.stringify([file, file, "key"]))
    .digest("hex");
  p.write(`cache/perch/blocks/${name}.json`, sample("cache_entry.json"));
  const { stdout } = p.run(["remember"], { env: { XDG_CACHE_HOME: join(p.dir, "cache") } });
  assert.equal(stdout, '1.10 2 {"b":[1,null],"a":true}\n');
});

test("a stored audit log is continued with events that have all of its fields", () => {
  const p = projectWith("audit.jsonl");
  p.run(["--audit", "audit.jsonl", "stumble"]);
  const [before, after] = [sample("audit.jsonl"), p.read("audit.jsonl")];
  assert.ok(after.startsWith(before));
  const eventsOf = (text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line, (key, value) => (["ts", "pid", "dur_ms"].includes(key) ? typeof value : value)));
  const [stored, added] = [eventsOf(before), eventsOf(after.slice(before.length))];
  assert.deepEqual(
    added,
    stored.map((event, at) => ({ ...added[at], ...event })),
  );
});

test("a command's stored state is read whole, and one for other inputs only makes it run", () => {
  const p = project({ "commands.perch": 'command build\nsources "a.txt"\nprint "building"\nend\n', "a.txt": "" });
  const env = { XDG_CACHE_HOME: join(p.dir, "cache") };
  p.run(["build"], { env });
  const [name] = readdirSync(join(p.dir, "cache/perch/commands"));
  const path = `cache/perch/commands/${name}`;
  const [stored, fresh] = [sample("command_state.json"), p.read(path)].map((text) => JSON.parse(text));
  assert.deepEqual([fresh.format, Object.keys(fresh.success)], [stored.format, Object.keys(stored.success)]);
  p.write(path, sample("command_state.json"));
  assert.deepEqual(p.run(["build"], { env }), { status: 0, stdout: "building\n", stderr: "" });
});
