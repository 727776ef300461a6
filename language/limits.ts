/** Input past one of these is refused at once, with a message that names the limit. */
export const LIMITS = {
  sourceBytes: 16 * 1024 * 1024,
  nestedBlocks: 200,
  nestedCalls: 1000,
  scriptBytes: 1024 * 1024,
  expandedOps: 1_000_000,
} as const;

/** The engine also throws a `RangeError` for a string that is too long, or a bad number, and those are faults to report. */
export function isStackOverflow(thrown: unknown): boolean {
  return thrown instanceof RangeError && thrown.message === "Maximum call stack size exceeded";
}
