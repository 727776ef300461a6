// Real tools, confined, against loopback servers.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { command } from "../../interpreter/_test_run.ts";
import { project } from "../support/mod.ts";
import { CONTAINER, HERE, onLinux } from "./machines.ts";

/** Serves the files of a project of its own. */
async function serve(t, files) {
  const site = project(files);
  const server = createServer(({ url }, response) => {
    const file = join(site.dir, new URL(url, "http://site").pathname);
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return { site, host: `127.0.0.1:${server.address().port}` };
}

const manifest = (program, host) => `requires\nbin "${program}"\nwrite "."\n${host ? `host "${host}"\n` : ""}end\n`;

for (const [machine, confines] of [
  [HERE, false],
  [HERE, true],
  [CONTAINER, true],
]) {
  const how = `${confines ? "under --confine" : "under a flag"} ${machine.name}`;
  const flags = (host) => (confines ? ["--confine"] : [host ? `--allow-host=${host}` : "--no-network"]);

  test(`git clones ${how}`, onLinux("git", "bwrap"), async (t) => {
    const { site, host } = await serve(t, { "repo/note": "cloned" });
    const commit = "git init -q && git add . && git -c user.name=A -c user.email=a@a.example commit -qm one";
    site.exec("sh", ["-c", `${commit} && git update-server-info`], { cwd: "repo" });
    const p = project(manifest("git", host) + command("go", `git clone -q http://${host}/repo/.git copy`));
    assert.deepEqual(await machine.run(p, [...flags(host), "go"]), { status: 0, stdout: "", stderr: "" });
    assert.equal(p.read("copy/note"), "cloned");
  });

  test(`npm installs ${how}`, onLinux("npm", "bwrap"), async (t) => {
    const own = { name: "tiny", version: "1.0.0", bin: { tiny: "index.js" } };
    const { site, host } = await serve(t, {
      "package/package.json": JSON.stringify(own),
      "package/index.js": "#!/usr/bin/env node\n",
    });
    site.exec("tar", ["-czf", "tiny.tgz", "package"]);
    const shasum = createHash("sha1")
      .update(readFileSync(join(site.dir, "tiny.tgz")))
      .digest("hex");
    const versions = { "1.0.0": { ...own, dist: { tarball: `http://${host}/tiny.tgz`, shasum } } };
    site.write("tiny", JSON.stringify({ name: "tiny", "dist-tags": { latest: "1.0.0" }, versions }));
    const install = `npm install tiny --registry http://${host} --cache ./cache --no-audit --no-fund --no-update-notifier`;
    const p = project({ "package.json": "{}", "commands.perch": manifest("npm", host) + command("go", install) });
    // The machine keeps the first entry of the PATH.
    const PATH = `${dirname(process.execPath)}:${p.env.PATH}`;
    const { status, stderr } = await machine.run(p, [...flags(host), "go"], { PATH });
    assert.deepEqual([status, p.exists("node_modules/.bin/tiny")], [0, true], stderr);
  });

  test(`make builds and runs a C program ${how}`, onLinux("make", "bwrap"), async () => {
    const p = project({
      "main.c": '#include <stdio.h>\nint main(void) { puts("built"); }\n',
      Makefile: "run: main\n\t./main\n",
      "commands.perch": manifest("make") + command("go", "make -s -j2"),
    });
    assert.deepEqual(await machine.run(p, [...flags(), "go"]), { status: 0, stdout: "built\n", stderr: "" });
  });
}
