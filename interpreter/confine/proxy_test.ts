// Names are resolved by a stub, and always to this test's own loopback servers.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { startProxy } from "./proxy.ts";

async function serve(t, answer) {
  const server = createServer((request, response) => response.end(answer(request))).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return server.address().port;
}

async function ask(url, { flags = {}, startEnv = {} } = {}) {
  const looked = [];
  const proxy = await startProxy({
    layers: [{ source: "flag", hosts: ["*.site.test"] }],
    flags,
    startEnv,
    signal: new AbortController().signal,
    resolver: async (name) => (looked.push(name), ["127.0.0.1"]),
    onContact() {},
  });
  const [response] = await once(get({ host: "127.0.0.1", port: proxy.port, path: url, agent: false }), "response");
  const body = await text(response);
  proxy.close();
  return { status: response.statusCode, body, looked };
}

test("the proxy connects to the address that it checked, and never looks a refused name up", async (t) => {
  const port = await serve(t, () => "direct");
  assert.deepEqual(await ask(`http://a.site.test:${port}/`), { status: 200, body: "direct", looked: ["a.site.test"] });
  const { status, looked } = await ask(`http://a.other.test:${port}/`);
  assert.deepEqual([status, looked], [403, []]);
});

test("the proxy refuses an allowed name whose address is closed", async (t) => {
  const port = await serve(t, () => "direct");
  const { status, body } = await ask(`http://a.site.test:${port}/`, { flags: { blockPrivateIps: true } });
  assert.equal(status, 403);
  assert.match(body, /loopback or private/);
});

test("the proxy goes on through the operator's, with its credentials, unless NO_PROXY names the host", async (t) => {
  const port = await serve(t, () => "direct");
  const upstream = await serve(t, ({ url, headers }) => `${url} ${headers["proxy-authorization"]}`);
  const url = `http://a.site.test:${port}/`;
  const bodyWith = async (NO_PROXY) =>
    (await ask(url, { startEnv: { HTTP_PROXY: `http://u:p@127.0.0.1:${upstream}`, NO_PROXY } })).body;
  for (const other of ["", "te.test", "site.test:1"]) assert.equal(await bodyWith(other), `${url} Basic dTpw`);
  for (const entry of ["*", "x.test, .site.test", `A.site.test:${port}`]) assert.equal(await bodyWith(entry), "direct");
});
