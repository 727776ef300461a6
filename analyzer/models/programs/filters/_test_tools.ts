// Holds the filters to worked examples and to the real programs. FILTER_RUNS and FILTER_SEED make a longer search.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import fc from "fast-check";
import { computeFilter, type FilterResult } from "./mod.ts";

export type Call = readonly [args: readonly string[], input: string];

export const SAMPLING = { seed: Number(process.env.FILTER_SEED ?? 1), numRuns: Number(process.env.FILTER_RUNS ?? 60) };

function compute(name: string, [args, input]: Call): FilterResult | undefined {
  return computeFilter(name, args, (path) => (path === "-" ? input : undefined), { unpaddedCounts: true });
}

export function assertPrints(name: string, args: readonly string[], input: string, output: string, status = 0): void {
  assert.deepEqual(compute(name, [args, input]), { output, status }, `${name} ${args.join(" ")}`);
}

export function assertNoAnswer(name: string, input: string, ...calls: (readonly string[])[]): void {
  for (const args of calls) assert.equal(compute(name, [args, input]), undefined, `${name} ${args.join(" ")}`);
}

/** Text made of up to `maxLength` of the pieces. */
export function textFrom(pieces: readonly string[], maxLength: number, minLength = 0): fc.Arbitrary<string> {
  return fc.string({ unit: fc.constantFrom(...pieces), minLength, maxLength, size: "max" });
}

/** A few lines made of the pieces. Now and then the last has no newline. */
export function linesFrom(pieces: readonly string[], maxLength = 6): fc.Arbitrary<string> {
  return fc
    .tuple(fc.array(textFrom(pieces, maxLength), { maxLength: 6 }), fc.constantFrom("\n", "\n", "\n", ""))
    .map(([lines, ending]) => lines.join("\n") + ending);
}

export function someOf(...options: string[]): fc.Arbitrary<string[]> {
  return fc.shuffledSubarray(options, { maxLength: Math.min(3, options.length) });
}

export const REGEX_SUBJECT = [..."aaabbbcAB1 .-_/*+|(^$"];

/** Mostly well-formed expressions, with stray operators among them. */
export function regexes(extended: boolean): fc.Arbitrary<string> {
  const operator = (text: string): string => (extended ? text : text.replaceAll(/[(){}|+?]/g, "\\$&"));
  const sets = ["[ab]", "[^a]", "[a-c]", "[[:upper:]]", "[^[:alpha:] ]", "[]a]", "[a-]", "[/.]", "[\\.]"];
  const stray = fc.constantFrom(..."^$*+?|(){}]é", "\\.", "\\*", "\\/", "\\-", "\\w", "\\s", "\\+", "\\|", "\\$");
  const single = fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(..."aaabbbc..A1 -") },
    { weight: 4, arbitrary: fc.constantFrom(...sets) },
    stray,
  );
  const repeats = ["", "", "", "", "*", "*", "{1,2}", "{2}", ...(extended ? ["+", "?"] : [])];
  const sequence = (atoms: fc.Arbitrary<string>): fc.Arbitrary<string> =>
    fc
      .array(fc.tuple(atoms, fc.constantFrom(...repeats.map(operator))), { minLength: 1, maxLength: 3 })
      .map((pieces) => pieces.flat().join(""));
  const groupOf = (atoms: fc.Arbitrary<string>): fc.Arbitrary<string> =>
    fc
      .array(sequence(atoms), { minLength: 1, maxLength: extended ? 2 : 1 })
      .map((branches) => operator("(") + branches.join("|") + operator(")"));
  const body = sequence(fc.oneof(single, single, single, groupOf(single), groupOf(fc.oneof(single, groupOf(single)))));
  return fc.tuple(fc.constantFrom("", "", "", "^"), body, fc.constantFrom("", "", "", "$")).map((all) => all.join(""));
}

export function runProgram(command: readonly string[], input = "", locale = "C"): FilterResult {
  const [program = "", ...args] = command;
  const { stdout, status } = spawnSync(program, args, { input, env: { PATH: process.env.PATH, LC_ALL: locale } });
  return { output: String(stdout), status: status ?? -1 };
}

/** Declares a test for each real implementation: whenever the model answers a generated call, the program agrees. */
export function testAgainstPrograms(name: string, calls: fc.Arbitrary<Call>, others: readonly string[] = []): void {
  for (const command of [[name], ["busybox", name], ...others.map((other) => [other])]) {
    const isMissing = spawnSync(command[0] ?? "", ["--help"], { input: "" }).error !== undefined;
    test(`${name} agrees with \`${command.join(" ")}\``, { skip: isMissing && `${command[0]} is missing` }, () => {
      const answered = fc
        .tuple(calls, fc.constantFrom("C", "C.UTF-8"))
        .filter(([call]) => compute(name, call) !== undefined);
      const property = fc.property(answered, ([call, locale]) => {
        assert.deepEqual(compute(name, call), runProgram([...command, ...call[0]], call[1], locale));
      });
      fc.assert(property, { ...SAMPLING, includeErrorInReport: true });
    });
  }
}
