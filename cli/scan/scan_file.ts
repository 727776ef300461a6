import { createHash } from "node:crypto";
import { dirname } from "node:path";
import {
  type Changes,
  type Risk,
  RISKS,
  riskOfChanges,
  scan,
  type ScanOptions,
  type ScanReport,
  type SourceDigest,
} from "../../analyzer/mod.ts";
import {
  type Diagnostic,
  loadScriptOrProgram,
  type PolicyFlags,
  type Program,
  type SourceReader,
} from "../../language/mod.ts";
import { diskReader, type FoundFile, projectHints } from "../frame/mod.ts";
import { displayPath } from "../output/mod.ts";
import { createScriptReader, WITHHELD } from "./script_reader.ts";

export interface Rated {
  /** The path, as reports show it. */
  readonly file: string;
  readonly report: ScanReport;
  /** The very bytes that were judged, by absolute path: the file, its imports and its scripts. */
  readonly inputs: ReadonlyMap<string, Uint8Array>;
  /** Present with a baseline. */
  readonly changes?: Changes;
}

/** A file that does not load gets no rating. */
export interface Unrated {
  readonly file: string;
  readonly fatal: readonly Diagnostic[];
}

export type Scanned = Rated | Unrated;

export const isRated = (scanned: Scanned): scanned is Rated => "report" in scanned;

export interface ScanFileOptions {
  readonly policy?: PolicyFlags;
  readonly trustIgnores?: boolean;
}

/** A reader that notes what loading takes from the machine. */
function recordingReader(disk: SourceReader) {
  const inputs = new Map<string, Uint8Array>();
  const variables = new Set<string>();
  const reader: SourceReader = {
    ...disk,
    read(path) {
      const bytes = disk.read(path);
      inputs.set(path, bytes);
      return bytes;
    },
    variable(name) {
      variables.add(name);
      return disk.variable(name);
    },
  };
  return { reader, inputs, variables };
}

/** A file is judged as if it ran in its own directory, so that its report does not depend on where perch starts. */
function surroundings({ path }: FoundFile, { root }: Program, inputs: Map<string, Uint8Array>): ScanOptions {
  if (path === "-") return {};
  const directory = dirname(root.path);
  return {
    hints: projectHints({ path: root.path, cwd: directory }),
    readScript: createScriptReader(directory, inputs),
  };
}

/** Loads a file from disk and scans it, with the scripts that it runs from beneath its own directory. */
export function scanFile(found: FoundFile, { policy, trustIgnores }: ScanFileOptions = {}): Scanned {
  const file = displayPath(found.path);
  const { reader, inputs, variables } = recordingReader(diskReader(found, policy));
  const { program, fatal } = loadScriptOrProgram(found.path, reader);
  if (fatal.length > 0) return { file, fatal };
  const options = { ...surroundings(found, program, inputs), trustIgnores, importVariables: [...variables] };
  try {
    return { file, inputs, report: scan(program, options) };
  } catch (error) {
    // A file that defeats the analysis gets no rating, and must not take the other files' reports with it.
    const message = `the scan failed: ${error instanceof Error ? error.message : String(error)}`;
    const span = { file: program.root, start: 0, end: 0 };
    return { file, fatal: [{ severity: "error", code: "unclassified", message, span }] };
  }
}

/** The hashes that tie a review to the bytes that were read. */
export function digestsOf({ inputs }: Rated): SourceDigest[] {
  return [...inputs]
    .filter(([, bytes]) => bytes !== WITHHELD)
    .map(([path, bytes]) => ({
      file: displayPath(path),
      sha256: createHash("sha256").update(bytes).digest("hex"),
    }));
}

/** What `--fail-on` goes by: with a baseline, only what is new. */
export function gatedRisk({ report, changes }: Rated): Risk {
  return changes ? riskOfChanges(changes, report) : report.risk;
}

/** Worse files weigh more. One that does not load weighs most, since nothing is known of it. */
export function weightOf(file: Scanned): number {
  return isRated(file) ? RISKS.indexOf(gatedRisk(file)) * 1000 + file.report.score : Number.MAX_SAFE_INTEGER;
}

export function worstFirst(files: readonly Scanned[]): Scanned[] {
  return files.toSorted((left, right) => weightOf(right) - weightOf(left));
}
