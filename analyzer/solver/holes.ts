// Making unknown text, and saying what it is that is unknown.
import {
  type Abstract,
  concat,
  copyWith,
  type Derivation,
  type Hole,
  holesOf,
  known,
  loneHole,
  mapHoles,
  type Origin,
  originsOf,
  Pattern,
  type Piece,
  type ResultType,
  show,
  type Source,
  type Span,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import { distinctOrigins } from "../domain/identity.ts";
import type { Location } from "../domain/locations.ts";
import { feasiblePart } from "../domain/store.ts";
import { carriedOrigins, meetHoles, textOf } from "../domain/values.ts";
import type { Unknown } from "../facts.ts";
import { type Case, CASE_ENDED } from "./case.ts";
import { load } from "./joins.ts";

export function directoryHole(id: string, span: Span): Hole {
  return { id, origins: [{ source: "host", name: id, span }], alphabet: "any", constant: true, directory: true };
}

const hashCheckOf = ({ analysis }: Case, { name, span }: Origin): Location => analysis.locations.hashCheck(span, name);

export type HoleTraits = Partial<Pick<Hole, "id" | "alphabet" | "not" | "constant">>;

/** Unknown text that enters at this statement. */
export function unknownText(current: Case, source: Source, name: string, traits: HoleTraits = {}): Pattern {
  const origin = { source, name, span: current.site.span };
  // Fetching again undoes an earlier hash check.
  if (source === "network" && current.analysis.preset.tracksDataFlow)
    current.write(hashCheckOf(current, origin), false);
  const { id = current.holeId(), alphabet = "any", not, constant } = traits;
  // V8 makes a nested literal much more slowly than its parts one by one.
  const origins = [origin];
  const hole = { id, origins, alphabet, not, constant };
  return new Pattern([hole]);
}

const unknownPartOf = (value: Abstract): Text =>
  value instanceof Pattern ? value : value instanceof UnknownList ? value.item : "";

function originsIn(texts: readonly Text[], find: (text: Text) => Origin[]): readonly Origin[] {
  const origins: Origin[] = [];
  texts.forEach((text) => find(text).forEach((origin) => origins.push(origin)));
  return distinctOrigins(origins);
}

export function derive(current: Case, from: readonly Abstract[], how: Derivation = {}, decodes = false): Pattern {
  const texts = from.map(unknownPartOf);
  const carried = originsIn(texts, decodes ? originsOf : carriedOrigins);
  const { op, span } = current.site;
  const hole: Hole = {
    id: current.holeId(),
    origins: how.digest || carried.length === 0 ? [{ source: "host", name: op, span }] : carried,
    alphabet: how.alphabet ?? "any",
    not: how.nonEmpty ? [""] : undefined,
    quotes: how.quotes,
    digestOf: how.digest ? carried : how.alphabet === "number" ? undefined : digestIn(texts),
  };
  return new Pattern([hole]);
}

/** Text that is cut from a checksum line, and from nothing else unknown, is still that checksum. */
function digestIn(texts: readonly Text[]): Hole["digestOf"] {
  const unknown = texts.filter((text) => known(text) === undefined);
  const holes = unknown.length === 1 ? holesOf(unknown[0] as Text) : undefined;
  return holes?.length === 1 ? holes[0]?.digestOf : undefined;
}

/** From here on a text's length is not followed, so the line that makes it too long would pass unnoticed. */
export function mayOutgrowMemory(current: Case): void {
  if (current.analysis.host.isDescribed)
    current.mayFail("bad_value", "the text is too long to follow, and may grow past what a run can hold", {
      unknowns: [{ kind: "precision", name: "the length of a text" }],
    });
}

/** Any value of a type, made from these. */
export function unknownResult(current: Case, type: ResultType, from: readonly Abstract[]): Abstract {
  if (type === "none") return "";
  if (type === "list") return new UnknownList(derive(current, from));
  return derive(current, from, {
    alphabet: type === "int" || type === "number" ? "number" : type === "bool" ? "name" : "any",
  });
}

function mapOrigins(text: Text, change: (origin: Origin) => Origin): Text {
  if (typeof text === "string") return text;
  const changeHole = (hole: Hole): Hole =>
    hole.directory
      ? hole
      : copyWith(hole, { origins: hole.origins.map(change), quotes: hole.quotes && mapOrigins(hole.quotes, change) });
  return new Pattern(
    text.pieces.map((piece) => (typeof piece === "string" ? piece : changeHole(piece))),
    text.marks.map(change),
  );
}

/** Adds a stop to the trace of everything in the value. Only a scan shows traces. */
export function withStep(current: Case, value: Abstract, note: () => string): Abstract {
  const isTraced = current.analysis.preset.tracksDataFlow && value instanceof Pattern;
  return isTraced ? withStepAt(current.site.span, value, note) : value;
}

function withStepAt(span: Span, value: Pattern, note: () => string): Text {
  const isNews = (origin: Origin): boolean =>
    (origin.steps?.span ?? origin.span).start !== span.start && origin.source !== "host";
  if (!originsOf(value).some(isNews)) return value;
  return mapOrigins(value, (origin) => {
    if (!isNews(origin)) return origin;
    const steps = { span, note: note(), before: origin.steps };
    return copyWith(origin, { steps });
  });
}

export function storedIn(current: Case, path: Text, content: Text): Text {
  return textOf(withStep(current, content, () => `stored in ${show(path)}`));
}

/** Notes that the text came out of a decoder, even where all of it is known. */
export function markDecoded(current: Case, value: Abstract): Text {
  const mark: Origin = { source: "literal", name: current.site.op, span: current.site.span, decoded: true };
  const text = mapOrigins(textOf(value), (origin) => copyWith(origin, { decoded: true }));
  return typeof text === "string" ? new Pattern([text], [mark]) : text;
}

export function verify(current: Case, origins: readonly Origin[]): void {
  if (!current.analysis.preset.tracksDataFlow) return;
  const fetched = origins.filter(({ source, partial }) => source === "network" && !partial);
  if (fetched.length > 0) current.emit({ kind: "verify", origins: fetched });
  for (const origin of fetched) {
    current.write(hashCheckOf(current, origin), true);
    // As a constraint too, since the check's result may be tested only later.
    current.assume(hashCheckOf(current, origin), true);
  }
}

/** A file may hold any of several downloads that exclude each other, so this must not assume the arms of one. */
export function isChecked(current: Case, origin: Origin): boolean {
  const { analysis, state } = current;
  const whole = load(analysis, state, hashCheckOf(current, origin));
  current.dependencies += 1;
  if (whole?.arms) analysis.frame.readsBranches = true;
  const stored = whole && feasiblePart(whole, state.branches);
  return stored !== undefined && !stored.absent && stored.alternatives.every((value) => value === true);
}

/** The text, with what came from the network marked if its hash has been checked by now. */
export function withVerified(current: Case, text: Text): Text {
  return typeof text === "string" ? text : withChecksMarked(current, text);
}

function withChecksMarked(current: Case, text: Pattern): Text {
  const isNewlyChecked = (origin: Origin): boolean =>
    origin.source === "network" && !origin.verified && isChecked(current, origin);
  if (!originsOf(text).some(isNewlyChecked)) return text;
  return mapOrigins(text, (origin) => (isNewlyChecked(origin) ? copyWith(origin, { verified: true }) : origin));
}

function knownOf(current: Case, hole: Hole): Abstract | undefined {
  // What stands beside a loose hole may depend on it, so known text in its place would promise too much.
  const assumed =
    hole.constant && !hole.directory && !hole.loose
      ? current.read(current.analysis.locations.assumption(hole.id))
      : undefined;
  if (typeof assumed === "string" && hole.not?.includes(assumed)) throw CASE_ENDED;
  const narrower = assumed instanceof Pattern ? holesOf(assumed)[0] : undefined;
  return narrower ? concat(meetHoles(hole, narrower)) : assumed;
}

const isConstant = (piece: Piece): boolean => typeof piece === "object" && piece.constant === true;

/** The value, with all that conditions have shown about the run's constants. */
export function withAssumptions(current: Case, value: Abstract): Abstract {
  if (!(value instanceof Pattern)) return value;
  const lone = value.marks.length === 0 ? loneHole(value) : undefined;
  if (lone) return knownOf(current, lone) ?? value;
  return value.pieces.some(isConstant) ? withKnownHoles(current, value) : value;
}

function withKnownHoles(current: Case, value: Pattern): Text {
  const holes = holesOf(value);
  const assumed = holes.map((hole) => knownOf(current, hole));
  if (assumed.every((each) => each === undefined)) return value;
  return mapHoles(value, (hole) => {
    const better = assumed[holes.indexOf(hole)];
    return better === undefined ? hole : textOf(better);
  });
}

const UNKNOWN_KINDS: Readonly<Record<Source, Unknown["kind"] | undefined>> = {
  argument: "argument",
  catch: "argument",
  proxy_args: "argument",
  caller: "argument",
  env: "env",
  network: "http",
  file: "file",
  program: "output",
  host: "host",
  lost: "precision",
  literal: undefined,
};

/** What a simulation would have to be told for these values to be known. */
export function unknownsIn(current: Case, ...values: readonly Abstract[]): Unknown[] {
  const unknowns: Unknown[] = [];
  if (!current.analysis.preset.tracksUnknowns) return unknowns;
  values.forEach((value) => typeof value === "object" && addUnknownsOf(textOf(value), unknowns));
  return unknowns;
}

function addUnknownsOf(text: Text, unknowns: Unknown[]): void {
  holesOf(text).forEach(({ origins, directory }) =>
    origins.forEach(({ source, name }) => {
      const isPlatform = source === "host" && (name === "os" || name === "arch");
      const kind = isPlatform ? name : directory ? "directory" : UNKNOWN_KINDS[source];
      if (kind) unknowns.push({ kind, name });
    }),
  );
}
