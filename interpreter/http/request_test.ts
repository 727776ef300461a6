// Every name here is resolved by the test, to loopback or not at all.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { checkAddresses } from "./addresses.ts";
import { withProgress } from "./progress.ts";
import { proxyExceptions, proxyFor } from "./proxy.ts";
import { request } from "./request.ts";
import { readBody } from "./response.ts";

const unresolvable = () => Promise.reject(new Error("no such name"));

function get(url, scope = {}, details = {}) {
  const defaults = { flags: {}, signal: new AbortController().signal, headers: new Map(), startEnv: {}, permit() {} };
  const whole = { ...defaults, resolver: async () => ["127.0.0.1"], ...scope };
  return request(whole, { url, ...details }, async (response) => String(await readBody(response)));
}

/** Redirects to the `to` parameter, hangs at `/hang`, and otherwise says what it was asked. */
async function serve(t) {
  const seen = [];
  const server = createServer(({ url, headers }, response) => {
    seen.push(url);
    const to = new URL(url, "http://server").searchParams.get("to");
    if (to) response.writeHead(302, { location: to }).end();
    else if (url === "/hang") response.write("a start");
    else response.end(`${headers.host} ${url} ${headers["proxy-authorization"] ?? ""}`.trim());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, seen, port: server.address().port };
}

test("request() looks a name up once and connects to that answer", async (t) => {
  const { port } = await serve(t);
  const resolver = t.mock.fn(async () => ["127.0.0.1"]);
  assert.equal(await get(`http://app.test:${port}/x`, { resolver }), `app.test:${port} /x`);
  assert.equal(resolver.mock.callCount(), 1);
  await assert.rejects(get(`http://app.test:${port}`, { resolver: unresolvable }), {
    kind: "http_dns_failed",
    message: /no such name/,
  });
});

test("request() shows every hop to the gate before it connects", async (t) => {
  const { port, seen } = await serve(t);
  const asked = [];
  const permit = ({ host, hop }) => {
    asked.push([host, hop]);
    if (host === "c.test") throw new Error("refused");
  };
  await assert.rejects(get(`http://a.test:${port}/?to=//b.test:${port}/?to=//c.test:${port}/`, { permit }), /refused/);
  assert.deepEqual(asked, [
    ["a.test", false],
    ["b.test", true],
    ["c.test", true],
  ]);
  assert.equal(seen.length, 2);
});

test("request() judges a name by its addresses, with a proxy too", async (t) => {
  const { port, seen } = await serve(t);
  for (const startEnv of [{}, { HTTP_PROXY: `127.0.0.1:${port}` }]) {
    const scope = { startEnv, flags: { untrusted: true } };
    await assert.rejects(get(`http://app.test:${port}`, scope), {
      kind: "http_ssrf_blocked",
      message: /app.test \(127.0.0.1\)/,
    });
    await assert.rejects(get(`http://app.test:${port}`, { ...scope, resolver: unresolvable }), {
      kind: "http_dns_failed",
    });
  }
  assert.deepEqual(seen, []);
});

test("checkAddresses() refuses a host if any one of its addresses is closed", () => {
  assert.throws(() => checkAddresses({}, "h", ["8.8.8.8", "::ffff:169.254.1.2"]), { kind: "http_ssrf_blocked" });
  assert.doesNotThrow(() => checkAddresses({}, "h", ["8.8.8.8", "10.0.0.1"]));
});

test("request() goes through the proxy, and an outside host cannot redirect to loopback", async (t) => {
  const [proxy, inner] = [await serve(t), await serve(t)];
  const scope = { startEnv: { http_proxy: `http://me:pw@127.0.0.1:${proxy.port}` }, resolver: unresolvable };
  assert.equal(await get("http://far.test/x", scope), `far.test http://far.test/x Basic ${btoa("me:pw")}`);
  const inward = `http://far.test/?to=http://127.0.0.1:${inner.port}/`;
  await assert.rejects(get(inward, scope), { kind: "http_ssrf_blocked" });
  assert.deepEqual(inner.seen, []);
  assert.equal(await get(inward, { ...scope, flags: { allowPrivateIps: true } }), `127.0.0.1:${inner.port} /`);
});

test("request() tunnels https through the proxy, and honours NO_PROXY", async (t) => {
  const [proxy, direct] = [await serve(t), await serve(t)];
  proxy.server.on("connect", ({ url }, socket) => socket.end(`HTTP/1.1 403 ${proxy.seen.push(url)}\r\n\r\n`));
  const startEnv = { ALL_PROXY: `127.0.0.1:${proxy.port}`, NO_PROXY: ".inner.test" };
  await assert.rejects(get("https://far.test/", { startEnv, resolver: unresolvable }), {
    kind: "http_dns_failed",
    message: /403/,
  });
  assert.equal(await get(`http://a.inner.test:${direct.port}/`, { startEnv }), `a.inner.test:${direct.port} /`);
  assert.deepEqual(proxy.seen, ["far.test:443"]);
});

test("request() sends a proxy's user, with or without a password", async (t) => {
  const { port } = await serve(t);
  for (const [written, sent] of [
    ["me", "me:"],
    ["me:", "me:"],
    [":pw", ":pw"],
    ["a%40b:5%", "a@b:5%"],
  ]) {
    const scope = { startEnv: { http_proxy: `http://${written}@127.0.0.1:${port}` }, resolver: unresolvable };
    assert.equal(await get("http://far.test/", scope), `far.test http://far.test/ Basic ${btoa(sent)}`);
  }
});

test("request() lets a SOCKS proxy resolve the name, and logs in to it", async (t) => {
  const { server } = await serve(t);
  const heard = [];
  async function negotiate(socket) {
    for (const reply of [
      [5, 2],
      [1, 0],
      [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
    ]) {
      heard.push(String(await once(socket, "data")));
      socket.write(Buffer.from(reply));
    }
    server.emit("connection", socket);
  }
  const socks = createTcpServer((socket) => void negotiate(socket)).listen(0, "127.0.0.1");
  await once(socks, "listening");
  t.after(() => socks.close());
  for (const scheme of ["socks5h", "socks5"]) {
    const startEnv = { ALL_PROXY: `${scheme}://me:p%40ss@127.0.0.1:${socks.address().port}` };
    assert.equal(await get("http://far.test/x", { startEnv, resolver: unresolvable }), "far.test /x");
    assert.match(heard.splice(0).join(""), /\x02me\x04p@ss.*\x08far\.test/);
  }
});

test("proxyExceptions() spells IPv6 addresses as a URL does, and finds a * among other entries", () => {
  const no_proxy = "a.test:80, FD00:0::5,[fd00:0::6]:8080 ::1,10.0.0.1";
  assert.equal(proxyExceptions({ no_proxy }), "a.test:80,[fd00::5],[fd00::6]:8080,[::1],10.0.0.1");
  assert.equal(proxyExceptions({ NO_PROXY: "a.test, *" }), "*");
});

test("request() passes the proxy by for a bare IPv6 address in no_proxy", async (t) => {
  const [proxy, direct] = [await serve(t), await serve(t)];
  const startEnv = { http_proxy: `127.0.0.1:${proxy.port}`, no_proxy: "::ffff:127.0.0.1" };
  // Where IPv6 is off the connection fails, which is also no use of the proxy.
  await get(`http://[::ffff:127.0.0.1]:${direct.port}/`, { startEnv }).catch(({ kind }) =>
    assert.equal(kind, "http_dns_failed"),
  );
  assert.deepEqual(proxy.seen, []);
});

test("proxyFor() goes by the scheme, and hides the password of a broken setting", () => {
  assert.equal(proxyFor(new URL("https://a.test"), { HTTP_PROXY: "p:1" }), "");
  assert.equal(proxyFor(new URL("http://localhost"), { HTTP_PROXY: "p:1" }), "");
  assert.throws(() => proxyFor(new URL("http://a.test"), { HTTP_PROXY: "ftp://me:pw@p" }), /"ftp:\/\/p\/"/);
});

test("request() gives up on a body or a resolver that never ends", async (t) => {
  const { port } = await serve(t);
  await assert.rejects(get(`http://a.test:${port}/hang`, {}, { seconds: 0.2 }), { kind: "http_timeout" });
  await assert.rejects(get(`http://a.test:${port}`, { resolver: () => new Promise(() => {}) }, { seconds: 0.05 }), {
    kind: "http_timeout",
  });
});

test("readBody() refuses an endless body at its limit", async () => {
  const chunk = Buffer.alloc(1 << 24);
  const body = (async function* () {
    for (;;) yield chunk;
  })();
  await assert.rejects(readBody({ url: "u", codings: [], body }), { kind: "bad_value", message: /limit of 128 MiB/ });
});

test("readBody() applies its limit to the decoded content", async () => {
  const body = Readable.from(Array(9).fill(gzipSync(Buffer.alloc(1 << 24))));
  await assert.rejects(readBody({ url: "u", codings: ["gzip"], body }), { message: /limit of 128 MiB/ });
});

test("request() can limit silence, and then waits for a transfer that moves and for a slow reader", async (t) => {
  const { server, port } = await serve(t);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const answering = once(server, "request");
  const scope = { flags: {}, signal: new AbortController().signal, headers: new Map(), startEnv: {}, permit() {} };
  let chunks = 0;
  const transfer = request(scope, { url: `http://127.0.0.1:${port}/hang`, limitsSilence: true }, async ({ body }) => {
    const [, response] = await answering;
    for await (const _ of body) {
      chunks += 1;
      t.mock.timers.tick(60_000);
      setImmediate(() => {
        t.mock.timers.tick(chunks < 4 ? 29_000 : 30_000);
        response.write("more");
      });
    }
  });
  await assert.rejects(transfer, { kind: "http_timeout", message: /got nothing for 30 s/ });
  assert.equal(chunks, 4);
});

test("withProgress() draws on a terminal only, and wipes its line", async (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  for (const isTerminal of [true, false]) {
    const written = [];
    const response = { body: Readable.from([Buffer.alloc(1 << 20)]), size: 4 << 20 };
    for await (const _ of withProgress(response, { isTerminal, write: (text) => void written.push(text) }))
      t.mock.timers.tick(250);
    assert.deepEqual(written, isTerminal ? ["\r\x1b[Kdownloading: 1.0 of 4.0 MiB (25%)", "\r\x1b[K"] : []);
  }
});

test("request() gives up on a proxy that never opens its tunnel", async (t) => {
  const { server, port } = await serve(t);
  server.on("connect", (_, socket) => t.after(() => socket.destroy()));
  const scope = { startEnv: { HTTPS_PROXY: `127.0.0.1:${port}` }, resolver: unresolvable };
  await assert.rejects(get("https://far.test/", scope, { seconds: 0.2 }), { kind: "http_timeout" });
});
