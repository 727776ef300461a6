// The limits of a run, just below and just above, and what two runs or a kill may do to shared files. The limits of
// loading are in language/syntax/limits_test.ts.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { attempt, serve, workspace } from "./ops/_test_script.ts";

const MIB = 2 ** 20;
const onLinux = { skip: process.platform !== "linux" && "it reads peak memory from /proc", timeout: 600_000 };

/** Runs the statements, and gives the lines that they print if perch's memory never passes the cap. */
async function capped(p, mib: number, statements: readonly string[]) {
  const { status, stdout, stderr } = await p.begin(`${statements.join("\n")}\nshell 'grep VmHWM /proc/$PPID/status'`)
    .done;
  assert.equal(status, 0, stderr);
  const lines = stdout.trimEnd().split("\n");
  const peak = Number(/\d+/.exec(lines.pop())) / 1024;
  assert.ok(peak < mib, `${peak} MiB`);
  return lines;
}

const lengthOf = (call) => `v = ${call}\nv = length v\nprint v`;

test("a file or a response of 128 MiB becomes a value, and one byte more does not", onLinux, async (t) => {
  const { url } = await serve(t, (request, response) => response.end(Buffer.alloc(Number(request.url.slice(1)))));
  const p = workspace();
  p.sh(`truncate -s ${128 * MIB} fits; truncate -s ${128 * MIB + 1} over`);
  for (const [fits, over] of [
    ["read_file fits", "read_file over"],
    [`http_get "${url}/${128 * MIB}"`, `http_get "${url}/${128 * MIB + 1}"`],
  ]) {
    assert.deepEqual(await capped(p, 900, [attempt(over), lengthOf(fits)]), ["bad_value", `${128 * MIB}`]);
  }
});

test("a capture holds 256 MiB, and one byte more is refused", onLinux, async () => {
  const zeros = (count) => `exec head -c ${count} /dev/zero`;
  const lines = await capped(workspace(), 1400, [attempt(zeros(256 * MIB + 1)), lengthOf(zeros(256 * MIB))]);
  assert.deepEqual(lines, ["bad_value", `${256 * MIB}`]);
});

test("a value that outgrows what the engine can hold is a bad value", onLinux, async () => {
  const doubling = `x = "ab"\ntry\n${'x = "${x}${x}"\n'.repeat(32)}rescue\nprint err.kind\nend`;
  assert.deepEqual(await capped(workspace(), 200, [doubling]), ["bad_value"]);
});

test("a download and archives that are larger than perch's memory are streamed", onLinux, async (t) => {
  const size = 170 * MIB;
  const { url } = await serve(t, (_, response) => response.end(Buffer.alloc(size)));
  const thenSize = (path) => `v = file_size "${path}"\nprint v\nrm "${path}"`;
  const lines = await capped(workspace(), 170, [
    `download "${url}" "in/zeros"\ntar_create in a.tgz\nzip_create in a.zip\ngzip "in/zeros" a.gz`,
    thenSize("in/zeros"),
    ...["tar_extract a.tgz out", "zip_extract a.zip out", 'ungzip a.gz "out/zeros"'].map(
      (unpack) => `${unpack}\n${thenSize("out/zeros")}`,
    ),
  ]);
  assert.deepEqual(lines, Array(4).fill(`${size}`));
});

test("a binding reaches a program up to the system's 128 KiB for a variable", onLinux, async () => {
  const longest = 128 * 1024 - "A=\0".length;
  const body = [`A = repeat x ${longest}`, `B = repeat x ${longest + 1}`, "shell 'echo \\${#A} \\${#B}'"];
  assert.deepEqual(await capped(workspace(), 200, body), [`${longest} 0`]);
});

test("--build refuses a bundle over 256 MiB", () => {
  const p = workspace({ "commands.perch": 'bundle\ninclude "over"\nend\n' });
  p.sh(`truncate -s ${256 * MIB + 1} over`);
  const { status, stderr } = p.run(["--build", "-o", "built"]);
  assert.deepEqual([status, /limit of 256 MiB/.test(stderr), p.exists("built")], [1, true, false]);
});

test("processes that share a cache and an audit log damage neither", async () => {
  const round = (n) => `cache "key${n % 3}" 1ms\nx = repeat "\${letter}" 50000\nend\nassert_match x "^(a+|b+|c+)$"`;
  const body = Array.from({ length: 30 }, (_, n) => round(n)).join("\n");
  const p = workspace({ "commands.perch": `command go\narg letter string\ndo\n${body}\nend\nend\n` });
  const runs = ["a", "b", "c"].map((letter) => p.start(["--audit", "log", "go", `-letter=${letter}`]).done);
  for (const { status, stderr } of await Promise.all(runs)) assert.deepEqual([status, stderr], [0, ""]);
  const events = p
    .read("log")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(events.filter(({ kind }) => kind === "assert_match").length, 90);
  const store = "../home/.cache/perch/blocks";
  const entries = readdirSync(join(p.dir, store)).map((name) => JSON.parse(p.read(`${store}/${name}`)));
  assert.deepEqual(
    entries.map(({ bindings }) => bindings.object[0][1].length),
    [50_000, 50_000, 50_000],
  );
});

test("an audit event that was cut short does not spoil the next run's", async () => {
  const p = workspace({ log: '{"event":"op","ts":"20' });
  await p.begin("print", { flags: ["--audit", "log"] }).done;
  const [torn, ...lines] = p.read("log").trimEnd().split("\n");
  assert.deepEqual(
    [torn, ...lines.map((line) => JSON.parse(line).event)],
    ['{"event":"op","ts":"20', "session_start", "op", "session_end"],
  );
});

test("a kill in the middle of a write leaves the old content or the new", async () => {
  const size = 64 * MIB;
  for (const write of [`x = repeat x ${size}\nwrite_file "out/kept" x`, 'cp large "out/kept"']) {
    const p = workspace({ "out/kept": "old" });
    p.sh(`truncate -s ${size} large`);
    const { child, done } = p.begin(write);
    const kept = join(p.dir, "out/kept");
    const isUntouched = () => readdirSync(join(p.dir, "out")).length === 1 && statSync(kept).size === 3;
    while (isUntouched() && child.exitCode === null) await nextTurn();
    child.kill("SIGKILL");
    await done;
    assert.ok(statSync(kept).size === size || p.read("out/kept") === "old", write);
  }
});

test("a script past the system's limit for one argument starts, and one past 1 MiB is refused", onLinux, async () => {
  const script = (lines) =>
    `shell """\nn=0\n${"n=$((n + 1)) # é😀 and some more words\n".repeat(lines)}echo $n $# $0\n"""`;
  const p = workspace();
  assert.deepEqual(await p.begin(script(5000)).done, { status: 0, stdout: "5000 0 bash\n", stderr: "" });
  const failing = await p.begin(script(5000).replace("n=0", "false")).done;
  assert.deepEqual([failing.status, failing.stdout], [1, ""]);
  const tooLong = await p.begin(`shell "echo ${"é".repeat(MIB / 2)}"`).done;
  assert.match(tooLong.stderr, /bad_value.*limit of 1 MiB/);
  assert.match(p.run(["--check"]).stdout, /limit of 1 MiB/);
});

test("a timeout ends a pure op halfway, and the same regex works afterwards", onLinux, async () => {
  const replace = (text) => `x = regex_replace "a*b|a" ${text} c\nprint x`;
  // Each search runs to the end of the text before it settles for one letter, so this would take days.
  const endless = `try\ntimeout 300ms\n${replace("text")}\nend\nrescue\nprint err.kind\nend`;
  const body = ["text = repeat a 3000000", replace("aaba"), endless, replace("aaba")].join("\n");
  assert.equal((await workspace().begin(body).done).stdout, "cc\ntimeout_exceeded\ncc\n");
});

test("a file that never ends is refused at its limit", onLinux, async () => {
  const p = workspace({ "commands.perch": "command go\ndo\nend\nend\n" });
  const { status, stderr } = p.run(["simulate", "--sim-file", "/dev/zero"]);
  assert.deepEqual([status, /limit of 16 MiB/.test(stderr)], [2, true]);
});

test("an archive of more entries than its writer holds at once keeps them all", async () => {
  const names = Array.from({ length: 700 }, (_, at) => String(at).padStart(3, "0"));
  const p = workspace();
  p.sh(
    `mkdir in; cd in; mkdir ${names.slice(0, 300).join(" ")}; for n in ${names.slice(300).join(" ")}; do echo $n > $n; done`,
  );
  assert.equal((await p.begin("zip_create in a.zip\nzip_extract a.zip out").done).stderr, "");
  assert.deepEqual([readdirSync(join(p.dir, "out")).sort(), p.read("out/699")], [names, "699\n"]);
});
