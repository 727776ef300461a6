// The bounds that keep the domains finite. The other limits of the analysis are in `solver/limits.ts`.

/** Alternatives of one value. More are merged into abstract strings that cover them. */
export const MAX_ALTERNATIVES = 32;
/** Pieces and characters of one abstract string. A longer one becomes unknown text with the same taint. */
export const MAX_PIECES = 200;
export const MAX_TEXT_LENGTH = 1 << 21;
/** Taint sources of one hole that are told apart by place. Past that, each source keeps its first place. */
export const MAX_PLACED_ORIGINS = 16;
/** Variables that one hole names as its taint sources. Past that, it adds only those whose names say that they are secret. */
export const MAX_NAMED_VARIABLES = 32;
/** Branchings that one alternative remembers having come through. Forgetting one only allows more. */
export const MAX_ARMS = 8;
/** Alternatives of a shell variable that are URLs, commands or lists of one shape, before they are merged. */
export const MAX_OF_ONE_SHAPE = 3;
/** URLs, commands or lists of any shape, before those that start alike and name the same hosts are merged. */
export const MAX_COMPOSITES = 6;
/** Stars of a shell pattern, and characters of the text that it is matched against. Past these, a match is unknown. */
export const MAX_GLOB_STARS = 8;
export const MAX_GLOB_TEXT = 10_000;
/** Patterns of removed names that one directory keeps. More count as one that matches any name. */
export const MAX_REMOVED_PATTERNS = 8;
/** Patterns of later writes that one such pattern keeps. After more, any of its names may be back. */
export const MAX_REWRITTEN_PATTERNS = 4;
/** Searching this many nodes of the file tree counts as one step of the budget. */
export const NODES_PER_STEP = 64;
/** Joining or loosening a node counts as searching this many, since the tree is built anew around it. */
export const NODES_PER_REBUILD = 4;
/** Adding to what a node may hold counts as searching this many. */
export const NODES_PER_CONTENT = 16;
/** Comparing two paths counts as this many nodes for each name in them. */
export const NODES_PER_NAME = 2;
/** A join of up to this many nodes is a part of the step that has led to it. */
export const MAX_FREE_JOIN = 256;
/** The different options that merged text remembers. With more, it may have dropped any. */
export const MAX_LOST_OPTIONS = 24;
