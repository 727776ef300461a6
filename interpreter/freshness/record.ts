// What is stored of a command's last run: one small file of digests, which is only ever replaced whole.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../errors.ts";
import { writeAtomic } from "../ops/disk/mod.ts";
import type { Fingerprint } from "./fingerprint.ts";

const FORMAT = 1;

export interface Success {
  /** The names of the bindings and variables that the run read. Their values are not stored, since they may be secret. */
  readonly names: readonly string[];
  /** A digest of those values, the command's text and arguments, what its dependencies generated, and `value`. */
  readonly inputs: string;
  readonly sources: Fingerprint;
  readonly generates: Fingerprint;
  /** What the command returned, as `encode` gives it. */
  readonly value: unknown;
}

export interface RunRecord {
  /** A digest of all that the run started from. Runs that overlap are told apart by it. */
  readonly start: string;
  /** Absent while the run goes on, and if it was killed. */
  readonly success?: Success;
}

const fieldsOf = (json: unknown): Partial<Record<string, unknown>> => (typeof json === "object" && json) || {};

function isFingerprint(json: unknown): boolean {
  const { contents, stamps = "" } = fieldsOf(json);
  return typeof contents === "string" && typeof stamps === "string";
}

function isRecord(json: unknown): json is RunRecord {
  const { format, start, success } = fieldsOf(json);
  if (format !== FORMAT || typeof start !== "string") return false;
  const { names, inputs, sources, generates, value } = fieldsOf(success);
  const hasNames = Array.isArray(names) && names.every((name) => typeof name === "string");
  const hasDigests = typeof inputs === "string" && isFingerprint(sources) && isFingerprint(generates);
  return success === undefined || (hasNames && hasDigests && value !== undefined);
}

/** Gives the record if there is one, or else what is wrong with the file if there is one. */
export function readRecord(file: string): { record?: RunRecord; problem?: string } {
  try {
    const json: unknown = JSON.parse(readFileSync(file, "utf8"));
    if (isRecord(json)) return { record: json };
    const { format } = fieldsOf(json);
    return {
      problem: typeof format === "number" && format !== FORMAT ? `has the unknown format ${format}` : "is damaged",
    };
  } catch (error) {
    if (error instanceof SyntaxError) return { problem: "is damaged" };
    const code = errorCode(error);
    return code === "ENOENT" || code === "ENOTDIR" ? {} : { problem: `cannot be read (${code})` };
  }
}

/** Stores a record, or with none removes it. Gives the code of the error if that fails. */
export function writeRecord(file: string, record: RunRecord | undefined): string | undefined {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if (record) writeAtomic(file, `${JSON.stringify({ format: FORMAT, ...record })}\n`, { mode: 0o600 });
    else rmSync(file, { force: true });
    return undefined;
  } catch (error) {
    return errorCode(error) ?? "the write failed";
  }
}
