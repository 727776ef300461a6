/** Input past one of these is refused at once, with a message that names the limit. */
export const LIMITS = {
  sourceBytes: 16 * 1024 * 1024,
  nestedBlocks: 200,
  nestedCalls: 1000,
  expandedOps: 1_000_000,
} as const;
