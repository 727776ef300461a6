import assert from "node:assert/strict";
import { test } from "node:test";
import { readsEnv, setsEnv } from "../effect.ts";
import { anyText, concat } from "../text.ts";
import { decide } from "./decide.ts";
import { isLoaderVariable, listsName, listsVariable } from "./variables.ts";

test("listsVariable() takes * for any characters", () => {
  const names = ["AWS_REGION", "AWS_", "MY_AWS_KEY", "HTTPS_PROXY", "https_proxy", "A_1_Z", "A_Z"];
  const listed = (windows) => names.filter((name) => listsVariable(["AWS_*", "*_PROXY", "A_*_Z"], name, windows));
  assert.deepEqual(listed(false), ["AWS_REGION", "AWS_", "HTTPS_PROXY", "A_1_Z"]);
  assert.deepEqual(listed(true), ["AWS_REGION", "AWS_", "HTTPS_PROXY", "https_proxy", "A_1_Z"]);
});

test("listsName() is sure of a partly unknown name only if a pattern covers every filling", () => {
  const name = concat("AWS_", anyText());
  assert.deepEqual(
    ["*", "AWS_*", "AWS_S*", "AWS_REGION", "REGION"].map((entry) => listsName([entry], name, false)),
    ["yes", "yes", "maybe", "maybe", "no"],
  );
});

test("a pattern admits reading a loader variable, and only its name admits setting it", () => {
  const verdict = (env, effect) =>
    decide({ layers: [{ source: "manifest", bins: [], env }], windows: false }, [effect])[0]?.verdict;
  assert.equal(verdict(["*"], readsEnv("LD_PRELOAD")), undefined);
  assert.equal(verdict(["*"], setsEnv("REGION")), undefined);
  assert.equal(verdict(["*"], setsEnv("LD_PRELOAD")), "refused");
  assert.equal(verdict(["*"], setsEnv(anyText())), "undecided");
  assert.equal(verdict(["*", "LD_PRELOAD"], setsEnv("LD_PRELOAD")), undefined);
});

test("the variables that load code into common runtimes are known", () => {
  for (const name of [
    "BASH_ENV",
    "LD_PRELOAD",
    "NODE_OPTIONS",
    "PYTHONPATH",
    "PERL5OPT",
    "RUBYOPT",
    "JAVA_TOOL_OPTIONS",
  ])
    assert.equal(isLoaderVariable(name), "yes", name);
  assert.equal(isLoaderVariable("JAVA_HOME"), "no");
});
