// An analysis skips the reads and the bindings that no line needs so far. A later line must still find them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { command, scanSource } from "./_test_scan.ts";

const FETCH = command("fetch", 'curl -s "https://a.example/x"', "private");
const hostsOf = (source) => scanSource(source).reach().inferred.hosts;

test("a command that was followed without a proxy is followed again once the file sets one", () => {
  assert.deepEqual(hostsOf(FETCH + command("c", "fetch\nfetch")), ["a.example"]);
  for (const second of [
    'with_env "https_proxy=http://proxy.example:3128"\nfetch\nend',
    'set_env "ALL_PROXY" "http://proxy.example:3128"\nfetch',
    'HTTPS_PROXY = "http://proxy.example:3128"\nfetch',
  ])
    assert.deepEqual(hostsOf(FETCH + command("c", `fetch\n${second}`)), ["a.example", "proxy.example"], second);
});

test("a proxy in a top-level binding counts from the first call", () => {
  const source = `HTTPS_PROXY = "http://proxy.example:3128"\n${FETCH}${command("c", "fetch")}`;
  assert.deepEqual(hostsOf(source), ["a.example", "proxy.example"]);
});

test("a command is followed again after a variable of unknown name has been set", () => {
  const body = 'fetch\nset_env "${name}" "http://proxy.example:3128"\nfetch';
  assert.ok(hostsOf(FETCH + command("c", body, "arg name string")).includes("*"));
});

test("a shell function is followed again once its script sets a proxy", () => {
  const script = "f() { curl -s https://a.example/x; }; f; export https_proxy=http://proxy.example:3128; f";
  assert.deepEqual(hostsOf(command("c", `shell '${script}'`)), ["a.example", "proxy.example"]);
});

test("the fields of an error are bound wherever and however a line names them", () => {
  const rescue = (body) => `try\nread_file "\${x}"\nrescue\n${body}\nend`;
  const rulesOf = (source) => scanSource(source).findings.map(({ rule }) => rule);
  for (const name of ["err.message", " err . message "])
    assert.ok(
      rulesOf(command("c", rescue(`shell "echo \${${name}}"`), "arg x string")).includes("shell-injection"),
      name,
    );
  const files = { "/project/lib.perch": command("show", 'shell "echo ${err.message}"') };
  const source = `import "lib.perch"\n${command("c", rescue("show"), "arg x string")}`;
  assert.ok(scanSource(source, { files }).findings.some(({ rule }) => rule === "shell-injection"));
});
