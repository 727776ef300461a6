import { toDocument } from "../../analyzer/mod.ts";
import { displayPath, jsonText, locate } from "../output/mod.ts";
import { gatedRisk, isRated, type Scanned } from "./scan_file.ts";

/** A file's JSON report. One that does not load has `error` and `diagnostics`, and no `risk`. */
export function scanDocument(scanned: Scanned) {
  if (!isRated(scanned)) {
    const diagnostics = scanned.fatal.map(({ severity, code, message, span, help }) => ({
      severity,
      code,
      message,
      ...locate(span),
      help,
    }));
    return { schema: 1, file: scanned.file, error: "the file does not load", diagnostics };
  }
  const { report, changes, file } = scanned;
  const document = { ...toDocument(report, displayPath), file };
  if (!changes) return document;
  const isNew = report.findings.map((finding) => changes.newFindings.has(finding));
  const findings = document.findings.map((finding, index) => ({ ...finding, new: isNew[index] }));
  const baseline = {
    before: changes.before ?? null,
    new_risk: gatedRisk(scanned),
    added: changes.added,
    removed: changes.removed,
    new_findings: findings.filter((finding) => finding.new),
    fixed_findings: changes.fixedFindings.map(({ rule, severity, message }) => ({ rule, severity, message })),
  };
  return { ...document, findings, baseline };
}

export function renderJson(files: readonly Scanned[], several: boolean): string {
  return files.map((file) => `${jsonText(scanDocument(file), several ? undefined : 2)}\n`).join("");
}
