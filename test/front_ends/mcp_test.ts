import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { PERCH_MCP, project } from "../support/mod.ts";
import { assertEnds, SERVED, SERVED_FILES } from "./_test_served.ts";

async function connect(t, { files = SERVED_FILES, flags = [], options } = {}) {
  const p = project(files);
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [PERCH_MCP, ...flags], cwd: p.dir, env: p.env }),
  );
  t.after(() => client.close());
  const call = async (name, input = {}, options) => {
    const { content, isError, structuredContent } = await client.callTool({ name, arguments: input }, options);
    return { text: content[0].text, isError, report: structuredContent };
  };
  return { p, client, call };
}

const rpc = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const OPENING = [
  rpc(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "raw", version: "1" } }),
  rpc(undefined, "notifications/initialized"),
];
const runLine = (id, command, more) => rpc(id, "tools/call", { name: "perch_run", arguments: { command }, ...more });

test("each public command is a typed tool with hints from the scan", async (t) => {
  const { client, call } = await connect(t);
  const tools = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  const own = ["list", "run", "check", "scan", "simulate", "test"].map((name) => `perch_${name}`);
  assert.deepEqual(Object.keys(tools), [
    ...own,
    "greet",
    "each",
    "forward",
    "wander",
    "look",
    "drain",
    "linger",
    "flood",
    "on_mac",
  ]);
  const { properties, required } = tools.greet.inputSchema;
  assert.deepEqual(required, ["who"]);
  assert.deepEqual(
    [properties.times.type, properties.times.default, properties.tone.enum],
    ["integer", 1, ["warm", "dry"]],
  );
  assert.equal(tools.each.inputSchema.properties.items.type, "array");
  assert.deepEqual(tools.greet.annotations, { readOnlyHint: true, destructiveHint: false, openWorldHint: false });
  assert.deepEqual(tools.flood.annotations, { readOnlyHint: false, destructiveHint: true, openWorldHint: true });
  const { text } = await call("perch_list");
  assert.match(text, /greet: Say hello\n {2}who \(string, required\): Whom to greet/);
  assert.doesNotMatch(text + JSON.stringify(tools), /hidden|test_greeting|plain-words/);
});

test("values reach a command as they are, and bad ones are errors", async (t) => {
  const { call } = await connect(t);
  assert.equal((await call("greet", { who: "--times=9 é", loud: true })).text, "hello --times=9 é x1 true warm\n");
  assert.equal((await call("perch_run", { command: "each", args: { items: ["a b", "-c"] } })).text, "[a b]\n[-c]\n");
  assert.equal((await call("forward", { proxy_args: ["a b", "--help"] })).text, "<a b><--help>");
  for (const input of [{}, { who: "a", times: "x" }, { who: "a", tone: "cold" }, { who: ["a"] }, { "who=a": "" }]) {
    const { text, isError } = await call("greet", input);
    assert.ok(isError && text.includes("bad_argument"), text);
  }
});

test("private commands, tests and the catch cannot be reached", async (t) => {
  const { call } = await connect(t);
  for (const command of ["hidden", "test_greeting", "anything", "--help"]) {
    for (const tool of ["perch_run", "perch_simulate"]) {
      const { text, isError } = await call(tool, { command });
      assert.ok(isError && text.includes("command_not_found") && !text.includes("reached"), text);
    }
    await assert.rejects(call(command), /Unknown tool/);
  }
});

test("a run leaves nothing behind, its exit is its own, and it cannot read the protocol", async (t) => {
  const { call } = await connect(t);
  assert.deepEqual(await call("wander"), { text: "leaving\nexit status 7\n", isError: true, report: undefined });
  const [drained, looked] = await Promise.all([call("drain"), call("look")]);
  assert.deepEqual([drained.text, looked.text], ["drained\n", "work:\n"]);
});

test("output is capped, keeping its start and its end", async (t) => {
  const { text } = await (await connect(t)).call("flood");
  assert.ok(text.length < 140_000);
  assert.match(text, /^1\n2\n[^]*\[output truncated: \d+ characters left out\][^]*\n1000000\n$/);
});

test("progress arrives while a command runs, and a cancel ends its process", async (t) => {
  const { call } = await connect(t);
  const cancel = new AbortController();
  const onprogress = ({ message }) => cancel.abort(message);
  await assert.rejects(call("linger", {}, { onprogress, signal: cancel.signal }));
  await assertEnds(cancel.signal.reason);
  assert.equal((await call("look")).isError, false);
});

test("progress is rationed after a flood, but does not fall silent", async (t) => {
  const files = "command go\ndo\nseq 1 20000\nsleep 1.2\nprint alive\nsleep 0.2\nend\nend\n";
  const messages = [];
  await (await connect(t, { files })).call("go", {}, { onprogress: ({ message }) => messages.push(message) });
  assert.ok(messages.length < 5000);
  assert.equal(messages.at(-1), "alive");
});

test("a command's hints cover the hooks that fire for it", async (t) => {
  const files = `hooks\nbefore print note\nend\ncommand note\nprivate\ndo\ntouch "seen"\nend\nend
command go\ndo\nprint hi\nend\nend\n`;
  const { tools } = await (await connect(t, { files })).client.listTools();
  assert.deepEqual(tools.at(-1).annotations, { readOnlyHint: false, destructiveHint: true, openWorldHint: false });
});

test("while the file is gone, perch's own tools stay and say so", async (t) => {
  const { p, client, call } = await connect(t);
  await client.listTools();
  rmSync(`${p.dir}/commands.perch`);
  assert.equal((await call("perch_check")).text, "error[file_not_found]: commands.perch is no longer there\n");
  assert.equal((await client.listTools()).tools.at(-1).name, "perch_test");
});

test("the policy flags hold, and loopback is closed unless it is opened", async (t) => {
  const server = createServer((_, response) => response.end("served")).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const files = `${SERVED}command get\ndo\nx = http_get "http://127.0.0.1:${server.address().port}/"\nprint "\${x}"\nend\nend\n`;
  const closed = await connect(t, { files, flags: ["--no-subprocess"] });
  assert.match((await closed.call("flood")).text, /cap_subprocess_denied/);
  assert.match((await closed.call("get")).text, /http_ssrf_blocked/);
  assert.equal((await (await connect(t, { files, flags: ["--allow-private-ips"] })).call("get")).text, "served\n");
});

test("an agent can verify its own edit", async (t) => {
  const { p, client, call } = await connect(t);
  await client.listTools();
  const changed = new Promise((resolve) => client.setNotificationHandler("notifications/tools/list_changed", resolve));
  p.write("commands.perch", "command broken\n");
  const checked = await call("perch_check");
  assert.deepEqual([checked.isError, checked.report.diagnostics[0].code], [true, "syntax"]);
  await changed;
  assert.match((await call("perch_scan")).text, /error\[syntax\]/);

  p.write(
    "commands.perch",
    'command perch_run\n    do\n        git status\n    end\nend\ntest "sums"\n    assert_eq 1 2\nend\n',
  );
  assert.equal((await call("perch_check")).isError, false);
  assert.equal((await client.listTools()).tools.at(-1).name, "run_perch_run");
  assert.deepEqual((await call("perch_scan")).report.inferred.exec_bins, ["git"]);
  assert.equal((await call("perch_simulate", { host: { bins: [] } })).report.runs[0].verdict, "WILL_FAIL");
  const tested = await call("perch_test");
  assert.deepEqual([tested.isError, tested.report.failed], [true, 1]);
});

test("a client that negotiates the newest protocol is served too", async (t) => {
  const { p, client, call } = await connect(t, { options: { versionNegotiation: { mode: "auto" } } });
  assert.notEqual(client.getNegotiatedProtocolVersion(), "2025-11-25");
  await client.listTools();
  p.write("commands.perch", SERVED.replace("hello ${who}", "bye ${who}"));
  assert.match((await call("greet", { who: "you" })).text, /^bye you/);
});

test("raw lines are all answered, though input closes after the last and one is damaged", () => {
  const p = project(`${SERVED}command slow\ndo\nexec sleep 0.3\nprint late\nend\nend\n`);
  const lines = [...OPENING, "{not json", rpc(2, "tools/list"), runLine(3, "slow", { _meta: { progressToken: "p" } })];
  const { status, stdout } = p.exec(process.execPath, [PERCH_MCP, "-f", "commands.perch"], { input: lines.join("\n") });
  const messages = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const result = (id) => messages.find((message) => message.id === id).result;
  assert.equal(status, 0);
  assert.equal(result(1).protocolVersion, "2025-06-18");
  assert.equal(result(2).tools[0].name, "perch_list");
  assert.deepEqual(result(3), { content: [{ type: "text", text: "late\n" }], isError: false });
  assert.deepEqual(messages.at(-2).params, { progressToken: "p", progress: 1, message: "late" });
});

for (const [how, leave] of [
  ["closes its input", (child) => child.stdin.end()],
  ["sends SIGTERM", (child) => child.kill()],
]) {
  test(`a client that ${how} leaves no process running`, async () => {
    const { child, done, waitFor } = project(SERVED_FILES).start(["--mcp"]);
    child.stdin.write(`${[...OPENING, runLine(2, "linger", { _meta: { progressToken: 1 } })].join("\n")}\n`);
    const [announcement] = await waitFor(/pid \d+/);
    leave(child);
    assert.equal((await done).status, 0);
    await assertEnds(announcement);
  });
}

test("a file that does not load is an error at the start", () => {
  const { status, stdout, stderr } = project("command broken\n").exec(process.execPath, [PERCH_MCP]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /error\[syntax\]/);
});

test("confirm is refused unless the server was started with --yes, and each call runs its dependencies", async (t) => {
  const files = 'command base = print "base"\ncommand wipe\nneeds base\nconfirm "Wipe it?"\nprint "wiped"\nend\n';
  const refused = await (await connect(t, { files })).call("wipe");
  assert.equal(refused.isError, true);
  assert.match(refused.text, /^base\nerror\[not_confirmed\]/);
  const { call } = await connect(t, { files, flags: ["--yes"] });
  assert.deepEqual([(await call("wipe")).text, (await call("wipe")).text], ["base\nwiped\n", "base\nwiped\n"]);
});
