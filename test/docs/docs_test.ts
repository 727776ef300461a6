// Holds the README and docs/ to the product. docs/contributing.md says how blocks are marked.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { project, ROOT } from "../support/mod.ts";
import { installPerch } from "../support/terminal.ts";
import { blocksOf, commandsOf, isAsShown, PAGES, pageText, proseOf } from "./blocks.ts";

const fileOf = ({ marks }) => marks.find((mark) => mark.startsWith("file="))?.slice("file=".length);
const isWholeFile = ({ language, marks }) => language === "perch" && !marks.includes("fragment");

/** The guide makes commits, and a test's home directory has no git settings. */
const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: "tester",
  GIT_AUTHOR_EMAIL: "tester@perch.example",
  GIT_COMMITTER_NAME: "tester",
  GIT_COMMITTER_EMAIL: "tester@perch.example",
};

function placeFor(blocks) {
  const place = project();
  cpSync(join(ROOT, "examples"), join(place.dir, "examples"), { recursive: true });
  installPerch(place);
  for (const block of blocks.filter(fileOf)) place.write(fileOf(block), block.text);
  return place;
}

for (const page of PAGES) {
  const blocks = blocksOf(page);

  if (blocks.some(isWholeFile)) {
    test(`${page}: each file passes --check, unless it is marked as faulty`, () => {
      const place = placeFor(blocks);
      const named = blocks
        .filter(isWholeFile)
        .map((block) => ({ ...block, path: join(dirname(fileOf(block) ?? "."), `line-${block.line}.perch`) }));
      for (const { path, text } of named) place.write(path, text);
      const { diagnostics } = JSON.parse(place.run(["--check", "--json", ...named.map(({ path }) => path)]).stdout);
      for (const { path, marks } of named) {
        const found = diagnostics.filter(({ file }) => file === path);
        const hasFindings = () => JSON.parse(place.run(["--scan", "--json", path]).stdout).findings.length > 0;
        if (marks.includes("faulty")) assert.ok(found.length > 0 || hasFindings(), `${path} has no fault`);
        else
          assert.deepEqual(
            found.filter(({ severity }) => severity === "error"),
            [],
          );
      }
    });
  }

  const isRun = ({ language, marks }) => language === "console" && !marks.includes("unchecked");
  if (blocks.some(isRun)) {
    test(`${page}: each command prints what is shown`, () => {
      const place = placeFor([]);
      for (const block of blocks) {
        if (fileOf(block)) place.write(fileOf(block), block.text);
        for (const { command, shown } of isRun(block) ? commandsOf(block) : []) {
          const { stdout } = place.exec("bash", ["-c", `exec 2>&1\n${command}`], { env: GIT_IDENTITY });
          assert.ok(isAsShown(stdout, shown), `${page}:${block.line}: \`${command}\` printed:\n${stdout}`);
        }
      }
    });
  }
}

test("the perch flags in blocks that are not run exist", () => {
  const { topics } = JSON.parse(project().run(["help", "--json"]).stdout);
  const known = new Set(topics.flatMap(({ name, aliases = [] }) => [name, ...aliases]));
  const unknown = PAGES.flatMap((page) =>
    blocksOf(page)
      .filter(({ language, marks }) => ["sh", "yaml"].includes(language) || marks.includes("unchecked"))
      .flatMap(({ text }) => text.replaceAll("\\\n", " ").match(/(?<![\w./-])perch(-mcp)? [^|#\n]*/g) ?? [])
      .flatMap((line) => line.match(/(?<= )--[a-z][a-z-]*/g) ?? [])
      .filter((flag) => !known.has(flag))
      .map((flag) => `${page}: ${flag}`),
  );
  assert.deepEqual(unknown, []);
});

/** The anchors that GitHub makes of a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every relative link leads to a file and a heading, and the README lists every page", () => {
  const leadsSomewhere = (path, anchor) =>
    existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
  const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    [
      ...proseOf(page)
        .replace(/`[^`\n]*`/g, "code")
        .matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g),
    ]
      .filter(([, target, anchor]) => !leadsSomewhere(target ? join(dirname(page), target) : page, anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
  assert.deepEqual(
    PAGES.slice(1).filter((page) => !pageText("README.md").includes(`(${page})`)),
    [],
  );
});

test("docs/cli.md names every flag of a run", () => {
  const [{ entries }] = JSON.parse(project().run(["help", "flags", "--json"]).stdout).topics;
  const flags = entries.map(({ name }) => /--[a-z-]+/.exec(name)[0]);
  assert.deepEqual(
    flags.filter((flag) => !pageText("docs/cli.md").includes(flag)),
    [],
  );
});

test("docs/library.md names every export of the library", () => {
  const source = pageText("mod.ts") + pageText("cli/mod.ts");
  const exported = [...source.matchAll(/^export (?:type )?\{([^}]+)\}|^export (?:async )?\w+ (\w+)/gm)];
  const names = exported.flatMap(([, list, name]) => name ?? list.match(/\w+/g));
  assert.ok(names.includes("scan") && names.includes("RunResult"));
  assert.deepEqual(
    names.filter((name) => !pageText("docs/library.md").includes(`\`${name}`)),
    [],
  );
});

test("isAsShown() skips only what is marked", () => {
  assert.ok(isAsShown("a 12ms\nb\nc\nd e\n", "a 1.5s\n...\nd…\n"));
  assert.ok(!isAsShown("a\nb\n", "a\n"));
  assert.ok(!isAsShown("a\nb\n", "a…\n"));
});
