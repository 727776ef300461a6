// perch reads a script without its BOM and the CR of its line ends, so that a file that was saved on Windows gets the
// same report. A shell keeps both: after `\` and a CR, the next line is a command of its own. So such a script is also
// analysed as it was saved, and what only that reading does is reported.
import { lineStarts, lineText, positionOf, type SourceFile, type Span, spanText } from "../../language/mod.ts";
import { analyze } from "../analyze.ts";
import type { AnalysisResult, Fact } from "../facts.ts";
import { SCAN } from "../presets.ts";
import type { Settings } from "../settings.ts";
import { allFacts } from "./call_graph.ts";
import { judgeFact } from "./rules/mod.ts";
import { hasUnknownReach, usesOf } from "./uses.ts";

const DROPPED = /[\r\uFEFF]/;
/** A command that has a CR in it mostly fails, or names a file that nobody meant. These uses count all the same. */
const GRAVE_USE = /^(?:sudo |host [^*])/;

const lineOf = (file: SourceFile, start: number): number => positionOf({ file, start }).line;

function placeKey(span: Span): string {
  const { line, column } = positionOf(span);
  return `${line}:${line === 1 ? "" : column} ${span.file.path}`;
}

/** Gives a test of whether a fact of the saved reading is news beside the usual one. */
function createComparison({ topLevel, activations, program }: AnalysisResult): (fact: Fact, command: Span) => boolean {
  const facts = allFacts(topLevel, activations);
  const uses = new Set(facts.flatMap(usesOf));
  const places = new Set(facts.flatMap(({ scriptLine }) => (scriptLine ? placeKey(scriptLine) : [])));
  const findings = facts.flatMap((fact) => judgeFact(fact, program));
  const isReported = (rule: string, command: Span, line = lineOf(command.file, command.start)): boolean =>
    findings.some(
      ({ rule: other, span: { file, start, end } }) =>
        other === rule && file.path === command.file.path && lineOf(file, start) <= line && line <= lineOf(file, end),
    );
  return (fact, command) => {
    const isIntact = !DROPPED.test(spanText(command));
    if (hasUnknownReach(fact) && !isIntact) return false;
    if (usesOf(fact).some((use) => !uses.has(use) && !DROPPED.test(use) && (isIntact || GRAVE_USE.test(use))))
      return true;
    return !places.has(placeKey(command)) && judgeFact(fact, program).some(({ rule }) => !isReported(rule, command));
  };
}

/** Adds a gap to the analysis for each script that does more as it was saved. */
export function addSavedReading(analysis: AnalysisResult, settings: Settings): void {
  const files = analysis.scripts.map(({ file }) => file).filter(({ saved }) => saved !== undefined);
  if (files.length === 0) return;
  const isNews = createComparison(analysis);
  const other = analyze(analysis.program, SCAN, { ...settings, readsAsSaved: true });
  const otherFacts = allFacts(other.topLevel, other.activations);
  for (const file of files) {
    const command = otherFacts.find(
      (fact) => fact.scriptLine?.file.path === file.path && isNews(fact, fact.scriptLine),
    )?.scriptLine;
    if (!command) continue;
    const { line } = positionOf(command);
    const offset = lineStarts(file)[line - 1] ?? 0;
    const scriptLine = { file, start: offset, end: offset + lineText(file, line).length };
    const why = "a shell keeps the file's carriage returns and BOM, and then runs this line in another way";
    for (const { facts } of analysis.activations) {
      const start = facts.find((fact) => fact.kind === "script" && fact.file === file);
      if (start) facts.push({ kind: "gap", why, isDisguised: true, span: start.span, op: start.op, scriptLine });
    }
  }
}
