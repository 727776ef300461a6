// Each faulty script of `pairs.txt` gets its code on its line, and its repair gets nothing from the same tool.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { check, scan } from "../../cli/mod.ts";

const SCAN_RULES = ["destructive", "data-loss"];
const folder = mkdtempSync(join(tmpdir(), "perch-accidents-"));
after(() => rmSync(folder, { recursive: true }));

function reported(lines: readonly string[], leftOut: string, isScanned: boolean): string[] {
  const path = join(folder, "job.sh");
  const own = lines.filter((line) => !line.startsWith(leftOut));
  writeFileSync(path, own.map((line) => line.replace(/^[-+]/, "")).join("\n"));
  if (!isScanned) return check(path).diagnostics.map(({ code, line }) => `${code} ${line}`);
  return scan(path).findings.flatMap(({ rule, line }) => (SCAN_RULES.includes(rule) ? `${rule} ${line}` : []));
}

const [, ...pairs] = readFileSync(new URL("pairs.txt", import.meta.url), "utf8").split(/^=== /m);
for (const pair of pairs) {
  const [heading, ...lines] = pair.split("\n");
  const [expected] = heading.split(":");
  const isScanned = SCAN_RULES.includes(expected.split(" ")[0]);
  test(heading, () => {
    const found = reported(lines, "+", isScanned);
    assert.ok(found.includes(expected), `the faulty script gets: ${found.join(", ")}`);
    assert.deepEqual(reported(lines, "-", isScanned), []);
  });
}
