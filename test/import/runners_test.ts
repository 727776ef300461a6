// Each sample must start the same programs under its own runner as its draft does under perch.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { needs, project, ROOT } from "../support/mod.ts";

const LOGGER = `#!/bin/sh
line="\${0##*/} in \${PWD##*/work}/ with $LEVEL,$PORT,$lower_case,$GOOS:"
for word; do line="$line [$word]"; done
echo "$line" >> "$HOME/log"
`;

const SURROUNDINGS = {
  "bin/tool": LOGGER,
  "bin/failing": `${LOGGER}exit 3\n`,
  "bin/local-tool": LOGGER,
  "bin/tool-says": '#!/bin/sh\necho "$@"\n',
  ".env": "FROM_FILE=filed\n",
  "a.txt": "",
  "b c.txt": "",
  "sub/d.txt": "",
  "checkout/e.txt": "",
  "src/a.c": "",
  "src/b.c": "",
};

function sample(folder: string) {
  const root = join(ROOT, "test/import/samples", folder);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
  const made = project({ ...SURROUNDINGS, ...files });
  made.exec("sh", ["-c", "mkdir -p node_modules/.bin && mv bin/local-tool node_modules/.bin"]);
  return made;
}

interface Run {
  readonly words: string;
  /** The runner's words, where they differ from perch's. */
  readonly theirs?: string;
  readonly env?: Record<string, string>;
  /** The runner starts some of its programs at the same time. */
  readonly inAnyOrder?: boolean;
  readonly startsNothing?: boolean;
}

function compare(folder: string, file: string, [runner, ...flags]: string[], runs: readonly (string | Run)[]) {
  test(`the draft of a ${file} does what ${runner} does`, needs(runner), async (context) => {
    const [theirs, ours] = [sample(folder), sample(folder)];
    const imported = ours.run(["--import", file]);
    assert.equal(imported.status, 0, imported.stderr);
    assert.doesNotMatch(imported.stderr, /could not be translated|(?<!again) still starts/);
    assert.equal(ours.run(["--check"]).status, 0);
    const split = (words: string) => words.match(/'[^']*'|\S+/g)?.map((word) => word.replaceAll("'", "")) ?? [];
    for (const each of runs) {
      const run = typeof each === "string" ? { words: each } : each;
      await context.test(run.words || "the default", () => {
        const outcome = (side: typeof ours, start: () => { status: number | null; stderr: string }) => {
          side.write("../home/log", "");
          const { status, stderr } = start();
          const started = side.read("../home/log").split("\n").slice(0, -1);
          return { stderr, seen: { succeeds: status === 0, started: run.inAnyOrder ? started.sort() : started } };
        };
        const expected = outcome(theirs, () => theirs.exec(runner, [...flags, ...split(run.theirs ?? run.words)], run));
        const actual = outcome(ours, () => ours.run(split(run.words), run));
        assert.equal(expected.seen.started.length === 0, run.startsNothing ?? false, expected.stderr);
        assert.deepEqual(actual.seen, expected.seen, `${JSON.stringify([actual, expected], null, 2)}`);
      });
    }
  });
}

compare(
  "just",
  "justfile",
  ["just"],
  [
    "",
    { words: "b lib -- '--one --two'", theirs: "b lib '--one --two'" },
    "check",
    { words: "--set version=2.4 finish", theirs: "version=2.4 finish" },
    { words: "finish", env: { REGION: "south" }, startsNothing: true },
    "test --nocapture -- x",
    "copy 'to here' a b",
    { words: "copy there", startsNothing: true },
    "serve 8080",
    "each 'a b' c",
    "nested",
    "script 'a name'",
    "foreign",
    "stops",
    { words: "unset", startsNothing: true },
    "system shared tool",
    "shell",
    { words: "tools:lint", theirs: "tools lint" },
    "relay a b",
    "emptied",
    "once",
    { words: "pick nightly", startsNothing: true },
    { words: "both x", inAnyOrder: true },
    "module",
    "_hidden",
  ],
);

compare(
  "task",
  "Taskfile.yml",
  ["task"],
  [
    "",
    { words: "--set VERSION=2 b", theirs: "b VERSION=2", env: { REGION: "south", FANCY: "1", LEVEL: "host" } },
    "greet",
    { words: "twice", inAnyOrder: true },
    "test -- -v 'a b'",
    "all-tests -- -v 'a b'",
    "nested",
    "lines",
    "cleanup",
    "loops",
    { words: "guarded", startsNothing: true },
    { words: "--set TARGET=x guarded", theirs: "guarded TARGET=x" },
    { words: "unmet", startsNothing: true },
    { words: "done-already", startsNothing: true },
    "compile",
    { words: "compile", startsNothing: true },
    "docs:build",
    "typed",
    "moved",
    { words: "dev", inAnyOrder: true },
  ],
);

compare(
  "make",
  "Makefile",
  ["make"],
  [
    "",
    { words: "--set NAME=other --set MODE=release all", theirs: "all NAME=other MODE=release" },
    { words: "build functions", env: { MODE: "fast", REGION: "south" } },
    "functions",
    "nested",
    "debug",
    "stops",
    { words: "demand", startsNothing: true },
    "shell",
    { words: "out-app", theirs: "out/app" },
    { words: "out-app", theirs: "out/app", startsNothing: true },
    "library",
    "install",
    "suites",
    { words: "guarded", startsNothing: true },
    { words: "guarded", env: { TARGET: "x" } },
    { words: "guarded", env: { TARGET: "x", STRICT: "1" } },
    { words: "sub", startsNothing: true },
    "again",
    "deploy",
    { words: "--set STAGE=live deploy", theirs: "deploy STAGE=live" },
    { words: "deploy", env: { STAGE: "other" }, startsNothing: true },
    "forward one two",
    { words: "sometimes", env: { MODE: "any" } },
    { words: "checkout", startsNothing: true },
  ],
);

compare(
  "npm",
  "package.json",
  ["npm", "run", "--no-update-notifier", "--offline"],
  [
    "build -- --flag 'a b'",
    "test:watch -- x",
    "piped -- 'a b'",
    "nested",
    "lint",
    { words: "format -- x", env: { REGION: "two words" } },
    "stops",
    "either",
    { words: "docs-site", theirs: "docs.site" },
  ],
);
