import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { WebSocket } from "ws";
import { assertEnds } from "./_test_served.ts";
import { serve } from "./_test_web.ts";

async function statusOf(url, options, body) {
  const [response] = await once(request(url, options).end(body), "response");
  response.resume();
  return response.statusCode;
}

async function readUntil(response, pattern) {
  const reader = response.body.getReader();
  let text = "";
  while (!pattern.test(text)) text += Buffer.from((await reader.read()).value).toString();
  return text;
}

test("every route needs the token, and refuses a foreign Host or Origin", async (t) => {
  const { origin, url, headers } = await serve(t, { flags: ["--token", "sesame"] });
  const names = [
    "program",
    "exec",
    "check",
    "source",
    "scan",
    "scan.html",
    "simulate",
    "test",
    "revision",
    "command_line",
    "nothing",
  ];
  for (const path of ["/", ...names.map((name) => `/api/${name}`)]) {
    const attempts = [
      {},
      { authorization: "Bearer wrong" },
      { ...headers, host: "rebound.example" },
      { ...headers, origin: "http://other.example" },
      { ...headers, origin: "null" },
    ];
    const statuses = await Promise.all(attempts.map((each) => statusOf(origin + path, { headers: each })));
    assert.deepEqual(statuses, [401, 401, 403, 403, 403], path);
  }
  assert.match(url, /token=sesame$/);
  assert.equal(await statusOf(url), 200);
});

test("a bad request gets its own status, and the server goes on", async (t) => {
  const { origin, headers, api } = await serve(t);
  const post = (body, more) =>
    statusOf(`${origin}/api/exec`, { method: "POST", headers: { ...headers, ...more } }, body);
  const huge = JSON.stringify({ command: "greet", args: { who: "x".repeat(2 ** 20) } });
  assert.deepEqual([await post(huge), await post(huge, { "transfer-encoding": "chunked" })], [413, 413]);
  for (const body of [
    "{",
    "[]",
    "null",
    "{}",
    '{"command":"look","allow_bins":[]}',
    '{"command":"look","args":{"x":1}}',
  ]) {
    assert.equal(await post(body), 400, body);
  }
  for (const command of ["hidden", "test_greeting", "anything"]) {
    for (const path of ["/api/exec", "/api/simulate"]) assert.equal((await api(path, { command })).status, 404);
  }
  assert.deepEqual([(await api("/api/exec")).status, (await api("/api/nothing")).status], [405, 404]);
});

test("/api/program describes the public commands, and no route shows a secret", async (t) => {
  const { api, json } = await serve(t);
  const program = await json("/api/program");
  assert.deepEqual(
    [program.name, program.description, program.version, program.catch],
    ["shop", "Chores for the shop", "1.2.0", true],
  );
  assert.deepEqual(program.globals, { API_TOKEN: "***", DATABASE: "***", REGION_NAME: "${REGION}" });
  assert.deepEqual(program.commands[0].args[1], {
    name: "times",
    type: "int",
    description: "",
    default: 1,
    has_default: true,
    optional: false,
    index: null,
    rest: false,
    choices: null,
    secret: false,
  });
  assert.doesNotMatch(JSON.stringify(program), /hidden|test_greeting/);
  for (const path of ["program", "source", "scan", "scan.html"]) {
    assert.doesNotMatch(await (await api(`/api/${path}`)).text(), /plain-words/, path);
  }
});

test("/api/exec streams a run, and runs share nothing", async (t) => {
  const { exec } = await serve(t);
  const brief = async (body) => (await exec(body)).map(({ kind, msg }) => `${kind} ${msg}`);
  assert.deepEqual(await brief({ command: "greet", args: { who: "é", times: 2 } }), [
    "status started",
    "out hello é x2 false warm",
    "status ok",
  ]);
  assert.deepEqual(await brief({ command: "wander" }), ["status started", "err leaving", "status error"]);
  assert.deepEqual(await brief({ command: "look" }), ["status started", "out work:", "status ok"]);
  const flood = await exec({ command: "flood" });
  assert.deepEqual([flood.at(-2).msg, flood.at(-1).msg], ["[output truncated at 4 MiB; the run goes on]", "ok"]);
});

test("/api/program masks a secret inside a value", async (t) => {
  const files = String.raw`QUERY = "https://a.example/?page=2&access_token=plain-words"
HEADER = "Authorization: Bearer plain-words"
FLAGS = "-v --db-password=plain-words"
BODY = "{\"apiKey\": \"plain-words\"}"
OPEN = "https://a.example/?page=2&token=${"${TOKEN}"}"
`;
  const { OPEN, ...secret } = (await (await serve(t, { files })).json("/api/program")).globals;
  assert.deepEqual(secret, { QUERY: "***", HEADER: "***", FLAGS: "***", BODY: "***" });
  assert.equal(OPEN, "https://a.example/?page=2&token=${TOKEN}");
});

test("neither one long line nor a long error passes the cap, and an error comes as lines of its own", async (t) => {
  const files = `command long\ndo\nx = read_file "big"\nprint x\nfail x\nend\nend
command half\ndo\nshell "printf oops >&2; exit 3"\nend\nend\n`;
  const { api, exec } = await serve(t, { files: { "commands.perch": files, big: "x".repeat(9e6) } });
  const text = await (await api("/api/exec", { command: "long" })).text();
  assert.ok(text.length < 4.1 * 2 ** 20, `${text.length} characters`);
  assert.match(text.slice(-20_000), /output truncated[^]*error\[user_fail\][^]*"msg":"error"/);
  const lines = (await exec({ command: "half" })).map(({ msg, partial }) => (partial ? msg : `${msg}|`));
  assert.match(lines.join(""), /^started\|oops\|error\[shell_exit_nonzero\][^\n]*\|error\|$/);
});

test("a disconnect also ends what an earlier op left in the background", async (t) => {
  const files = 'command go\ndo\nshell "sleep 60 >/dev/null 2>&1 & echo pid $!"\nprint waiting\nsleep 60\nend\nend\n';
  const leave = new AbortController();
  const response = await (await serve(t, { files })).api("/api/exec", { command: "go" }, leave.signal);
  const announcement = await readUntil(response, /waiting/);
  leave.abort();
  await assertEnds(announcement);
});

test("a request's lists narrow the policy and never widen it", async (t) => {
  const { exec } = await serve(t, { flags: ["--allow-bin=cat"] });
  const text = async (body) => JSON.stringify(await exec(body));
  assert.match(await text({ command: "drain" }), /drained/);
  assert.match(await text({ command: "drain", allow_bin: ["seq"] }), /shell_bin_not_allowed/);
  assert.match(await text({ command: "flood", allow_bin: ["seq"] }), /shell_bin_not_allowed/);
  assert.match(await text({ command: "look", env_only: [] }), /env_not_permitted/);
});

test("a disconnect ends that run's process, and a signal ends the rest", async (t) => {
  const { api, child, done } = await serve(t);
  const leave = new AbortController();
  const left = await readUntil(await api("/api/exec", { command: "linger" }, leave.signal), /pid \d+"/);
  const stayed = await readUntil(await api("/api/exec", { command: "linger" }), /pid \d+"/);
  leave.abort();
  await assertEnds(left);
  assert.ok(process.kill(Number(/pid (\d+)/.exec(stayed)[1]), 0));
  child.kill("SIGINT");
  await done;
  await assertEnds(stayed);
});

test("the reports follow the file as it is edited", async (t) => {
  const { p, api, json } = await serve(t);
  const verdict = async (body) => (await json("/api/simulate", { command: "on_mac", ...body })).report.runs[0].verdict;
  assert.deepEqual(
    [await verdict({ env: { os: "darwin" } }), await verdict({ fixture: '{"os":"linux"}' })],
    ["WILL_RUN", "WILL_FAIL"],
  );
  assert.equal((await json("/api/test", {})).report.passed, 1);
  p.write("commands.perch", 'command a\n    do\n        print "${REGION}"\n    end\nend\n');
  assert.deepEqual(await json("/api/check"), { ok: true, errors: 0, warnings: 0, issues: [] });
  assert.deepEqual(
    [
      (await json("/api/simulate", { env: { env_only: true } })).ok,
      (await json("/api/simulate", { env: { env_only: true, REGION: "x" } })).ok,
    ],
    [false, true],
  );
  const { risk, capabilities, recommended } = await json("/api/scan");
  assert.deepEqual([risk.level, capabilities.env, recommended], ["low", ["REGION"], ["--untrusted", "--env=REGION"]]);
  p.write("commands.perch", "command broken\n");
  assert.match((await json("/api/check")).issues[0].where, /^commands\.perch:1:/);
  assert.equal((await api("/api/scan")).status, 422);
  rmSync(`${p.dir}/commands.perch`);
  const gone = await api("/api/check");
  assert.deepEqual([gone.status, (await gone.json()).error], [422, "commands.perch is no longer there"]);
});

test("a port that is taken is a clear error", async (t) => {
  const { p, origin } = await serve(t);
  const { status, stderr } = await p.start(["--server", "--port", new URL(origin).port]).done;
  assert.equal(status, 1);
  assert.match(stderr, /the port is in use/);
});

test("a WebSocket needs the token and the page's origin, and closing it ends its run", async (t) => {
  const { url, origin } = await serve(t);
  const open = (path, options) => new WebSocket(origin.replace("http", "ws") + path, options);
  const { search } = new URL(url);
  for (const [path, options, status] of [
    ["/api/exec", {}, 401],
    ["/api/test?token=wrong", {}, 401],
    [`/api/exec${search}`, { origin: "http://other.example" }, 403],
    [`/api/exec${search}`, { headers: { host: "rebound.example" } }, 403],
    [`/api/scan${search}`, {}, 400],
  ]) {
    const [error] = await once(open(path, options), "error");
    assert.match(error.message, new RegExp(`response: ${status}`), path);
  }
  const socket = open(`/api/exec${search}`, { origin });
  await once(socket, "open");
  socket.send('{"command":"linger"}');
  const announcement = await new Promise((resolve) =>
    socket.on("message", (data) => (/pid \d+/.test(data) ? resolve(String(data)) : socket.send("next"))),
  );
  socket.close();
  await assertEnds(announcement);
});

test("a client that offers HTTP/2 is served as any other", async (t) => {
  const { origin, headers } = await serve(t);
  const offer = { method: "POST", headers: { ...headers, connection: "Upgrade", upgrade: "h2c" } };
  assert.equal(await statusOf(`${origin}/api/exec`, offer, '{"command":"look"}'), 200);
  assert.equal(await statusOf(`${origin}/api/exec`, offer, '{"command":"hidden"}'), 404);
});

test("/api/simulate takes the flags that describe a host, and none that names a file", async (t) => {
  const { p, api, json } = await serve(t);
  p.write("host.json", "{}");
  assert.equal((await json("/api/simulate", { command: "on_mac", flags: ["--sim-os=linux"] })).ok, false);
  for (const flag of ["--sim-file=host.json", "--allow-shell", "--sim-env=1"])
    assert.equal((await api("/api/simulate", { flags: [flag] })).status, 400, flag);
});
