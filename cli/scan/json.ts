import { toDocument } from "../../analyzer/mod.ts";
import { displayPath, jsonText, locate } from "../output/mod.ts";
import { gatedRisk, isRated, type Scanned, digestsOf } from "./scan_file.ts";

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
  const document = { ...toDocument(report, displayPath, digestsOf(scanned)), file };
  if (!changes) return document;
  const findings = document.findings.map((finding, index) => {
    const isNew = report.findings[index]?.places.map((place) => changes.newPlaces.has(place)) ?? [];
    const places = finding.places.map((place, at) => ({ ...place, new: isNew[at] }));
    return { ...finding, places, new: isNew.includes(true) };
  });
  const baseline = {
    before: changes.before ?? null,
    new_risk: gatedRisk(scanned),
    edited_files: changes.editedFiles ?? null,
    added: changes.added,
    removed: changes.removed,
    new_findings: findings.filter((finding) => finding.new),
    fixed_findings: changes.fixedFindings.map(({ rule, severity, message }) => ({ rule, severity, message })),
  };
  return { ...document, findings, baseline };
}

export function renderJson(files: Iterable<Scanned>, several: boolean): string {
  return Array.from(files, (file) => `${jsonText(scanDocument(file), several ? undefined : 2)}\n`).join("");
}
