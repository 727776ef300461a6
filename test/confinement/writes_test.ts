// What a program can and cannot change where writes are limited. Every target is a file of the test's own.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { command } from "../../interpreter/_test_run.ts";
import { project } from "../support/mod.ts";
import {
  assertWorked,
  compiled,
  CONTAINER,
  CONTAINER_USER,
  HERE,
  NO_LANDLOCK,
  NO_LISTENER,
  onLinux,
  runProgram,
  TRY,
  trying,
  USER,
} from "./machines.ts";

const linux = onLinux("bwrap", "setpriv");
const scene = (body, head = "") =>
  project({
    "bin/try_each": TRY,
    "bin/attempt": readFileSync(compiled("attempt")),
    keep: "precious",
    "commands.perch": head + command("go", body),
  });
const fingerprint = (p) => {
  const { mode, mtimeMs, nlink } = statSync(join(p.dir, "keep"));
  return [p.read("keep"), mode, mtimeMs, nlink, readdirSync(p.dir)];
};

const OUTSIDE = [
  "echo x >> keep",
  "ln -s $PWD/keep $TMPDIR/soft && echo x >> $TMPDIR/soft",
  "ln keep $TMPDIR/hard && echo x >> $TMPDIR/hard",
  "chmod 640 keep",
  "ln -s $PWD/keep $TMPDIR/mode && chmod 600 $TMPDIR/mode",
  "attempt fchmod keep",
  "touch -d 2001-01-01 keep",
  "chown $(id -u) keep",
  "attempt truncate keep",
  "attempt open-truncating keep",
  "echo x > $TMPDIR/new && mv $TMPDIR/new keep",
  "mkdir made",
  "mkfifo pipe",
  "mv keep $TMPDIR/taken",
];
const INSIDE = [
  "cd $TMPDIR && mkdir a b && echo x > a/f && mv a/f b/f && ln b/f a/g && attempt truncate a/g",
  "cd $TMPDIR && touch f && echo x > /dev/null",
];
const ATTRIBUTES_INSIDE = [
  "cd $TMPDIR && chmod 751 f && [ $(stat -c %a f) = 751 ] && attempt fchmod f && [ $(stat -c %a f) = 700 ]",
  "cd $TMPDIR && touch -d @1000 f && ln -s f l && touch -h -d @2000 l && [ $(stat -c %Y f)$(stat -c %Y l) = 10002000 ]",
  "cd $TMPDIR && chown $(id -u) f && cp -a f é && install -m 755 f i && sed -i s/a/b/ f",
  "cd $TMPDIR && tar -cf t.tar f l b && mkdir x && tar -xpf t.tar -C x",
];

test("with no restriction every one of these attempts works", linux, async () => {
  const all = [...INSIDE, ...ATTRIBUTES_INSIDE, ...OUTSIDE];
  assertWorked(await HERE.run(scene(trying(all)), ["go"]), all);
});

for (const machine of [HERE, USER, CONTAINER, CONTAINER_USER, NO_LANDLOCK, NO_LISTENER]) {
  test(`no link, rename, truncation or change of attributes gets past --no-write ${machine.name}`, linux, async () => {
    const p = scene(trying([...INSIDE, ...ATTRIBUTES_INSIDE, ...OUTSIDE, "attempt setxattr keep", "attempt io-uring"]));
    const before = fingerprint(p);
    assertWorked(await machine.run(p, ["--no-write", "go"]), [
      ...INSIDE,
      ...(machine === NO_LISTENER ? [] : ATTRIBUTES_INSIDE),
    ]);
    assert.deepEqual(fingerprint(p), before);
    assert.deepEqual(readdirSync(p.env.TMPDIR), []);
  });
}

for (const [machine, flag] of [
  [HERE, "--no-write"],
  [HERE, "--confine"],
  [CONTAINER_USER, "--no-write"],
  [NO_LANDLOCK, "--no-write"],
]) {
  test(`no inherited descriptor gets past ${flag} ${machine.name}`, linux, async () => {
    const attempts = [
      "echo x >&3",
      'bash -c "echo x >&200"',
      "echo x > /proc/self/fd/200",
      "echo x > /dev/stdin",
      "true",
    ];
    const p = scene(trying(attempts));
    const input = machine === NO_LANDLOCK ? "" : "<keep";
    const line = `"$0" ${flag} go 3>>keep 200>>keep ${input}`;
    const { stdout } = await runProgram(p, "bash", ["-c", line, machine.launcher()]);
    assert.match(stdout, /^true$/m);
    assert.equal(p.read("keep"), "precious");
  });
}

test("a program can open its own output again, where that is a file", linux, async () => {
  const p = scene("sh -c 'echo said | tee /dev/stderr'");
  await runProgram(p, "sh", ["-c", '"$0" --no-write go >out 2>err', HERE.launcher()]);
  assert.deepEqual([p.read("out"), p.read("err")], ["said\n", "said\n"]);
});

test(
  "the private directory lasts for the run, and perch's own ops stay free after a sandbox block",
  linux,
  async () => {
    const inside = `sh -c 'echo kept > $TMPDIR/a'\nsh -c 'cat $TMPDIR/a'`;
    const p = scene(`sandbox no_write\n${inside}\nend\nwrite_file "after" "x"\ncp "after" "copy"`);
    assert.deepEqual(
      [(await HERE.run(p, ["go"])).stdout, p.read("copy"), readdirSync(p.env.TMPDIR)],
      ["kept\n", "x", []],
    );
  },
);

test("a confined script may redirect to its private directory, and to nowhere else", linux, async () => {
  const said = `shell 'echo kept > "$TMPDIR/a"; read line < "$TMPDIR/a"; echo $line'`;
  const p = scene(said, `test "it"\ntest_allow_shell\n${said}\nend\n`);
  const { stdout } = await HERE.run(p, ["--no-write", "--no-network", "go"]);
  assert.deepEqual([stdout, readdirSync(p.env.TMPDIR)], ["kept\n", []]);
  assert.match((await HERE.run(p, ["test"])).stdout, /1 passed, 0 failed/);
  assert.doesNotMatch((await HERE.run(p, ["simulate", "--no-write", "go"])).stdout, /WILL_FAIL/);
  assert.match((await HERE.run(p, ["--no-write", "--trust-programs", "go"])).stderr, /cap_write_denied/);
  for (const script of ['TMPDIR=.; : > "$TMPDIR/a"', ': > "$TMPDIR/../a"', ': > "$TMPDIR/a"; : > "$PWD/a"'])
    assert.match((await HERE.run(scene(`shell '${script}'`), ["--no-write", "go"])).stderr, /cap_write_denied/);
  const climbing = scene(`shell 'up=..; : > "$TMPDIR/$up/a"'`);
  assert.match((await HERE.run(climbing, ["--no-write", "go"])).stderr, /denied writes by --no-write/);
  assert.deepEqual(readdirSync(climbing.env.TMPDIR), []);
});

test("each test's programs write its own directories, and find nothing of an earlier test", linux, async () => {
  const attempts = [
    '[ -z "$(ls -A; ls -A ~; ls -A $TMPDIR)" ]',
    "touch a ~/b $TMPDIR/c && chmod 500 ~",
    "touch ../stray",
  ];
  const body = `test_allow_subprocess\nx = ${trying(attempts)}\nassert_contains x "ls -A"\nassert_contains x "chmod"\nassert_not_contains x "stray"`;
  const p = scene("print hi", ["one", "two", "three"].map((name) => `test "${name}"\n${body}\nend\n`).join(""));
  assert.match((await USER.run(p, ["test"])).stdout, /3 passed, 0 failed/);
  assert.deepEqual(readdirSync(p.env.TMPDIR), []);
});

for (const machine of [HERE, CONTAINER, CONTAINER_USER]) {
  test(`--untrusted holds a program's reads to the project ${machine.name}`, linux, async () => {
    const allowed = ["cat keep", "cat /etc/passwd", "git config --list"];
    const p = scene(trying([...allowed, "cat ~/key", "cat /proc/$PPID/task/*/environ | grep -q HIDDEN", "touch new"]));
    p.write("../home/key", "words");
    p.write("../home/.gitconfig", "[user]\nname = A\n");
    const flags = ["--untrusted", "--allow-subprocess"];
    assertWorked(await machine.run(p, [...flags, "go"], { HIDDEN: "1" }), allowed);
    assertWorked(await machine.run(p, [...flags, "--allow-write", "go"], { HIDDEN: "1" }), [...allowed, "touch new"]);
  });

  test(`--confine holds a program to the roots and to what mktemp_dir made ${machine.name}`, linux, async () => {
    const allowed = ["cat src/a", "touch out/b", "echo a > log.txt", "touch $MADE/c"];
    const manifest = 'requires\nbin "try_each"\nread "./src"\nwrite "./out"\nwrite "./log.txt"\nend\n';
    const p = scene(
      `MADE = mktemp_dir\n${trying([...allowed, "cat keep", "touch src/b", "chmod 600 src/a", "touch stray"])}`,
      manifest,
    );
    p.write("src/a", "a");
    assertWorked(await machine.run(p, ["--confine", "go"]), allowed);
  });
}
