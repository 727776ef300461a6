import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPrints, command, isAlive, run, until, workspace } from "./_test_run.ts";

const BUSY = 'rows = repeat "x\\n" 100000\nfor_each rows a\nfor_each rows b\nc = upper b\nend\nend';

/** Starts a body, and aborts with SIGINT once the file `ready` is there. */
async function interrupted(space, source, options = {}) {
  const controller = new AbortController();
  const running = space.run(source, { signal: controller.signal, ...options });
  await until(() => space.exists("ready"));
  controller.abort("SIGINT");
  return running;
}

test("a timeout interrupts a loop of pure ops", async () => {
  assert.equal((await run(`timeout 30ms\n${BUSY}\nend`)).kind, "timeout_exceeded");
});

test("nothing runs after an op that has blocked past the limit", async () => {
  const { kind, stdout } = await run('big = repeat "ab" 20000000\ntimeout 1ms\nx = sha256 big\nprint "late"\nend');
  assert.deepEqual([kind, stdout], ["timeout_exceeded", ""]);
});

test("no rescue, retry, chain or longer limit outlives a timeout", async () => {
  const inner =
    'timeout 1h\nretry 5\ntry\nexec sleep 60 || exec echo chain\nrescue\nprint "rescued"\nfinally\nsleep 10ms\nprint "tidied"\nend\nend\nend';
  await assertPrints(
    `try\ntimeout 200ms\n${inner}\nend\nrescue\nprint "\${err.kind}"\nend`,
    "tidied\ntimeout_exceeded\n",
  );
});

test("a limit longer than a timer can hold does not fire at once", async () => {
  await assertPrints('timeout 9999h\nsleep 10ms\nprint "done"\nend', "done\n");
});

test("a signal runs finally, then on_signal, and no exit hides it", async () => {
  const body = 'try\ntouch "ready"\nsleep 60\nrescue\nprint "rescued"\nfinally\nprint "finally"\nend';
  const { status, kind, stdout } = await interrupted(
    workspace(),
    command("go", body, "on_signal tidy") + command("tidy", 'print "handler"\nexit 0'),
  );
  assert.deepEqual([status, kind, stdout], [130, "signal_received", "finally\nhandler\n"]);
});

test("on_signal does not run after a timeout", async () => {
  const { stdout, status } = await run(
    command("go", "sleep 60", "on_signal tidy") + command("tidy", 'print "handler"'),
    { flags: { maxRuntimeSeconds: 0.02 } },
  );
  assert.deepEqual([status, stdout], [1, ""]);
});

test("a program gets the signal itself first, and may tidy up", async () => {
  const space = workspace({
    "bin/polite": "#!/bin/sh\ntrap 'echo INT > got; exit 0' INT\n: > ready\nwhile :; do sleep 0.05; done",
  });
  assert.equal((await interrupted(space, "polite")).status, 130);
  assert.equal(space.read("got"), "INT\n");
});

const STUBBORN =
  "#!/bin/sh\ntrap '' INT TERM\n(sleep 600 & echo $! > orphan)\nsetsid sleep 600 &\necho $! > leaver\n: > ready\nwait";

test("a tree that ignores the signal is killed, with its orphans and those that left its group", async () => {
  const space = workspace({ "bin/stubborn": STUBBORN });
  await interrupted(space, "stubborn");
  assert.deepEqual([isAlive(space.read("orphan")), isAlive(space.read("leaver"))], [false, false]);
});

test("force gives up on finally", async () => {
  const [space, force] = [workspace(), new AbortController()];
  const running = interrupted(
    space,
    'try\ntouch "ready"\nsleep 60\nfinally\ntouch "tidying"\nsleep 5\nprint "finished"\nend',
    { force: force.signal },
  );
  await until(() => space.exists("tidying"));
  force.abort("SIGINT");
  assert.deepEqual([(await running).status, (await running).stdout], [130, ""]);
});

test("finally gets ten seconds after an interruption, and no more", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const [space, controller] = [workspace(), new AbortController()];
  const running = space.run('try\ntouch "a"\nsleep 60\nfinally\nsleep 9\ntouch "b"\nsleep 2\ntouch "c"\nend', {
    signal: controller.signal,
  });
  const settle = async () => {
    for (let turn = 0; turn < 20; turn += 1) await new Promise(setImmediate);
  };
  for (const act of [
    () => controller.abort(),
    () => context.mock.timers.tick(9000),
    () => context.mock.timers.tick(1001),
  ]) {
    await settle();
    act();
  }
  assert.deepEqual([(await running).status, space.exists("b"), space.exists("c")], [143, true, false]);
});

test("not even an assignment runs after a slow op on a small value has passed the limit", async () => {
  const late = 'timeout 5ms\nx = upper "a"\nb = regex_replace "(a|b)(a|b)" s "$2$1"\nwhen = "late"\nend';
  const body = `s = repeat "ab" 30000\nwhen = "early"\ntry\n${late}\nrescue\nprint "\${err.kind} \${when}"\nend`;
  assert.equal((await run(body)).stdout, "timeout_exceeded early\n");
});

test("a signal ends a loop of pure assignments", async () => {
  const { kind } = await interrupted(workspace(), `touch "ready"\n${BUSY}`);
  assert.equal(kind, "signal_received");
});
