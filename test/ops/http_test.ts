import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer as createTlsServer } from "node:https";
import { createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { needs } from "../support/mod.ts";
import { serve, workspace } from "./_test_script.ts";

function answer(request, response) {
  const url = new URL(request.url, "http://server");
  const to = url.searchParams.get("to");
  if (to) return response.writeHead(Number(url.pathname.slice(1)), { location: to }).end();
  if (url.pathname === "/stall")
    return response.writeHead(200, { "content-length": 2 << 20 }).write(Buffer.alloc(1 << 20));
  if (url.pathname === "/cut")
    return response.writeHead(200, { "content-length": 99 }).write("part", () => response.destroy());
  if (url.pathname === "/huge") return response.writeHead(200, { "content-length": 2 ** 31 }).write("x");
  if (url.pathname === "/bytes") return response.end(Buffer.from([0, 255, 254]));
  if (url.pathname === "/gone") return response.writeHead(404).end();
  const { authorization = "-", "x-token": token = "-" } = request.headers;
  void text(request).then((body) => response.end(`${request.method} ${body} ${token} ${authorization}`));
}

test("a redirect keeps or drops the method, body and headers as it should", async (t) => {
  const [{ url }, other] = [await serve(t, answer), await serve(t, answer)];
  const calls = [
    `http_post "${url}/302?to=/" "b"`,
    `http_put "${url}/307?to=/" "b"`,
    `http_put "${url}/302?to=/" "b"`,
    `http_delete "${url}/301?to=/" "b"`,
    `http_post "${url}/308?to=${other.url}/" "b"`,
    `http_get "${url}/302?to=${other.url}/302?to=${url}/"`,
    `http_get "${url.replace("//", "//me:p%40w@")}/302?to=/"`,
    `http_get "${url.replace("//", "//me:p%40w@")}/302?to=${other.url}/"`,
  ];
  const body = `with_header "X-Token" "t"\n${calls.map((call) => `v = ${call}\nprint v`).join("\n")}\nend`;
  const { stdout } = await workspace().begin(body).done;
  assert.equal(
    stdout,
    `GET  t -\nPUT b t -\nPUT b t -\nDELETE b t -\nPOST b - -\nGET  - -\nGET  t Basic ${btoa("me:p@w")}\nGET  - -\n`,
  );
});

test("failures have their kinds, and a refused connection is a status of 0", async (t) => {
  const [{ url, port }, closed] = [await serve(t, answer), await serve(t, answer)];
  await once(closed.server.close(), "close");
  const p = workspace({ kept: "old" });
  await p.check([
    [`http_get "${closed.url}"`, "http_dns_failed"],
    [`http_status "${closed.url}"`, "[0]"],
    [`http_status "http://localhost:${closed.port}"`, "[0]"],
    [`http_status "http://localhost:${port}/gone"`, "[404]"],
    [`http_status "https://127.0.0.1:${port}"`, "http_dns_failed"],
    [`port_check "127.0.0.1" ${closed.port}`, "[false]"],
    [`wait_for_port "localhost" ${closed.port} 0.3`, "[false]"],
    [`wait_for_url "${closed.url}" 0.3`, "[false]"],
    [`http_get "${url}/huge"`, "bad_value"],
    [`http_get "${url}/302?to=file:///x"`, "http_redirect_refused"],
    [`http_get "${url}/302?to=http://["`, "http_redirect_refused"],
    [`http_put "${url}/303?to=/"`, "http_redirect_refused"],
    [`http_delete "${url}/303?to=/"`, "http_redirect_refused"],
    [`download "${url}/cut" "kept"`, "http_dns_failed"],
    [`download "${url}/gone" "new/dir/file"`, "http_4xx"],
    [`download "${url}/bytes" "bytes"`, "[]"],
    ['dns_lookup "127.0.0.1"', "[127.0.0.1]"],
  ]);
  assert.equal(p.sh("ls -A; cat kept; od -An -tx1 bytes"), "bytes\ncommands.perch\nkept\nold 00 ff fe");
});

test("text ops undo content codings, and download keeps the bytes", async (t) => {
  const bodies = {
    gzip: gzipSync("hi"),
    Deflate: deflateSync("hi"),
    br: brotliCompressSync("hi"),
    "gzip,br": brotliCompressSync(gzipSync("hi")),
    identity: "hi",
    "x-gzip": "",
    GZIP: gzipSync("hi").subarray(0, 14),
    compress: "hi",
  };
  const { url } = await serve(t, (request, response) => {
    const coding = request.url.slice(1);
    response.writeHead(200, { "content-encoding": coding }).end(bodies[coding]);
  });
  const p = workspace();
  await p.check([
    ...["gzip", "Deflate", "br", "gzip,br", "identity"].map((coding) => [`http_get "${url}/${coding}"`, "[hi]"]),
    [`http_post "${url}/gzip"`, "[hi]"],
    [`http_get "${url}/x-gzip"`, "[]"],
    [`http_get "${url}/GZIP"`, "bad_value"],
    [`http_get "${url}/compress"`, "bad_value"],
    [`download "${url}/gzip" "kept.gz"`, "[]"],
  ]);
  assert.equal(p.sh("gzip -dc kept.gz"), "hi");
});

test("--untrusted closes loopback to every op, in every spelling", async (t) => {
  const { server, port } = await serve(t, answer);
  server.on("connection", () => assert.fail("nothing may connect"));
  const hosts = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"];
  const calls = hosts.flatMap((host) => [`http_status "http://${host}:${port}"`, `port_check "${host}" ${port}`]);
  await workspace().check(
    calls.map((call) => [call, "http_ssrf_blocked"]),
    { flags: ["--untrusted", "--allow-network"] },
  );
});

test("no message shows the credentials of a URL", async (t) => {
  const url = (await serve(t, answer)).url.replace("//", "//me:swordfish@");
  for (const [target, ...flags] of [
    [`${url}/gone`],
    [`${url}/cut`],
    [`${url}/302?to=/`, "--no-redirects"],
    [url, "--no-network"],
    [url, "--allow-host=other.example"],
    [url.replace("http", "ftp")],
  ]) {
    const { status, stderr } = await workspace().begin('http_get "${TARGET}"', { flags, env: { TARGET: target } }).done;
    assert.equal(status, 1);
    assert.match(stderr, /^error\[/);
    assert.doesNotMatch(stderr, /swordfish/);
  }
});

test("a download that is interrupted or killed leaves the old content", async (t) => {
  const { url } = await serve(t, answer);
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    const p = workspace({ "out/kept": "old" });
    const { child, done } = p.begin(`download "${url}/stall" "out/kept"`);
    while (p.sh("ls -A out") === "kept" && child.exitCode === null) await new Promise((wake) => setTimeout(wake, 20));
    child.kill(signal);
    await done;
    assert.equal(p.read("out/kept"), "old");
    if (signal === "SIGTERM") assert.equal(p.sh("ls -A out"), "kept");
  }
});

test("https is verified, and may not redirect to http", needs("openssl"), async (t) => {
  const p = workspace();
  p.sh(
    "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost -addext subjectAltName=DNS:localhost 2>&1",
  );
  const secure = createTlsServer({ key: p.read("key"), cert: p.read("cert") }, answer).listen(0, "127.0.0.1");
  await once(secure, "listening");
  t.after(() => secure.close().closeAllConnections());
  const url = `https://localhost:${secure.address().port}`;
  const downgrade = `http_status "${url}/302?to=${(await serve(t, answer)).url}"`;
  const env = { NODE_EXTRA_CA_CERTS: `${p.dir}/cert` };
  await p.check([[`http_status "${url}"`, "http_dns_failed"]]);
  p.write("untrusted.perch", `command go\ndo\nhttp_status "${url}"\nend\nend\n`);
  assert.match((await p.start(["-f", "untrusted.perch", "go"]).done).stderr, /help: .*NODE_EXTRA_CA_CERTS/);
  const wrongName = `http_status "${url.replace("localhost", "127.0.0.1")}"`;
  await p.check(
    [
      [`http_status "${url}"`, "[200]"],
      [wrongName, "http_dns_failed"],
      [downgrade, "http_redirect_refused"],
    ],
    { env },
  );
  await p.check([[downgrade, "[200]"]], { env, flags: ["--allow-scheme-downgrade"] });
});

test("a timeout ends a TLS handshake that gets no answer", async (t) => {
  const silent = createTcpServer((socket) => t.after(() => socket.destroy())).listen(0, "127.0.0.1");
  await once(silent, "listening");
  t.after(() => silent.close());
  const { stderr } = await workspace().begin(`timeout 1\nhttp_status "https://127.0.0.1:${silent.address().port}"\nend`)
    .done;
  assert.match(stderr, /^error\[timeout_exceeded\]/);
});
