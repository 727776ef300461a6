import { dirname } from "node:path";
import { type Diagnostic as Shown, DiagnosticSeverity, DiagnosticTag } from "vscode-languageserver";
import { scan } from "../../analyzer/mod.ts";
import { canAnalyse, type Diagnostic, type Program, type SourceFile, type Span } from "../../language/mod.ts";
import { escapeText } from "../output/mod.ts";
import { createScriptReader } from "../scan/script_reader.ts";
import { intactIn, locationOf, rangeOf, type View } from "./view.ts";

/** The scan's rules that only repeat a diagnostic of the check. */
const CHECKED_TOO: ReadonlySet<string> = new Set(["undeclared-use", "unused-requirement"]);

const FADED: ReadonlySet<string> = new Set(["unreachable", "unused-binding", "unused-requirement", "unused-ignore"]);

type Report = Omit<Diagnostic, "severity"> & { readonly severity: DiagnosticSeverity; readonly source: string };

/** What `--check` and `--scan` say of a document. What they say of an import stands on its `import` line. */
export function diagnosticsOf(view: View): Shown[] {
  const { program } = view.loaded;
  const isIntact = intactIn(view.loaded);
  const found = canAnalyse(view.loaded) ? findings(program).filter(({ span }) => isIntact(span)) : [];
  const checked = view.checked().map((diagnostic): Report => {
    const severity = diagnostic.severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
    return { ...diagnostic, severity, source: "perch check" };
  });
  const entrances = importLines(program);
  return [...checked, ...found].flatMap((report) => {
    if (report.span.file === program.root) return [show(view, report)];
    const span = entrances.get(report.span.file);
    if (!span || FADED.has(report.code)) return [];
    const notes = [{ span: report.span, text: report.message }, ...(report.notes ?? [])];
    return [show(view, { ...report, span, notes, message: `in an imported file: ${report.message}` })];
  });
}

function findings(program: Program): Report[] {
  const readScript = createScriptReader(dirname(program.root.path), new Map());
  // In an editor the file is one's own, so its ignore comments count.
  return scan(program, { trustIgnores: true, readScript })
    .findings.filter(({ rule }) => !CHECKED_TOO.has(rule))
    .flatMap(({ places }) => places)
    .map(({ rule, severity, message, span, statement, fix, trace }) => ({
      code: rule,
      severity: severity === "low" ? DiagnosticSeverity.Information : DiagnosticSeverity.Warning,
      source: "perch scan",
      message: `${severity} risk: ${message}`,
      // A finding in a script that the document runs stands on the line that runs it.
      span: program.files.includes(span.file) ? span : statement,
      help: fix,
      notes: trace
        .slice(0, program.files.includes(span.file) ? -1 : undefined)
        .map((step) => ({ span: step.span, text: step.note })),
    }));
}

/** For each imported file, the line of the invoked file that leads to it. */
function importLines({ imports, root }: Program): Map<SourceFile, Span> {
  const entrances = new Map<SourceFile, Span>();
  for (const { span, file } of imports) {
    const entrance = span.file === root ? span : entrances.get(span.file);
    if (file && entrance && !entrances.has(file)) entrances.set(file, entrance);
  }
  return entrances;
}

function show(view: View, { code, severity, source, message, help, span, notes = [] }: Report): Shown {
  return {
    range: rangeOf(view, span),
    severity,
    code,
    source,
    message: escapeText(message) + (help === undefined ? "" : `\nhelp: ${escapeText(help)}`),
    tags: FADED.has(code) ? [DiagnosticTag.Unnecessary] : [],
    relatedInformation: notes.map((note) => ({
      location: locationOf(view, note.span),
      message: escapeText(note.text),
    })),
  };
}
