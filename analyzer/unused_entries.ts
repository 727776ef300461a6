import {
  allRequirements,
  contains,
  isPathEffect,
  isProgramPath,
  known,
  listsName,
  type LocatedEffect,
  matchesHost,
  mayBe,
  programName,
  type Restriction,
  show,
  showPlace,
  type Span,
  spanText,
  type WordRequirement,
} from "../language/mod.ts";
import type { AnalysisResult, Fact } from "./facts.ts";

export interface UnusedEntry {
  readonly span: Span;
  readonly kind: "bin" | "env" | "host" | "read" | "write";
  readonly message: string;
}

function keyOf(effect: LocatedEffect): string {
  if (isPathEffect(effect)) return effect.place ? showPlace(effect.place) : "*";
  if (effect.kind === "spawn") return show(effect.program);
  if (effect.kind === "connect") return `${show(effect.host ?? "")}:${show(effect.port ?? "")}`;
  return "name" in effect ? show(effect.name) : "";
}

/** Each different effect once, or nothing if the analysis gave up somewhere, since anything may be used there. */
function effectsOf({ activations, topLevel }: AnalysisResult): LocatedEffect[] | undefined {
  const effects = new Map<string, LocatedEffect>();
  let hasGap = false;
  const note = (fact: Fact): void => {
    if (fact.kind === "effect") effects.set(`${fact.effect.kind} ${keyOf(fact.effect)}`, fact.effect);
    else hasGap ||= fact.kind === "gap";
  };
  topLevel.forEach(note);
  activations.forEach(({ facts }) => facts.forEach(note));
  return hasGap ? undefined : [...effects.values()];
}

function startsProgram(effect: LocatedEffect, name: string): boolean {
  if (effect.kind !== "spawn") return false;
  const program = known(effect.program);
  if (program !== undefined) return programName(program) === programName(name);
  return isProgramPath(name) || mayBe(effect.program, name);
}

function reaches(effect: LocatedEffect, { hosts = [], read = [], write = [] }: Restriction): boolean {
  if (effect.kind === "connect") {
    return hosts.some(
      (pattern) => effect.host === undefined || matchesHost(pattern, effect.host, effect.port) !== "no",
    );
  }
  const { place } = effect;
  if (!place || !isPathEffect(effect)) return false;
  const roots = effect.kind === "read" ? [...read, ...write] : write;
  return roots.some((root) => contains(root, place) !== "no" || contains(place, root) === "yes");
}

/** Gives a function that says whether any effect may need a `host`, `read` or `write` entry. */
function createUseFinder({ entries }: AnalysisResult, effects: readonly LocatedEffect[]) {
  const fillings = new Map<WordRequirement, Restriction[]>();
  for (const requirements of new Set(entries.map((each) => each.requirements)))
    for (const [entry, filled] of requirements) {
      if (!fillings.has(entry)) fillings.set(entry, []);
      fillings.get(entry)?.push(filled);
    }
  const byKey = new Map(effects.map((effect) => [`${effect.kind} ${keyOf(effect)}`, effect]));
  // Most roots are used as they are written, which spares comparing them with every effect.
  const likelyUses = ({ read = [], write = [] }: Restriction): LocatedEffect[] =>
    [...read.map((root) => `read ${showPlace(root)}`), ...write.map((root) => `write ${showPlace(root)}`)].flatMap(
      (key) => byKey.get(key) ?? [],
    );
  const isReached = (filled: Restriction): boolean =>
    [likelyUses(filled), effects].some((some) => some.some((effect) => reaches(effect, filled)));
  return (entry: WordRequirement): boolean => fillings.get(entry)?.some(isReached) ?? true;
}

/** In most files this many activations already use every entry. */
const FIRST_ACTIVATIONS = 256;

/** The entries of the manifest that no command can need. */
export function unusedEntries(analysis: AnalysisResult): UnusedEntry[] {
  const activations = analysis.activations.slice(0, FIRST_ACTIVATIONS);
  const unusedAtFirst = unusedIn({ ...analysis, activations });
  return unusedAtFirst.length === 0 || activations.length < FIRST_ACTIVATIONS ? unusedAtFirst : unusedIn(analysis);
}

function unusedIn(analysis: AnalysisResult): UnusedEntry[] {
  const manifest = allRequirements(analysis.program);
  const effects = manifest && effectsOf(analysis);
  if (!manifest || !effects) return [];
  const startsPrograms = effects.some(({ kind }) => kind === "spawn" || kind === "shell");
  const isUsed = createUseFinder(analysis, effects);
  const isRead = (name: string): boolean =>
    effects.some((effect) => "name" in effect && listsName([name], effect.name, false) !== "no");
  const unused: UnusedEntry[] = [];
  const add = (span: Span, kind: UnusedEntry["kind"], name: string): void =>
    void unused.push({ span, kind, message: `nothing uses \`${kind} "${name}"\`` });
  for (const { span, name } of manifest.bin) {
    if (!effects.some((effect) => startsProgram(effect, name))) add(span, "bin", name);
  }
  // A program sees only the declared variables, so an entry may be there for its sake.
  for (const { span, name } of startsPrograms ? [] : manifest.env) if (!isRead(name)) add(span, "env", name);
  for (const kind of ["host", "read", "write"] as const) {
    for (const entry of manifest[kind].filter((candidate) => !isUsed(candidate))) {
      add(entry.span, kind, spanText(entry.value.span).replace(/^(["'`])(.*)\1$/, "$2"));
    }
  }
  return unused;
}
