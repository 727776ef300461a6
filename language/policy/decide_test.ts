import assert from "node:assert/strict";
import { test } from "node:test";
import { ANY_NETWORK, passesEnv, reads, readsEnv, setsEnv, spawns, writes } from "../effect.ts";
import { placeOf } from "../place.ts";
import { anyText, concat } from "../text.ts";
import { decide } from "./decide.ts";
import { connectsTo, matchesHost } from "./hosts.ts";
import { flagRestrictions } from "./restrictions.ts";
import { inheritsVariable } from "./variables.ts";

const locate = (path) => placeOf(path, "posix", placeOf("/w", "posix"));
const manifest = (entries = {}) => ({
  source: "manifest",
  bins: [],
  hosts: [],
  env: [],
  read: [],
  write: [],
  ...entries,
});
const flags = (given) => flagRestrictions(given, { locate });

function answer(layers, ...effects) {
  const located = effects.map((effect) => ("path" in effect ? { ...effect, place: locate(effect.path) } : effect));
  const [first] = decide({ layers, windows: false }, located);
  return first ? `${first.verdict} ${first.kind}` : "allowed";
}

test("decide() puts a switch before the manifest, and the manifest before a list", () => {
  assert.equal(
    answer([manifest(), ...flags({ deny: ["subprocess"], allowBin: [] })], spawns("git")),
    "refused cap_subprocess_denied",
  );
  assert.equal(answer([...flags({ allowBin: [] }), manifest()], spawns("git")), "refused bin_not_declared");
  assert.equal(answer([manifest()], connectsTo("https://a.example"), writes("a")), "refused write_not_declared");
});

test("decide() lets a write root be read, and not the reverse", () => {
  const layers = [manifest({ read: [locate("src")], write: [locate("out")] })];
  assert.equal(answer(layers, reads("out/a"), reads("src/a")), "allowed");
  assert.equal(answer(layers, writes("src/a")), "refused write_not_declared");
});

test("decide() is undecided on unknown text, and refuses what a shell would compute", () => {
  const layers = [manifest({ bins: ["git"] })];
  assert.equal(answer(layers, spawns(anyText())), "undecided bin_not_declared");
  assert.equal(answer(layers, spawns(anyText({ computed: true }))), "refused bin_not_declared");
  assert.equal(answer(layers, { ...spawns("git"), displaced: "yes" }), "refused bin_not_declared");
});

test("decide() refuses a shell that is started directly under either switch", () => {
  assert.equal(answer(flags({ deny: ["shell"] }), spawns("/bin/BASH.exe")), "refused cap_shell_denied");
  assert.equal(answer(flags({ deny: ["shell"] }), spawns("git")), "allowed");
  assert.equal(answer(flags({ deny: ["subprocess"] }), { ...spawns("git"), inScript: true }), "allowed");
});

test("decide() frees the baseline from a manifest, but not from --env", () => {
  assert.equal(answer([manifest()], readsEnv("HOME"), setsEnv("TZ")), "allowed");
  assert.equal(answer(flags({ env: ["A"] }), readsEnv("HOME")), "refused env_not_permitted");
  assert.ok(inheritsVariable({ layers: flags({ env: [] }), windows: false }, "HOME"));
  assert.ok(!inheritsVariable({ layers: [manifest({ env: ["A"] }), ...flags({ env: [] })], windows: false }, "A"));
});

test("decide() gates a loader variable only while programs are restricted, and a file cannot vouch for it to an operator", () => {
  assert.equal(answer(flags({ env: [] }), passesEnv("LD_PRELOAD")), "allowed");
  assert.equal(answer([manifest()], passesEnv("LD_PRELOAD")), "refused env_not_declared");
  assert.equal(answer([manifest()], passesEnv("GOOS")), "allowed");
  assert.equal(
    answer([manifest({ env: ["BASH_ENV"] }), ...flags({ allowBin: ["git"] })], passesEnv("BASH_ENV")),
    "refused env_not_permitted",
  );
});

test("decide() wants some host entry for a network op that names none", () => {
  assert.equal(answer([manifest()], ANY_NETWORK), "refused host_not_declared");
  assert.equal(answer([manifest({ hosts: ["a.example"] }), ...flags({ allowHost: [] })], ANY_NETWORK), "allowed");
});

test("matchesHost() reads a URL's host as the request does", () => {
  const matches = (pattern, url) => matchesHost(pattern, connectsTo(url).host, connectsTo(url).port);
  assert.equal(matches("a.example", "https://A.Example.:8443/x"), "yes");
  assert.equal(matches("a.example", "https://a.example@b.example/"), "no");
  assert.equal(matches("a.example", "https://b.example\\@a.example/"), "no");
  assert.equal(matches("a.example:443", "http://a.example/"), "no");
  assert.equal(matches("*.a.example", "https://a.example/"), "no");
  assert.equal(matches("::1", "http://[::1]:80/"), "yes");
  assert.equal(matches("a.example", concat("https://a.example/", anyText())), "yes");
  assert.equal(matches("*.a.example", concat("https://", anyText(), ".a.example/")), "maybe");
  assert.equal(matches("*.a.example", concat("https://", anyText({ alphabet: "name" }), ".a.example/")), "yes");
});
