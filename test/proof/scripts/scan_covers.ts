// The scan covers what a script really did: each start with its arguments, each write, each host and each line.
import { type AnalysisResult, type Fact } from "../../../analyzer/mod.ts";
import { inferFrom } from "../../../analyzer/scan/inferred.ts";
import { hasUnknownReach, usesOf } from "../../../analyzer/scan/uses.ts";
import { isRespelt } from "../../../analyzer/shell/comparisons.ts";
import { mayBeDisplaced } from "../../../analyzer/shell/fields.ts";
import { holesOf, isLoose, known, piecesOf, show, type Text } from "../../../language/mod.ts";
import { isCovered, lists } from "../coverage.ts";
import type { RealRun } from "./stage.ts";

const WILDCARDS = /\*|\?|\[[^\]]+\]/;

/** Whether the text is these parts with anything between them. */
function fits([first, ...others]: readonly string[], text: string): boolean {
  const last = others.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of others) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : Infinity;
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** A word with an unknown part or a wildcard stands for several words too, and for none if it may be empty. */
function standsFor(word: Text, real: readonly string[]): boolean {
  const marked = piecesOf(word).map((piece) => (typeof piece === "string" ? piece : "*"));
  const parts = marked.join("").split(WILDCARDS);
  if (isLoose(word) || mayBeDisplaced(word) || isRespelt(word)) return true;
  if (real.length === 0) return parts.length > 1 && (parts.join("") === "" || isRepeated(word));
  return (parts.length > 1 || real.length === 1) && fits(parts, real.join("\0"));
}

const isRepeated = (word: Text): boolean =>
  holesOf(word).some(({ spread }) => spread) || WILDCARDS.test(known(word) ?? "");

function coversWords(argv: readonly Text[], real: readonly string[]): boolean {
  const ends = Array.from({ length: real.length + 1 }, (_, end) => end);
  const after = (starts: number[], word: Text): number[] =>
    ends.filter((end) => starts.some((start) => start <= end && standsFor(word, real.slice(start, end))));
  return argv.reduce(after, [0]).includes(real.length);
}

/** The line that a stub was started from, by the tag among its arguments. */
function lineOf(source: string, [, tag = ""]: readonly string[]): number | undefined {
  const at = /^t[1-9]\d*$/.test(tag) ? source.search(new RegExp(`\\b(?:probe|ask) ${tag}\\b`)) : -1;
  return at < 0 ? undefined : source.slice(0, at).split("\n").length;
}

export const factsOf = ({ activations }: AnalysisResult): Fact[] => activations.flatMap(({ facts }) => facts);

/** The report then says that anything may happen, so it misses nothing. */
export const admitsAnything = (facts: readonly Fact[]): boolean =>
  facts.some(({ kind }) => kind === "gap" || kind === "opaque");

export function compareScan(analysis: AnalysisResult, { starts, changed }: RealRun, root: string): string[] {
  const facts = factsOf(analysis);
  if (admitsAnything(facts)) return [];
  const { root: file } = analysis.program;
  // A stub's reach is unknown, which would cover every write and host.
  const { write_roots, hosts } = inferFrom(facts.filter((fact) => !hasUnknownReach(fact)).flatMap(usesOf), false);
  const listed = facts.flatMap((fact) => (fact.kind === "start" ? [fact.argv] : []));
  const unfollowed = analysis.scripts.find((script) => script.file === file)?.unfollowed ?? [];
  const compareStart = (real: readonly string[]): string[] => {
    const line = lineOf(file.text, real) ?? 0;
    if (unfollowed.some(({ from, to }) => from <= line && line <= to)) return [`unreachable: but line ${line} ran`];
    const host = real[0] === "curl" ? real[2]?.split("/")[2] : undefined;
    if (host && !lists(hosts, host)) return [`host: misses ${host}`];
    if (listed.some((argv) => coversWords(argv, real))) return [];
    const near = new Set(listed.filter((argv) => argv[1] === real[1]).map((argv) => JSON.stringify(argv.map(show))));
    return [`start: misses ${JSON.stringify(real)}, and has ${[...near].slice(0, 6).join(" ") || "none like it"}`];
  };
  return [
    ...[...new Map(starts.map((real) => [real.join("\0"), real])).values()].flatMap(compareStart),
    ...changed.filter((path) => !isCovered(write_roots, path, root)).map((path) => `write: misses ${path}`),
  ];
}
