// A confined program's terminal, status and end.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { command } from "../../interpreter/_test_run.ts";
import { project } from "../support/mod.ts";
import { openTerminal } from "../support/terminal.ts";
import { CONTAINER_USER, HERE, isRunning, NO_LANDLOCK, onLinux } from "./machines.ts";

const linux = onLinux("bwrap", "setsid", "setpriv", "ps");
let count = 0;

/** A project with a program that leaves a daemon behind, which `word` finds among the processes. */
function withDaemon(source, wrapper = "env -i") {
  const word = `20.${process.pid}${(count += 1)}`;
  const daemon = `#!/bin/sh\n(${wrapper} setsid sleep ${word} </dev/null >/dev/null 2>&1 &)\nsleep 0.3\necho started\nexec sleep "\${1:-0}"`;
  return { word: `sleep ${word}`, p: project({ "bin/daemon": daemon, "commands.perch": source }) };
}

for (const [machine, flag] of [
  [HERE, "--no-network"],
  [HERE, "--confine"],
  [CONTAINER_USER, "--no-write"],
  [NO_LANDLOCK, "--no-write"],
]) {
  test(`a daemon ends with its run under ${flag} ${machine.name}, and a bystander does not`, linux, async (t) => {
    const { p, word } = withDaemon(command("go", "daemon"));
    const running = machine.run(p, [flag, "go"]);
    await sleep(100);
    const bystander = spawn("setpriv", ["--no-new-privs", "sleep", "30"]);
    t.after(() => bystander.kill());
    assert.deepEqual([(await running).stdout, isRunning(word), bystander.signalCode], ["started\n", false, null]);
  });
}

test("a daemon ends with its test", linux, async () => {
  const { p, word } = withDaemon('test "it"\ntest_allow_subprocess\ndaemon\nend\n');
  assert.deepEqual([(await HERE.run(p, ["test"])).status, isRunning(word)], [0, false]);
});

for (const [flags, wrapper] of [
  [[], ""],
  [["--no-network"], "env -i"],
]) {
  test(`a daemon ends with its timeout ${flags.length > 0 ? "when confined" : "in a free run"}`, linux, async () => {
    const body = "try\ntimeout 2s\ndaemon 30\nend\nrescue\nps -A -o args=\nend";
    const { p, word } = withDaemon(command("go", body), wrapper);
    const { stdout } = await HERE.run(p, [...flags, "go"]);
    assert.deepEqual(
      [stdout.startsWith("started\n"), stdout.includes("ps -A"), stdout.includes(word)],
      [true, true, false],
    );
  });
}

test("shell_detached outlives the run, and stays confined", linux, async () => {
  const script = "#!/bin/sh\nwhile [ ! -e go-on ]; do sleep 0.05; done\ntouch ../stray\ntouch done";
  const p = project({
    "bin/later": script,
    "commands.perch": `requires\nbin "later"\nwrite "."\nend\n${command("go", 'shell_detached "later"')}`,
  });
  for (const machine of [HERE, CONTAINER_USER]) {
    assert.equal((await machine.run(p, ["--confine", "go"])).status, 0);
    p.write("go-on", "");
    for (let turn = 0; turn < 400 && !p.exists("done"); turn += 1) await sleep(25);
    assert.deepEqual([p.exists("done"), p.exists("../stray")], [true, false]);
    p.exec("rm", ["done", "go-on"]);
  }
});

test("a status, a signal and a failure to start come through as they do for a free program", linux, async () => {
  const endings = ["sh -c 'exit 7'", "sh -c 'kill -USR2 $$'", "orphan"];
  const body = endings.map((line) => `try\n${line}\nrescue\nprint "\${err.kind} \${err.code}"\nend`).join("\n");
  const p = project({
    "bin/orphan": "#!/no/such/interpreter\n",
    "commands.perch": command("go", `${body}\npipe\nyes\nhead -1\nend`),
  });
  const free = await HERE.run(p, ["go"]);
  assert.match(free.stdout, /^shell_exit_nonzero 7\nshell_signal_killed 140\nbin_not_found.*\ny\n$/);
  assert.deepEqual(await HERE.run(p, ["--no-write", "--no-network", "go"]), free);
});

for (const flags of ["--no-write --no-network", "--confine"]) {
  test(
    `under ${flags} a program prompts on its terminal, and finishes its clean-up after Ctrl-C`,
    onLinux("tmux", "bwrap"),
    async (t) => {
      const script = [
        "#!/bin/sh",
        'printf "name? " >/dev/tty; read name </dev/tty; stty size >/dev/null && echo "hello $name"',
        'trap "sleep 0.5; echo tidied; exit" INT; echo ready; for n in $(seq 300); do sleep 0.1; done',
      ];
      const terminal = openTerminal(
        project({ "bin/asks": script.join("\n"), "commands.perch": command("go", "asks") }),
        `perch ${flags} go`,
      );
      t.after(terminal.close);
      await terminal.waitFor(/name\?/);
      terminal.press("A", "Enter");
      await terminal.waitFor(/hello A\nready/);
      terminal.press("C-c");
      await terminal.waitFor(/status=130/);
      assert.match(terminal.screen(), /tidied$/m);
    },
  );
}
