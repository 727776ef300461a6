// What one analysis shares: its settings, its budget, and the activation that it is in.
import type { Place, Program, Restriction, SourceFile, Span, Text } from "../../language/mod.ts";
import type { Location, Locations } from "../domain/locations.ts";
import type { State } from "../domain/state.ts";
import type { Activation, Callee, Counters, Visit } from "../facts.ts";
import type { Settings } from "../settings.ts";
import type { CallingContext } from "./calling_context.ts";
import type { Completion } from "./completion_kinds.ts";
import { HAVOC_FACTOR, HAVOC_STEPS } from "./limits.ts";
import type { Host, Preset } from "./preset.ts";

/** An activation while it is being evaluated. */
export interface Frame {
  readonly activation: Activation;
  readonly parent: Frame | undefined;
  readonly depth: number;
  input: State;
  readonly contextKey: string;
  /** What it took from its input. Another call with the same of these has the same result. */
  readonly reads: Set<Location>;
  readsFiles: boolean;
  readsBranches: boolean;
  /** Its result depends on which shell variables there are, as after code that may have set any of them. */
  readsAllVariables: boolean;
  /** How deep its own calls go. */
  height: number;
  /** The statement being evaluated. */
  visit: Visit;
  /** Statements that were tried more than once, and may so have recorded a fact twice. */
  readonly repeated: Set<Span>;
  /** While it is the head of a recursion: what a recursive call is taken to do, and whether one asked. */
  assumed?: Completion;
  consulted: boolean;
  /** It stands for all the deeper calls of a shell function's recursion: an input that covers those met so far. */
  covering?: State;
  /** Its result rests on an outer frame's assumption, so it must not be reused. */
  provisional: boolean;
}

/** An evaluation of a callee, which a later call may apply in place of its own. */
export interface Summary {
  readonly frame: Pick<
    Frame,
    "activation" | "input" | "reads" | "readsFiles" | "readsBranches" | "readsAllVariables" | "height"
  >;
  readonly completion: Completion;
  /** What its evaluation took of the budget. */
  readonly steps: number;
}

/** All that is remembered of one callee. */
export interface CalleeSummaries {
  /** By context and arguments, latest first. */
  readonly summaries: Map<string, Summary[]>;
  /** By context and purpose: an input that covers all since the budget ran out. */
  readonly widest: Map<string, State>;
  readonly active: Frame[];
  postponed: number;
}

/** A calling context within one analysis. */
export interface Context extends CallingContext {
  readonly analysis: Analysis;
  readonly key: string;
  readonly layers: readonly Restriction[];
}

/** The layers above add their own parts to this: see `host/front_end.ts` and `perch/tables.ts`. */
export interface Analysis {
  readonly program: Program;
  readonly settings: Settings;
  readonly preset: Preset;
  /** The preset's host. */
  readonly host: Host;
  readonly locations: Locations;
  readonly fileNumbers: ReadonlyMap<SourceFile, number>;
  /** The directory that the run starts in, and the invoked file's. */
  readonly start: Place;
  readonly scriptDirectory: Text;
  /** Where each known path leads from `start`, once it has been worked out. */
  readonly places: Map<string, Place>;
  /** The project's files that have been read, by absolute path. Spans in one file share one object. */
  readonly scriptFiles: Map<string, SourceFile>;
  readonly summaries: Map<Callee, CalleeSummaries>;
  /** By their rules and rarer parts, and then by a number for their flags. */
  readonly contexts: Map<string, Map<number, Context>>;
  readonly asked: { readonly programs: Set<string>; readonly variables: Set<string>; readonly withheld: Set<string> };
  /** Activations in the order in which they ended. */
  readonly finished: Activation[];
  readonly counters: Counters;
  frame: Frame;
  /** Changes wherever a hole's id may start to mean another text: at each call and each round of a loop. */
  round: number;
  /** How many statements are being evaluated on the stack. */
  nesting: number;
  steps: number;
  /** Past this many steps the analysis trades precision for time. */
  budget: number;
  /** It was past an earlier budget, which has grown since. */
  wasOverBudget: boolean;
}

export function isOverBudget(analysis: Analysis): boolean {
  return analysis.steps > analysis.budget;
}

export function addBudget(analysis: Analysis, steps: number): void {
  analysis.wasOverBudget ||= isOverBudget(analysis);
  analysis.budget += steps;
}

/** Only the last reserve of steps is left. */
export function isFarOverBudget(analysis: Analysis): boolean {
  return analysis.steps > analysis.budget * HAVOC_FACTOR;
}

export function isOutOfBudget(analysis: Analysis): boolean {
  return analysis.steps > analysis.budget * HAVOC_FACTOR + HAVOC_STEPS;
}
