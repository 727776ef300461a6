import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workspace } from "../_test_run.ts";
import { linkedFrom } from "./system_paths.ts";

test("linkedFrom() gives a linked file's folder and the links on the way, but of a personal folder only the file", () => {
  const { dir } = workspace({ "etc/hosts": "", "run/dns/servers": "", "var/keep": "", "home/settings": "" });
  const at = (path) => join(dir, path);
  symlinkSync("../run", at("var/run"));
  symlinkSync(at("var/run/dns/servers"), at("etc/resolv.conf"));
  symlinkSync(at("home/settings"), at("etc/tool.conf"));
  symlinkSync(at("home"), at("etc/whole"));
  symlinkSync(at("nowhere"), at("etc/dangling"));
  assert.deepEqual(linkedFrom(at("etc"), [at("home")]), {
    paths: [at("run/dns"), at("home/settings")],
    links: [at("var/run")],
  });
});
