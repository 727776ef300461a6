// The opening of a review, as rows that each format lays out in its own way.
import { ARGUMENT, createSecretHider, type Mention, type ScanReport, type Topic } from "../../analyzer/mod.ts";
import { positionOf, type Span } from "../../language/mod.ts";
import { displayPath } from "../output/mod.ts";
import { mergeNames } from "./merge_names.ts";

export interface Row {
  readonly name: string;
  /** Prose, with `quoted` code. */
  readonly note: string;
  readonly spans: readonly Span[];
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

function noteOf({ note, unless }: Mention): string {
  const variables = unless.filter((name) => name !== ARGUMENT).sort();
  const conditions = [
    variables.length > 0 && `${listed(variables, "or")} is set`,
    unless.includes(ARGUMENT) && "an argument says otherwise",
  ].filter(Boolean);
  return [conditions.length > 0 && `unless ${conditions.join(" or ")}`, note].filter(Boolean).join("; ");
}

/** Names that share their lines and their note are merged. A list of alternatives is cut short past `width`. */
function rowsOf(report: ScanReport, topic: Topic, width: number): Row[] {
  const hide = createSecretHider(report);
  const alike = new Map<string, { names: string[]; note: string; spans: readonly Span[] }>();
  for (const mention of report.review.mentions(topic)) {
    const [note, { spans }] = [hide(noteOf(mention)), mention];
    const key = JSON.stringify([note, spans.map(({ start }) => start), spans[0]?.file.path]);
    if (!alike.has(key)) alike.set(key, { names: [], note, spans });
    alike.get(key)?.names.push(hide(mention.name));
  }
  const isPlain = topic === "hosts" || topic === "programs" || topic === "packages" || topic === "unknown";
  return [...alike.values()].flatMap(({ names, ...rest }) =>
    (isPlain ? names : mergeNames(names, width)).map((name) => ({ name, ...rest })),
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
export function answersOf(report: ScanReport, width = Infinity): Answer[] {
  if (report.risk === "safe") return [];
  const answer = (title: string, topic: Topic, isBrief = false): Answer => ({
    title,
    rows: rowsOf(report, topic, width),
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
export function furtherReach(report: ScanReport, width = Infinity): Answer[] {
  const topics = [
    ["hosts", "hosts"],
    ["programs", "programs"],
    ["unknown reach", "unknown"],
    ["reads", "reads"],
    ["temporary", "temporary"],
  ] as const;
  return topics
    .map(([title, topic]) => ({ title, rows: rowsOf(report, topic, width), isBrief: true }))
    .filter(({ rows }) => rows.length > 0);
}

/** Why the answers may not be all that happens, if there is a reason. */
export function limitOfAnswers({ review, inferred, gaps, findings }: ScanReport): string | undefined {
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

/** `Followed 310 of 350 lines.` for each script, and the stretches that are left. */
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
