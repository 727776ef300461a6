import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { serve, workspace } from "../ops/_test_script.ts";
import { project } from "../support/mod.ts";
import { MODULES } from "./wasm/_test_modules.ts";

const SOURCES = {
  "src/app/commands.perch": `name "shipit"
version "4.2"
import "../lib/greet.perch"
bundle
    include "assets"
    include "show.wasm" as show
end
command stamp
    do
        v = bundle_hash
        print v
    end
end
command tour
    arg url string
    do
        greet
        bundle_extract "out"
        dir = bundle_dir
        text = read_file "\${dir}/assets/é.txt"
        print text
        tar_create "out" "a.tgz"
        tar_extract "a.tgz" "from-tar"
        zip_create "from-tar" "a.zip"
        zip_extract "a.zip" "from-zip"
        found = glob "from-zip/**/*.txt"
        print found
        body = http_get url
        v = regex_replace "[aeiou]" body "_"
        print v
        wasm_run show
            wasm_arg "x"
        end
        shell "echo done > shell.txt"
    end
end
command where
    do
        print exe_path
    end
end
`,
  "src/app/assets/é.txt": "bundled",
  "src/app/assets/run.sh": "",
  "src/app/extra.txt": "extra",
  "src/app/show.wasm": MODULES["show.wasm"],
  "src/lib/greet.perch": 'import "words.perch"\ncommand greet\ndo\nprint GREETING\nend\nend\n',
  "src/lib/words.perch": 'GREETING = "hello"\n',
  // Node takes a file without an extension for a module here.
  "package.json": '{ "type": "module" }',
};

for (const [kind, flags, path] of [
  ["an executable", [], "/nowhere"],
  ["a script", ["--script"], dirname(process.execPath)],
] as const) {
  test(`--build makes ${kind} that needs none of its sources`, async (t) => {
    const { url } = await serve(t, (_, response) => response.end("fetched"));
    const p = workspace(SOURCES);
    p.sh("chmod +x src/app/assets/run.sh; mkdir src/app/assets/hollow elsewhere only; ln -s /bin/sh only/sh");
    const built = p.run(["--build", ...flags, "--include", "extra.txt"], { cwd: "src/app" });
    assert.equal(built.stderr, "");
    assert.match(built.stdout, /^Built shipit \([\d.]+ MiB\)\n$/, built.stderr);
    assert.equal(statSync(`${p.dir}/src/app/shipit`).size < 2 ** 21, flags.length > 0);
    p.sh("mkdir dist; mv src/app/shipit dist/renamed; ln -s ../dist/renamed only/shipit; rm -r src");
    const options = { cwd: `${p.dir}/elsewhere`, env: { ...p.env, PATH: `${p.dir}/only:${path}` } };
    const run = (...args) => promisify(execFile)("shipit", args, options).catch((failure) => failure);

    const tour = await run("tour", `-url=${url}`);
    assert.equal(tour.stderr, "");
    assert.equal(tour.stdout, "hello\nbundled\nfrom-zip/assets/é.txt\nfrom-zip/extra.txt\nf_tch_d\nshow.wasm\0x\0");
    p.sh("cd elsewhere; test -x out/assets/run.sh; test -d out/assets/hollow; test -s shell.txt");
    assert.deepEqual(readdirSync(p.env.TMPDIR), []);

    assert.match(
      (await run("--no-write", "tour", `-url=${url}`)).stderr,
      /error\[cap_write_denied\][^]*bundle_extract "out"/,
    );
    assert.match((await run("tour", `-url=${url}`, "--no-network")).stderr, /error\[cap_network_denied\]/);
    assert.equal((await run("--version")).stdout, "4.2\n");
    assert.equal((await run("where")).stdout, `${p.dir}/dist/renamed\n`);
    assert.match((await run("--help")).stdout, /greet[^]*tour/);
    assert.equal((await run("--scan")).code, 2);
  });
}

test("the bundle has the same hash built as from source", () => {
  const p = project(SOURCES);
  p.run(["--build", "--script", "-f", "src/app/commands.perch", "-o", "dist/app"]);
  const fromSource = p.run(["stamp"], { cwd: "src/app" }).stdout;
  assert.match(fromSource, /^[0-9a-f]{64}\n$/);
  assert.equal(p.exec("dist/app", ["stamp"]).stdout, fromSource);
});

test("a built program is held to its manifest, and finds a pin in its bundle", () => {
  const p = project({
    "bin/tool": "#!/bin/sh\necho ran\n",
    "commands.perch": `requires\nbin "tool"\nhash_file "bundle:sums"\nend\nbundle\ninclude "sums"\nend
command go\ndo\ntool\ntouch "made"\nend\nend\n`,
  });
  p.exec("sh", ["-c", "sha256sum bin/tool > sums"]);
  p.run(["--build", "--script", "-o", "dist/app"]);
  const { stdout, stderr } = p.exec("dist/app", ["go"]);
  assert.deepEqual([stdout, /error\[(\w+)/.exec(stderr)?.[1]], ["ran\n", "write_not_declared"]);
  p.write("bin/tool", "#!/bin/sh\necho changed\n");
  assert.match(p.exec("dist/app", ["go"]).stderr, /error\[requirement_unmet\]/);
});

test("--build refuses what would lose or misplace something", () => {
  const body = "command go\ndo\nend\nend\n";
  for (const [source, args, status, message] of [
    [body, ["-o", "commands.perch"], 2, /would overwrite a source file/],
    [body, ["-o", "."], 2, /is a directory/],
    [body, ["--include", "absent"], 2, /cannot find absent/],
    [body, ["--no-network"], 2, /policy flags are not built into a program/],
    [`name "../up"\n${body}`, [], 2, /not a plain file name/],
    [`name "notes"\n${body}`, [], 2, /notes is there already/],
    [`bundle\ninclude "absent"\nend\n${body}`, [], 1, /file_not_found[^]*commands.perch:2/],
    ["command go\n", [], 1, /error\[syntax\]/],
  ]) {
    const p = project({ "commands.perch": source, notes: "mine" });
    const result = p.run(["--build", "--script", ...args]);
    assert.match(result.stderr, message);
    assert.deepEqual(
      [result.status, readdirSync(p.dir), p.read("commands.perch")],
      [status, ["commands.perch", "notes"], source],
    );
  }
});

test("building again replaces the last build, and does not bundle it", () => {
  const p = project('name "app"\nbundle\ninclude "."\nend\ncommand go\ndo\nbundle_extract "out"\nend\nend\n');
  for (let round = 0; round < 2; round++) assert.equal(p.run(["--build", "--script"]).status, 0);
  p.exec("./app", ["go"]);
  assert.deepEqual(readdirSync(`${p.dir}/out`), ["commands.perch"]);
});
