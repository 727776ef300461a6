// Compiles rules on system calls to the classic BPF that seccomp runs.
import { numberOf, type SystemCall } from "./numbers.ts";

/** Holds where the low 32 bits of an argument, masked, equal `is`. With `high`, the other 32. */
export interface Condition {
  readonly argument: number;
  readonly is: number;
  readonly mask?: number;
  readonly high?: boolean;
}

/** A number is the error that the call fails with. */
export type Verdict = "allow" | "supervise" | number;

export interface Rule {
  readonly call: SystemCall;
  readonly when?: readonly Condition[];
  readonly verdict: Verdict;
}

type Instruction = readonly [code: number, ifTrue: number, ifFalse: number, operand: number];

export const INSTRUCTION_BYTES = 8;

const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06];
const [KILL, FAIL, NOTIFY, ALLOW] = [0x8000_0000, 0x0005_0000, 0x7fc0_0000, 0x7fff_0000];
/** Offsets in `struct seccomp_data`. */
const [NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT] = [0, 4, 16];
const AUDIT_ARCHITECTURE = process.arch === "x64" ? 0xc000_003e : 0xc000_00b7;
const X32_BIT = 0x4000_0000;
const ENOSYS = 38;

/** The rules name 64-bit calls only, so a program that speaks another convention would pass them all. */
const NATIVE_CALLS_ONLY: readonly Instruction[] = [
  [LOAD, 0, 0, ARCHITECTURE_AT],
  [IF_EQUAL, 1, 0, AUDIT_ARCHITECTURE],
  [RETURN, 0, 0, KILL],
  [LOAD, 0, 0, NUMBER_AT],
  [IF_AT_LEAST, 0, 1, X32_BIT],
  [RETURN, 0, 0, FAIL | ENOSYS],
];

function instructionsOf({ call, when = [], verdict }: Rule): Instruction[] {
  const number = numberOf(call);
  if (number === undefined) return [];
  const tests = [
    { at: NUMBER_AT, is: number, mask: undefined },
    ...when.map(({ argument, high, is, mask }) => ({ at: ARGUMENTS_AT + argument * 8 + (high ? 4 : 0), is, mask })),
  ];
  const result = verdict === "allow" ? ALLOW : verdict === "supervise" ? NOTIFY : FAIL | verdict;
  // A test that fails jumps over the rest of its rule.
  return tests.reduceRight<Instruction[]>(
    (rest, { at, is, mask = 0xffff_ffff }) => [
      [LOAD, 0, 0, at],
      [AND, 0, 0, mask],
      [IF_EQUAL, 0, rest.length, is],
      ...rest,
    ],
    [[RETURN, 0, 0, result]],
  );
}

/** The first rule that holds decides, and a call that none names is allowed. */
export function compileFilter(rules: readonly Rule[]): Uint8Array {
  const program: Instruction[] = [...NATIVE_CALLS_ONLY, ...rules.flatMap(instructionsOf), [RETURN, 0, 0, ALLOW]];
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return new Uint8Array(Uint32Array.from(words).buffer);
}
