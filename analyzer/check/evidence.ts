// The analysis's facts, indexed for the rules.
import { allRequirements, findOp, type Note, type Program } from "../../language/mod.ts";
import { analyze } from "../analyze.ts";
import type { Activation, AnalysisResult, Entry, Failure, Visit } from "../facts.ts";
import { gapsIn } from "../gaps.ts";
import { CHECK } from "../presets.ts";
import type { Settings } from "../settings.ts";
import type { Preset } from "../solver/preset.ts";
import { collectMentions, type Mentions } from "./mentions.ts";
import type { Problem } from "./problem.ts";
import { type Visits, visitsIn } from "./visits.ts";

/** One way in which a line is at fault in one activation. */
export interface Incident {
  readonly failure: Failure;
  readonly activation: Activation;
  /** Absent if a modifier or an argument's default is at fault. */
  readonly visit?: Visit;
}

export interface Evidence extends Mentions {
  readonly program: Program;
  readonly analysis: AnalysisResult;
  /** Failures that are the file's own fault, or that a restriction causes. */
  readonly incidents: readonly Incident[];
  readonly visits: Visits;
  /** Where the analysis gave up. */
  readonly gaps: readonly Note[];
  /** The entry that first led to an activation. */
  entryOf(activation: Activation): Entry | undefined;
}

const MOST_CALL_NOTES = 4;

function callsLeadingTo(activation: Activation): { readonly span: Note["span"]; readonly activation: Activation }[] {
  const calls = [];
  for (let call = activation.caller; call; call = call.activation.caller) calls.push(call);
  return calls;
}

/** Refines the analysis's verdict: a pure op can only blame its arguments, and a template's are plain positionals. */
function withFault(failure: Failure, visit: Visit | undefined): Failure {
  const { kind, fault, definite, op } = failure;
  if (kind === "bad_value" && definite && !fault && findOp(op)?.kind === "pure")
    return { ...failure, fault: "bad-literal" };
  const call = visit?.statement;
  const isSurplus = call?.kind === "template" && call.args.length > call.template.args.length;
  return fault === "bad-call" && isSurplus ? { ...failure, fault: "arity" } : failure;
}

/** Only the table of programs tells what a manifest's entry is there for, or what a program reads beyond `sources`. */
function presetFor(program: Program): Preset {
  const [manifest, { script, allCommands }] = [allRequirements(program), program];
  const mayServePrograms = manifest?.bin.length && manifest.host.length + manifest.read.length + manifest.write.length;
  const hasSources = allCommands.some(({ sources }) => sources.length > 0);
  const usesProgramTable = script !== undefined || Boolean(mayServePrograms) || hasSources;
  return { ...CHECK, observesScripts: true, usesProgramTable };
}

export function gatherEvidence(program: Program, settings: Settings): Evidence {
  const analysis = analyze(program, presetFor(program), settings);
  const { entries, activations } = analysis;
  const incidents: Incident[] = [];
  const add = (failures: readonly Failure[], activation: Activation, visit?: Visit): void => {
    failures.forEach((each) => {
      const failure = withFault(each, visit);
      if (failure.fault ?? failure.obstacle) incidents.push({ failure, activation, visit });
    });
  };
  for (const { preflight, activation } of entries) add(preflight, activation);
  for (const activation of activations) {
    add(activation.failures, activation);
    activation.visits.forEach((visit) => visit.own.length > 0 && add(visit.own, activation, visit));
  }
  const starts = new Map(entries.map((entry) => [entry.activation, entry]));
  const entryOf = (activation: Activation) => starts.get(callsLeadingTo(activation).at(-1)?.activation ?? activation);
  const gaps = gapsIn(activations.flatMap(({ facts }) => facts.filter(({ kind }) => kind === "gap")));
  return { ...collectMentions(program), program, analysis, incidents, visits: visitsIn(activations), gaps, entryOf };
}

/** The calls that lead to the line, innermost first. */
export function callNotes(activation: Activation): Note[] {
  return callsLeadingTo(activation)
    .slice(0, MOST_CALL_NOTES)
    .map(({ span, activation: caller }) => ({ span, text: `called here, in \`${caller.callee.name}\`` }));
}

/** Whether the line works on this call path too: a loop may make one call with several inputs. */
function alsoWorks({ visit, activation }: Incident): boolean {
  if (!visit || visit.succeeds) return visit !== undefined;
  const path = callsLeadingTo(activation).toReversed();
  let reached = [path[0]?.activation ?? activation];
  for (const { span } of path) {
    const calls = reached.flatMap((each) => each.calls.filter((call) => call.span === span));
    reached = [...new Set(calls.map((call) => call.activation))];
  }
  return reached.some(({ visits }) => visits.get(visit.statement)?.succeeds);
}

/** Whether the line can never work where it was reached, and nothing expects that. */
export function isFatal(incident: Incident, evidence: Evidence): boolean {
  const { failure, activation } = incident;
  if (!failure.definite || failure.handled || alsoWorks(incident)) return false;
  const start = evidence.entryOf(activation)?.activation.callee;
  return start?.kind === "template" || start?.test?.xfail === undefined;
}

/**
 * A command that is run directly has no call notes, so the message itself must say that the line works when it is
 * called.
 */
function directRunOnly({ visit, activation }: Incident, { visits }: Evidence): string {
  const all = visit && !activation.caller ? visits.of(visit.statement, activation.callee) : undefined;
  const worksWhenCalled = all?.some(({ succeeds }) => succeeds);
  return worksWhenCalled ? ` (when \`${activation.callee.name}\` is run directly)` : "";
}

/** An incident as a problem: an error if it is fatal, else a warning that says why it is only that. */
function problemOf(incident: Incident, evidence: Evidence, help = incident.failure.obstacle?.help): Problem {
  const { failure, activation } = incident;
  const isError = isFatal(incident, evidence);
  const doubt = isError
    ? directRunOnly(incident, evidence)
    : alsoWorks(incident)
      ? " (for some of its values)"
      : " (the file expects this error)";
  return {
    severity: isError ? "error" : "warning",
    message: failure.message + doubt,
    span: failure.span,
    help,
    notes: callNotes(activation),
  };
}

/** The problems of the incidents that happen for a known value and that `matches` picks. */
export function definiteProblems(
  evidence: Evidence,
  matches: (failure: Failure) => boolean,
  help?: (incident: Incident) => string | undefined,
): Problem[] {
  return evidence.incidents
    .filter(({ failure }) => failure.definite && matches(failure))
    .map((incident) => problemOf(incident, evidence, help?.(incident)));
}
