// The gate is held to a second reader of scripts, and to bash itself with stub programs in a temporary folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { scriptEffects } from "../../analyzer/mod.ts";
import { mapHoles, show } from "../../language/mod.ts";
import { findProgram, needs, project } from "../support/mod.ts";
import { type Features, gateScripts } from "./gate_scripts.ts";
import { oracleEffects } from "./oracle/mod.ts";

const RUNS = Number(process.env.SHELL_RUNS ?? 120);
const SEED = Number(process.env.SHELL_SEED ?? 1);
const LONGEST = 400;

function scripts(features: Features, count: number, root = "/root"): string[] {
  const short = gateScripts(features).filter((text) => text.length <= LONGEST);
  return fc.sample(short, { seed: SEED, numRuns: count }).map((text) => text.replaceAll("@ROOT@", root));
}

/** `?` is what the shell computes. */
function describe(effect): string {
  const subject = show(mapHoles(effect.program ?? effect.path ?? effect.host ?? effect.name, () => "?"));
  return `${effect.kind} ${subject}${effect.displaced ? " displaced" : ""}${effect.rebinds ? " rebinds" : ""}`;
}

const gate = (text: string): string[] => scriptEffects(text, { windows: false }).map(describe);
const oracle = (text: string): string[] | undefined => oracleEffects(text)?.map(describe);
const givesUp = (effects: readonly string[]): boolean => effects.includes("write ?");
const isAnywhere = (effect: string): boolean => effect.includes(" ?/");
const withoutDirectory = (effect: string): string => effect.replace(/ .*\//, " ");

function assertIncludes(all: readonly string[], some: readonly string[], text: string): void {
  assert.deepEqual(
    some.filter((effect) => !all.includes(effect)),
    [],
    text,
  );
}

test("the gate finds just what the oracle does in a script without functions", () => {
  let compared = 0;
  for (const text of [false, true].flatMap((isHiding) => scripts({ isHiding, hasFunctions: false }, RUNS))) {
    const [ours, theirs] = [gate(text), oracle(text)];
    // The oracle loses the directory in any loop with a `cd`, and gives dead code every state that came before it.
    if (!theirs || givesUp(theirs) || theirs.some(isAnywhere) || /exit|trap/.test(text)) continue;
    assert.deepEqual(ours.toSorted(), theirs.toSorted(), text);
    compared += 1;
  }
  assert.ok(compared > RUNS / 2, `only ${compared} scripts were compared`);
});

test("the gate misses no program, file or variable that the oracle finds", () => {
  let compared = 0;
  for (const text of [false, true].flatMap((isHiding) => scripts({ isHiding, hasFunctions: true }, RUNS))) {
    const [ours, theirs] = [gate(text), oracle(text)];
    // The oracle gives up on any recursion that changes the shell.
    if (!theirs || givesUp(theirs) || givesUp(ours)) continue;
    assertIncludes(ours.map(withoutDirectory), theirs.map(withoutDirectory), text);
    compared += 1;
  }
  assert.ok(compared > RUNS, `only ${compared} scripts were compared`);
});

const DIRECTORIES = ["work", "work/sub", "work/sub/sub", "other", "other/sub"];
const WRITTEN = DIRECTORIES.flatMap((directory) => ["a", "b", "c", "d"].map((name) => `${directory}/${name}`));

/** Gives a function that runs a script, and lists the stubs that it has started and the files that it has made. */
function openFolder() {
  const { dir, write } = project({ log: "" });
  const named = ["bin", "other"].flatMap((bin) => ["good", "bad", "f", "g", "hidden"].map((name) => `${bin}/${name}`));
  for (const path of [...named, ...DIRECTORIES.map((directory) => `${directory}/tool`)])
    write(path, `#!/bin/sh\necho ${path} >> '${dir}/log'\nexit ${path.endsWith("bad") ? 3 : 0}\n`);
  for (const directory of DIRECTORIES) write(`${directory}/kept`, "");
  const hostile = "a[$(hidden)]";
  const run = (text: string) => {
    write("log", "");
    // A trap can keep a loop from ending. The wait for the output lasts until the background jobs have ended too.
    spawnSync(findProgram("bash"), ["-c", 'ulimit -t 2; exec "$BASH" -c "$0"', text], {
      cwd: join(dir, "work"),
      env: { PATH: join(dir, "bin"), FUNCNEST: "3", x: hostile, i: hostile },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const made = WRITTEN.filter((path) => fs.existsSync(join(dir, path)));
    for (const path of made) fs.rmSync(join(dir, path));
    return { made, started: new Set(fs.readFileSync(join(dir, "log"), "utf8").split("\n").filter(Boolean)) };
  };
  return { dir, run };
}

test("the gate foresees every program that bash starts and every file that it writes", needs("bash"), () => {
  const { dir, run } = openFolder();
  const seen = new Set<string>();
  for (const text of [false, true].flatMap((isHiding) => scripts({ isHiding, hasFunctions: true }, RUNS / 2, dir))) {
    const effects = gate(text);
    const { made, started } = run(text);
    const coversPath = (kind: string, path: string): boolean =>
      effects.some(
        (effect) =>
          effect.startsWith(`${kind} `) &&
          (isAnywhere(effect)
            ? basename(effect) === basename(path)
            : resolve(dir, "work", effect.slice(kind.length + 1)) === join(dir, path)),
      );
    const coversProgram = (path: string): boolean => {
      const name = basename(path);
      if (name === "tool") return coversPath("spawn", path);
      const isDisplaced = effects.includes(`spawn ${name} displaced`) || effects.includes("spawn hash rebinds");
      return isDisplaced || (dirname(path) === "bin" && effects.includes(`spawn ${name}`));
    };
    for (const path of made) assert.ok(givesUp(effects) || coversPath("write", path), `${path} was written by ${text}`);
    for (const path of started) assert.ok(effects.includes("spawn ?") || coversProgram(path), `${path} ran in ${text}`);
    for (const path of [...made, ...started]) seen.add(path);
  }
  assertIncludes(
    [...seen],
    ["bin/good", "bin/f", "bin/hidden", "work/sub/a", "other/a"],
    "the scripts reach too little",
  );
});
