// What the benchmark's sections share: their settings, and how their figures are written.
import type { Timing } from "./measure.ts";

export interface Settings {
  /** How long to go on sampling one process. Each gets three samples at least. */
  readonly budgetMs: number;
  /** Whether to measure the row of this name. */
  readonly wanted: (name: string) => boolean;
  /** A directory of shell scripts. */
  readonly scripts: string | undefined;
}

export interface Section {
  readonly title: string;
  readonly heads: readonly string[];
  rows(settings: Settings): Iterable<readonly string[]>;
}

export const countText = (count: number) => count.toLocaleString("en");
export const msText = (ms: number) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
export const mibText = (mib: number | undefined) => (mib === undefined ? "over the cap" : `${mib.toFixed(0)} MiB`);
export const verdictText = (isMet: boolean) => (isMet ? "met" : "**missed**");
export const inN = ({ ms, emptyMs }: Timing) => ms / emptyMs;

/** Prints each row as soon as it is measured. A table without rows is left out. */
export function printSection(section: Section, settings: Settings): void {
  const line = (cells: readonly string[]) => `| ${cells.join(" | ")} |`;
  let heading = `\n### ${section.title}\n\n${line(section.heads)}\n${line(section.heads.map(() => "---"))}\n`;
  for (const row of section.rows(settings)) {
    console.log(heading + line(row));
    heading = "";
  }
}
