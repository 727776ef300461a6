// The opening of a review, as rows that each format lays out in its own way.
import {
  ARGUMENT,
  createSecretHider,
  groupBy,
  groupLinked,
  spanKey,
  type Mention,
  type ScanReport,
  type Topic,
} from "../../analyzer/mod.ts";
import { positionOf, type Span } from "../../language/mod.ts";
import { displayPath } from "../output/mod.ts";
import { actionOf, mergeNames, outlineAddresses, outlineCommands, outlinePaths, splitAtOwner } from "./merge_names.ts";

/** A terminal gets `short` lists. In `whole` ones, a row keeps the names that its pattern stands for. */
export type Extent = "whole" | "short";

const FOLDED_PATHS = 10;
const SHARED_DIRECTORY = /^(?:\/usr(?:\/local)?(?:\/\w+)?|\/(?:etc|var|home)\/[^/]+|~\/\.(?:local|config))$/;

export interface Row {
  readonly name: string;
  /** Prose, with `quoted` code. */
  readonly note: string;
  readonly spans: readonly Span[];
  /** The names that `name` sums up, if it does not spell them out. */
  readonly forms?: readonly string[];
}

export interface Answer {
  readonly title: string;
  readonly rows: readonly Row[];
  /** What to say if there are no rows. */
  readonly otherwise?: string;
  /** Its rows are short enough to share a line. */
  readonly isBrief: boolean;
}

function listed(names: readonly (string | false)[], conjunction: string): string {
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} ${conjunction} ${names.at(-1)}` : names[0] || "";
}

function noteOf({ note, unless }: Pick<Mention, "note" | "unless">): string {
  const variables = unless.filter((name) => name !== ARGUMENT).sort();
  const conditions = [
    variables.length > 0 && `${listed(variables, "or")} is set`,
    unless.includes(ARGUMENT) && "an argument says otherwise",
  ].filter(Boolean);
  return [conditions.length > 0 && `unless ${conditions.join(" or ")}`, note].filter(Boolean).join("; ");
}

/** Topics whose names are single words. */
const isPlain = (topic: Topic): boolean => ["hosts", "programs", "packages", "unknown"].includes(topic);

/** A path beneath another one of the list counts for that one, unless that is shared, as `/usr/local` and `~` are. */
function outermost(mentions: readonly Mention[]): Mention[] {
  const byName = new Map(mentions.map((each) => [each.name, each]));
  const rootOf = ({ name }: Mention): string => {
    const ancestors = Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index));
    return ancestors.find((path) => /.\/./.test(path) && !SHARED_DIRECTORY.test(path) && byName.has(path)) ?? name;
  };
  return [...groupBy(mentions, rootOf)].map(([name, all]) => ({
    name,
    unless: byName.get(name)?.unless ?? [],
    note: all.length > 1 ? "with paths beneath it" : "",
    spans: all.flatMap(({ spans }) => spans),
  }));
}

const isCommand = (name: string, topic: Topic): boolean =>
  topic === "root" || (topic === "persistence" && /^\w\S* /.test(name));

function outline(names: readonly string[], topic: Topic): string {
  if (topic === "downloads") return outlineAddresses(names);
  return names.some((name) => isCommand(name, topic)) ? outlineCommands(names) : outlinePaths(names);
}

export function formsOf(pattern: string, names: readonly string[]): string[] {
  const forms = mergeNames(names);
  return forms.join(" or ") === pattern || names.length === 1 ? [] : forms;
}

/** One row for each line. Downloads share one only if they have the same fate, and the same owner or no other difference. */
function outlinedRows(mentions: readonly Mention[], topic: Topic, extent: Extent): Row[] {
  const keysOf = ({ name, note, spans }: Mention): string[] =>
    topic === "downloads"
      ? spans.flatMap((span) => splitAtOwner(name).map((part) => [note, part, spanKey(span)].join("\0")))
      : spans.slice(0, 1).map((span) => `${spanKey(span)} ${isCommand(name, topic) ? actionOf(name) : ""}`);
  const listed =
    extent === "short" && topic === "changes" && mentions.length > FOLDED_PATHS ? outermost(mentions) : mentions;
  return groupLinked(listed, keysOf).map((all) => {
    const unless = [...new Set(all.flatMap((each) => each.unless))];
    const names = [...new Set(all.map((each) => each.name))];
    const name = outline(names, topic);
    const note = noteOf({ unless, note: all.find((each) => each.note)?.note ?? "" });
    const spans = all.flatMap((each) => each.spans).sort((left, right) => left.start - right.start);
    return { name, note, spans, forms: extent === "whole" ? formsOf(name, names) : [] };
  });
}

/** Lines with different names may have the same outline. */
function withoutRepeats(rows: readonly Row[]): Row[] {
  return [...groupBy(rows, ({ name, note }) => `${name}\0${note}`).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({
      ...first,
      spans: same.flatMap(({ spans }) => spans),
      forms: [...new Set(same.flatMap(({ forms = [] }) => forms))],
    })),
  );
}

function rowsOf(report: ScanReport, topic: Topic, extent: Extent): Row[] {
  const hide = createSecretHider(report);
  const mentions = report.review
    .mentions(topic)
    .map((each) => ({ ...each, name: hide(each.name), note: hide(each.note) }));
  if (isPlain(topic)) return mentions.map((each) => ({ ...each, note: noteOf(each) }));
  const rows = withoutRepeats(outlinedRows(mentions, topic, extent));
  // A list that runs on in one paragraph has no room to fold anything away.
  const isInline = topic === "reads" || topic === "temporary";
  return rows.flatMap((row) =>
    isInline && row.forms?.length ? row.forms.map((name) => ({ ...row, name, forms: [] })) : row,
  );
}

function settingRows(report: ScanReport): Row[] {
  const hide = createSecretHider(report);
  return report.review.settings().map(({ name, default: value, span }) => ({
    name: value === undefined ? name : hide(`${name}=${value}`),
    note: "",
    spans: [span],
  }));
}

/** An answer without rows says that nothing of its kind was found. A `safe` file needs none. */
export function answersOf(report: ScanReport, extent: Extent = "whole"): Answer[] {
  if (report.risk === "safe") return [];
  const answer = (title: string, topic: Topic, isBrief = false): Answer => ({
    title,
    rows: rowsOf(report, topic, extent),
    isBrief,
  });
  const otherwise = report.review.mentions("temporary").length > 0 ? "nothing found, temporary files aside" : undefined;
  return [
    answer("Downloads", "downloads"),
    { ...answer("Installs or changes", "changes"), otherwise },
    ...[answer("Installs packages", "packages", true)].filter(({ rows }) => rows.length > 0),
    { ...answer("Deletes", "deletions"), otherwise },
    answer("Runs as root", "root"),
    answer("Persists", "persistence"),
    { title: "Steered by", rows: settingRows(report), isBrief: true },
  ];
}

/** What the answers leave out of the reach, each name with its lines. */
export function furtherReach(report: ScanReport, extent: Extent = "whole"): Answer[] {
  const topics = [
    ["hosts", "hosts"],
    ["programs", "programs"],
    ["unknown reach", "unknown"],
    ["reads", "reads"],
    ["temporary", "temporary"],
  ] as const;
  return topics
    .map(([title, topic]) => ({ title, rows: rowsOf(report, topic, extent), isBrief: true }))
    .filter(({ rows }) => rows.length > 0);
}

/** Why the answers may not be all that happens, if there is a reason. */
export function limitOfAnswers({ review, reach, gaps, findings }: ScanReport): string | undefined {
  const { inferred } = reach();
  const unseen = [
    review.downloads().some(({ use }) => use === "run") && "the downloads that are run",
    (inferred.unknown_reach ?? []).length > 0 && "the programs of unknown reach",
    (gaps.length > 0 || findings.some(({ rule }) => rule === "opaque-code")) && "the code that was not followed",
  ].filter(Boolean);
  return unseen.length > 0 ? `These answers leave out what is done by ${listed(unseen, "and")}.` : undefined;
}

/** Each line once: `12` in the scanned file, `lib/net.sh:3` in another. */
export function lineLabels(spans: readonly Span[], { program }: ScanReport): Map<string, Span> {
  const label = (span: Span): string =>
    (span.file.path === program.root.path ? "" : `${displayPath(span.file)}:`) + positionOf(span).line;
  return new Map(spans.map((span) => [label(span), span]));
}

/** `Followed 310 of 350 lines.` for each script, and the stretches that were not followed. */
export function coverageOf({ scripts }: ScanReport) {
  return scripts.map(({ file, lines, followed, unfollowed }) => ({
    file,
    summary: `${followed} of ${lines} lines followed`,
    unfollowed: unfollowed.map(({ from, to, reason }) => ({
      from,
      lines: from === to ? `${from}` : `${from}-${to}`,
      reason,
    })),
  }));
}
