// The entry points of the abstract interpreter that `--check`, `--scan` and `simulate` share. docs/analysis.md defines
// its terms and follows one program through it.
import { type Command, isPublic, liveGlobals, type Program, type Restriction } from "../language/mod.ts";
import { createAnalysis, topLevelOf } from "./create_analysis.ts";
import type { State } from "./domain/state.ts";
import type { Activation, AnalysisResult, Counters, Entry, Fact } from "./facts.ts";
import { scriptEffects } from "./gate/mod.ts";
import type { FrontEnd } from "./host/front_end.ts";
import { evaluateEntry, type Start } from "./perch/entries.ts";
import { step } from "./perch/expressions.ts";
import { outerLayers } from "./perch/rules.ts";
import { bindingOf, globalValue } from "./perch/words.ts";
import type { Settings } from "./settings.ts";
import { followProgram, followScript, followScriptFile, scriptCoverage, simulate } from "./shell/mod.ts";
import { observationsOf } from "./shell/observations/record.ts";
import { isOverBudget } from "./solver/analysis.ts";
import { type Context, startContext, within } from "./solver/context.ts";
import type { Preset } from "./solver/preset.ts";
import { closeFrame, openFrame } from "./solver/summaries.ts";

const FRONT_END: FrontEnd = { bindingOf, followProgram, followScript, followScriptFile, scriptEffects, simulate };

function begin(program: Program, preset: Preset, settings: Settings): { initial: State; base: Context } {
  const analysis = createAnalysis(program, preset, settings, FRONT_END);
  const initial = analysis.frame.input;
  // A top-level binding is in no state, but programs get it. They look only for names that have a location.
  for (const { name } of program.allGlobals) analysis.locations.binding(name.text);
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
  for (const global of liveGlobals(analysis.program).filter(({ computation }) => !computation)) {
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
function evaluateEntries(initial: State, base: Context): Entry[] {
  const { analysis } = base;
  const { program } = analysis;
  const starts: Start[] = program.allCommands.map((callee) => ({ callee, role: roleOf(callee) }));
  const entries = starts.filter(({ role }) => role !== "orphan").map((start) => evaluateEntry(start, initial, base));
  for (const callee of [
    ...starts.filter(({ role }) => role === "orphan").map((start) => start.callee),
    ...program.templates.values(),
    // An importer may use what this file does not.
    ...liveGlobals(program)
      .flatMap(({ computation }) => computation ?? [])
      .toReversed(),
  ]) {
    if (!analysis.summaries.has(callee)) entries.push(evaluateEntry({ callee, role: "orphan" }, initial, base));
  }
  return entries;
}

export function analyze(program: Program, preset: Preset, settings: Settings = {}): AnalysisResult {
  const { initial, base } = begin(program, preset, settings);
  const { analysis } = base;
  const entries = settings.skipsCommands ? [] : evaluateEntries(initial, base);
  const topLevel = evaluateTopLevel(initial, base);
  return {
    program,
    entries,
    activations: reachable(entries, analysis.finished),
    topLevel,
    scripts: scriptCoverage(analysis),
    observations: observationsOf(analysis),
    namesRead: analysis.perch.namesRead,
    ambiguous: analysis.perch.ambiguous,
    wasOverBudget: analysis.wasOverBudget || isOverBudget(analysis),
    counters: analysis.counters,
    asked: analysis.asked,
  };
}
