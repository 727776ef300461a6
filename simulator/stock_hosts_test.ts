import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { test } from "node:test";
import { needs } from "../test/support/mod.ts";
import { hostsOf } from "./mod.ts";
import { BUSYBOX, stockHost } from "./stock_hosts.ts";

const lines = (program, ...args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 26 }).split("\n");
const release = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
const ON_DEBIAN = { skip: !release.includes("VERSION_CODENAME=bookworm") && "this is not Debian 12" };

test("debian has the programs of the real one's required packages, its sh and its release file", ON_DEBIAN, () => {
  const packages = lines("dpkg-query", "-W", "-f", "${Priority} ${Essential} ${binary:Package}\n")
    .filter((line) => /^required |^\w+ yes /.test(line))
    .map((line) => line.split(" ").at(-1));
  const paths = lines("dpkg-query", "-L", ...packages).filter((path) => /^(\/usr)?\/s?bin\/./.test(path));
  // These two are links that `update-alternatives` makes.
  const real = new Set([...paths.map((path) => basename(path)), "awk", "which"]);
  const { bins, system } = stockHost("debian");
  assert.deepEqual(
    bins.filter((name) => !real.has(name)),
    [],
  );
  assert.deepEqual(
    ["curl", "wget", "git", "sudo", "make", "unzip", "xz", "ps"].filter(
      (name) => real.has(name) || bins.includes(name),
    ),
    [],
  );
  for (const [name, folders] of system.folders)
    for (const folder of ["/bin", "/sbin", "/usr/bin", "/usr/sbin"])
      assert.equal(existsSync(`${folder}/${name}`), folders.includes(folder), `${folder}/${name}`);
  assert.equal(basename(realpathSync("/bin/sh")), system.sh);
  for (const line of system.files["/etc/os-release"].split("\n")) assert.ok(release.includes(line), line);
});

test("alpine's common programs are applets of the real BusyBox, and bash and curl are not", needs("busybox"), () => {
  const applets = new Set([...lines("busybox", "--list"), "busybox"]);
  assert.deepEqual(
    BUSYBOX.split(/\s+/).filter((name) => !applets.has(name)),
    [],
  );
  const { folders } = stockHost("alpine").system;
  for (const path of lines("busybox", "--list-full").filter((each) => BUSYBOX.split(/\s+/).includes(basename(each))))
    assert.ok(folders.get(basename(path)).includes(dirname(`/${path}`)), path);
  for (const name of ["bash", "curl"]) assert.ok(!applets.has(name) && !stockHost("alpine").bins.includes(name));
});

test("a host file adds its programs to its base's, and replaces the rest", () => {
  const [{ host }] = hostsOf({ files: [{ name: "ci", file: { base: "alpine", arch: "arm64", bins: ["curl"] } }] });
  assert.deepEqual([host.os, host.arch, host.system.sh], ["linux", "arm64", "busybox"]);
  assert.ok(host.bins.includes("curl") && host.bins.includes("apk"));
});

test("stockHost() lists the names for one that is wrong", () => {
  assert.throws(() => stockHost("debain"), {
    help: "did you mean `debian`? the stock hosts are debian, alpine, macos, windows",
  });
});
