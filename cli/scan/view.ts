// What the terminal, Markdown and HTML reports all say, before any of them gives it a form.
import { basename, dirname } from "node:path";
import { match } from "ts-pattern";
import {
  type Changes,
  commandAt,
  createSecretHider,
  groupBy,
  named,
  spanKey,
  type CommandRating,
  DIFFERENCE_KINDS,
  type Finding,
  type Occurrence,
  type Risk,
  REACH_KINDS,
  type Reach,
  type ReachKind,
  reachOf,
  type ScanReport,
} from "../../analyzer/mod.ts";
import type { Span } from "../../language/mod.ts";
import { formsOf, type Row } from "./answers.ts";
import { actionOf, outlineCommands } from "./merge_names.ts";
import { commandLine, counted, shellWord } from "../output/mod.ts";
import { isRated, type Rated, type Scanned } from "./scan_file.ts";

export const FLAGS_CAVEAT = "The flags bind programs too. The manifest binds them only if you add --confine.";
export const NO_FLAGS = "No flag can be added without the risk of breaking a command.";

/** One sentence on what the rating means. */
export function meaningOf({ risk }: ScanReport): string {
  return match(risk)
    .with(
      "safe",
      () => "Proved: no program, network or write, only baseline variables, and reads only in the working directory.",
    )
    .with("low", () => "No dangerous pattern was found. That is no proof: any program that it starts is trusted.")
    .with("med", () => "Something here needs a reviewer's judgement before the file runs.")
    .with("high", () => "It can do serious harm. Do not run it until each high finding is fixed or understood.")
    .exhaustive();
}

/** `2 high, 1 low`. */
export function tally(severities: readonly { readonly severity: string }[]): string {
  return ["high", "med", "low"]
    .map((level) => [severities.filter(({ severity }) => severity === level).length, level] as const)
    .flatMap(([count, level]) => (count > 0 ? [`${count} ${level}`] : []))
    .join(", ");
}

export const stateOf = (file: Scanned): Risk | "not loaded" => (isRated(file) ? file.report.risk : "not loaded");

/** `3 files: 1 high, 2 safe`. */
export function tallyFiles(states: readonly ReturnType<typeof stateOf>[]): string {
  const counts = ["not loaded", "high", "med", "low", "safe"].flatMap((state) => {
    const count = states.filter((other) => other === state).length;
    return count > 0 ? [`${count} ${state}`] : [];
  });
  return `${counted(states.length, "file")}: ${counts.join(", ")}`;
}

export interface ReachRow {
  readonly kind: ReachKind | "unknown reach";
  readonly reached: readonly { readonly name: string; readonly undeclared: boolean }[];
  readonly declared: readonly string[];
}

/** What the file can reach beside what it declares. Kinds with neither are left out. */
export function reachRows(report: ScanReport): ReachRow[] {
  const { declared } = report;
  const { inferred, undeclared } = report.reach();
  const names = (entries: readonly { readonly name: string }[]): string[] => entries.map(({ name }) => name);
  const manifest: Reach = {
    programs: names(declared.bin),
    hosts: names(declared.host),
    reads: declared.read,
    writes: declared.write,
    variables: names(declared.env),
  };
  const reach = reachOf(inferred);
  const rows = REACH_KINDS.map((kind): ReachRow => {
    const refused = new Set(undeclared[kind]);
    // A list may be cut short, so what is undeclared or unbounded comes first.
    const rank = (name: string): number => (refused.has(name) ? 0 : name.startsWith("*") ? 1 : 2);
    const sorted = reach[kind].toSorted((left, right) => rank(left) - rank(right));
    return { kind, reached: sorted.map((name) => ({ name, undeclared: refused.has(name) })), declared: manifest[kind] };
  });
  const unknown = (inferred.unknown_reach ?? []).map((name) => ({ name, undeclared: false }));
  rows.push({ kind: "unknown reach", reached: unknown, declared: [] });
  return rows.filter((row) => row.reached.length + row.declared.length > 0);
}

export interface ChangeRow {
  readonly added: boolean;
  readonly kind: string;
  readonly names: readonly string[];
}

export function changeRows(changes: Changes): ChangeRow[] {
  return [true, false].flatMap((added) =>
    DIFFERENCE_KINDS.map((kind) => ({ added, kind, names: (added ? changes.added : changes.removed)[kind] })).filter(
      ({ names }) => names.length > 0,
    ),
  );
}

/** `was low 8; 1 new finding, 0 fixed`. */
export function describeChanges(changes: Changes): string {
  const { before, editedFiles, newFindings, fixedFindings } = changes;
  if (!before) return "not in the baseline, so all of it is new";
  const was = `was ${before.risk} ${before.score}`;
  const alarms = changes.weakensCheck
    ? ["a download's check is weaker"]
    : changes.added.downloads.length > 0
      ? ["the downloads have changed"]
      : [];
  if (newFindings.size + fixedFindings.length + changeRows(changes).length > 0)
    return `${was}; ${[`${counted(newFindings.size, "new finding")}, ${fixedFindings.length} fixed`, ...alarms].join("; ")}`;
  if (!editedFiles) return `${was}; the findings and the reach are the same, and the baseline has no hashes to compare`;
  if (editedFiles.length === 0) return `${was}; nothing has changed`;
  return `${was}; the findings and the reach are the same, but the text of ${editedFiles.join(", ")} differs`;
}

/** The places to show of a finding: with a baseline, the new ones if it has any. */
export function placesToShow(finding: Finding, changes: Changes | undefined): readonly [Occurrence, ...Occurrence[]] {
  const isNew = changes?.newFindings.has(finding) === true;
  const [first = finding, ...rest] = finding.places.filter((place) => !isNew || changes.newPlaces.has(place));
  return [first, ...rest];
}

/** The line that a reader should look at. */
export const lineOfPlace = ({ calledFrom, span }: Occurrence): Span => calledFrom ?? span;

/** The flow, ending at the line that a reader should look at. */
export function flowOf({ trace, span, calledFrom, message }: Occurrence): Occurrence["trace"] {
  if (!calledFrom) return trace;
  const steps = trace.slice(0, -1).filter((step) => step.span !== calledFrom);
  return [...steps, { span, note: "the function does it here" }, { span: calledFrom, note: message }];
}

/** A finding's lines, each with its command. */
export function describePlaces(places: readonly Occurrence[], report: ScanReport): Row[] {
  const hide = createSecretHider(report);
  const commandOf = (place: Occurrence): string => hide(commandAt({ ...place, span: lineOfPlace(place) }, named));
  return [
    ...groupBy(
      places,
      (place) => `${spanKey(lineOfPlace(place))} ${actionOf(commandOf(place))} ${place.message}`,
    ).values(),
  ].flatMap((same) => {
    const [first] = same;
    if (!first) return [];
    const commands = [...new Set(same.map(commandOf))];
    const name = outlineCommands(commands);
    const note = first.message === places[0]?.message ? "" : first.message;
    return { name, note, spans: [lineOfPlace(first)], forms: formsOf(name, commands) };
  });
}

export function worstCommands({ commands }: ScanReport): CommandRating[] {
  return commands.toSorted((left, right) => right.score - left.score);
}

/** `private`, `test`, or nothing. */
export function commandTag({ command }: CommandRating): string {
  if (command.test) return "test";
  return command.private ? "private" : "";
}

/** The line to paste into a POSIX shell. The flags are for a run in the file's own directory. */
export function hardenedLine({ file, report }: Rated): string {
  const line = commandLine(report.recommended(), basename(file), ["COMMAND"]);
  return dirname(file) === "." ? line : `cd ${shellWord(dirname(file).replace(/^-/, "./-"))} && ${line}`;
}
