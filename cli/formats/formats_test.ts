import assert from "node:assert/strict";
import { test } from "node:test";
import { validSarifRun } from "./_test_sarif.ts";
import * as formats from "./mod.ts";

const at = (line, file = "ops/my file.perch") => ({ file, line, column: 9, endLine: line, endColumn: 20 });
const annotation = (line, more = {}) => ({ rule: "r", level: "error", message: "bad", location: at(line), ...more });
const sarif = (annotations, more = {}) =>
  validSarifRun(formats.renderSarif({ version: "1.0.0", rules: [], annotations, ...more }));

test("escapeHtml() spells out controls and bidirectional marks, and keeps accents and line ends", () => {
  assert.equal(formats.escapeHtml("é\x1b[2J\u202e\r\n"), "é\\x1b[2J\\u202e\n");
});

test("html escapes every value but markup", () => {
  const page = formats.html`<p title="${'"><b>'}">${["<i>", formats.html`<br>`, false, 0]}</p>`;
  assert.equal(page.text, '<p title="&quot;&gt;&lt;b&gt;">&lt;i&gt;<br>0</p>');
});

test("escapeMarkdown() leaves no markup, link or mention", () => {
  assert.equal(
    formats.escapeMarkdown("- ![x](https://a.example) <b> www.a.example @all\n# h"),
    "\\- \\!\\[x\\](https\\://a.example) \\<b\\> www\\.a.example @&#8288;all\\\\n\\# h",
  );
});

test("Markdown code cannot be closed from inside", () => {
  assert.equal(formats.markdownCode("a`b"), "`` a`b ``");
  assert.equal(formats.markdownBlock("```\n<b>"), "````text\n```\n<b>\n````");
  assert.equal(formats.markdownProse("runs `a<b>` then <i> `"), "runs `a<b>` then \\<i\\> \\`");
  assert.equal(formats.markdownTable(["h"], [["`a|b`"]]), "| h |\n| --- |\n| `a\\|b` |");
});

test("renderGithub() keeps each annotation to one workflow command", () => {
  const text = formats.renderGithub([
    annotation(3, { level: "note", message: "50%\n::error::x", help: "fix it", location: at(3, "a,b:c") }),
  ]);
  assert.equal(text, "::notice file=a%2Cb%3Ac,line=3,col=9,endColumn=20,title=r::50%25\\n::error::x%0Ahelp: fix it\n");
});

test("renderSarif() gives code flows, encoded paths and no links", () => {
  const trace = [1, 3].map((line) => ({ location: at(line), text: `step ${line}` }));
  const run = sarif([annotation(3, { message: "[a](https://a.example)", trace, related: trace, baseline: "new" })]);
  const [result] = run.results;
  assert.equal(run.tool.driver.rules[result.ruleIndex].id, "r");
  assert.equal(result.message.text, "\\[a\\](https://a.example)");
  assert.equal(result.locations[0].physicalLocation.artifactLocation.uri, "ops/my%20file.perch");
  const steps = result.codeFlows[0].threadFlows[0].locations;
  assert.deepEqual(
    steps.map(({ location }) => location.physicalLocation.region.startLine),
    [1, 3],
  );
});

test("renderSarif() fingerprints survive moved lines and tell twins apart", () => {
  const prints = (lines) => sarif(lines.map((line) => annotation(line))).results.map((r) => r.partialFingerprints);
  assert.deepEqual(prints([3, 4]), prints([30, 41]));
  assert.notDeepEqual(...prints([3, 4]));
});

test("renderSarif() marks a run with problems as unsuccessful", () => {
  const [invocation] = sarif([], { problems: [{ message: "does not load", location: at(1) }] }).invocations;
  assert.equal(invocation.executionSuccessful, false);
});

test("renderJunit() counts outcomes and writes only characters that XML allows", () => {
  const cases = [
    { name: "a", outcome: "pass", seconds: 0.5 },
    { name: "<b>", outcome: "fail", message: 'x\n"y"', output: "\x00]]>" },
  ];
  const xml = formats.renderJunit("all", [{ name: "s", cases }]);
  assert.match(xml, /<testsuites name="all" tests="2" failures="1" errors="0" skipped="0" time="0.500">/);
  assert.match(xml, /<testcase name="&lt;b&gt;" classname="s"/);
  assert.match(xml, /<failure message="x&#10;&quot;y&quot;">/);
  assert.match(xml, /<system-out>\\x00\]\]&gt;<\/system-out>/);
});

test("renderSarif() leaves no placeholder, and no backslash that would undo an escape", () => {
  const [result] = sarif([annotation(3, { message: "${0} \\[a\\](b) C:\\x" })]).results;
  assert.equal(result.message.text, "${{0}} \\\\\\[a\\\\\\](b) C:\\x");
});

test("renderGithub() lists the related places", () => {
  const text = formats.renderGithub([annotation(3, { related: [{ location: at(7, "a"), text: "called here" }] })]);
  assert.match(text, /::bad%0Aa:7: called here\n$/);
});
