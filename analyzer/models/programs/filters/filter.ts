// What every filter shares: its shape, how it gives up, and how it reads its command line and its input.
import type { EditLog } from "../../../domain/edit_log.ts";
import { MAX_FILTER_TEXT } from "../../../solver/limits.ts";
import { Options } from "../options.ts";
import { isAmong, literal } from "../words.ts";

export interface FilterResult {
  readonly output: string;
  readonly status: number;
}

export interface FilterOptions {
  /** The caller can take an output with a NUL in it. */
  readonly mayPrintNul?: boolean;
  /** BSD's `wc` puts blanks before a count. It is computed only if the host is not BSD, or the blanks would be dropped. */
  readonly unpaddedCounts?: boolean;
  /** Computes GNU's extensions too, such as `\s` in sed and `grep -P`, which other systems lack or read in another way. */
  readonly assumesGnu?: boolean;
  /** Is told what the filter looks for in its input, and what it writes of its own. */
  readonly log?: EditLog | undefined;
}

export interface FilterCall extends FilterOptions {
  readonly args: readonly string[];
  /** A file's text, or standard input's for `-`. It gives up if that is unknown. */
  readonly read: (path: string) => string;
}

/** Plain text stands for that output with status 0. */
export type Filter = (call: FilterCall) => FilterResult | string;

// One instance, since giving up is common and a stack trace is costly.
const NOT_MODELLED = new Error("The call is not modelled");

/** Ends the innermost `attempt` with no answer. */
export function giveUp(): never {
  throw NOT_MODELLED;
}

export function attempt<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch (error) {
    if (error === NOT_MODELLED) return undefined;
    throw error;
  }
}

export function bounded(text: string): string {
  return text.length > MAX_FILTER_TEXT ? giveUp() : text;
}

/** Outside ASCII, what counts as one character, a letter or a blank depends on the locale. */
export function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

export function ascii(text: string): string {
  return isAscii(text) ? text : giveUp();
}

/** A number without a sign or a leading zero, which some tools would read as octal. */
export function naturalNumber(text: string | undefined): number {
  return /^(0|[1-9]\d{0,8})$/.test(text ?? "") ? Number(text) : giveUp();
}

export interface CommandLine {
  readonly operands: readonly string[];
  readonly has: (names: string) => boolean;
  readonly values: (name: string) => string[];
  /** Gives up on a repeated option, which some tools refuse. */
  readonly value: (name: string) => string | undefined;
}

/** Reads a command line that may use only `flags` and the `valued` options, each a list like `"-a -b"`. */
export function parseCommandLine(args: readonly string[], flags: string, valued = ""): CommandLine {
  const options = new Options(args, valued, { ordered: true });
  for (const { name, value } of options.given) {
    if (!isAmong(name, value === undefined ? flags : valued)) giveUp();
  }
  const operands = options.operands.map(literal);
  // GNU tools take an option that follows an operand, where BSD tools see a file name.
  if (operands.slice(1).some((operand) => /^-./s.test(operand))) giveUp();
  const values = (name: string): string[] => options.values(name).map(literal);
  return {
    operands,
    has: (names) => options.has(names),
    values,
    value: (name) => (values(name).length > 1 ? giveUp() : values(name)[0]),
  };
}

/** The text of the one file named, or of standard input. Several BSD tools take `-` for a file's name. */
export function readOne({ read }: FilterCall, files: readonly string[]): string {
  return files.length > 1 || files[0] === "-" ? giveUp() : read(files[0] ?? "-");
}

export function lacksFinalNewline(text: string): boolean {
  return text !== "" && !text.endsWith("\n");
}

export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
