import { check } from "../../analyzer/mod.ts";
import { type Diagnostic, loadSource } from "../../language/mod.ts";

/** A draft, and what its reader should know about it. */
export interface Imported {
  readonly source: string;
  /** Why the draft has no `requires` block, if it has none. */
  readonly unbounded: readonly string[];
  /** The commands that only fail, each with its reason. */
  readonly untranslated: readonly string[];
  readonly notes: readonly string[];
  /** What to run first. */
  readonly example: string;
}

export function joinParagraphs(paragraphs: readonly string[]): string {
  return `${paragraphs.join("\n\n")}\n`;
}

/** The source has no preflight: it may do without a variable, or build a program before it starts it. */
export function lenient(source: string): string {
  return source.replace(/^requires\n(?: .*\n)*/m, (block) =>
    block.replaceAll(/^ +(?:env "[^*\n]*"|bin ".*")$/gm, "$& optional"),
  );
}

/** An import analyses its draft several times, which past this many lines takes longer than anyone would wait. */
const MOST_ANALYSED_LINES = 2000;
/** The analysis works each of these out anew for every command, and each may multiply the cases of the others. */
const MOST_COMPUTED_VALUES = 50;

export const TOO_LONG = "it is too large to be analysed now; `perch --check --fix` writes the block";

export function isTooLong(source: string): boolean {
  return (
    source.split("\n").length > MOST_ANALYSED_LINES ||
    source.length > 100 * MOST_ANALYSED_LINES ||
    loadSource(source).program.computed.length > MOST_COMPUTED_VALUES
  );
}

/** What `--check` reports as errors. Of a long draft, only what its text shows. */
export function errorsIn(source: string): Diagnostic[] {
  return check(loadSource(source), { skipsCommands: isTooLong(source) }).filter(({ severity }) => severity === "error");
}
