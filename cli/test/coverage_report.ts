import type { StatementCoverage, UnitCoverage } from "../../interpreter/mod.ts";
import { positionOf } from "../../language/mod.ts";
import { displayPath, escapeText, ruleLine } from "../output/mod.ts";

interface Share {
  readonly reached: number;
  readonly total: number;
}

interface CoverageRow {
  readonly ops: Share;
  readonly branches: Share;
  /** Ops and branches together, rounded down so that 100 means all. */
  readonly percent: number;
}

export interface CoverageSummary extends CoverageRow {
  readonly commands: readonly (CoverageRow & { name: string; file: string; line: number; missed: number[] })[];
}

function shareOf(items: readonly { readonly hits: number }[]): Share {
  return { reached: items.filter(({ hits }) => hits > 0).length, total: items.length };
}

function percentOf({ reached, total }: Share): number {
  return total === 0 ? 100 : Math.floor((reached * 1000) / total) / 10;
}

function rowOf(statements: readonly StatementCoverage[]): CoverageRow {
  const ops = statements.filter(({ isOp }) => isOp);
  const branches = statements.flatMap((statement) => statement.branches);
  return { ops: shareOf(ops), branches: shareOf(branches), percent: percentOf(shareOf([...ops, ...branches])) };
}

function missedLines(statements: readonly StatementCoverage[]): number[] {
  const missed = statements.flatMap((statement) => [...(statement.isOp ? [statement] : []), ...statement.branches]);
  return [...new Set(missed.filter(({ hits }) => hits === 0).map(({ line }) => line))].sort((a, b) => a - b);
}

export function summarizeCoverage(units: readonly UnitCoverage[]): CoverageSummary {
  const commands = units.map(({ name, span, statements }) => ({
    name,
    file: displayPath(span.file),
    line: positionOf(span).line,
    ...rowOf(statements),
    missed: missedLines(statements),
  }));
  return { ...rowOf(units.flatMap(({ statements }) => statements)), commands };
}

/** `3, 7-9`. */
function ranges(lines: readonly number[]): string {
  const pieces = lines.map((line, index) => {
    const [follows, isFollowed] = [lines[index - 1] === line - 1, lines[index + 1] === line + 1];
    if (!follows) return `${index > 0 ? ", " : ""}${line}`;
    return isFollowed ? "" : `-${line}`;
  });
  return pieces.join("");
}

export function coverageTable(summary: CoverageSummary): string {
  const share = (counts: Share): string =>
    counts.total === 0 ? "-" : `${counts.reached}/${counts.total} ${percentOf(counts)}%`;
  const cells = ({ ops, branches, percent }: CoverageRow): string[] => [share(ops), share(branches), `${percent}%`];
  const rows = [
    ["command", "ops", "branches", "both", "missed lines"],
    ...summary.commands.map((row) => [
      escapeText(row.name),
      ...cells(row),
      row.missed.length > 0 ? `${escapeText(row.file)}:${ranges(row.missed)}` : "",
    ]),
    ["total", ...cells(summary), ""],
  ];
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  return `\n${ruleLine("coverage")}${lines.map((line) => `${line.trimEnd()}\n`).join("")}`;
}

function lcovRecord(file: string, units: readonly UnitCoverage[]): string[] {
  const statements = units.flatMap((unit) => unit.statements);
  // A command has been entered as often as its first statement was reached.
  const functions = units.flatMap(({ name, span, statements: [first] }) =>
    first ? [{ name, line: positionOf(span).line, hits: first.hits }] : [],
  );
  const lineHits = new Map([...functions, ...statements].map(({ line, hits }) => [line, hits]));
  const lines = [...lineHits].map(([line, hits]) => ({ line, hits })).sort((a, b) => a.line - b.line);
  // `-` marks a branch whose condition was never evaluated.
  const branches = statements.flatMap(({ line, hits: reached, branches: arms }) =>
    arms.map(({ hits }, arm) => ({ hits, text: `BRDA:${line},0,${arm},${reached > 0 ? hits : "-"}` })),
  );
  const counts = (prefix: string, { reached, total }: Share): string[] => [
    `${prefix}F:${total}`,
    `${prefix}H:${reached}`,
  ];
  return [
    "TN:",
    `SF:${escapeText(file)}`,
    ...functions.map(({ line, name }) => `FN:${line},${name}`),
    ...functions.map(({ hits, name }) => `FNDA:${hits},${name}`),
    ...counts("FN", shareOf(functions)),
    ...branches.map(({ text }) => text),
    ...counts("BR", shareOf(branches)),
    ...lines.map(({ line, hits }) => `DA:${line},${hits}`),
    ...counts("L", shareOf(lines)),
    "end_of_record",
  ];
}

/** An lcov tracefile, with paths relative to the working directory. */
export function lcovOf(units: readonly UnitCoverage[]): string {
  const byFile = new Map<string, UnitCoverage[]>();
  for (const unit of units.filter(({ statements }) => statements.length > 0)) {
    const file = displayPath(unit.span.file);
    if (!byFile.get(file)?.push(unit)) byFile.set(file, [unit]);
  }
  return [...byFile].flatMap(([file, own]) => lcovRecord(file, own).map((line) => `${line}\n`)).join("");
}
