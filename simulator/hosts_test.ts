import assert from "node:assert/strict";
import { test } from "node:test";
import { checkHostFile, hostsOf } from "./mod.ts";

test("checkHostFile() names the key that is wrong", () => {
  const wrong = [
    [[], /it must be an object/],
    [{ bin: [] }, /`bin` is not a known key/],
    [{ bins: "git" }, /`bins` must be a list/],
    [{ bins: ["git", 7] }, /`bins\[1\]` must be text/],
    [{ env: ["A"] }, /`env` must be an object/],
    [{ env: { A: 1 } }, /`env.A` must be text, or null/],
    [{ cwd: "app" }, /`cwd` must be an absolute path/],
    [{ oracles: { exit_code: { "git push": 1.5 } } }, /`oracles.exit_code\["git push"\]` must be a whole number/],
    [{ oracles: { http: { "https://a.example/": { code: 200 } } } }, /\.code` is not a known key/],
    [{ scenarios: [{ overrides: {} }] }, /`scenarios\[0\].name` is missing/],
    [{ scenarios: [{ name: "a" }, { name: "a" }] }, /two scenarios are named "a"/],
  ];
  for (const [json, message] of wrong) assert.throws(() => checkHostFile(json, "ci.json"), message);
  assert.throws(() => checkHostFile({ no_netwrok: true }, "ci.json"), {
    help: /^did you mean `no_network`\? the keys here are .*\bbins\b/,
  });
});

test("hostsOf() gives one host for each file, system and scenario, in order", () => {
  const files = [
    { name: "a.json", file: { os: "freebsd", scenarios: [{ name: "calm" }, { name: "storm" }] } },
    { name: "b.json", file: {} },
  ];
  const hosts = hostsOf({ files, os: ["linux", "macOS"] }).map(({ name, scenario, host }) =>
    [name, scenario, host.os].join(),
  );
  assert.deepEqual(hosts, [
    "a.json (linux),calm,linux",
    "a.json (linux),storm,linux",
    "a.json (darwin),calm,darwin",
    "a.json (darwin),storm,darwin",
    "b.json (linux),,linux",
    "b.json (darwin),,darwin",
  ]);
});

test("hostsOf() adds flags to a file, and a scenario to its oracles", () => {
  const scenarios = [{ name: "s", env: { A: "scenario", B: "scenario" }, overrides: { has_bin: { git: false } } }];
  const file = {
    bins: ["git"],
    env: { A: "file", C: null },
    no_shell: true,
    oracles: { has_bin: { git: true, jq: true } },
    scenarios,
  };
  const [{ host }] = hostsOf({
    files: [{ name: "f", file }],
    extra: { bins: ["make"], env: { B: "flag" }, network: [], no_write: true },
  });
  assert.deepEqual(host.bins, ["git", "make"]);
  assert.deepEqual(Object.fromEntries(host.env), { A: "scenario", B: "flag", C: undefined });
  assert.deepEqual([host.denies, host.hosts, host.writeRoots], [["shell", "write"], [], undefined]);
  assert.deepEqual(Object.fromEntries(host.oracles.hasBin), { git: false, jq: true });
});

test("hostsOf() refuses a system that it does not know", () => {
  assert.throws(() => hostsOf({ os: ["linxu"] }), { help: "did you mean `linux`?" });
});
