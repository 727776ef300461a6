import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve, snapshot, workspace } from "../ops/_test_script.ts";
import { needs, project } from "../support/mod.ts";
import { command, MODULES, wat } from "./wasm/_test_modules.ts";

const [EFAULT, ELOOP, ENOENT, EROFS, ENOTCAPABLE] = [21, 32, 44, 69, 76].map((errno) => `wasm_module_exited ${errno}`);

/** A block that prints what the module does and a line end, or the kind and the code of its error. */
function block(module: string, ...grants: string[]): string {
  return `try\nwasm_run ${module}\n${grants.join("\n")}\nend\nprint\nrescue\nprint "\${err.kind} \${err.code}"\nend`;
}

async function check(p, rows: [string, string][], options = {}) {
  const { stdout, stderr } = await p.begin(rows.map(([text]) => text).join("\n"), { input: "", ...options }).done;
  const lines = stdout.split("\n").map((line) => line.replace(/ 0?$/, ""));
  assert.deepEqual(lines, [...rows.map(([, line]) => line), ""], stderr);
}

test("a module gets only the arguments and variables of its block, and the run's input", async () => {
  const show = block("show.wasm", 'wasm_arg "é ☃"', 'wasm_arg ""', 'wasm_env "GIVEN, UNSET"');
  const rows = [
    [show, "show.wasm\0é ☃\0\0GIVEN=ü\0"],
    [block("show.wasm"), "show.wasm\0"],
    [block("input.wasm"), "more than four bytes"],
    [block("input.wasm"), ""],
  ];
  await check(workspace(MODULES), rows, { env: { GIVEN: "ü", OTHER: "x" }, input: "more than four bytes" });
});

test("a module cannot leave its mount, or change a read-only one", async () => {
  const p = workspace({ ...MODULES, "data/a": "inside", "data/sub/b": "b", secret: "swordfish" });
  p.sh(`ln -s a data/near; ln -s ../secret data/far; ln -s ${p.dir} data/door; ln -s ../planted data/dangling`);
  p.sh("ln -s round data/round");
  const before = snapshot(`${p.dir}/data`);
  const on = (access) => (module, path) => block(`${module}.wasm`, `wasm_mount_${access} data`, `wasm_arg "${path}"`);
  const [readOnly, writable] = [on("read"), on("write")];
  const outside = ["../secret", "sub/../../secret", "../data/a", `${p.dir}/secret`, "far", "door/secret", "dangling"];
  await check(p, [
    ...["a", "near", "sub/../a"].map((path) => [readOnly("cat", path), "inside"]),
    [readOnly("cat", "absent"), ENOENT],
    [readOnly("cat", "round"), ELOOP],
    [readOnly("create", "a"), EROFS],
    [readOnly("create", "new"), EROFS],
    [readOnly("redate", "a"), ENOTCAPABLE],
    ...outside.flatMap((path) => [
      [readOnly("cat", path), ENOTCAPABLE],
      [writable("create", path), ENOTCAPABLE],
    ]),
    [block("create.wasm", "wasm_mount_write out/deep", "wasm_arg made"), ""],
  ]);
  assert.deepEqual(snapshot(`${p.dir}/data`), before);
  assert.deepEqual([p.read("secret"), p.exists("planted"), p.exists("out/deep/made")], ["swordfish", false, true]);
});

test("every grant passes the gate before the module starts", async () => {
  const p = workspace({ "mods/show.wasm": MODULES["show.wasm"], "show.wasm": MODULES["show.wasm"], "data/a": "" });
  const grants = ["wasm_mount_read data", "wasm_mount_write out", "wasm_env TOKEN", "wasm_allow_host 127.0.0.1"];
  const rows = (...results) => grants.map((grant, at) => [block("mods/show.wasm", grant), results[at]]);
  const declared = rows("read_not_declared", "write_not_declared", "env_not_declared", "host_not_declared");
  await check(p, [...declared, [block("show.wasm"), "read_not_declared"]], { head: 'requires\nread "mods"\nend' });
  await check(p, rows("show.wasm\0", "cap_write_denied", "env_not_permitted", "cap_network_denied"), {
    flags: ["--untrusted"],
  });
  assert.equal(p.exists("out"), false);
});

test("a module's requests reach the granted hosts only, on every hop", async (t) => {
  const seen = [];
  const { url, port } = await serve(t, ({ url: path, headers }, response) => {
    seen.push(headers.host);
    if (path === "/away") response.writeHead(302, { location: `http://localhost:${port}/` }).end();
    else response.writeHead(path === "/made" ? 207 : 200).end("hello");
  });
  const get = (target, host = "127.0.0.1") => block("get.wasm", `wasm_arg "${target}"`, `wasm_allow_host "${host}"`);
  await check(workspace(MODULES), [
    [get(url), "hello"],
    [get(url, `127.0.0.1:${port}`), "hello"],
    [get(`${url}/made`), "hellowasm_module_exited 7"],
    [get("not a URL"), "wasm_module_exited 1"],
    [get(url, "127.0.0.1:1"), "wasm_http_refused 1"],
    [get(`${url}/away`), "wasm_http_refused 1"],
    [block("get.wasm", `wasm_arg "${url}"`), "wasm_http_refused 1"],
  ]);
  await check(workspace(MODULES), [[get(url), "wasm_http_refused 1"]], { flags: ["--untrusted", "--allow-network"] });
  assert.deepEqual(seen, Array(4).fill(`127.0.0.1:${port}`));
});

test("a timeout stops a module that spins, sleeps or waits for input", async () => {
  const body = ["spin", "sleep", "input"].map(
    (name) => `try\ntimeout 0.5\nwasm_run ${name}.wasm\nend\nend\nrescue\nprint "\${err.kind}"\nend`,
  );
  const { status, stdout } = await workspace(MODULES).begin(body.join("\n")).done;
  assert.deepEqual([status, stdout], [0, "timeout_exceeded\n".repeat(3)]);
});

test("memory grows to 512 MiB and no further", async () => {
  const grow = (pages, memory) =>
    command(`(call $exit (i32.lt_s (memory.grow (i32.const ${pages})) (i32.const 0)))`, memory);
  const modules = [
    [grow(8191), ""],
    [grow(8192), "wasm_module_exited 1"],
    [grow(8192, "1 65536"), "wasm_module_exited 1"],
    [grow(2, "1 2"), "wasm_module_exited 1"],
    [grow(0, "8192"), ""],
    [grow(0, "8193"), "wasm_capability_denied"],
    [wat('(table 1000001 funcref) (func (export "_start"))'), "wasm_capability_denied"],
    [wat('(import "env" "memory" (memory 1)) (func (export "_start"))'), "wasm_capability_denied"],
  ];
  const p = workspace(Object.fromEntries(modules.map(([bytes], at) => [`m${at}.wasm`, bytes])));
  await check(
    p,
    modules.map(([, result], at) => [block(`m${at}.wasm`), result]),
  );
});

test("a module may start with four tables of 1,000,000 entries, and no more", async () => {
  const withTables = (...sizes) =>
    wat(`${sizes.map((size) => `(table ${size} funcref)`).join("")} (func (export "_start"))`);
  const p = workspace({
    "full.wasm": withTables(1e6, 1e6, 1e6, 1e6),
    "long.wasm": withTables(1e6 + 1),
    "many.wasm": withTables(1, 1, 1, 1, 1),
  });
  await check(p, [
    [block("full.wasm"), ""],
    [block("long.wasm"), "wasm_capability_denied"],
    [block("many.wasm"), "wasm_capability_denied"],
  ]);
});

test("a faulty module gives an error of its kind", async () => {
  const p = workspace({
    "text.wasm": "not a module",
    "cut.wasm": MODULES["cat.wasm"].subarray(0, 90),
    "library.wasm": wat('(func (export "add"))'),
    "foreign.wasm": wat('(import "env" "system" (func)) (func (export "_start"))'),
    "trap.wasm": command("(unreachable)"),
    "deep.wasm": wat('(func $again (export "_start") (call $again))'),
    "pointer.wasm": command("(call $check (call $args_sizes_get (i32.const 70000) (i32.const 0)))"),
  });
  await check(p, [
    ...["text", "cut", "library"].map((name) => [block(`${name}.wasm`), "wasm_compile_failed"]),
    [block("foreign.wasm"), "wasm_capability_denied"],
    [block("trap.wasm"), "wasm_module_exited"],
    [block("deep.wasm"), "wasm_module_exited"],
    [block("pointer.wasm"), EFAULT],
    [block("absent.wasm"), "file_not_found"],
    [block("trap.wasm", "wasm_mount_read absent"), "file_not_found"],
    [block("trap.wasm", "wasm_mount_write a/x", "wasm_mount_write b/x"), "bad_value"],
  ]);
});

test("a system call that cannot reach the module's memory says why", () => {
  const call = `(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
    (func $go (export "_start") (drop (call $random (i32.const 0) (i32.const 1))))`;
  for (const [fields, message] of [
    ["(memory 1)", /trapped: it made a system call, but does not export its memory/],
    ['(memory (export "memory") 1) (start $go)', /trapped: it made a system call from its start section/],
  ]) {
    const p = project({
      "m.wasm": wat(call + fields),
      "commands.perch": "command go\ndo\nwasm_run m.wasm\nend\nend\nend\n",
    });
    assert.match(p.run(["go"]).stderr, message);
  }
});

test("--dry-run shows what a module would be granted", () => {
  const p = project('command go\ndo\nwasm_run m.wasm\nwasm_mount_write out\nwasm_env "A"\nend\nend\nend\n');
  assert.match(p.run(["--dry-run", "go"]).stdout, /wasm_run m.wasm wasm_mount_write=out wasm_env=A\n/);
});

test("a module that Go compiled works with files, clocks, streams and HTTP", needs("go"), async (t) => {
  const { url } = await serve(t, (_, response) => response.end("from the server"));
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`data/many/${"é".repeat(40)}${at}`, ""]));
  const p = workspace({ ...many, "data/a": "alpha", secret: "swordfish" });
  p.sh("touch -d @1700000000 data/a; ln -s ../secret data/far");
  const source = fileURLToPath(new URL("wasm/probe.go", import.meta.url));
  const env = { GOOS: "wasip1", GOARCH: "wasm", GOTOOLCHAIN: "local", GOCACHE: `${tmpdir()}/perch-test-go-cache` };
  const built = p.exec("go", ["build", "-o", "probe.wasm", source], { env });
  assert.equal(built.status, 0, built.stderr);
  const steps = [
    ["echo héllo", "héllo"],
    ["env", "[GIVEN=yes]"],
    ["input", "200000"],
    ["sleep", "true"],
    ["read /ro/data/a", "alpha"],
    ["stat /ro/data/a", "5 1700000000"],
    ["count /ro/data/many", "300"],
    ["read /ro/data/far", "Capabilities insufficient"],
    ["write /ro/data/a x", "Read-only file system"],
    ["date /ro/data/a", "Read-only file system"],
    ["rename /ro/data/a /rw/out/a", "Read-only file system"],
    ["mkdir /rw/out/x/y", "ok"],
    ["write /rw/out/x/y/f one", "ok"],
    ["append /rw/out/x/y/f two", "3"],
    ["rename /rw/out/x/y/f /rw/out/kept", "ok"],
    ["date /rw/out/kept", "ok"],
    ["stat /rw/out/kept", "6 1000000000"],
    ["remove /rw/out/x", "ok"],
    ["symlink /rw/out/link kept", "Not supported"],
    [`get ${url}`, "from the server"],
  ];
  const grants = ["wasm_env GIVEN", "wasm_mount_read data", "wasm_mount_write out", "wasm_allow_host 127.0.0.1"];
  const body = ["wasm_run probe.wasm", ...grants, ...steps.map(([step]) => `wasm_arg "${step}"`), "end"].join("\n");
  const { stdout, stderr } = await p.begin(body, { env: { GIVEN: "yes" }, input: "x".repeat(200_000) }).done;
  assert.deepEqual(
    stdout.trimEnd().split("\n"),
    steps.map(([, result]) => result),
    stderr,
  );
  assert.equal(p.sh("ls out; cat out/kept"), "kept\nonetwo");
});
