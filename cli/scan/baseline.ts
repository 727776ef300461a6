import { existsSync } from "node:fs";
import * as v from "valibot";
import { RISKS, type ScanSummary, toDocument } from "../../analyzer/mod.ts";
import { readAtMost } from "../../interpreter/mod.ts";
import { isScript } from "../../language/mod.ts";
import { findFile, LoadError, UsageError } from "../frame/mod.ts";
import { displayPath } from "../output/mod.ts";
import { isRated, scanFile, type ScanFileOptions, digestsOf } from "./scan_file.ts";

const BASELINE_BYTES = 128 * 2 ** 20;

/** Gives the earlier state of a file, by its path in the report. */
export type Baseline = (file: string) => ScanSummary | undefined;

function reportSchema() {
  const names = v.array(v.string());
  return v.object({
    schema: v.literal(1),
    file: v.string(),
    risk: v.picklist(RISKS),
    score: v.number(),
    inferred: v.object({
      shell: v.object({ calls: v.number(), bins: names, metachars: v.boolean(), sudo: v.boolean() }),
      subprocess: v.boolean(),
      exec_bins: names,
      network: v.boolean(),
      hosts: names,
      read: v.boolean(),
      read_roots: names,
      write: v.boolean(),
      write_roots: names,
      env: names,
      catch_forwards: v.boolean(),
      unknown_reach: v.optional(names),
    }),
    sources: v.optional(v.array(v.object({ file: v.string(), sha256: v.string() }))),
    downloads: v.optional(
      v.array(
        v.object({
          url: v.string(),
          use: v.picklist(["run", "installed", "saved", "read"]),
          verified: v.boolean(),
          verified_by_default: v.boolean(),
          checked: v.boolean(),
        }),
      ),
    ),
    settings: v.optional(v.array(v.object({ name: v.string(), default: v.nullable(v.string()) }))),
    findings: v.array(
      v.object({
        rule: v.string(),
        severity: v.picklist(["low", "med", "high"]),
        message: v.string(),
        fingerprint: v.string(),
        places: v.optional(v.array(v.object({ fingerprint: v.string(), command: v.string() }))),
      }),
    ),
  });
}

function unusable(path: string, cause: string): UsageError {
  return new UsageError(`cannot use ${path} as a baseline: ${cause}`, "make one with `perch --scan --json -o FILE`");
}

/** One document, or one on each line. */
function parseDocuments(path: string, text: string): unknown[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const isOnePerLine = lines.every((line) => /^\{.*\}\s*$/s.test(line));
  try {
    return (isOnePerLine ? lines : [text]).map((json): unknown => JSON.parse(json));
  } catch (error) {
    throw unusable(path, `it is not valid JSON (${error instanceof Error ? error.message : String(error)})`);
  }
}

function fromReports(path: string, text: string, fileCount: number): Baseline {
  const documents = parseDocuments(path, text);
  const schema = reportSchema();
  const unrated = v.object({ file: v.string(), error: v.string() });
  const reports = documents
    .filter((document) => !v.is(unrated, document))
    .map((document) => {
      const { success, output, issues } = v.safeParse(schema, document);
      if (success) return output;
      throw unusable(path, `it is not a scan report (${v.getDotPath(issues[0]) ?? "top"}: ${issues[0].message})`);
    });
  // If there is one file and one report, they are compared even if their names differ.
  if (documents.length === 1 && fileCount === 1) return () => reports[0];
  const byFile = new Map(reports.map((report) => [report.file, report]));
  return (file) => byFile.get(file);
}

/** Reads an earlier JSON report, or scans an earlier version of the file. */
export function readBaseline(path: string, fileCount: number, options: ScanFileOptions): Baseline {
  if (!existsSync(path)) throw new UsageError(`cannot find the baseline ${path}`, undefined, "file_not_found");
  const found = findFile([path]);
  const bytes = readAtMost(found.path, BASELINE_BYTES + 1);
  if (bytes.length > BASELINE_BYTES) throw unusable(path, `it is over the limit of ${BASELINE_BYTES / 2 ** 20} MiB`);
  const text = new TextDecoder().decode(bytes);
  const isSource = path.endsWith(".perch") || isScript(path, bytes);
  if (text.trim() === "" && !isSource) throw unusable(path, "it is empty");
  if (!isSource && (/^\s*[{[]/.test(text) || path.endsWith(".json"))) return fromReports(path, text, fileCount);
  if (fileCount > 1) throw unusable(path, `one earlier file cannot stand for ${fileCount} files`);
  const earlier = scanFile(found, options);
  if (!isRated(earlier)) throw new LoadError(earlier.fatal);
  const summary = toDocument(earlier.report, displayPath, digestsOf(earlier));
  return () => summary;
}
