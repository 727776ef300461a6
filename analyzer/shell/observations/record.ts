// What the evaluation of a script has met at each place of its tree, over all visits. `--check` judges it afterwards,
// since most of its questions are about every run: never set, always true.
import {
  loneHole,
  type ShellCommand,
  type ShellPipeline,
  type ShellSimple,
  type ShellVariable,
  type Text,
} from "../../../language/mod.ts";
import { keyOf } from "../../domain/identity.ts";
import { valueAt } from "../../domain/state.ts";
import type { Analysis } from "../../solver/analysis.ts";
import { load } from "../../solver/joins.ts";
import type { Command } from "../command.ts";
import { functionAt, optionAt, unseenCodeAt, variableAt } from "../locations.ts";
import type { Result } from "../results.ts";
import { type Code, type Dialect, Numbering, type Shell, tablesOf } from "../shell.ts";
import { nameOf } from "./syntax.ts";

const MAX_VALUES = 16;

export interface VariableRead {
  /** Some path to here has assigned it. */
  isAssigned: boolean;
  /** `set -u` is on, and some path to here has not assigned it. */
  mayStop: boolean;
  /** Code that the analysis cannot see may have assigned it. */
  followsUnseenCode: boolean;
  /** By their keys. `undefined` is unset. */
  readonly values: Map<string, Text | undefined>;
  hasMoreValues: boolean;
}

export interface PathMisuse {
  message?: string;
  /** The command that left the path so. */
  cause?: { readonly code: Code; readonly node: ShellCommand };
  /** On another visit the path is not known to be wrong. */
  mayWork: boolean;
}

export class ScriptObservations {
  readonly dialects = new Map<Code, Dialect>();
  readonly reads = new Map<ShellVariable, VariableRead>();
  /** Whether each pipeline has been seen to succeed and to fail, before a `!` negates its status. */
  readonly endings = new Map<ShellPipeline, { succeeds: boolean; fails: boolean }>();
  /** Whether a command's name may be that of a function when it runs. */
  readonly callsFunction = new Map<ShellCommand, boolean>();
  /** The commands that `set -e` is on for at each visit. */
  readonly stopsOnError = new Map<ShellCommand, boolean>();
  readonly paths = new Map<ShellCommand, PathMisuse>();
  readonly pathChanges = new Numbering<NonNullable<PathMisuse["cause"]>>();
  readonly reached: ReadonlySet<ShellCommand>;

  constructor(analysis: Analysis) {
    this.reached = tablesOf(analysis).reached;
  }
}

declare module "../../facts.ts" {
  interface AnalysisResult {
    /** If the preset asks for them. */
    readonly observations?: ScriptObservations | undefined;
  }
}

declare module "../../solver/analysis.ts" {
  interface Analysis {
    observations: ScriptObservations | undefined;
  }
}

/** `undefined` unless the preset asks for them. */
export function observationsOf(analysis: Analysis): ScriptObservations | undefined {
  return analysis.preset.observesScripts ? (analysis.observations ??= new ScriptObservations(analysis)) : undefined;
}

export function observeRead(command: Command, part: ShellVariable, value: Text | undefined): void {
  const { analysis, current } = command;
  const reads = observationsOf(analysis)?.reads;
  if (!reads) return;
  const read = reads.get(part) ?? {
    isAssigned: false,
    mayStop: false,
    followsUnseenCode: false,
    values: new Map(),
    hasMoreValues: false,
  };
  reads.set(part, read);
  read.isAssigned ||= load(analysis, current.state, variableAt(command, part.name)) !== undefined;
  const isInherited = value === undefined || loneHole(value)?.id === `env:${part.name}`;
  read.mayStop ||= isInherited && valueAt(current.state, optionAt(command, "nounset"))?.absent === false;
  read.followsUnseenCode ||= current.isMarked(unseenCodeAt(command));
  if (read.values.size < MAX_VALUES) read.values.set(value === undefined ? "" : keyOf(value), value);
  else read.hasMoreValues = true;
}

export function observeEnding(
  { analysis, code, dialect }: Shell,
  pipeline: ShellPipeline,
  { ok, failed }: Result,
): void {
  const observations = observationsOf(analysis);
  if (!observations) return;
  const { succeeds = false, fails = false } = observations.endings.get(pipeline) ?? {};
  observations.endings.set(pipeline, { succeeds: succeeds || ok !== undefined, fails: fails || failed !== undefined });
  observations.dialects.set(code, dialect);
}

export function observeCall(command: Command, node: ShellSimple): void {
  const { analysis, start, shell } = command;
  const observations = observationsOf(analysis);
  if (!observations) return;
  const { callsFunction, stopsOnError } = observations;
  callsFunction.set(
    node,
    callsFunction.get(node) === true || valueAt(start, functionAt(command, nameOf(node))) !== undefined,
  );
  const isOn = valueAt(start, optionAt(command, "errexit"))?.absent === false && !shell.inFunction && !shell.tested;
  stopsOnError.set(node, isOn && stopsOnError.get(node) !== false);
}
