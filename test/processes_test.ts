// Whole processes: on a pseudo-terminal, which `script` provides, under a flood of output, and under Deno.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { command, isAlive, until } from "../interpreter/_test_run.ts";
import { needs, PERCH, project, ROOT } from "./support/mod.ts";

const onLinux = { skip: process.platform !== "linux" || needs("script").skip, timeout: 180_000 };

function onTerminal(p, flags = "") {
  const child = spawn("script", ["-qec", `exec '${process.execPath}' '${PERCH}' ${flags} go`, "/dev/null"], {
    cwd: p.dir,
    env: p.env,
  });
  let screen = "";
  child.stdout.on("data", (text) => (screen += text));
  return {
    type: (keys) => child.stdin.write(keys),
    screen: () => screen,
    status: once(child, "close").then(([status]) => status),
  };
}

test("a program keeps the terminal, and can prompt on it", onLinux, async () => {
  const prompt =
    '#!/bin/sh\n[ -t 0 ] && [ -t 2 ] || exit 9\nprintf "name? " > /dev/tty\nread name < /dev/tty\necho "$name"';
  const terminal = onTerminal(
    project({
      "commands.perch": command("go", 'timeout 1h\nx = prompt\nend\nprint "hello ${x}"'),
      "bin/prompt": prompt,
    }),
  );
  await until(() => terminal.screen().includes("name?"));
  terminal.type("ada\n");
  assert.equal(await terminal.status, 0);
  assert.match(terminal.screen(), /hello ada/);
});

test("Ctrl-C reaches a program once, is not rescued, and runs finally", onLinux, async () => {
  const p = project({
    "commands.perch": command(
      "go",
      'try\npolite\nrescue\ntouch "rescued"\nfinally\nexec touch tidied\nend\ntouch "after"',
    ),
    "bin/polite":
      "#!/bin/sh\ntrap 'echo INT >> got; left=2' INT\n: > ready\nleft=1000\nwhile [ $((left -= 1)) -gt 0 ]; do sleep 0.05; done\nexit 1",
  });
  const terminal = onTerminal(p);
  await until(() => p.exists("ready"));
  terminal.type("\x03");
  assert.equal(await terminal.status, 130);
  assert.deepEqual(
    [p.read("got"), p.exists("tidied"), p.exists("rescued"), p.exists("after")],
    ["INT\n", true, false, false],
  );
});

test("a timeout on a terminal ends a program's orphans too", onLinux, async () => {
  const p = project({
    "commands.perch": command("go", "timeout 1s\nstall\nend"),
    "bin/stall": "#!/bin/sh\n(trap '' HUP; sleep 600 & echo $! > orphan)\nsleep 600",
  });
  assert.equal(await onTerminal(p).status, 1);
  assert.equal(isAlive(p.read("orphan")), false);
});

test("a second Ctrl-C kills a program that ignores the first", onLinux, async () => {
  const p = project({
    "commands.perch": command("go", "stubborn"),
    "bin/stubborn": "#!/bin/sh\ntrap ': > got' INT\ntrap '' HUP\necho $$ > pid\nwhile :; do sleep 0.05; done",
  });
  const terminal = onTerminal(p);
  for (const file of ["pid", "got"]) {
    await until(() => p.exists(file));
    terminal.type("\x03");
  }
  assert.equal(await terminal.status, 130);
  assert.equal(isAlive(p.read("pid")), false);
});

test(
  "after Ctrl-C neither a program nor finally is held to the grace, and perch says that it waits",
  onLinux,
  async () => {
    const p = project({
      "commands.perch": command("go", 'try\nshell "tidy; true"\nfinally\nsleep 300ms\ntouch "finished"\nend'),
      "bin/tidy":
        "#!/bin/sh\ntrap 'echo INT >> got' INT TERM\n: > ready\nuntil [ -e enough ]; do sleep 0.05; done\n: > tidied",
    });
    const terminal = onTerminal(p, "--grace 0.01");
    await until(() => p.exists("ready"));
    terminal.type("\x03");
    await until(() => terminal.screen().includes("A second Ctrl-C kills"));
    p.write("enough", "");
    assert.equal(await terminal.status, 130);
    assert.deepEqual([p.read("got"), p.exists("tidied"), p.exists("finished")], ["INT\n", true, true]);
  },
);

test("one Ctrl-C is enough for a script whose background job cannot hear it", onLinux, async () => {
  const p = project(command("go", 'shell "sleep 600 & echo $! > job; : > ready; sleep 600"'));
  const terminal = onTerminal(p);
  await until(() => p.exists("ready"));
  terminal.type("\x03");
  assert.deepEqual([await terminal.status, isAlive(p.read("job"))], [130, false]);
});

test("a gigabyte of a test's output keeps perch under 150 MiB", onLinux, () => {
  const flood = "#!/bin/sh\nhead -c 1000000000 /dev/zero\ngrep VmHWM /proc/$PPID/status > peak";
  const p = project({
    "commands.perch": 'test "flood"\ntest_timeout 110\ntest_allow_subprocess\ntest_keep_cwd\nflood\nend',
    "bin/flood": flood,
  });
  assert.equal(p.run(["test"]).status, 0);
  assert.ok(Number(/\d+/.exec(p.read("peak"))) < 150 * 1024, p.read("peak"));
});

test("a program that dies on perch's closed output ends the run quietly", () => {
  const { stdout, stderr } = project(command("go", "exec yes")).exec("sh", [
    "-c",
    `'${process.execPath}' '${PERCH}' go | head -n 1`,
  ]);
  assert.deepEqual([stdout, stderr], ["y\n", ""]);
});

test("under Deno, captures, pipes and timeouts work as under Node", () => {
  const body =
    'x = pipe\nyes\nhead -n 1\nend\ntry\ntimeout 200ms\ny = shell_output "sleep 600"\nend\nrescue\nprint "${x} ${err.kind}"\nend';
  const { stdout, stderr } = project(command("go", body)).exec(join(ROOT, "node_modules/.bin/deno"), [
    "run",
    "-A",
    PERCH,
    "go",
  ]);
  assert.deepEqual([stdout, stderr], ["y timeout_exceeded\n", ""]);
});
