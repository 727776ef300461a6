import assert from "node:assert/strict";
import { test } from "node:test";
import { addressClass, addressRefusal, hostClass, redirectRefusal, withoutCredentials } from "./http_rules.ts";

const CLASSES = {
  public: ["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808", "2002:808:808::"],
  private: [
    ...["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1"],
    ...["100.64.0.1", "224.0.0.1", "::", "::1", "[::1]", "fd00::1", "::ffff:127.0.0.1", "::ffff:a00:1", "::7f00:1"],
    ...["64:ff9b::a00:1", "2002:7f00:1::"],
  ],
  "link-local": [
    "169.254.1.2",
    "fe80::1",
    "fe80::1%eth0",
    "::ffff:169.254.1.2",
    "[::ffff:a9fe:102]",
    "64:ff9b::a9fe:102",
  ],
};

test("addressClass() sees through every spelling of an address", () => {
  for (const [expected, addresses] of Object.entries(CLASSES)) {
    for (const address of addresses) assert.equal(addressClass(address), expected, address);
  }
});

test("hostClass() knows localhost and leaves other names to a resolver", () => {
  assert.deepEqual(["LocalHost", "app.localhost.", "notlocalhost", "localhost.example"].map(hostClass), [
    "private",
    "private",
    undefined,
    undefined,
  ]);
});

test("addressRefusal() closes private addresses only where a rule says so", () => {
  const kind = (flags, destination) => addressRefusal(flags, { host: "h", ...destination })?.kind;
  assert.equal(kind({}, { class: "private" }), undefined);
  assert.equal(kind({ untrusted: true }, { class: "public", fromPublic: true }), undefined);
  for (const [flags, destination] of [
    [{}, { class: "link-local" }],
    [{}, { class: "private", fromPublic: true }],
    [{ untrusted: true }, { class: "private" }],
    [{ blockPrivateIps: true }, { class: "private" }],
  ]) {
    assert.equal(kind(flags, destination), "http_ssrf_blocked");
    assert.equal(kind({ ...flags, allowPrivateIps: true }, destination), undefined);
  }
});

test("redirectRefusal() limits the count and the scheme", () => {
  const message = (flags, to, count = 1) =>
    redirectRefusal(flags, { from: new URL("https://a.example"), to: new URL(to), count })?.message;
  assert.equal(message({}, "https://b.example", 5), undefined);
  assert.match(message({}, "https://b.example", 6), /at most 5 times/);
  assert.match(message({ maxRedirects: 0 }, "https://b.example"), /turned off/);
  assert.match(message({}, "http://me:pw@b.example"), /to http:\/\/b.example\/: it leads from https to http/);
  assert.equal(message({ allowSchemeDowngrade: true }, "http://b.example"), undefined);
  assert.match(message({ allowSchemeDowngrade: true }, "file:///x"), /neither http nor https/);
});

test("withoutCredentials() hides a password, also in a broken URL", () => {
  assert.equal(withoutCredentials("https://me:p@w@a.example/x?to=b@c"), "https://a.example/x?to=b@c");
  assert.equal(withoutCredentials("https://me:p/w@a.example/x"), "https://a.example/x");
  assert.equal(withoutCredentials("me:pw@a.example/x"), "a.example/x");
  assert.equal(withoutCredentials("https://a.example/@me"), "https://a.example/@me");
});
