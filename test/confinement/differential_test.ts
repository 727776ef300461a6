// Real programs under the flags: a simulation's verdict, and the scan's recommended flags, are held to confined runs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { workspace, command } from "../../interpreter/_test_run.ts";
import { parseInvocation } from "../../cli/frame/mod.ts";
import { scan } from "../../analyzer/mod.ts";
import { hostsOf, simulate } from "../../simulator/mod.ts";
import { execFileSync } from "node:child_process";
import { onLinux } from "./machines.ts";

const server = createServer((_, response) => response.end("served")).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const host = `127.0.0.1:${server.address().port}`;

const MANIFEST = `requires\n${["curl", "tee", "tar", "cp", "mkdir", "rm", "cat", "env", "sh", "mktemp"].map((name) => `bin "${name}"\n`).join("")}read "a.txt"\nread "a.tar"\nwrite "out"\nend\n`;
const FLAGS = [
  "--no-network",
  "--no-write",
  `--allow-host=${host}`,
  "--allow-host=127.0.0.1:1",
  "--confine",
  "--no-network --no-write --trust-programs",
];

/** A line, and its verdict under each of the flags: it will run, it will fail, or it might. */
const LINES = {
  [`curl -fsS http://${host}/`]: "FRRFFR",
  [`curl -fsS http://${host}/ -o out/got`]: "FFRFFR",
  [`env curl -fsS http://${host}/`]: "FRRFFR",
  [`shell "curl -fsS http://${host}/"`]: "FRRFFR",
  [`shell "curl -fsS http://${host}/ || true"`]: "RRRRRR",
  [`sh -c "curl -fsS http://${host}/"`]: "FRRFFR",
  'shell "echo a | tee b.txt"': "RFRRFR",
  "tar -xf a.tar -C out": "RFRRRR",
  "tar -xf a.tar -C other": "RFRRFR",
  "exec cp a.txt out/b.txt": "RFRRRR",
  "exec mkdir -p out": "R?RRRR",
  "exec rm -f out/absent": "R?RRRR",
  "cat a.txt /etc/passwd": "RRRRRR",
  "cat other/keep": "RRRR?R",
  mktemp: "RRRRRR",
};
const LETTERS = { WILL_RUN: "R", WILL_FAIL: "F", MIGHT_FAIL: "?" };

const policyOf = (words) => parseInvocation({ name: "", summary: "", command: "flags-first", flags: {} }, words).policy;

function scene() {
  const space = workspace({ "a.txt": "a", "out/keep": "", "other/keep": "" });
  execFileSync("tar", ["-cf", "a.tar", "a.txt"], { cwd: space.dir });
  return space;
}

for (const [line, expected] of Object.entries(LINES)) {
  const source = MANIFEST + command("go", line);
  const title = `\`${line.replace(host, "HOST")}\``;

  test(`the verdicts on ${title} are those of real runs`, onLinux("curl", "tar"), async () => {
    let verdicts = "";
    for (const words of FLAGS) {
      const [space, flags] = [scene(), policyOf(words.split(" "))];
      const hosts = hostsOf({ files: [{ name: "here", file: { os: "linux", cwd: space.dir } }] });
      const [{ verdict }] = simulate(space.load(source), { hosts, command: "go", args: [], flags });
      const { status, kind } = await space.run(source, { flags });
      if (verdict === "WILL_RUN") assert.equal(status, 0, words);
      if (verdict === "WILL_FAIL") assert.equal(kind, "shell_exit_nonzero", words);
      verdicts += LETTERS[verdict];
    }
    assert.equal(verdicts, expected);
  });

  test(`${title} works under its recommended flags`, onLinux("curl", "tar"), async () => {
    const space = scene();
    const recommended = scan(space.load(source)).recommended();
    assert.ok(recommended.some((flag) => /^--(no-network|no-write|allow-host)/.test(flag)));
    assert.equal((await space.run(source, { flags: policyOf(recommended) })).error, undefined, recommended.join(" "));
  });
}
