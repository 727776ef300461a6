// An analysis before anything has been evaluated.
import {
  concat,
  directoryFact,
  lineStarts,
  type Place,
  placeOf,
  placeText,
  type Program,
  type Template,
  type Text,
} from "../language/mod.ts";
import { DIRECTORY, FOREIGN, MISSING, refineFile, unknownFiles } from "./domain/file_tree.ts";
import { Locations } from "./domain/locations.ts";
import { type State, stateWith } from "./domain/state.ts";
import type { FrontEnd } from "./host/front_end.ts";
import { describedPlace } from "./host/host_facts.ts";
import { emptyTables } from "./perch/tables.ts";
import type { Settings } from "./settings.ts";
import type { Analysis } from "./solver/analysis.ts";
import { directoryHole } from "./solver/holes.ts";
import { BASE_STEPS, STEPS_PER_LINE } from "./solver/limits.ts";
import type { Host, Preset } from "./solver/preset.ts";
import { openFrame } from "./solver/summaries.ts";

function scriptDirectoryOf(start: Place, relative: string | undefined, unknown: Text): Text {
  return relative?.startsWith("..") ? unknown : placeText(placeOf(relative ?? ".", start.style, start));
}

/** The file itself as a callee, for what happens outside any command. */
export function topLevelOf({ root }: Program): Template {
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

/** Its frame is that of the file itself, whose input is the state in which a run starts. */
export function createAnalysis(program: Program, preset: Preset, settings: Settings, frontEnd: FrontEnd): Analysis {
  const { host } = preset;
  const top = topLevelOf(program);
  const start = placeOf(
    host.cwd ?? concat(directoryHole("cwd", top.span)),
    host.os === "windows" ? "windows" : "posix",
  );
  const initial = initialState({ host, start, program });
  // A script adds to the budget when it is loaded as code.
  const lines = program.script ? 0 : program.files.reduce((sum, file) => sum + lineStarts(file).length, 0);
  return {
    program,
    settings,
    preset,
    host,
    start,
    places: new Map(),
    locations: new Locations(),
    summaries: new Map(),
    contexts: new Map(),
    frontEnd,
    perch: emptyTables(),
    shellTables: undefined,
    observations: undefined,
    pass: undefined,
    scriptDirectory: scriptDirectoryOf(start, settings.scriptDirectory, concat(directoryHole("script_dir", top.span))),
    scriptFiles: new Map(program.script && [[program.script.path, program.script]]),
    asked: { programs: new Set(), variables: new Set(), withheld: new Set() },
    fileNumbers: new Map(program.files.map((file, index) => [file, index])),
    finished: [],
    frame: openFrame(top, initial, "entry"),
    counters: { splits: 0, joins: 0, summaryHits: 0 },
    round: 1,
    nesting: 0,
    steps: 0,
    budget: BASE_STEPS + STEPS_PER_LINE * lines,
    wasOverBudget: false,
  };
}
