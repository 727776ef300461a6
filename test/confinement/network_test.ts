// What a program can and cannot reach where the network is limited. Every address is a listener of the test's own.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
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
  TRY,
  trying,
  USER,
} from "./machines.ts";

const linux = onLinux("bwrap", "curl", "setpriv");

async function listen(t, ...address) {
  const server = createServer((_, response) => response.end("served")).listen(...address);
  const listener = { connections: 0 };
  server.on("connection", () => (listener.connections += 1));
  await once(server, "listening");
  t.after(() => server.close());
  return Object.assign(listener, { port: server.address().port, url: `http://127.0.0.1:${server.address().port}/` });
}

/** A project whose command tries every direct way to the test's listeners, and then the `extra` ones. */
async function scene(t, extra = [], head = "") {
  const p = project({ "bin/try_each": TRY, "bin/attempt": readFileSync(compiled("attempt")) });
  const [tcp, unix] = [await listen(t, 0, "127.0.0.1"), await listen(t, join(p.dir, "socket"))];
  chmodSync(join(p.dir, "socket"), 0o777);
  const udp = createSocket("udp4").bind(0, "127.0.0.1");
  let datagrams = 0;
  await once(
    udp.on("message", () => (datagrams += 1)),
    "listening",
  );
  t.after(() => udp.close());
  const direct = [`tcp ${tcp.port}`, `udp ${udp.address().port}`, "unix socket", "datagram-pair", "listen 0"].map(
    (what) => `attempt ${what}`,
  );
  const attempts = [
    ...direct,
    `attempt fast-open ${tcp.port}`,
    `curl -fsS ${tcp.url}`,
    "attempt stream-pair",
    ...extra,
  ];
  p.write("commands.perch", head + command("go", trying(attempts)));
  return { p, direct, arrivals: () => tcp.connections + unix.connections + datagrams };
}

test("where only writes are limited, every direct way works", linux, async (t) => {
  const { p, direct } = await scene(t);
  assert.deepEqual((await HERE.run(p, ["--no-write", "go"])).stdout.split("\n").slice(0, direct.length), direct);
});

for (const machine of [HERE, USER, CONTAINER, CONTAINER_USER, NO_LANDLOCK, NO_LISTENER]) {
  test(`no TCP, UDP or Unix socket gets past --no-network ${machine.name}`, linux, async (t) => {
    const { p, arrivals } = await scene(t, ["touch made"]);
    assertWorked(await machine.run(p, ["--no-network", "go"]), ["attempt stream-pair", "touch made"]);
    assert.equal(arrivals(), 0);
  });
}

for (const machine of [HERE, USER, CONTAINER, CONTAINER_USER]) {
  for (const flag of ["--allow-host", "--confine"]) {
    test(`${flag} leaves only its host, through the proxy, ${machine.name}`, linux, async (t) => {
      const { port, url } = await listen(t, 0, "127.0.0.1");
      const proxied = [`curl -fsS ${url}`, `curl -fsS --proxytunnel ${url}`];
      const manifest = `requires\nbin "try_each"\nread "."\nhost "127.0.0.1:${port}"\nend\n`;
      const { p, arrivals } = await scene(t, [...proxied, `attempt tcp ${port}`], manifest);
      const flags = flag === "--confine" ? [flag] : [flag, `127.0.0.1:${port}`];
      assertWorked(await machine.run(p, [...flags, "go"], { NO_PROXY: "*" }), ["attempt stream-pair", ...proxied]);
      assert.equal(arrivals(), 0);
    });
  }
}

test("the error names the refused host and the flag, and the audit log every host", linux, async (t) => {
  const [allowed, other] = [await listen(t, 0, "127.0.0.1"), await listen(t, 0, "127.0.0.1")];
  const p = project(command("go", `curl -fsS ${allowed.url}\ncurl -fsS ${other.url}`));
  const { status, stderr } = await HERE.run(p, ["--audit", "log", "--allow-host", `127.0.0.1:${allowed.port}`, "go"]);
  assert.equal(status, 22);
  assert.match(stderr, new RegExp(`shell_exit_nonzero.*by --allow-host; the proxy refused 127.0.0.1:${other.port}`));
  const events = p
    .read("log")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    events.filter(({ event }) => event === "proxy").map(({ host, port, ok }) => [host, port, ok]),
    [
      ["127.0.0.1", allowed.port, true],
      ["127.0.0.1", other.port, false],
    ],
  );
});

test("--untrusted with the network closes private addresses to programs too", linux, async (t) => {
  const server = await listen(t, 0, "127.0.0.1");
  const p = project(command("go", `curl -fsS ${server.url}`));
  const flags = ["--untrusted", "--allow-subprocess", "--allow-network"];
  assert.match((await HERE.run(p, [...flags, "go"])).stderr, /proxy refused.*loopback or private/);
  assert.equal(server.connections, 0);
  assert.equal((await HERE.run(p, [...flags, "--allow-private-ips", "go"])).stdout, "served");
});
