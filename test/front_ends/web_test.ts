import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { project } from "../support/mod.ts";
import { assertEnds, SERVED, SERVED_FILES } from "./_test_served.ts";

async function serve(t, { files = SERVED_FILES, flags = [] } = {}) {
  const p = project(files);
  const server = p.start(["--server", "--port=0", ...flags], { env: { REGION: "plain-words-4" } });
  t.after(() => (server.child.kill(), server.done));
  const [url, origin, token] = await server.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\/\?token=(\S+)(?=\n)/);
  const headers = { authorization: `Bearer ${token}` };
  const api = (path, body, signal) =>
    fetch(origin + path, { headers, signal, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  const json = async (path, body) => (await api(path, body)).json();
  const exec = async (body) =>
    (await (await api("/api/exec", body)).text())
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { ...server, p, url, origin, headers, api, json, exec };
}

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
  const names = ["program", "exec", "check", "source", "scan", "scan.html", "simulate", "test", "nothing"];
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

test("the page runs and stops commands by keyboard alone", NEEDS_BROWSER, async (t) => {
  const { url, origin } = await serve(t);
  const { page, trouble, requests } = await openPage(url);
  await page.getByRole("heading", { name: "greet" }).waitFor();
  const choose = async (name) => {
    await page.keyboard.press("/");
    await page.keyboard.press("Control+A");
    await page.keyboard.type(`${name}\n`);
  };
  await choose("greet");
  await page.keyboard.type("<img src=x onerror=alert(1)>");
  for (const key of ["Tab", "3", "Tab", "Space", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("log").getByText("hello <img src=x onerror=alert(1)> x3 true warm").waitFor();
  await page.getByText(/done in/).waitFor();
  await page.getByRole("button", { name: "Run", exact: true }).focus();
  await choose("linger");
  await page.keyboard.press("Enter");
  const announcement = await page.getByText(/pid \d+/).innerText();
  await page.keyboard.press("Escape");
  await page.getByText("stopped").waitFor();
  await assertEnds(announcement);
  assert.deepEqual([trouble, requests.filter((each) => !each.startsWith(origin))], [[], []]);
});

test("the page opens the command that was named, and keeps its place", NEEDS_BROWSER, async (t) => {
  const files = `command wipe\ndescription "Clean up after a ship"\ndo\nend\nend\ncommand shipyard\ndo\nend\nend
command ship\narg to\ntype string\nchoices "east" "west"\nend\ndo\nprint "gone \${to}"\nend\nend\n`;
  const { page, trouble } = await openPage((await serve(t, { files })).url);
  await page.getByRole("heading", { name: "wipe" }).waitFor();
  await page.keyboard.type("/ship\nw\n");
  await page.getByRole("log").getByText("gone west").waitFor();
  await page.getByText(/done in/).waitFor();

  await page.getByRole("button", { name: "shipyard" }).focus();
  await page.evaluate("document.querySelector('h1').remove(); dispatchEvent(new Event('focus'))");
  await page.locator("h1").waitFor();
  assert.equal(await page.evaluate("document.activeElement.textContent"), "shipyard");
  await page.reload();
  await page.getByRole("heading", { name: /^ship / }).waitFor();
  assert.deepEqual(trouble, []);
});

test("the page shows the scan, the check, live verdicts and tests", NEEDS_BROWSER, async (t) => {
  const faulty = 'command typo\n    do\n        print "<script>alert(1)</script> ${nmae}"\n    end\nend\n';
  const { url } = await serve(t, { files: SERVED + faulty });
  const { page, trouble } = await openPage(url, { colorScheme: "dark" });
  const panel = page.getByRole("tabpanel");
  await page.getByRole("tab", { name: "Run" }).focus();
  await page.keyboard.press("ArrowRight");
  await panel.getByRole("heading", { name: "argument-passthrough" }).waitFor();
  await page.keyboard.press("ArrowRight");
  assert.match(await panel.locator(".line.high").innerText(), /<script>alert\(1\)/);
  await page.keyboard.press("ArrowRight");
  await panel.getByLabel("Command").selectOption("on_mac");
  await panel.getByLabel("OS", { exact: true }).selectOption("linux");
  await panel.locator("details:only-child > summary", { hasText: "WILL_FAIL" }).waitFor();
  await panel.getByLabel("OS", { exact: true }).selectOption("darwin");
  await panel.locator("details:only-child > summary", { hasText: "WILL_RUN" }).waitFor();
  await page.getByRole("tab", { name: "Tests" }).click();
  await panel.getByRole("button", { name: "Run tests" }).click();
  await panel.getByText("1 passed, 0 failed").waitFor();
  assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(15, 19, 24)");
  assert.deepEqual(trouble, []);
});
