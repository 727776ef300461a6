// Goes through the whole catalogue, so a new op is covered as soon as it is declared.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { type Effect, type Host, type Op, OPS } from "../../language/mod.ts";
import { serve, snapshot, workspace } from "./_test_script.ts";

/** For each kind of effect that a restriction covers, the error that it raises. */
type Covers = Partial<Record<Effect["kind"] | "connect anywhere", string>>;

const NO_WRITE: Covers = { write: "cap_write_denied", remove: "cap_write_denied", temp: "cap_write_denied" };
const NO_NETWORK: Covers = { connect: "cap_network_denied", "connect anywhere": "cap_network_denied" };
const CAPABILITIES: Record<string, Covers> = {
  write: NO_WRITE,
  network: NO_NETWORK,
  subprocess: { spawn: "cap_subprocess_denied" },
  shell: { shell: "cap_shell_denied" },
};
const MANIFEST: Covers = {
  write: "write_not_declared",
  remove: "write_not_declared",
  read: "read_not_declared",
  connect: "host_not_declared",
  "connect anywhere": "host_not_declared",
  spawn: "bin_not_declared",
  shell: "bin_not_declared",
  env: "env_not_declared",
  setenv: "env_not_declared",
};

const RESTRICTIONS: { title: string; covers: Covers; flags?: string[]; head?: string; block?: string }[] = [
  ...Object.entries(CAPABILITIES).flatMap(([name, covers]) => [
    { title: `--no-${name}`, flags: [`--no-${name}`], covers },
    { title: `sandbox "no_${name}"`, block: `sandbox "no_${name}"`, covers },
  ]),
  { title: "--allow-host", flags: ["--allow-host=other.example"], covers: { connect: "net_not_permitted" } },
  {
    title: "--allow-bin",
    flags: ["--allow-bin=other"],
    covers: { spawn: "shell_bin_not_allowed", shell: "shell_bin_not_allowed" },
  },
  { title: "--env", flags: ["--env="], covers: { env: "env_not_permitted" } },
  { title: "an empty manifest", head: "requires\nend", covers: MANIFEST },
  {
    title: "--untrusted",
    flags: ["--untrusted"],
    covers: Object.assign({}, ...Object.values(CAPABILITIES), { read: "read_not_permitted", env: "env_not_permitted" }),
  },
];

/** The only programs on the PATH. Each leaves a mark if it runs. */
const STUBS = ["tool", "apt", "apt-get", "dpkg", "sudo", "pgrep", "pkill", "bash", "sh"];

const HOST = {
  os: () => "linux",
  pathStyle: () => "posix",
  fact: () => "/somewhere",
  wellKnownVariable: () => "",
  searchPath: () => "/stubs",
  findProgram: (name: string) => (STUBS.includes(name) ? `/stubs/${name}` : undefined),
  is: () => false,
  bundleSources: () => ["/somewhere/assets"],
  isBuilt: () => false,
} as Host;

/** Arguments with which the op would do something. Paths lie outside the project, where no restriction admits them. */
function sampleArguments(op: Op, url: string, port: number): string[] {
  const path = "../home/$SAMPLE";
  const byName = { host: "127.0.0.1", bin: "tool", name: "SAMPLE", dir: "../home/folder", to: "../home/new", path };
  const byType = { path, url, port: String(port), script: "tool", mode: "600", duration: "1" };
  return op.params.map(({ name, type }) => byName[name] ?? byType[type] ?? "word");
}

function errorsFor(op: Op, args: readonly string[], covers: Covers): string[] {
  const kinds = op
    .effects(args, HOST)
    .map((effect) => (effect.kind === "connect" && !effect.host ? "connect anywhere" : effect.kind));
  return kinds.flatMap((kind) => covers[kind] ?? []);
}

const EFFECT_OPS = OPS.filter((op) => op.kind === "effect");

for (const { title, covers, flags, head = "", block } of RESTRICTIONS) {
  test(`${title} refuses every op that it covers, and nothing is touched`, async (t) => {
    const { server, url, port } = await serve(t, (_, response) => response.end());
    const connected = t.mock.fn();
    server.on("connection", connected);
    const stubs = Object.fromEntries(STUBS.map((name) => [`bin/${name}`, '#!/bin/sh\n: > "$HOME/ran"\n']));
    const p = workspace({ ...stubs, "../home/$SAMPLE": "word", "../home/folder/file": "x" });
    const covered = EFFECT_OPS.map((op) => ({ op, args: sampleArguments(op, url, port) }))
      .map(({ op, args }) => ({ op, args, errors: errorsFor(op, args, covers) }))
      .filter(({ errors }) => errors.length > 0);
    assert.ok(covered.length > 0);
    const calls = covered.map(({ op, args }) => [op.name, ...args.map((word) => `"${word}"`)].join(" "));
    const state = () => ({ ...snapshot(dirname(p.dir)), work: Object.keys(snapshot(p.dir)) });
    p.write("commands.perch", "");
    const before = state();

    const env = { PATH: `${p.dir}/bin`, SAMPLE: "set", HTTPS_PROXY: url };
    const results = await p.results(calls, {
      flags,
      block,
      env,
      head: `${head}\nbundle\ninclude "../home/folder"\nend`,
    });

    const wrong = covered.flatMap(({ errors }, at) =>
      errors.includes(results[at]) ? [] : [`${calls[at]}: ${results[at]}`],
    );
    assert.deepEqual(wrong, []);
    assert.deepEqual(state(), before);
    assert.equal(connected.mock.callCount(), 0);
  });
}

test("every op with an effect is covered by some restriction", () => {
  const isCovered = (op: Op) =>
    RESTRICTIONS.some(({ covers }) => errorsFor(op, sampleArguments(op, "http://h/", 1), covers).length > 0);
  // From source it only names the file's directory.
  assert.deepEqual(
    EFFECT_OPS.filter((op) => !isCovered(op)).map((op) => op.name),
    ["bundle_dir"],
  );
});
