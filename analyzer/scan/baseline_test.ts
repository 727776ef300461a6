import assert from "node:assert/strict";
import { test } from "node:test";
import { command, scanSource } from "./_test_scan.ts";
import { compareScans, riskOfChanges, toDocument } from "./mod.ts";

function compare(before, after) {
  const report = scanSource(after);
  const changes = compareScans(
    toDocument(scanSource(before), () => "old.perch"),
    report,
  );
  return { ...changes, risk: riskOfChanges(changes, report), rules: [...changes.newFindings].map(({ rule }) => rule) };
}

test("compareScans() sees no change in moved, reordered or reindented lines", () => {
  const [a, b] = [command("a", "sudo id"), command("b", 'mkdir "out"')];
  const changes = compare(a + b, `# moved\n\n${b}${command("a", "\t sudo   id  # why")}`);
  assert.deepEqual([changes.risk, changes.rules, changes.fixedFindings], ["safe", [], []]);
});

test("compareScans() counts a second copy of a finding, and one whose words changed, as new", () => {
  const before = command("a", "sudo id");
  assert.deepEqual(compare(before, command("a", "sudo id\nsudo id")).rules, ["privilege-escalation"]);
  const changed = compare(before, command("a", "sudo id -u"));
  assert.deepEqual([changed.risk, changed.fixedFindings.length], ["high", 1]);
});

test("compareScans() lists what is reached anew, which is low by itself", () => {
  const { added, removed, risk } = compare(
    command("a", "sudo id\ngit status"),
    command("a", 'sudo id\ndate\ndownload "https://a.example/${REGION}" "out"\nread_file "in"'),
  );
  assert.deepEqual(added, {
    downloads: ["https://a.example/* (saved, not verified)"],
    defaults: [],
    programs: ["date"],
    hosts: ["a.example"],
    reads: ["./in"],
    writes: ["./out"],
    variables: ["REGION"],
    capabilities: ["network", "write"],
  });
  assert.deepEqual([removed.programs, risk], [["git"], "low"]);
});

test("compareScans() counts unknown reach as new, unless the earlier report could not show it", () => {
  const report = scanSource(command("a", "make"));
  const { unknown_reach: _, ...inferred } = report.reach().described;
  assert.deepEqual(compare(command("a", "date"), command("a", "make")).added.hosts, ["*"]);
  assert.deepEqual(compareScans({ risk: "low", score: 1, findings: [], inferred }, report).added.hosts, []);
});

test("compareScans() takes everything for new without an earlier report", () => {
  const report = scanSource(command("a", "sudo id"));
  assert.equal(riskOfChanges(compareScans(undefined, report), report), "high");
});
