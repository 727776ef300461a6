import assert from "node:assert/strict";
import { test } from "node:test";
import { known } from "../../language/mod.ts";
import { load, scripts, written } from "../_test_engine.ts";
import { analyze } from "../analyze.ts";
import { SCAN } from "../presets.ts";

const command = (name, ...body) => [`command ${name}`, ...body, "end", ""].join("\n");
const helper = (...body) => command("helper", "private", ...body);

/** How often the scan evaluates `helper`. */
const evaluations = (source) =>
  analyze(load(source), SCAN).activations.filter(({ callee }) => callee.name === "helper").length;

test("a callee's summary serves a caller that has started a program and one that has not", () => {
  const source =
    helper("make all") +
    command("first", "make clean", "helper") +
    command("second", 'write_file "run.txt" "date"', "helper", 'text = read_file "run.txt"', "shell text");
  assert.equal(evaluations(source), 1);
  // The program may have changed the file.
  assert.deepEqual(scripts(source).map(known), ["date", undefined]);
});

test("a binding that a callee sets on one path keeps each caller's value on the other", () => {
  const source =
    helper('if exists "flag"', 'out = "set"', "end") +
    command("first", "helper") +
    command("second", 'out = "two"', "helper", 'mkdir "/second/${out}"') +
    command("third", 'out = "three"', "helper", 'mkdir "/third/${out}"');
  assert.equal(evaluations(source), 1);
  assert.deepEqual(written(source), ["/second/set", "/second/two", "/third/set", "/third/three"]);
});

test("a callee that reads such a binding is evaluated for each caller's value", () => {
  const source =
    helper('if exists "flag"', 'out = "set"', "end", 'mkdir "/made/${out}"') +
    command("first", "helper") +
    command("second", 'out = "two"', "helper");
  assert.ok(written(source).includes("/made/two"));
});

test("such a binding passes through a callee's own callee", () => {
  const source =
    helper('if exists "flag"', 'out = "set"', "end") +
    command("middle", "private", "helper") +
    command("first", "middle") +
    command("second", 'out = "two"', "middle", 'mkdir "/second/${out}"');
  assert.deepEqual(written(source), ["/second/set", "/second/two"]);
});

test("such a binding still goes with the system that it is set on", () => {
  const source =
    helper('if os == "linux"', 'out = "set"', "end") +
    command("first", "helper") +
    command("second", 'out = "two"', "helper", 'if os == "linux"', 'mkdir "/linux/${out}"', "end");
  assert.deepEqual(written(source), ["/linux/set"]);
});

test("a caller that has asked for the system, and gone on either way, shares the summary", () => {
  const onLinux = ['if os == "linux"', 'print "linux"', "end"];
  const source = helper(...onLinux) + command("first", "helper") + command("second", ...onLinux, "helper");
  assert.equal(evaluations(source), 1);
});
