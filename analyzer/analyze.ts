// The entry points of the abstract interpreter that `--check`, `--scan` and `simulate` share. docs/analysis.md defines
// its terms and follows one program through it.
import {
  type Command,
  concat,
  directoryFact,
  isPublic,
  lineStarts,
  type Place,
  placeOf,
  placeText,
  type Program,
  type Restriction,
  type Template,
  type Text,
} from "../language/mod.ts";
import { DIRECTORY, FOREIGN, MISSING, refineFile, unknownFiles } from "./domain/file_tree.ts";
import { Locations } from "./domain/locations.ts";
import { type State, stateWith } from "./domain/state.ts";
import type { Activation, AnalysisResult, Counters, Entry, Fact } from "./facts.ts";
import type { FrontEnd } from "./host/front_end.ts";
import { describedPlace } from "./host/host_facts.ts";
import { evaluateEntry, type Start } from "./perch/entries.ts";
import { step } from "./perch/expressions.ts";
import { outerLayers } from "./perch/rules.ts";
import { emptyTables } from "./perch/tables.ts";
import { bindingOf, globalValue } from "./perch/words.ts";
import type { Settings } from "./settings.ts";
import { followProgram, followScript, followScriptFile, scriptCoverage } from "./shell/mod.ts";
import type { Analysis } from "./solver/analysis.ts";
import { type Context, startContext, within } from "./solver/context.ts";
import { directoryHole } from "./solver/holes.ts";
import { BASE_STEPS, STEPS_PER_LINE } from "./solver/limits.ts";
import type { Host, Preset } from "./solver/preset.ts";
import { closeFrame, openFrame } from "./solver/summaries.ts";

const FRONT_END: FrontEnd = { bindingOf, followProgram, followScript, followScriptFile };

function scriptDirectoryOf(start: Place, relative: string | undefined, unknown: Text): Text {
  return relative?.startsWith("..") ? unknown : placeText(placeOf(relative ?? ".", start.style, start));
}

/** The file itself as a callee, for what happens outside any command. */
function topLevelOf({ root }: Program): Template {
  const span = { file: root, start: 0, end: 0 };
  return { kind: "template", name: "", span, extent: span, description: "", args: [], body: [] };
}

/** The home and temporary directories are there, whether or not the host says where. */
function standardDirectories(host: Host): string[] {
  const { os } = host;
  const names = ["home_dir", "temp_dir"] as const;
  return os
    ? names.map((name) => directoryFact(name, os, (variable) => host.variable(variable) || "")).filter(Boolean)
    : [];
}

function initialState(analysis: Pick<Analysis, "host" | "start" | "program">): State {
  const { host, start } = analysis;
  let files = unknownFiles();
  for (const path of standardDirectories(host)) files = refineFile(files, describedPlace(analysis, path), FOREIGN, 0);
  for (const [path, exists] of host.oracles.fileExists)
    files = refineFile(files, describedPlace(analysis, path), exists ? FOREIGN : MISSING, 0);
  return stateWith(refineFile(files, start, DIRECTORY, 0));
}

function begin(program: Program, preset: Preset, settings: Settings): { initial: State; base: Context } {
  const { host } = preset;
  const top = topLevelOf(program);
  const start = placeOf(
    host.cwd ?? concat(directoryHole("cwd", top.span)),
    host.os === "windows" ? "windows" : "posix",
  );
  const initial = initialState({ host, start, program });
  const lines = program.files.reduce((sum, file) => sum + lineStarts(file).length, 0);
  const analysis: Analysis = {
    program,
    settings,
    preset,
    host,
    start,
    locations: new Locations(),
    summaries: new Map(),
    contexts: new Map(),
    frontEnd: FRONT_END,
    perch: emptyTables(),
    scriptDirectory: scriptDirectoryOf(start, settings.scriptDirectory, concat(directoryHole("script_dir", top.span))),
    scriptFiles: new Map(program.script && [[program.script.path, program.script]]),
    asked: { programs: new Set(), variables: new Set() },
    fileNumbers: new Map(program.files.map((file, index) => [file, index])),
    finished: [],
    frame: openFrame(top, initial, "entry"),
    counters: { splits: 0, joins: 0, summaryHits: 0 },
    round: 1,
    nesting: 0,
    steps: 0,
    budget: BASE_STEPS + STEPS_PER_LINE * lines,
  };
  for (const name of program.globals.keys()) analysis.locations.binding(name);
  // Until a command's arguments are bound, only the manifest's variables can be known.
  const variables: Restriction | undefined = program.manifest && {
    source: "manifest",
    env: program.manifest.env.map(({ name }) => name),
  };
  return {
    initial,
    base: startContext(analysis, {
      key: "start",
      manifest: variables,
      testManifest: variables,
      others: outerLayers(analysis),
    }),
  };
}

/** Evaluates runs of one program. They share the summaries of its calls. */
export interface Analyzer {
  /** A run with these words after the command's name; for the `catch`, with the name first. */
  run(command: Command, words: readonly string[]): Entry;
  readonly counters: Readonly<Counters>;
}

function roleOf(command: Command): Entry["role"] {
  return command.kind === "catch" ? "catch" : command.test ? "test" : isPublic(command) ? "command" : "orphan";
}

export function createAnalyzer(program: Program, preset: Preset, settings: Settings = {}): Analyzer {
  const { initial, base } = begin(program, preset, settings);
  return {
    run: (callee, words) => evaluateEntry({ callee, role: roleOf(callee), words }, initial, base),
    counters: base.analysis.counters,
  };
}

function evaluateTopLevel(initial: State, base: Context): Fact[] {
  const { analysis } = base;
  const frame = (analysis.frame = openFrame(topLevelOf(analysis.program), initial, "entry"));
  for (const global of analysis.program.globals.values()) {
    const context = within(base, { underManifest: analysis.program.manifest?.holds.has(global.span.file) === true });
    step({ span: global.span, op: "assign" }, initial, context, (current) => {
      const value = globalValue(current, global);
      analysis.settings.onValue?.(global.name.text, global.name.span, value);
    });
  }
  closeFrame(analysis, frame);
  return frame.activation.facts;
}

/** Leaves out the activations that only an early round of a recursion made. */
function reachable(entries: readonly Entry[], finished: readonly Activation[]): Activation[] {
  const wanted = new Set(entries.map(({ activation }) => activation));
  for (const each of finished.toReversed())
    if (wanted.has(each)) for (const { activation } of each.calls) wanted.add(activation);
  return finished.filter((activation) => wanted.has(activation));
}

/** Evaluates every command, test and catch with any arguments, then whatever none of them calls. */
export function analyze(program: Program, preset: Preset, settings: Settings = {}): AnalysisResult {
  const { initial, base } = begin(program, preset, settings);
  const { analysis } = base;
  const starts: Start[] = program.allCommands.map((callee) => ({ callee, role: roleOf(callee) }));
  const entries = starts.filter(({ role }) => role !== "orphan").map((start) => evaluateEntry(start, initial, base));
  for (const callee of [
    ...starts.filter(({ role }) => role === "orphan").map((start) => start.callee),
    ...program.templates.values(),
  ]) {
    if (!analysis.summaries.has(callee)) entries.push(evaluateEntry({ callee, role: "orphan" }, initial, base));
  }
  const topLevel = evaluateTopLevel(initial, base);
  return {
    program,
    entries,
    activations: reachable(entries, analysis.finished),
    topLevel,
    scripts: scriptCoverage(analysis),
    namesRead: analysis.perch.namesRead,
    ambiguous: analysis.perch.ambiguous,
    counters: analysis.counters,
    asked: analysis.asked,
  };
}
