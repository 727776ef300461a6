import assert from "node:assert/strict";
import { loadSource, positionOf, show, showPlace } from "../language/mod.ts";
import { analyze, createAnalyzer } from "./analyze.ts";
import { CHECK, SCAN, simulateOn } from "./presets.ts";

export function load(source) {
  const { program, fatal } = loadSource(source);
  assert.deepEqual(
    fatal.map(({ message }) => message),
    [],
  );
  return program;
}

/** A command `go` with this body; lines before a `---` are its modifiers. */
export function go(text, others = "") {
  const [body, modifiers = ""] = text.split("---").toReversed();
  return `command go\n${modifiers}\ndo\n${body}\nend\nend\n${others}`;
}

function hostOf({ oracles = {}, env = {}, ...rest } = {}) {
  const table = (name) => new Map(Object.entries(oracles[name] ?? {}));
  const names = ["fileExists", "hasBin", "shellOutput", "exitCode", "http"];
  const tables = Object.fromEntries(names.map((name) => [name, table(name)]));
  return { os: "linux", envOnly: false, denies: [], env: new Map(Object.entries(env)), oracles: tables, ...rest };
}

/** `runs`, or `fails` or `may fail` with the kinds. */
export function verdict(source, host = {}, words = []) {
  const program = load(source);
  const { succeeds, failures } = createAnalyzer(program, simulateOn(hostOf(host))).run(
    program.commands.get("go"),
    words,
  );
  const kinds = [...new Set(failures.map(({ kind }) => kind))].toSorted((a, b) => a.localeCompare(b)).join(" ");
  return failures.length === 0 ? "runs" : `${succeeds ? "may fail" : "fails"} ${kinds}`;
}

export function factsOf(source) {
  return analyze(load(source), SCAN).activations.flatMap(({ facts }) => facts);
}

/** Every path that the file may write, as a reader sees it. */
export function written(source) {
  const places = factsOf(source).flatMap(({ effect, kind }) =>
    kind === "effect" && effect.kind === "write" ? [showPlace(effect.place)] : [],
  );
  return [...new Set(places)].toSorted((a, b) => a.localeCompare(b));
}

/** Every script that a `shell` op may run. */
export function scripts(source) {
  return factsOf(source).flatMap(({ effect, kind }) =>
    kind === "effect" && effect.kind === "shell" ? [effect.script] : [],
  );
}

/** The file's own failures on an unknown host, as `LINE FAULT` or `LINE FAULT?` where the line can also work. */
export function faults(source) {
  const visits = analyze(load(source), CHECK).activations.flatMap(({ visits: all }) => [...all.values()]);
  return visits.flatMap(({ own, succeeds }) =>
    own
      .filter(({ fault }) => fault)
      .map(
        ({ fault, span }) =>
          `${show(span.file.text.split("\n")[positionOf(span).line - 1].trim())}: ${fault}${succeeds ? "?" : ""}`,
      ),
  );
}
