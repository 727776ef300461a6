import assert from "node:assert/strict";
import { test } from "node:test";
import { actionOf, mergeNames, outlineAddresses, outlineCommands, outlinePaths, splitAtOwner } from "./merge_names.ts";

test("mergeNames() writes names that differ in one part with braces", () => {
  assert.deepEqual(mergeNames(["~/.bashrc", "~/.zshrc"]), ["~/{.bashrc,.zshrc}"]);
  assert.deepEqual(mergeNames(["/a/x", "/a/y", "/b/x", "/b/y"]), ["/{a,b}/{x,y}"]);
});

test("mergeNames() invents no combination, and keeps hosts apart", () => {
  for (const names of [
    ["/a/x", "/b/y"],
    ["https://one.example/k", "https://two.example/k"],
  ])
    assert.deepEqual(mergeNames(names), names);
});

test("splitAtOwner() takes the first name after the host for the owner's, unless it is last or unknown", () => {
  assert.deepEqual(splitAtOwner("https://h.example/acme/x"), ["https://h.example/acme", "https://h.example//x"]);
  assert.equal(splitAtOwner("https://h.example/x")[0], "https://h.example");
  assert.equal(splitAtOwner("https://h.example/*/x")[0], "https://h.example");
  assert.deepEqual(splitAtOwner("*/x"), [undefined, "*/x"]);
});

test("outlineAddresses() keeps a few alternatives, and writes `*` for many", () => {
  const at = (name: string): string => `https://get.example/v1/kiln-${name}.tgz`;
  assert.equal(outlineAddresses(["arm", "x86"].map(at)), at("{arm,x86}"));
  assert.equal(outlineAddresses(["linux-arm64", "darwin-arm64", "windows-amd64"].map(at)), at("*"));
  assert.equal(outlineAddresses(["arm", "*"].map(at)), at("*"));
});

test("outlineAddresses() keeps names that change together in pairs", () => {
  const addresses = ["latest/download", "download/v2"].map((part) => `https://get.example/kiln/${part}/k.zip`);
  assert.equal(outlineAddresses(addresses), "https://get.example/kiln/{latest/download,download/v2}/k.zip");
});

test("outlineAddresses() never hides the name after the host", () => {
  const [one, other] = ["the-first-of-two-owners", "the-second-of-them"];
  assert.equal(
    outlineAddresses([`https://hub.example/${one}/k.zip`, `https://hub.example/${other}/v2/k.zip`]),
    "https://hub.example/the-{first-of-two-owners,second-of-them}/{,v2/}k.zip",
  );
});

test("outlineCommands() compares word by word", () => {
  assert.equal(outlineCommands(["dnf install -y kiln", "yum install -y kiln"]), "{dnf,yum} install -y kiln");
  assert.equal(outlineCommands(["chown root /opt", "chown root /opt /srv"]), "chown root /opt …");
  assert.equal(outlineCommands(["chsh -s zsh", "chsh -s *"]), "chsh -s {zsh,*}");
  assert.equal(outlineCommands(["cp k-$(uname -s) /opt", "cp k-linux /opt"]), "cp k-{$(uname -s),linux} /opt");
});

test("outlinePaths() puts known places first, and still says that there are others", () => {
  assert.equal(outlinePaths(["*/.kiln", "~/.kiln", "$(getent)/.kiln"]), "~/.kiln or */.kiln");
});

test("outlineCommands() hides no host", () => {
  const places = ["first-mirror.example/pub/kiln", "second-mirror.example/pub/kiln", "get.example"];
  assert.equal(outlineCommands(places.map((place) => `curl https://${place}/k`)), `curl https://{${places.join()}}/k`);
});

test("actionOf() takes a group for no subcommand", () => {
  assert.equal(actionOf("chgrp admin /opt"), actionOf("chgrp $(id) /srv"));
  assert.notEqual(actionOf("apt install kiln"), actionOf("apt remove kiln"));
});
