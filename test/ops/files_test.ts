import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { workspace } from "./_test_script.ts";

test("write_file keeps a replaced file's mode, and writes through a link", async () => {
  const p = workspace({ real: "old" });
  p.sh("chmod 751 real; ln -s real link; ln -s later dangling");
  await p.check([
    ['write_file "link" "new"', "[]"],
    ['write_file "dangling" "made"', "[]"],
    ['write_file "/dev/null" "x"', "[]"],
    ['write_file "." "x"', "file_already_exists"],
    ['write_file "real/below" "x"', "file_already_exists"],
  ]);
  assert.equal(p.sh("stat -c %a real; cat real later; test -L link; test -c /dev/null"), "751\nnewmade");
  assert.equal(p.sh("ls -A"), "commands.perch\ndangling\nlater\nlink\nreal");
});

test("the standard streams can be named as files", async () => {
  const p = workspace();
  p.write(
    "commands.perch",
    'command go\ndo\nv = read_file "/dev/stdin"\nwrite_file "/dev/stdout" "<${v}>"\nend\nend\n',
  );
  assert.equal(p.sh(`echo hi | "${process.execPath}" "${p.perch}" go | cat`), "<hi\n>");
  p.sh(`echo before > log; echo hi | "${process.execPath}" "${p.perch}" go >> log`);
  p.write("commands.perch", 'command go\ndo\ncp "/dev/stdin" "/dev/stdout"\nend\nend\n');
  p.sh(`echo after | "${process.execPath}" "${p.perch}" go >> log`);
  assert.equal(p.read("log"), "before\n<hi\n>after\n");
});

test("a file of the wrong kind or size is refused with a clear kind", async () => {
  const p = workspace({ "d/f": "x" });
  p.sh("truncate -s 129M huge");
  await p.check([
    ['read_file "d"', "bad_value"],
    ['read_file "huge"', "bad_value"],
    ['read_file "/dev/zero"', "bad_value"],
    ['md5_file "huge"', `[${p.sh("md5sum < huge").split(" ")[0]}]`],
    ['list_dir "d/f"', "bad_value"],
    ['read_file "d/f/g"', "file_not_found"],
    ['read_link "d/f"', "bad_value"],
    ['mkdir "d/f"', "file_already_exists"],
    ['touch "no/parent"', "file_not_found"],
    ['exists "d/f/g"', "[false]"],
    ['exists ""', "[false]"],
    ['rm "d/f/g"', "[]"],
    ['verify_sha256 "d" "00"', "[false]"],
  ]);
});

test("ensure_line_in_file takes CRLF lines for the same lines", async () => {
  const p = workspace({ f: "a\r\nb\r\n" });
  await p.check([['ensure_line_in_file "f" "a"', "[false]"]]);
  assert.equal(p.read("f"), "a\r\nb\r\n");
});

test("cp and mv lose nothing when both ends are the same file", async () => {
  const p = workspace({ a: "mine", "d/x": "x" });
  p.sh("ln -s a link; ln a hard");
  await p.check([
    ['cp "a" "a"', "[]"],
    ['cp "a" "."', "[]"],
    ['cp "link" "a"', "[]"],
    ['cp "a" "hard"', "[]"],
    ['mv "a" "./a"', "[]"],
    ['mv "link" "a"', "bad_value"],
    ['mv "d" "d/inner"', "bad_value"],
    ['mv "d" "a"', "file_already_exists"],
    ['cp "d" "e"', "bad_value"],
    ['copy_dir "d" "d"', "[]"],
    ['link_into_path "a" "."', "[a]"],
    ['cp "a" "fresh/"', "[]"],
  ]);
  assert.deepEqual(["a", "hard", "fresh/a", "d/x"].map(p.read), ["mine", "mine", "mine", "x"]);
});

const OTHER_DISK = "/dev/shm";
const hasOtherDisk = existsSync(OTHER_DISK) && statSync(OTHER_DISK).dev !== statSync(tmpdir()).dev;

test("mv crosses file systems with links and modes", { skip: !hasOtherDisk && "no second file system" }, async (t) => {
  const far = mkdtempSync(`${OTHER_DISK}/perch-test-`);
  t.after(() => rmSync(far, { recursive: true }));
  const p = workspace({ "d/run": "x" });
  p.sh("chmod 750 d/run; ln -s run d/link");
  await p.check([[`mv "d" "${far}"`, "[]"]]);
  assert.equal(p.sh(`test ! -e d; cd ${far}; ls -A; stat -c %a d/run; readlink d/link`), "d\n750\nrun");
});

test("copy_dir copies a link to a file as the file, survives a cycle, and leaves out its own output", async () => {
  const p = workspace({ "src/a": "a", "src/sub/b": "b" });
  p.sh("ln -s a src/file; ln -s .. src/sub/up; chmod 700 src/sub");
  await p.check([
    ['copy_dir "src" "src/copy"', "[]"],
    ['copy_dir "src" "src/copy"', "[]"],
  ]);
  assert.equal(
    p.sh("cd src/copy; ls; test ! -L file; cat file; readlink sub/up; stat -c %a sub"),
    "a\nfile\nsub\na..\n700",
  );
});

test("links met on the way go through the gate", async () => {
  const p = workspace({ "in/a": "a", "out/keep": "", "vault/key": "secret", "plain/a": "new" });
  p.sh("ln -s ../vault/key in/leak; ln -s ../vault in/door; ln -s ../vault/key out/a");
  await p.check(
    [
      ['copy_dir "in" "out/copy"', "read_not_declared"],
      ['zip_create "in" "out/in.zip"', "[]"],
      ['glob "in/*/*"', "read_not_declared"],
      ['glob "in/door*/key"', "read_not_declared"],
      ['glob "in/**"', "[in\nin/a\nin/door\nin/leak]"],
      ['cp "in/a" "out"', "write_not_declared"],
      ['copy_dir "plain" "out"', "write_not_declared"],
      ['tar_create "in" "out/in.tgz"', "[]"],
    ],
    { head: 'requires\nread "in"\nread "plain"\nwrite "out"\nend' },
  );
  assert.equal(
    p.sh("cat vault/key; ls out; gzip -dc out/in.tgz | grep -c secret || true"),
    "secreta\nin.tgz\nin.zip\nkeep\n0",
  );
});

test("glob gives meaning to *, ? and classes only", async () => {
  const names = ["a(1).txt", "b|c.txt", "{x,y}.txt", "!n.txt", "p+q.txt", "é.txt", "😀.txt", "d/e/f.md"];
  const p = workspace(Object.fromEntries(names.map((name) => [`g/${name}`, ""])));
  await p.check([
    ['glob "g/a(*).txt"', "[g/a(1).txt]"],
    ['glob "g/b|*"', "[g/b|c.txt]"],
    ['glob "g/{x,y}*"', "[g/{x,y}.txt]"],
    ['glob "g/!*"', "[g/!n.txt]"],
    ['glob "g/p+*"', "[g/p+q.txt]"],
    ['glob "g/?.txt"', "[g/é.txt\ng/😀.txt]"],
    ['glob "g/[^a-z!{]*.txt"', "[g/é.txt\ng/😀.txt]"],
    ['glob "g/[!a-z!{]*.txt"', "[g/é.txt\ng/😀.txt]"],
    ['glob "g/*/"', "[g/d]"],
    ['glob "**/**/*.md"', "[g/d/e/f.md]"],
    ['glob "g/d/../*/e"', "[g/d/e]"],
    ['glob "g/d"', "[g/d]"],
    ['glob "none/*"', "[]"],
    ['glob "g/["', "[]"],
  ]);
});

test("bundle_hash changes with a name, a content or an execute bit, and not with a time", async () => {
  const p = workspace({ "assets/a": "1" });
  const hashes = [];
  for (const change of [
    "true",
    "touch -d 2001-01-01 assets/a",
    "echo 2 > assets/a",
    "mv assets/a assets/b",
    "chmod +x assets/b",
  ]) {
    p.sh(change);
    hashes.push(...(await p.results(["bundle_hash"], { head: 'bundle\ninclude "assets"\nend' })));
  }
  assert.equal(hashes[0], hashes[1]);
  assert.equal(new Set(hashes).size, 4);
  await p.check([
    ["bundle_hash", "file_not_found"],
    ['bundle_extract "x"', "file_not_found"],
  ]);
});

test("a read waits for a pipe's writer, but no longer than a timeout", async () => {
  const p = workspace();
  p.sh("mkfifo pipe");
  const waits = (path) => `try\ntimeout 0.2\nread_file "${path}"\nend\nrescue\nprint "\${err.kind}"\nend`;
  const { done, waitFor } = p.begin(`${waits("pipe")}\n${waits("/dev/stdin")}\nv = read_file "pipe"\nprint v`);
  await waitFor(/\n.*\n/);
  p.sh("printf late > pipe");
  assert.equal((await done).stdout, "timeout_exceeded\ntimeout_exceeded\nlate\n");
});

test("a write waits for a pipe's reader, but no longer than a timeout", async () => {
  const p = workspace({ a: "a" });
  p.sh("mkfifo pipe");
  const writes = ["write_file pipe a", "append_line pipe a", "ensure_line_in_file pipe a", "cp a pipe", "gzip a pipe"];
  const waits = writes.map((write) => `try\ntimeout 50ms\n${write}\nend\nrescue\nprint "\${err.kind}"\nend`);
  const { done, waitFor } = p.begin(`${waits.join("\n")}\nv = repeat x 300000\nwrite_file pipe v`);
  await waitFor(/(.*\n){5}/);
  assert.equal(p.sh("wc -c < pipe"), "300000");
  assert.equal((await done).stdout, "timeout_exceeded\n".repeat(5));
});

test("a directory that its file system will not make is an error", { skip: process.platform !== "linux" }, async () => {
  await workspace().check([
    ['mkdir "/proc/absent/a"', "file_not_found"],
    ['write_file "/proc/absent/a" "a"', "file_not_found"],
  ]);
});
