// `sources` and `generates`: a command is skipped while all that its last success depended on is unchanged.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Command, slotsOf, spanText, TEMP, toText, type Value, withCallees } from "../../language/mod.ts";
import { located } from "../errors.ts";
import { passOutward } from "../footprint.ts";
import {
  announceSources,
  digestOf,
  type FileSet,
  fileSet,
  listFiles,
  placed,
  readRecord,
  type RunRecord,
  type Snapshot,
  stampsOf,
  type Success,
  takeSnapshot,
  withSlashes,
  writeRecord,
} from "../freshness/mod.ts";
import { permits } from "../gate/mod.ts";
import { printable } from "../printable.ts";
import type { Footprint, Scope } from "../scope.ts";
import { decode, encode } from "../stored_values.ts";
import { inputValue } from "./cache_conditions.ts";
import { tryValuesNamed, needValuesIn } from "./computed_values.ts";
import { fork } from "./fork.ts";
import { overrideOf } from "./globals.ts";
import { wordValue } from "./words.ts";

type Body = (scope: Scope) => Promise<Value>;

interface Tracked {
  readonly command: Command;
  /** As it is before the body, which runs on a copy. */
  readonly scope: Scope;
  readonly sources: FileSet;
  readonly generates: FileSet;
  readonly file: string;
  /** What the run depends on, as far as that is known before it. */
  readonly given: unknown;
}

function filesOf(command: Command, modifier: FileSet["modifier"], scope: Scope): FileSet {
  const texts = command[modifier].flatMap((word) => {
    try {
      return slotsOf(wordValue(word, scope)).map((text) => [word, text] as const);
    } catch (error) {
      throw located(error, word.span, modifier);
    }
  });
  return fileSet(modifier, texts, scope);
}

/** The command's own text, and that of all that its body may run. A dependency counts only by what it generates. */
function textsOf(command: Command): string[] {
  return withCallees([{ ...command, needs: [] }]).map(({ extent }) => spanText(extent));
}

function track(command: Command, generates: FileSet, scope: Scope): Tracked {
  const { run, state, host, headers } = scope;
  const { root, manifest } = run.program;
  const directory = run.cacheDirectory ?? join(host.fact("cache_dir"), "perch", "commands");
  const own = filesOf(command, "sources", scope);
  // What the command generates is judged as it leaves it, even where a pattern of its sources matches it too.
  const isGenerated = (path: string): boolean => !generates.unwanted.some(({ matches }) => matches(path));
  const generated = generates.wanted.map((pattern) =>
    generates.unwanted.length === 0
      ? pattern
      : { base: "", glob: "", matches: (path: string) => pattern.matches(path) && isGenerated(path) },
  );
  const sources = { ...own, unwanted: [...own.unwanted, ...generated, placed(withSlashes(directory), "")] };
  const outputs = generates.wanted.map(({ text }) => text);
  // Runs that generate different files do not undo each other, so each has a record of its own.
  const key = [root.path === "-" ? root.text : root.path, command.name, state.cwd, outputs];
  const argumentNames = [...command.args.map(({ name }) => name), ...(command.proxyArgs ? ["proxy_args"] : [])];
  const given = [
    textsOf(command),
    argumentNames.map((name) => encode(state.bindings.get(name) ?? "")),
    [...state.variables, ...state.around.variables],
    run.program.computed.flatMap((global) =>
      global.span.file === command.span.file ? (overrideOf(run, global) ?? []) : [],
    ),
    [...headers],
    manifest?.bin.flatMap(({ alias, name }) => (alias === undefined ? [] : [alias, name])) ?? [],
    [run.machine.os, run.machine.arch],
    [...(scope.neededOutputs ?? [])].sort(),
  ];
  return { command, scope, sources, generates, given, file: join(directory, `${digestOf(JSON.stringify(key))}.json`) };
}

function inputsOf({ given, scope }: Tracked, names: readonly string[], value: unknown): string {
  return digestOf(JSON.stringify([given, names, names.map((name) => inputValue(name, scope)), value]));
}

async function tell({ stderr, run }: Scope, text: string): Promise<void> {
  await stderr.write(`${printable(run.secrets.mask(text))}\n`);
}

/** Where writing is refused nothing is stored. A record that cannot be stored only makes the next run slower. */
async function store({ file, command, scope }: Tracked, record: RunRecord | undefined): Promise<boolean> {
  if (!permits(scope, [TEMP])) return false;
  const failure = writeRecord(file, record);
  if (failure) await tell(scope, `warning: cannot store the state of ${command.name} in ${file} (${failure})`);
  return failure === undefined;
}

/** The earlier success with its stamps renewed, if it still holds. */
async function stillHolding(tracked: Tracked, success: Success, sources: Snapshot): Promise<Success | undefined> {
  if (success.sources.contents !== sources.fingerprint.contents) return undefined;
  await tryValuesNamed(success.names, tracked.scope);
  if (success.inputs !== inputsOf(tracked, success.names, success.value)) return undefined;
  const { fingerprint } = await takeSnapshot(tracked.generates, tracked.scope, success.generates);
  if (fingerprint.contents !== success.generates.contents) return undefined;
  return { ...success, sources: sources.fingerprint, generates: fingerprint };
}

async function reasonToRunAgain(tracked: Tracked, before: Snapshot, outputs: Snapshot): Promise<string | undefined> {
  const [missing] = outputs.idle;
  if (before.count === 0) return "no file matches its sources";
  if (missing) return `it left no file that matches "${missing.text}"`;
  const isSame = stampsOf(await listFiles(tracked.sources, tracked.scope)) === before.stamps;
  return isSame ? undefined : "a source changed while it ran";
}

/**
 * The record is replaced before the body starts, so a run that fails or is killed leaves no success behind. Of runs that
 * overlap, none is recorded unless they started from the same: the files that they leave may be a mixture.
 */
async function runAndRecord(tracked: Tracked, before: Snapshot, body: Body): Promise<Value> {
  const { command, scope, file, given } = tracked;
  const { run } = scope;
  const start = digestOf(JSON.stringify([given, before.fingerprint.contents, run.options.env]));
  const isStored = await store(tracked, { start });
  const mayHaveSkippedOps = run.ask !== undefined;
  // A program may read any variable that the manifest declares.
  const declared = [run.program.manifest, ...scope.ownBlocks].flatMap(
    (each) => each?.env.map(({ name }) => name) ?? [],
  );
  const footprint: Footprint = {
    read: new Set(declared.filter((name) => !scope.state.globals.get(name)?.computation)),
    written: new Set(),
  };
  let success: Success | undefined;
  try {
    const returned = await body({ ...fork(scope), assigned: new Set(), footprint });
    const outputs = await takeSnapshot(tracked.generates, scope);
    if (command.generates.length > 0) scope.outputs?.add(outputs.fingerprint.contents);
    const reason = await reasonToRunAgain(tracked, before, outputs);
    if (reason !== undefined) await tell(scope, `note: ${command.name} will run again next time, since ${reason}`);
    const [names, value] = [[...footprint.read].sort(), encode(returned)];
    const holdsSecret = [...names, toText(returned)].some((text) => run.secrets.find(text).length > 0);
    if (reason !== undefined || holdsSecret || mayHaveSkippedOps || scope.signal.aborted) return returned;
    const inputs = inputsOf(tracked, names, value);
    success = { names, inputs, sources: before.fingerprint, generates: outputs.fingerprint, value };
    return returned;
  } finally {
    passOutward(footprint.read, footprint.written, scope);
    if (isStored)
      await store(tracked, success && readRecord(file).record?.start === start ? { start, success } : undefined);
  }
}

async function runUnlessUpToDate(tracked: Tracked, body: Body): Promise<Value> {
  const { command, scope, file } = tracked;
  const { record, problem } = scope.run.flags.force ? {} : readRecord(file);
  if (problem) await tell(scope, `warning: the state of ${command.name} in ${file} ${problem}, so the command runs`);
  const sources = await takeSnapshot(tracked.sources, scope, record?.success?.sources);
  announceSources(tracked.sources, sources.fingerprint, scope);
  const success = record?.success && (await stillHolding(tracked, record.success, sources));
  if (!record || !success) return runAndRecord(tracked, sources, body);
  const isRenewed = !isDeepStrictEqual(JSON.parse(JSON.stringify(success)), record.success);
  if (isRenewed && isDeepStrictEqual(readRecord(file).record, record)) await store(tracked, { ...record, success });
  passOutward(success.names, [], scope);
  if (command.generates.length > 0) scope.outputs?.add(success.generates.contents);
  await tell(scope, `${command.name} is up to date, and was skipped`);
  return decode(success.value) ?? "";
}

/** Runs the body of a command that has `sources` or `generates`. One with `sources` leaves nothing behind in its caller. */
export async function runTracked(command: Command, scope: Scope, body: Body): Promise<Value> {
  await needValuesIn([...command.sources, ...command.generates], scope);
  const generates = filesOf(command, "generates", scope);
  if (command.sources.length > 0) return runUnlessUpToDate(track(command, generates, scope), body);
  const value = await body(scope);
  scope.outputs?.add((await takeSnapshot(generates, scope)).fingerprint.contents);
  return value;
}
