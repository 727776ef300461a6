import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { project, ROOT } from "../support/mod.ts";
import { blocksOf } from "./blocks.ts";

test("docs/analysis.md shows the states that the analysis really goes through", () => {
  const blocks = blocksOf("docs/analysis.md");
  const place = project();
  place.write("install.perch", blocks.find(({ marks }) => marks.includes("file=install.perch")).text);
  const words = ["--import", "tsx", "scripts/trace_analysis.ts", join(place.dir, "install.perch")];
  const printed = execFileSync(process.execPath, words, { cwd: ROOT, encoding: "utf8" });
  const shown = blocks.filter(({ marks }) => marks.includes("trace")).flatMap(({ text }) => text.trimEnd().split("\n"));
  // The last line has the counts.
  assert.deepEqual(printed.replaceAll(`${place.dir}/`, "").trimEnd().split("\n").slice(0, -1), shown);
});
