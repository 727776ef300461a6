// The answers that a reviewer wants first, each with its lines.
import {
  concat,
  dropPrefix,
  holesOf,
  isLost,
  type LocatedEffect,
  mapLiterals,
  once,
  type Place,
  placeText,
  prefixOf,
  type Program,
  show,
  showPlace,
  type Span,
  splitText,
  type Text,
} from "../../../language/mod.ts";
import type { AnalysisResult, Fact, FactOf } from "../../facts.ts";
import { isAfterFailure } from "../../models/programs/origins.ts";
import type { Settings } from "../../settings.ts";
import { type FactPlaces, lineOf, spanKey, wordsOf } from "../fact_places.ts";
import type { Finding } from "../findings.ts";
import { groupBy } from "../../domain/group_by.ts";
import { isTemporary } from "../rules/_places.ts";
import type { Occurrence } from "../rules/mod.ts";
import { showHost } from "../uses.ts";
import { withDefaults } from "./defaults.ts";
import { type Download, findDownloads, meantOnes, pathOf, type Store, strengthOf, VERIFICATIONS } from "./downloads.ts";
import { type Mention, mentionsOf, type Sighting } from "./mentions.ts";
import { named, vaguenessOf } from "./names.ts";
import { rootChecks } from "./root_checks.ts";
import { findSettings, type Setting } from "./settings.ts";

export { type Download, savedAs, strengthOf, VERIFICATIONS } from "./downloads.ts";
export type { Mention } from "./mentions.ts";
export { ARGUMENT, named } from "./names.ts";
export type { Setting } from "./settings.ts";

export type Topic =
  | "downloads"
  | "changes"
  | "packages"
  | "deletions"
  | "root"
  | "persistence"
  | "temporary"
  | "programs"
  | "unknown"
  | "hosts"
  | "reads";

/** Each part is worked out on request, since `--fail-on` needs none of them. */
export interface Review {
  mentions(topic: Topic): Mention[];
  downloads(): readonly Download[];
  settings(): readonly Setting[];
  /** The lines that a reader should look at for the fact. */
  linesOf(fact: Fact): readonly Span[];
  readonly facts: readonly Fact[];
}

/** A list may be cut short, so what matters most comes first. */
const USES: readonly Download["use"][] = ["run", "installed", "saved", "read"];

/** An empty text is not listed. */
type Entry = readonly [Topic, Text];

interface Found {
  readonly topic: Topic;
  readonly text: Text;
  readonly fact: Fact;
}

/** Merged values may all pass for accidents. Then a temporary file is what was meant, and the rest what a failed `mktemp` leaves. */
function meantEntries(all: readonly Found[]): readonly Found[] {
  const meant = meantOnes(all);
  const temporary = meant.filter(({ topic }) => topic === "temporary");
  return temporary.some(({ fact }) => fact.isAccident) ? temporary : meant;
}

/** The entry of the directory for temporary files that the place lies in. */
function temporaryEntry(place: Place): Text {
  const prefixes = place.segments.map((_, at) => ({ ...place, segments: place.segments.slice(0, at + 1) }));
  return placeText(prefixes.find(isTemporary) ?? place);
}

/** An option is taken for the program only if a variable before it is empty, and then nothing starts. */
function programEntry(program: Text): Text {
  if (typeof program === "string" && /^\w+$/.test(program)) return program;
  return /^[-=]/.test(prefixOf(program)) ? "" : mapLiterals(program, (piece) => piece.replaceAll(/\/\/+/g, "/"));
}

function entryOfEffect(effect: LocatedEffect): Entry | undefined {
  if (effect.kind === "spawn") return ["programs", programEntry(effect.program)];
  if (effect.kind === "connect") {
    if (effect.host === undefined) return undefined;
    return ["hosts", showHost(effect) === "*" ? splitText(effect.url ?? "", "/")[0] || effect.host : effect.host];
  }
  if (effect.kind !== "read" && effect.kind !== "write" && effect.kind !== "remove") return undefined;
  const { place } = effect;
  if (place && isTemporary(place)) return ["temporary", effect.kind === "read" ? "" : temporaryEntry(place)];
  const path = place ? placeText(place) : effect.path;
  return [effect.kind === "read" ? "reads" : effect.kind === "write" ? "changes" : "deletions", path];
}

/** Lists of packages merge at any letter. What is left of a name names nothing, unless the source has it as a word. */
function withoutCutName(name: Text, { file }: Span): Text {
  const lost = holesOf(name).find(({ origins }) => origins.some(isLost));
  if (!lost) return name;
  const start = prefixOf(name);
  const isWord = start.length > 1 && [" ", '"', "$"].some((end) => file.text.includes(` ${start}${end}`));
  return concat(isWord ? start : "", lost);
}

function entryOf(fact: Fact): Entry | undefined {
  if (fact.kind === "effect") return entryOfEffect(fact.effect);
  if (fact.kind === "install") return ["packages", withoutCutName(fact.name, lineOf(fact))];
  return fact.kind === "unknown-reach" ? ["unknown", programEntry(fact.name)] : undefined;
}

const isExe = (path: Text): number => Number(show(path).endsWith(".exe"));

/** A clone stands for its `.git`. */
const quotedPath = (path: Text): string => `\`${named(path).replace(/\/\.git\/.*/, "")}\``;

function byVagueness(steps: Download["stores"]): Store[] {
  const order = (left: Text, right: Text): number =>
    vaguenessOf(left) - vaguenessOf(right) || isExe(left) - isExe(right);
  return steps.map(({ fact }) => fact).sort((left, right) => order(pathOf(left), pathOf(right)));
}

/** The place that a reader would expect: the one with the least that is unknown. */
function usualPlace(steps: Download["stores"]): string | undefined {
  const [first] = byVagueness(steps);
  return first && quotedPath(pathOf(first));
}

/** Another line may install the same program elsewhere, as for another system, and neither place is the usual one. */
function installedPlace(installs: Download["installs"]): string | undefined {
  const [first, ...rest] = byVagueness(installs);
  if (!first) return undefined;
  const nameOf = (store: Store): string | undefined => named(pathOf(store)).split("/").at(-1);
  const isRival = (store: Store): boolean =>
    spanKey(lineOf(store)) !== spanKey(lineOf(first)) &&
    vaguenessOf(pathOf(store)) === 0 &&
    nameOf(store) === nameOf(first);
  const places = new Set([first, ...rest.filter(isRival)].map((store) => quotedPath(pathOf(store))));
  return [...places].slice(0, 2).join(" or ");
}

/** The paths that some line removes or moves away. */
function removedPaths(facts: readonly Fact[]): Set<string> {
  return new Set(
    facts
      .filter((fact): fact is FactOf<"effect"> => fact.kind === "effect" && fact.effect.kind === "remove")
      .flatMap(({ effect }) => (effect.place ? showPlace(effect.place) : [])),
  );
}

function fateOf(download: Download, removed: ReadonlySet<string>): string {
  const { use, checked, installs, stores } = download;
  const installed = installedPlace(installs);
  const outside = meantOnes(stores).filter(({ fact }) => !isTemporary(fact.effect.place));
  const lasting = outside.filter(({ fact: { effect } }) => !effect.place || !removed.has(showPlace(effect.place)));
  const saved = usualPlace(lasting) ?? usualPlace(outside);
  const fates = [installed ? `installed at ${installed}` : saved && `saved at ${saved}`, use === "run" && "run"];
  const fate = fates.filter(Boolean).join(" and ");
  if (fate !== "") return `${VERIFICATIONS[strengthOf(download)]?.replace("not", "NOT")}, then ${fate}`;
  return checked ? "used in a hash check" : use === "read" ? "only read" : "kept in a temporary file";
}

function sightingsOfDownload(download: Download, spans: readonly Span[], removed: ReadonlySet<string>): Sighting[] {
  const note = fateOf(download, removed);
  const use = note.includes(", then ") ? download.use : "read";
  const rank = USES.indexOf(use) * VERIFICATIONS.length + strengthOf(download);
  return spans.map((span) => ({ text: download.url, span, note, rank }));
}

/** What only makes the rest of a command run as root. With any other option it stays, as in `sudo -u postgres`. */
const ELEVATOR =
  /^(?:[\w/]*\/)?(?:sudo|doas|su(?: -l?)?(?: root)?)(?: -[AEHn])*(?: (?:ba)?sh -c| -c)? (?=[^-*])(?!root -c )/;

const SYSTEM_PROGRAMS = /^(?:\/usr)?\/s?bin\/(?=\w)/;
/** These ask for the password, forget it, or ask what is allowed. */
const RUNS_NOTHING = /^sudo(?: -[An])* -(?:[kKv]$|l\b)/;

const withoutStart = (text: Text, start: RegExp): Text => dropPrefix(text, start.exec(show(text))?.[0].length ?? 0);

function rootCommands(all: readonly Sighting[]): readonly Sighting[] {
  const running = all.filter(({ text }) => !RUNS_NOTHING.test(show(text)));
  // A line is listed with what it is meant to run, and not with what a failed `mktemp` would make of it.
  const meant = new Set(running.flatMap(({ text, span }) => (isAfterFailure(text) ? [] : spanKey(span))));
  return running.length > 0
    ? running.filter(({ text, span }) => !isAfterFailure(text) || !meant.has(spanKey(span)))
    : all;
}

/** A request whose answer is not kept says nothing new if the same address is also downloaded. */
function withoutProbes(all: readonly Download[]): Download[] {
  const kept = new Set(all.flatMap(({ use, url }) => (use === "read" ? [] : named(url))));
  return all.filter(({ use, url, checked }) => use !== "read" || checked || !kept.has(named(url)) || show(url) === "*");
}

function wholeScriptAsRoot({ script }: Program): Sighting[] {
  const checks = script ? rootChecks(script) : [];
  return checks.map((span) => ({ text: "all that follows", span, note: "only root gets past this test", rank: -1 }));
}

function sightingOfPlace({ command, fact, span, calledFrom }: Occurrence): Sighting {
  const path = fact?.kind === "store" || fact?.kind === "chmod" ? fact.effect.place : undefined;
  const text = command ?? (path ? placeText(path) : wordsOf(span));
  const words = withoutStart(text, ELEVATOR);
  return { text: command ? withoutStart(words, SYSTEM_PROGRAMS) : words, span: calledFrom ?? span };
}

export function createReview(
  analysis: AnalysisResult,
  facts: readonly Fact[],
  places: FactPlaces,
  findings: readonly Finding[],
  settings: Settings,
): Review {
  const linesOf = (fact: Fact): readonly Span[] =>
    places.callsOf(fact).length > 0 ? places.callsOf(fact) : [lineOf(fact)];
  const downloads = once(() => {
    const byLine = groupBy(findDownloads(facts), ({ fact }) => linesOf(fact).map(spanKey).join());
    return withDefaults([...byLine.values()].flatMap(meantOnes), analysis.program, settings);
  });
  const entries = once(() => {
    const found: Found[] = [];
    facts.forEach((fact) => {
      const entry = entryOf(fact);
      if (entry) found.push({ topic: entry[0], text: entry[1], fact });
    });
    if (!found.some(({ fact }) => fact.isAccident)) return groupBy(found, ({ topic }) => topic);
    // A line is listed with what it is meant to write or read. What it deletes by accident is worth knowing.
    const byLine = groupBy(
      found,
      ({ fact }) => `${fact.kind === "effect" && fact.effect.kind} ${linesOf(fact).map(spanKey).join()}`,
    );
    const meant = new Set([...byLine.values()].flatMap(meantEntries));
    const all = found.filter((entry) => entry.topic === "deletions" || meant.has(entry));
    return groupBy(all, ({ topic }) => topic);
  });
  const ofRule = (id: string): Sighting[] =>
    findings.flatMap((finding) => (finding.rule === id ? finding.places.map(sightingOfPlace) : []));
  const sightingsOf = (topic: Topic): readonly Sighting[] => {
    if (topic === "root")
      return [...wholeScriptAsRoot(analysis.program), ...rootCommands(ofRule("privilege-escalation"))];
    if (topic === "persistence") return ofRule("persistence");
    if (topic === "downloads") {
      const removed = removedPaths(facts);
      return withoutProbes(downloads()).flatMap((each) => sightingsOfDownload(each, linesOf(each.fact), removed));
    }
    const sightings: Sighting[] = [];
    for (const { text, fact } of entries().get(topic) ?? [])
      if (text !== "") linesOf(fact).forEach((span) => sightings.push({ text, span }));
    return sightings;
  };
  // `mkdir -p "$(dirname ~/.zshrc)"` changes nothing, since the home directory is there.
  const onlyMakesHome = ({ name, spans }: Mention): boolean => {
    if (name !== "~") return false;
    const makers = facts.flatMap((fact) => (fact.kind === "start" && fact.name === "mkdir" ? linesOf(fact) : []));
    return spans.every((span) => makers.some((maker) => spanKey(maker) === spanKey(span)));
  };
  return {
    mentions: (topic) =>
      mentionsOf(sightingsOf(topic), topic !== "programs" && topic !== "hosts").filter(
        (mention) => topic !== "changes" || !onlyMakesHome(mention),
      ),
    downloads,
    settings: once(() => findSettings(analysis, facts)),
    linesOf,
    facts,
  };
}
