// One program for each kind of fault that the generated programs have found. Each is really run.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { needs } from "../support/mod.ts";
import { judge } from "./judge.ts";
import { openStage } from "./stage.ts";
import { DIRECTORIES, FILES, STUBS } from "./words.ts";

const MACHINE = { files: FILES, directories: DIRECTORIES, bins: STUBS, env: { STAGE: "canary-STAGE" }, denies: [] };

let stage;
before(async () => (stage = await openStage()));
after(() => stage.close());

/** The body's statements are separated by ` / `. */
function holds(title, body, { head = "", rest = "", machine = {}, ...more } = {}) {
  const source = `command main / ${head} / do / ${body} / end / end / ${rest}`
    .replaceAll(" / ", "\n")
    .replaceAll("%{", "${");
  const trial = { source, args: [], flags: {}, withheld: [], machine: { ...MACHINE, ...machine }, ...more };
  test(title, needs("bash"), async () => assert.deepEqual((await judge(trial, stage)).violations, []));
}

holds(
  "a path that the host has may be of the kind that is asked for",
  'assert is_dir "d2" / assert is_file "a.txt" / print 1',
);
holds("a return in finally does not swallow the error", 'try / fail "x" / finally / return / end');
holds("a redirection through a missing directory fails", 'shell "echo one > new/../b.txt"');
holds("what an unknown value may add to a script is no certain refusal", 'shell "echo %{w}"', {
  head: "arg w string",
  args: ["-w=one"],
  withheld: ["arguments"],
  flags: { deny: ["write", "network"] },
});
holds(
  "a request without an oracle may be redirected to an undeclared host",
  'http_get "http://127.0.0.1:@PORT@/hop" / fail "x"',
  { rest: 'requires / host "127.0.0.1" / end', withheld: ["http"] },
);
for (const withheld of [[], ["http"]])
  holds(
    `a download that is answered 304 makes no file${withheld.length > 0 ? ", also without an oracle" : ""}`,
    'with_header "If-None-Match" "x" / download "http://127.0.0.1:@PORT@/same" "mix" / end / s = read_file "mix"',
    { withheld },
  );
holds("copy_dir leaves what lay in its target", 'copy_dir "d1" "d2" / assert_exists "d2/b.txt"');
holds("text after an unknown path stays in its last name", 'backup_file "%{p}"', {
  head: "arg p string",
  args: ["-p=b.txt"],
});
holds("an empty path that is only read is the working directory", 'with_cwd "" / x = list_dir "" / end / print 1');
holds("the working directory is no file, whatever an oracle says", 'try / s = read_file "" / rescue / print 1 / end');
holds(
  "what copy_dir made is a directory",
  'copy_dir "d1" "mix" / try / symlink "a.txt" "mix" / rescue / print 1 / end',
);
holds("a link may lead to itself", 'symlink "mix" "mix" / assert exists "mix"');
holds("a malformed hash is a mismatch, and no error of --check", 's = verify_sha256 "a.txt" "one"');
holds("a copy goes into a directory that the host has", 'write_file "mix" "x" / cp "mix" "d2" / chmod "d2/mix" 755');
holds("a path may leave the project and come back by its name", 's = read_file "../work/b.txt"', {
  rest: 'requires / read "." / end',
});
holds("copy_dir reads what a link in its source leads to", 'symlink "../b.txt" "d1/link.txt" / copy_dir "d1" "copy"');
holds("so does zip_create", 'symlink "../b.txt" "d1/link.txt" / zip_create "d1" "pack"');
holds("a copy of the host's file is a file", 'cp "a.txt" "mix" / write_file "mix/a.txt" "one"');
holds("the working directory is no file after a move either", 'cd "d1" / s = read_file ""');
holds("removing a directory of unknown name leaves what lies above it", 'rm "." / s = read_file "../up.txt"', {
  withheld: ["cwd"],
});
holds("a bundle cannot hold a link to nothing", 'symlink "none" "d1/link.txt" / s = bundle_hash', {
  rest: 'bundle / include "d1" / end',
});
for (const start of [
  "beta",
  'shell "true"',
  's = try_shell "true"',
  's = bin_version "beta"',
  "missing",
  "beta || alpha",
])
  holds(`${start} does not start in a removed directory`, `cd "d1" / rm "../d1" / ${start}`);
holds(
  "a cache block may restore what another with its key assigned",
  'p = "a.txt" / q = "b.txt" / cache "k" / q = "d1/a.txt" / end / q = "b.txt" / cache "k" / p = "b.txt" / end / rm p / rm q',
);
holds("the recommended flags let a cache store", 'for_each "a\\nb" u / cache "k" / cd "d2" / end / end');
holds("a call that fails in only one round of a loop is no error", 'for_each n in "1\\n0" / half / end', {
  rest: "template half / do / n = div 1 n / end / end",
});
holds("a top-level binding shows through after parallel", 'parallel / u = upper "a" / end / print u', {
  rest: 'u = "two"',
});
holds("try_shell in a condition succeeds where its program is missing", 'if try_shell "missing get" / end');
holds(
  "a path may be a directory after a cd that the condition rules out",
  'if is_windows / cd "new" / end / if not is_windows / if is_dir "d1/sub" / print 1 / end / end',
  { withheld: ["os", "files"] },
);
holds("under --jobs a dependency runs beside one that fails", "print 1", {
  head: "needs first second",
  rest: 'command first = fail "x" / command second = write_file "b.txt" "x"',
  flags: { jobs: 2 },
});
holds("an env file's loader variable may be refused before a script's write", 'shell "echo one > a.txt"', {
  head: 'env_file "loader.env" / requires / read "." / end',
  machine: { files: ["loader.env"] },
});
