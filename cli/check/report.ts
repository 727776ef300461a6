import { match } from "ts-pattern";
import { CHECK_RULES, type Checked } from "../../analyzer/mod.ts";
import type { Diagnostic } from "../../language/mod.ts";
import { annotateDiagnostic, renderGithub, renderSarif, repositoryPath } from "../formats/mod.ts";
import { VERSION } from "../frame/mod.ts";
import {
  type Colors,
  columns,
  counted,
  displayPath,
  escapeText,
  jsonText,
  locate,
  placeText,
  renderDiagnostic,
  renderFrame,
} from "../output/mod.ts";
import type { FixedFile } from "./fix_file.ts";

export interface CheckReport extends Checked {
  readonly paths: readonly string[];
  readonly fixes: readonly FixedFile[];
}

/** What `--check --json` prints. */
export function checkDocument({ diagnostics, gaps }: Checked): object {
  const rows = diagnostics.map(({ severity, code, message, span, help, notes }) => ({
    severity,
    code,
    message,
    ...locate(span),
    help,
    notes: notes?.map((note) => ({ ...locate(note.span), note: note.text })),
  }));
  return { schema: 1, diagnostics: rows, gaps: gaps.map(({ span, text }) => ({ ...locate(span), note: text })) };
}

function fixDocument({ path, added, left }: FixedFile): object {
  return { file: displayPath(path), added, left: left.map(({ span, text }) => ({ ...locate(span), message: text })) };
}

/** What `--fix` did to a file, and what it left to the author. */
export function renderFix({ path, added, isNewBlock, isWithheld, left }: FixedFile, colors: Colors): string {
  const file = escapeText(displayPath(path));
  const heading = isNewBlock
    ? `${file}: wrote a \`requires\` block with ${counted(added.length, "entry", "entries")}\n`
    : `${file}: added ${counted(added.length, "entry", "entries")} to \`requires\`\n`;
  const lines = added.map((entry) => `${colors.green(`  + ${escapeText(entry)}`)}\n`).join("");
  const help = 'if the line is to work, declare what it may use; an entry may name an argument, as in `write "${out}"`';
  const warnings = left.map(
    ({ span, text }) => `${renderFrame({ severity: "warning", code: "fix", message: text, span, help }, colors)}\n`,
  );
  if (isWithheld)
    return `${file}: left as it is, since a \`requires\` block could make a line fail\n\n${warnings.join("")}`;
  return (added.length > 0 || isNewBlock ? `${heading}${lines}\n` : "") + warnings.join("");
}

function tally(diagnostics: readonly Diagnostic[]): string {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  return `${counted(errors, "error")}, ${counted(diagnostics.length - errors, "warning")}`;
}

/** One row for each file that has something wrong, worst first. */
function fileTable(diagnostics: readonly Diagnostic[]): string {
  const byFile = new Map<string, Diagnostic[]>();
  for (const diagnostic of diagnostics) {
    const file = escapeText(displayPath(diagnostic.span.file));
    if (!byFile.get(file)?.push(diagnostic)) byFile.set(file, [diagnostic]);
  }
  const errorsIn = (found: readonly Diagnostic[]): number =>
    found.filter(({ severity }) => severity === "error").length;
  const rows = [...byFile].sort(([, a], [, b]) => errorsIn(b) - errorsIn(a) || b.length - a.length);
  return rows.length < 2 ? "" : `${columns(rows.map(([file, found]) => [file, tally(found)]))}\n`;
}

const MOST_GAPS = 5;

export function renderGaps(gaps: Checked["gaps"]): string {
  if (gaps.length === 0) return "";
  const lines = gaps.slice(0, MOST_GAPS).map(({ span, text }) => `${placeText(span)}: ${escapeText(text)}`);
  if (gaps.length > MOST_GAPS) lines.push(`and ${counted(gaps.length - MOST_GAPS, "more place")}, which --json lists`);
  return `Not followed, so a fault there or after it may have been missed:\n${lines.map((line) => `  ${line}\n`).join("")}\n`;
}

function renderText({ paths, diagnostics, gaps, fixes }: CheckReport, colors: Colors): string {
  const subject = paths.length === 1 ? escapeText(displayPath(paths[0] ?? "")) : counted(paths.length, "file");
  const mark = diagnostics.some(({ severity }) => severity === "error")
    ? colors.red("✗")
    : diagnostics.length + gaps.length > 0
      ? colors.yellow("!")
      : colors.green("✓");
  return [
    ...fixes.map((fix) => renderFix(fix, colors)),
    ...diagnostics.map((diagnostic) => `${renderDiagnostic(diagnostic, colors)}\n`),
    fileTable(diagnostics),
    renderGaps(gaps),
    `${mark} ${subject}: ${diagnostics.length > 0 ? tally(diagnostics) : "no problems found"}${gaps.length > 0 ? " in what was followed" : ""}\n`,
  ].join("");
}

export function renderReport(
  report: CheckReport,
  format: "text" | "json" | "sarif" | "github",
  colors: Colors,
): string {
  const { diagnostics, fixes } = report;
  const annotations = () => diagnostics.map((diagnostic) => annotateDiagnostic(diagnostic, repositoryPath));
  const rules = () =>
    CHECK_RULES.map(({ code, severity, summary, explanation, help }) => ({
      id: code,
      level: severity,
      summary,
      explanation,
      help,
    }));
  return match(format)
    .with("text", () => renderText(report, colors))
    .with(
      "json",
      () =>
        `${jsonText({ ...checkDocument(report), ...(fixes.length > 0 && { fixes: fixes.map(fixDocument) }) }, 2)}\n`,
    )
    .with("sarif", () => renderSarif({ version: VERSION, rules: rules(), annotations: annotations() }))
    .with("github", () => renderGithub(annotations()))
    .exhaustive();
}
