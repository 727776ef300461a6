// What the commands need that the manifest does not give.
import {
  type Block,
  childBlocks,
  concat,
  contains,
  isPathEffect,
  isPublic,
  listsVariable,
  mapHoles,
  matchesHost,
  type Note,
  type Objection,
  type Place,
  placeOf,
  type Restriction,
  show,
  showPlace,
  type Span,
  spanText,
  statementsOf,
  topLevelEnvFiles,
} from "../../../language/mod.ts";
import type { Activation, AnalysisResult, Entry } from "../../facts.ts";
import { type EffectFact, intendedEffects } from "../../intended_effects.ts";
import { variablesReadBy } from "../../models/programs/variables_read.ts";
import { directoryHole } from "../../solver/holes.ts";
import { lineKey } from "../ignores.ts";
import { collectMentions } from "../mentions.ts";
import { createSpeller } from "../misspelling.ts";
import { entryFor, knownStart, type ManifestEntry, redirectEntries } from "./entries.ts";
import { inheritedVariables, optionalVariables } from "./inherited.ts";

/** A root that is declared only for the analysis. Where it lands shows where each command starts. */
export const PROBE_NAME = ".perch-fix-probe";

export interface Needs {
  readonly entries: readonly ManifestEntry[];
  /** What gets no entry, and why. */
  readonly left: readonly Note[];
}

function startOf({ manifest }: Entry): Place | undefined {
  const probe = manifest?.read?.find(({ segments }) => segments.at(-1) === PROBE_NAME);
  return probe && { ...probe, segments: probe.segments.slice(0, -1) };
}

interface Group {
  readonly start: Place;
  readonly manifest: Restriction;
  readonly activations: Set<Activation>;
}

/** Entries by the directory that they start in, each group with all that it calls. `ofIdle` picks the commands that nothing calls. */
function groupByStart({ entries, program }: AnalysisResult, ofIdle = false): Group[] {
  const computations = new Set<unknown>(program.computed.map(({ computation }) => computation));
  const groups = new Map<string, Group>();
  for (const entry of entries) {
    const start = startOf(entry);
    // A computed value is there for importers too.
    const isIdle = entry.role === "orphan" && !computations.has(entry.activation.callee);
    if (!start || !entry.manifest || isIdle !== ofIdle) continue;
    const group = groups.get(showPlace(start)) ?? { start, manifest: entry.manifest, activations: new Set() };
    groups.set(showPlace(start), group);
    group.activations.add(entry.activation);
  }
  for (const { activations } of groups.values()) {
    for (const { calls } of activations) for (const call of calls) activations.add(call.activation);
  }
  return [...groups.values()];
}

const WRAPPERS: ReadonlySet<string> = new Set(["with_env", "with_cwd", "with_header", "timeout", "retry", "sandbox"]);

/** The statements that a body starts with, up to and including the first that may leave it or install a program. */
function opening(block: Block, isHarmless: (start: number) => boolean): number[] {
  const starts: number[] = [];
  for (const statement of block) {
    const call = statement.kind === "assign" ? statement.value : statement;
    if (WRAPPERS.has(call.kind)) return [...starts, ...opening(childBlocks(statement).flat(), isHarmless)];
    if (call.kind === "word") continue;
    if (call.kind !== "program" && call.kind !== "pipe" && (call.kind !== "op" || call.name === "exit")) break;
    const own = [statement, call, ...(call.kind === "pipe" ? call.stages : [])].map(({ span }) => span.start);
    starts.push(...own);
    if (!own.every(isHarmless)) break;
  }
  return starts;
}

/** A program that may read any variable runs unknown code, and so may install another, as may a write. */
function mayInstall({ effect, span }: EffectFact): boolean {
  if (effect.kind === "spawn") return variablesReadBy(show(effect.program), spanText(span)).includes("*");
  return effect.kind !== "read" && effect.kind !== "env" && effect.kind !== "connect";
}

/**
 * The programs that every public command starts itself. Requiring any other would make the preflight stop a command
 * that works.
 */
function essentialPrograms({ entries }: AnalysisResult): ReadonlySet<string> {
  const sets = entries.flatMap(({ activation: { callee, facts } }) => {
    if (callee.kind === "template" || !isPublic(callee)) return [];
    const installers = new Set(
      intendedEffects(facts)
        .filter(mayInstall)
        .map(({ span }) => span.start),
    );
    const starts = new Set(opening(statementsOf(callee), (start) => !installers.has(start)));
    const direct = facts.filter(({ op, span }) => op === "exec" && starts.has(span.start));
    return [
      new Set(
        direct.flatMap((fact) =>
          fact.kind === "effect" && fact.effect.kind === "spawn" ? [show(fact.effect.program)] : [],
        ),
      ),
    ];
  });
  return new Set([...(sets[0] ?? [])].filter((name) => sets.every((set) => set.has(name))));
}

function handledLines({ visits }: Activation): ReadonlySet<string> {
  const failures = [...visits.values()].flatMap(({ own }) => own);
  return new Set(
    failures
      .filter(({ handled, definite, obstacle }) => handled && definite && obstacle?.source === "manifest")
      .map(({ span }) => lineKey(span)),
  );
}

/** The manifest's objection to a fact, unless a sandbox would refuse it anyway. */
function objectionTo({ objections = [] }: EffectFact): Objection | undefined {
  if (objections.some(({ source, verdict }) => source !== "manifest" && verdict === "refused")) return undefined;
  return objections.find(({ source }) => source === "manifest");
}

/** Whether the manifest covers all that is known of a use. Its unknown part may still stray, and the run will refuse that. */
function isBoundedAlready(
  { effect, verdict }: Objection,
  { bins = [], hosts = [], read = [], write = [] }: Restriction,
): boolean {
  if (verdict === "refused") return false;
  if (effect.kind === "spawn") return bins.includes(show(effect.program));
  if (effect.kind === "connect")
    return hosts.some(
      (host) =>
        matchesHost(
          host,
          mapHoles(effect.host ?? "", () => "x"),
          effect.port,
        ) === "yes",
    );
  if (!isPathEffect(effect) || !effect.place) return false;
  const place = { ...effect.place, segments: knownStart(effect.place.segments) };
  return [...write, ...(effect.kind === "read" ? read : [])].some((root) => contains(root, place) === "yes");
}

/** The lines that the manifest refuses although it was written for them. */
export function refusedLines(analysis: AnalysisResult): Note[] {
  const facts = groupByStart(analysis).flatMap(({ activations }) =>
    [...activations].flatMap((activation) => intendedEffects(activation.facts)),
  );
  const notes = facts.flatMap((fact) => {
    const objection = objectionTo(fact);
    return objection?.verdict === "refused"
      ? [{ span: fact.span, text: `under a manifest, ${objection.message}` }]
      : [];
  });
  return [...new Map(notes.map((note) => [lineKey(note.span), note])).values()];
}

export interface NeedsOptions {
  /** The file has run with no manifest so far, so all that it does must stay possible. */
  readonly isFirstManifest: boolean;
  /** A refusal that the file handles is assumed to be intended, and gets no entry. */
  readonly keepsRefusals: boolean;
  readonly isAskedFor: (span: Span) => boolean;
}

export function findNeeds(
  analysis: AnalysisResult,
  { isFirstManifest, keepsRefusals, isAskedFor }: NeedsOptions,
): Needs {
  const { program } = analysis;
  const usesScriptDirectory = collectMentions(program).names.has("script_dir");
  const ignored = new Map((isFirstManifest ? [] : program.ignores).map(({ span, codes }) => [lineKey(span), codes]));
  const [intended, essential] = [createSpeller(program), essentialPrograms(analysis)];
  const [entries, hostless]: [ManifestEntry[], ManifestEntry[]] = [[], []];
  const left = new Map<string, Note>();
  const effects: EffectFact[] = [];
  const admitted = new Set<string>();
  const defaults = new Set(
    [...program.globals.values()].flatMap(({ name, isDefault }) => (isDefault ? name.text : [])),
  );
  const runStart = placeOf(concat(directoryHole("cwd", { file: program.root, start: 0, end: 0 })), "posix");
  const topLevel = [...program.computed, ...topLevelEnvFiles(program)];
  // What the top level does is judged from where the run starts, whatever `dir` the command has.
  const isTopLevel = ({ file, start }: Span): boolean =>
    topLevel.some(({ span }) => span.file === file && span.start <= start && start < span.end);
  const leave = (span: Span, { need }: Objection, why: string): void => {
    left.set(`${lineKey(span)} ${need.kind}`, {
      span,
      text: `no \`${need.kind}\` entry was written for "${need.name}": ${why}`,
    });
  };
  const idle = groupByStart(analysis, true);
  for (const group of [...groupByStart(analysis), ...idle]) {
    const { start, manifest, activations } = group;
    for (const activation of activations) {
      const handled = keepsRefusals ? handledLines(activation) : undefined;
      for (const fact of isFirstManifest ? activation.facts : []) {
        if (fact.kind === "gap")
          left.set(lineKey(fact.span), { span: fact.span, text: `what this line needs is not known: ${fact.why}` });
      }
      for (const fact of intendedEffects(activation.facts)) {
        const objection = objectionTo(fact);
        // A command that nothing calls cannot run yet. It gets only the entries whose lack a check reports.
        if (objection?.verdict !== "refused" && idle.includes(group)) continue;
        effects.push(fact);
        const entry =
          objection &&
          isAskedFor(fact.span) &&
          entryFor(objection.effect, {
            start: isTopLevel(fact.span) ? runStart : start,
            usesScriptDirectory,
            defaults,
          });
        if (!objection || !entry || ignored.get(lineKey(fact.span))?.includes(objection.kind)) continue;
        const isBare =
          "kind" in entry &&
          entry.kind === "bin" &&
          fact.op === "exec" &&
          !/^(\w+\s*=\s*)?exec\s/.test(spanText(fact.span));
        const meant = isBare ? intended(entry.value, activation.callee) : undefined;
        if (isBoundedAlready(objection, manifest)) continue;
        if ("why" in entry) leave(fact.span, objection, entry.why);
        else if (meant !== undefined) leave(fact.span, objection, `it looks like a misspelling of \`${meant}\``);
        else if (handled?.has(lineKey(fact.span)))
          leave(fact.span, objection, "the file handles the refusal, and may rely on it");
        else if (objection.effect.kind === "connect" && objection.effect.host === undefined) hostless.push(entry);
        else if (entry.kind !== "bin") entries.push(entry, ...redirectEntries(entry));
        else {
          entries.push(essential.has(entry.value) ? entry : { ...entry, optional: true });
          admitted.add(lineKey(fact.span));
        }
      }
    }
  }
  // A line that already runs under a manifest keeps the variables that it has.
  const declared = program.manifest?.env.map(({ name }) => name) ?? [];
  const inherited = inheritedVariables(effects.filter(({ span }) => isFirstManifest || admitted.has(lineKey(span))));
  if (isFirstManifest) inherited.push(...optionalVariables(analysis.asked.withheld));
  entries.push(...inherited.filter(({ value }) => !listsVariable(declared, value, false)));
  return {
    entries: entries.some(({ kind }) => kind === "host") ? entries : [...entries, ...hostless],
    left: [...left.values()],
  };
}
