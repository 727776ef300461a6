// The entries of a review's lists: a path, an address or a command, with the lines that lead to it.
import { isLost, originsOf, piecesOf, type Span, type Text } from "../../../language/mod.ts";
import { distinctSpans, spanKey } from "../fact_places.ts";
import { groupBy } from "../../domain/group_by.ts";
import { named, nameOfHole, overridesIn, overridesOf, vaguenessOf } from "./names.ts";
import { speltDefault } from "./settings.ts";

export interface Mention {
  readonly name: string;
  /** What more there is to say of it. */
  readonly note: string;
  /** The variables and arguments that can put something else in its place. */
  readonly unless: readonly string[];
  readonly spans: readonly Span[];
}

/** One value that one line may have. */
export interface Sighting {
  readonly text: Text;
  readonly span: Span;
  readonly note?: string;
  /** Lower ranks are listed first, and only sightings of one rank stand in for each other. */
  readonly rank?: number;
}

interface Variant extends Sighting {
  readonly name: string;
  readonly overrides: ReadonlySet<string>;
  readonly unless: Set<string>;
}

/** Folding compares all pairs of a line's values. */
const MAX_FOLDED = 400;

/** Whether the name is what the text becomes for some value of its variables and arguments. */
function fits(text: Text, name: string): boolean {
  const fixed = [""];
  for (const piece of piecesOf(text)) {
    if (typeof piece !== "string" && (overridesOf(piece, text).length > 0 || nameOfHole(piece) === "*")) fixed.push("");
    else fixed.push(fixed.pop() + (typeof piece === "string" ? piece : nameOfHole(piece)));
  }
  return isInOrder(fixed, name);
}

/** Whether the name is these parts with anything between them. */
function isInOrder(fixed: readonly string[], name: string): boolean {
  let at = 0;
  for (const part of fixed.slice(0, -1)) {
    at = name.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return name.startsWith(fixed[0] ?? "") && name.slice(at).endsWith(fixed.at(-1) ?? "");
}

const AT_START = 100;
const KNOWN_START = /^\w+:\/\/[^$`]+/;
const ORIGIN = /^\w+:\/\/[^/]+/;

/** The variables and arguments that decide how the text starts. */
function overridesAtStart(text: Text): string[] {
  const [first = ""] = piecesOf(text);
  return typeof first === "string" ? [] : overridesOf(first, text);
}

/** How far it is from what the line does by default. A variable at the start, which names the host or the top, counts most. */
function steeringOf({ text, overrides }: Variant): number {
  return overrides.size + (overridesAtStart(text).length > 0 ? AT_START : 0);
}

/** An address merged from the script's own choices covers other platforms, which one that is spelt out would hide. */
function hidesChoices(usual: Variant, { name, text }: Variant): boolean {
  const isMerged = /^\w+:\/\/.*\*[^/]*$/.test(name) && originsOf(text).some(isLost);
  return isMerged && !usual.name.includes("*");
}

/** What makes the line do `variant` in place of `usual`. Nothing does if the pattern of `usual` holds either way. */
function conditionsOf(usual: Variant, variant: Variant): string[] {
  if (usual.name.includes("*") && isInOrder(usual.name.split("*"), variant.name)) return [];
  // An argument that names the host counts even if another one fills in a later part of both.
  const atStart = ORIGIN.test(usual.name) ? overridesAtStart(variant.text) : [];
  return [...variant.overrides].filter((name) => !usual.overrides.has(name) || atStart.includes(name));
}

/**
 * Of several addresses, a variable replaces only its own default for sure: an option that picks a mirror may come later.
 * If the source does not tell the default, the variable stands in for none of several hosts.
 */
function replacedBy({ text, span }: Variant, fitting: readonly Variant[]): readonly Variant[] {
  if (fitting.length < 2) return fitting;
  const variables = overridesAtStart(text);
  const starts = variables.flatMap((name) => KNOWN_START.exec(speltDefault(span.file, name) ?? "")?.[0] ?? []);
  const own = fitting.filter(({ name }) => starts.some((start) => name.startsWith(start)));
  const hosts = new Set(fitting.map(({ name }) => ORIGIN.exec(name)?.[0]));
  return own.length > 0 || (variables.length > 0 && hosts.size > 1) ? own : fitting;
}

/** With `folds`, `/opt/bin` and `${PREFIX}/bin` on one line are one entry: the first, unless PREFIX is set. */
function variantsOf(sightings: readonly Sighting[], folds: boolean): Variant[] {
  const all = sightings.map((each): Variant => {
    return { name: named(each.text), overrides: overridesIn(each.text), unless: new Set(), ...each };
  });
  const variants = [...new Map(all.map((each) => [`${each.name}\0${each.note}`, each])).values()];
  variants.sort((left, right) => vaguenessOf(left.text) - vaguenessOf(right.text));
  if (!folds || variants.length > MAX_FOLDED) return variants;
  const kept: Variant[] = [];
  for (const variant of variants.sort((left, right) => steeringOf(left) - steeringOf(right))) {
    const fitting = kept.filter(
      (other) =>
        steeringOf(other) < steeringOf(variant) &&
        other.name !== "*" &&
        !hidesChoices(other, variant) &&
        fits(variant.text, other.name),
    );
    const usual = replacedBy(variant, fitting);
    for (const other of usual) for (const name of conditionsOf(other, variant)) other.unless.add(name);
    if (usual.length === 0) kept.push(variant);
  }
  return kept;
}

/** By rank, then in the order of the source. */
export function mentionsOf(sightings: readonly Sighting[], folds: boolean): Mention[] {
  const byLine = groupBy(sightings, ({ span, rank = 0 }) => `${rank}\0${spanKey(span)}`);
  const variants = [...byLine.values()]
    .flatMap((line) => variantsOf(line, folds))
    .sort((left, right) => (left.rank ?? 0) - (right.rank ?? 0) || left.span.start - right.span.start);
  return [...groupBy(variants, ({ name, note = "" }) => `${name}\0${note}`).values()].map((same) => ({
    name: same[0]?.name ?? "",
    note: same[0]?.note ?? "",
    unless: [...new Set(same.flatMap(({ unless }) => [...unless]))],
    spans: distinctSpans(same.map(({ span }) => span)),
  }));
}
