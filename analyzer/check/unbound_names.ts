// Sorts the placeholders that may be unbound into those that no path binds and those that some path does.
import {
  allRequirements,
  AUTO_BOUND,
  expectsVariable,
  fileScope,
  isWord,
  memoisedWeakly,
  type Span,
} from "../../language/mod.ts";
import type { Visit } from "../facts.ts";
import { callNotes, type Evidence, type Incident, isFatal } from "./evidence.ts";
import { createSuggester } from "./misspelling.ts";
import type { Problem } from "./problem.ts";

export interface UnboundName extends Problem {
  readonly name: string;
  /** Some path binds it. */
  readonly isSometimesBound: boolean;
}

/** Every name that the file binds somewhere, with its first place. */
export function boundNames({ program, owners, linesOf }: Evidence): Map<string, Span> {
  const names = new Map<string, Span>();
  const rank = new Map(owners.map((owner, index) => [owner, index]));
  const lastFirst = linesOf("assign", "for_each", "try").toSorted(
    (left, right) =>
      (rank.get(right.owner) ?? 0) - (rank.get(left.owner) ?? 0) ||
      right.statement.span.start - left.statement.span.start,
  );
  for (const { statement } of lastFirst) {
    if (statement.kind === "assign" || statement.kind === "for_each")
      names.set(statement.name.text, statement.name.span);
    if (statement.kind === "try" && statement.rescue) names.set(statement.rescue.name, statement.rescue.span);
  }
  for (const { name, span } of owners.flatMap((owner) => owner.args)) if (!names.has(name)) names.set(name, span);
  for (const [name, { span }] of program.globals) names.set(name, span);
  return names;
}

/** Whether the name can be found on this line. A line that then fails by design, as `fail` does, has still found it. */
function findsName(visit: Visit, name: string): boolean {
  const lacks = visit.own.filter((failure) => failure.fault === "unresolved-name");
  if (!lacks.some((failure) => failure.name === name)) return lacks.length === 0;
  return (
    visit.succeeds ||
    lacks.some((failure) => failure.name === name && !failure.definite) ||
    visit.failures.some(({ fault, obstacle, kind }) => !fault && !obstacle && kind !== "unclassified")
  );
}

/** Something that nothing here calls may be meant for an importer, or for a hook, that binds the name first. */
function awaitsCaller(
  { activation, failure: { name = "" } }: Incident,
  evidence: Evidence,
  bound: ReadonlyMap<string, Span>,
): boolean {
  const entry = evidence.entryOf(activation);
  if (entry?.role !== "orphan") return false;
  return entry.activation.callee.kind === "template" || name.startsWith("hook.") || bound.has(name.replace(/\..*/, ""));
}

const suggesterOf = (evidence: Evidence) =>
  createSuggester(() => [...boundNames(evidence).keys(), ...AUTO_BOUND.keys()]);

/** The next step, where the name itself shows what went wrong. */
function helpFor(name: string, suggest?: (name: string) => string | undefined): string | undefined {
  if (name === "proxy_args") return "add the `proxy_args` modifier to the command";
  if (/[^\w.-]/.test(name))
    return "a placeholder holds only a name: use `env_default` for a fallback, or `\\${…}` to leave it to the shell";
  return suggest?.(name);
}

/** A top-level binding is filled only where it is used, so the analysis does not see the fault in one that is not. */
export function* unboundAtTopLevel(evidence: Evidence): Generator<Problem> {
  const suggest = suggesterOf(evidence);
  const { globals, manifest } = evidence.program;
  const declared = manifest?.env.map(({ name }) => name) ?? [];
  for (const { value, uses, name: own } of globals.values()) {
    const words = evidence.names.has(own.text) ? [] : isWord(value) ? [value] : "args" in value ? value.args : [];
    const parts = words.flatMap((word) =>
      word.kind === "interpolated" ? word.parts : word.kind === "placeholder" ? [word] : [],
    );
    for (const { name, span } of parts.filter((part) => typeof part !== "string")) {
      if (fileScope(evidence.program, span.file).envFiles.length > 0) continue;
      if (uses.has(name) || AUTO_BOUND.has(name) || !/[a-z]/.test(name) || expectsVariable(declared, name)) continue;
      yield { message: `\`${name}\` is not bound here`, span, help: helpFor(name, suggest) };
    }
  }
}

function findUnbound(evidence: Evidence): UnboundName[] {
  const incidents = evidence.incidents.filter(({ failure }) => failure.fault === "unresolved-name");
  if (incidents.length === 0) return [];
  const bound = boundNames(evidence);
  const declared = allRequirements(evidence.program)?.env.map(({ name }) => name) ?? [];
  const suggest = suggesterOf(evidence);
  const verdicts = new Map<readonly Visit[], Map<string, boolean>>();
  const isEverFound = (visits: readonly Visit[], name: string): boolean => {
    const byName = verdicts.get(visits) ?? new Map<string, boolean>();
    const isFound = byName.get(name) ?? visits.some((visit) => findsName(visit, name));
    verdicts.set(visits, byName.set(name, isFound));
    return isFound;
  };
  return incidents.flatMap((incident): UnboundName[] => {
    const { failure, visit, activation } = incident;
    const { name = "", span } = failure;
    if (expectsVariable(declared, name) || awaitsCaller(incident, evidence, bound)) return [];
    const visits = (visit && evidence.visits.of(visit.statement, activation.callee)) ?? [];
    const isSometimesBound = visit ? isEverFound(visits, name) : !failure.definite;
    const place = bound.get(name);
    const notes = [
      ...(place ? [{ span: place, text: isSometimesBound ? "bound here" : "this binding does not reach it" }] : []),
      ...callNotes(activation),
    ];
    const severity = !isSometimesBound && isFatal(incident, evidence) ? "error" : "warning";
    const doubt = !failure.definite && !place ? failure.message : `\`${name}\` is not bound on every path to this line`;
    const message = isSometimesBound ? doubt : `\`${name}\` is not bound here`;
    return [
      { name, isSometimesBound, severity, message, span, notes, help: helpFor(name, place ? undefined : suggest) },
    ];
  });
}

export const unboundNames: (evidence: Evidence) => readonly UnboundName[] = memoisedWeakly(findUnbound);
