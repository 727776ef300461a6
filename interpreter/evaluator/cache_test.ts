import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { workspace } from "../_test_run.ts";

const STORE = "home/.cache/perch/blocks";
const cached = (body, ttl = "1h") => `cache "key" ${ttl}\nprint "miss"\n${body}\nend`;

test("cache restores values with their types and spellings, and only what the body assigned", async () => {
  const space = workspace();
  const body = `same = 1\nn = 1.10\ndoc = json_parse '{"b":[1,null],"1":"x"}'\nlist = split "a,b" ","\nfor_each list item\nend`;
  const source = (before) =>
    `same = ${before}\nitem = ${before}\nother = ${before}\n${cached(body)}\nsize = length list\nprint "\${same} \${item} \${other} \${n} \${doc} \${size}"`;
  assert.equal((await space.run(source(1))).stdout, 'miss\n1 1 1 1.10 {"b":[1,null],"1":"x"} 2\n');
  assert.equal((await space.run(source(7))).stdout, '1 7 7 1.10 {"b":[1,null],"1":"x"} 2\n');
});

for (const [why, source, options] of [
  ["a failure", cached("fail")],
  ["a body that assigns a secret", cached('api_token = upper "abc"')],
  ["a body whose value holds a secret", cached('line = "db ${DB_PASSWORD}"'), { env: { DB_PASSWORD: "otter-5521" } }],
  ["a body that exports a variable", cached('export STAGE "live"')],
  ["a body left by return", cached("return")],
  ["a run under --no-write", cached(""), { flags: { deny: ["write"] } }],
  ["a sandbox without writes", `sandbox no_write\n${cached("")}\nend`],
  ["a run whose ops may have been skipped", cached(""), { ask: async () => "skip" }],
]) {
  test(`cache stores nothing after ${why as string}`, async () => {
    const space = workspace();
    await space.run(source, options);
    assert.equal(space.exists(STORE), false);
  });
}

test("an entry that is old, damaged or of another format is a miss", async () => {
  const space = workspace();
  await space.run(cached(""));
  const entry = `${STORE}/${readdirSync(space.at(STORE))[0]}`;
  assert.equal(statSync(space.at(entry)).mode & 0o777, 0o600);
  const fresh = JSON.parse(space.read(entry));
  const changed = [
    { stored: fresh.stored - 3_600_001 },
    { format: 2 },
    { bindings: { object: 5 } },
    { conditions: {} },
    { conditions: null },
  ];
  for (const text of ["{", "null", ...changed.map((change) => JSON.stringify({ ...fresh, ...change }))]) {
    space.write(entry, text);
    assert.equal((await space.run(cached(""))).stdout, "miss\n", text);
  }
  assert.equal((await space.run(cached(""))).stdout, "");
});

test("runs that store one key at once leave one whole entry", async () => {
  const space = workspace();
  await Promise.all(["a", "b", "c"].map((letter) => space.run(cached(`sleep 5ms\nx = repeat ${letter} 100000`))));
  assert.equal(readdirSync(space.at(STORE)).length, 1);
  const { bindings } = JSON.parse(space.read(`${STORE}/${readdirSync(space.at(STORE))[0]}`));
  assert.match(bindings.object[0][1], /^(.)\1{99999}$/);
});

test("a file cannot move the cache, and a store that fails only warns", async () => {
  const space = workspace({ home: "a file" });
  const { status, stderr } = await space.run(`export XDG_CACHE_HOME "${space.at("moved")}"\n${cached("")}`);
  assert.deepEqual([status, space.exists("moved")], [0, false]);
  assert.match(stderr, /^warning: cannot store a cache entry/);
});
