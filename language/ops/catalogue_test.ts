import assert from "node:assert/strict";
import { test } from "node:test";
import { show } from "../text.ts";
import { evaluate, fakeHost, hole, on } from "./_test_host.ts";
import {
  arityProblem,
  AUTO_BOUND,
  directoryFact,
  findOp,
  isOnPath,
  nearNames,
  OPS,
  ops,
  packageCommand,
  parameterAt,
  pathLine,
  splitGlob,
} from "./mod.ts";

test("no two ops share a name, and each can be both run and analysed", () => {
  const names = OPS.flatMap((op) => [op.name, ...op.aliases]);
  assert.equal(new Set(names).size, names.length);
  for (const op of OPS) {
    assert.ok(op.kind === "pure" || op.kind === "host" ? op.evaluate : op.model, op.name);
    assert.ok(
      op.params.slice(0, -1).every(({ count }) => count === "one"),
      op.name,
    );
  }
});

test("arityProblem() says how the op is called", () => {
  assert.equal(arityProblem(ops.cp, 1), "cp takes 2 arguments, not 1 (usage: cp FROM TO)");
  assert.match(arityProblem(ops.pathJoin, 0), /at least 1 argument,/);
  assert.match(arityProblem(findOp("println"), 2), /at most 1 argument,/);
  assert.equal(arityProblem(ops.format, 9), undefined);
  assert.equal(parameterAt(ops.format, 5).name, "values");
  assert.equal(parameterAt(ops.cp, 2), undefined);
});

test("convert() names and converts arguments, and refuses what the op cannot use", () => {
  assert.deepEqual(ops.chmod.convert(["a", "0755"]), { path: "a", mode: 0o755 });
  assert.throws(() => ops.rm.convert([""]), { kind: "bad_value" });
  assert.throws(() => ops.pkgInstall.convert(["--force"]), { kind: "bad_value" });
  assert.throws(() => ops.httpGet.convert(["ftp://ada:secret@h/"]), { message: /"ftp:\/\/h\/" is not an http/ });
});

test("an auto-bound variable has the value of the op of its name", () => {
  const shared = [...AUTO_BOUND].filter(([name]) => findOp(name)?.evaluate);
  assert.ok(shared.length > 15);
  for (const [name, read] of shared) assert.equal(read(fakeHost()), evaluate(name));
});

test("directoryFact() follows each system's convention", () => {
  const variable = (name) => ({ HOME: "/h", XDG_CACHE_HOME: "/c", APPDATA: "C:\\Roaming" })[name] ?? "";
  assert.equal(directoryFact("cache_dir", "linux", variable), "/c");
  assert.equal(directoryFact("data_dir", "linux", variable), "/h/.local/share");
  assert.equal(directoryFact("cache_dir", "darwin", variable), "/h/Library/Caches");
  assert.equal(directoryFact("data_dir", "windows", variable), "C:\\Roaming");
  assert.equal(directoryFact("temp_dir", "linux", variable), "/tmp");
});

test("packageCommand() leaves out sudo only for root on a host without it", () => {
  const install = (host) => packageCommand("install", "jq", fakeHost(host))?.join(" ");
  assert.equal(install({ bins: ["dnf", "apt"] }), "sudo apt-get install -y jq");
  assert.equal(install({ bins: ["apk"], admin: true }), "apk add jq");
  assert.equal(install({ bins: ["apk", "sudo"], admin: true }), "sudo apk add jq");
  assert.equal(install({ os: "darwin", bins: ["port", "apt"] }), undefined);
});

test("the PATH line is escaped for the user's shell", () => {
  const fish = fakeHost({ env: { SHELL: "/usr/bin/fish", PATH: "/bin:/work/tools/" } });
  assert.equal(pathLine('a "$b', fakeHost()), 'export PATH="/work/a \\"\\$b:$PATH"');
  assert.equal(pathLine("a b", fish), "set -gx PATH /work/a\\ b $PATH");
  assert.equal(on(fish)("shell_rc_path"), "/home/ada/.config/fish/config.fish");
  assert.deepEqual([isOnPath("tools", fish), isOnPath("bin", fish)], [true, false]);
});

test("effects follow the arguments", () => {
  const effects = (op, ...args) =>
    op.effects(args, fakeHost()).map((effect) => `${effect.kind} ${show(effect.path ?? effect.name)}`);
  assert.deepEqual(effects(ops.mv, "a", "b"), ["remove a", "write b", "read a"]);
  assert.deepEqual(effects(ops.glob, "./src/**/*.c"), ["read src"]);
  assert.deepEqual(effects(ops.expandPath, "$A/${B}/$A"), ["env A", "env B"]);
  assert.deepEqual(effects(ops.expandPath, hole()), ["env *"]);
  assert.deepEqual(splitGlob("/*.c", "posix"), { base: "/", rest: ["*.c"] });
});

test("nearNames() offers slips of the hand only", () => {
  assert.deepEqual(nearNames("mkdri", ["mkdir", "md5", "rm"]), ["mkdir"]);
  assert.deepEqual(nearNames("Write-File", ["write_file", "read_file"]), ["write_file"]);
  assert.deepEqual(nearNames("go", ["cp", "rm"]), []);
});
