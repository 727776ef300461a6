import { type Cell, isKnowledge, isSameCell, isShared, joinCells } from "./cells.ts";
import { type FileTree, isSameNode, joinFiles } from "./file_tree.ts";
import { forEachDifference, get, merge, set, type Trie } from "./trie.ts";
import type { Walk } from "./walk.ts";

/** All that may hold at one point of a run. */
export interface State {
  readonly cells: Trie<Cell> | undefined;
  readonly files: FileTree;
  /** No real run gets here: the walk went on past an obstacle as if the op had worked. */
  readonly doomed: boolean;
}

/** Reads a cell, and notes that the current activation depends on it if it came from the caller. */
export function readCell(walk: Walk, state: State, slot: number): Cell | undefined {
  const cell = get(state.cells, slot);
  noteRead(walk, slot, cell);
  return cell;
}

function noteRead({ frame }: Walk, slot: number, cell: Cell | undefined): void {
  if (cell === get(frame.input.cells, slot)) frame.reads.add(slot);
}

export function withCell(state: State, slot: number, cell: Cell | undefined): State {
  const cells = set(state.cells, slot, cell);
  return cells === state.cells ? state : { cells, files: state.files, doomed: state.doomed };
}

export function withDoom(state: State, doomed: boolean): State {
  return state.doomed === doomed ? state : { cells: state.cells, files: state.files, doomed };
}

/** Puts back what some cells held earlier, as the end of a scope does. */
export function restoreCells(state: State, earlier: State, slots: readonly number[]): State {
  return slots.reduce((restored, slot) => withCell(restored, slot, get(earlier.cells, slot)), state);
}

/** Throws away the bindings, variables and directory of a copy, but keeps its files and what it learnt. */
export function discardCopy(copy: State, original: State): State {
  const cells = merge(original.cells, copy.cells, (before, after, slot) =>
    isKnowledge(slot) || isShared(slot) ? after : before,
  );
  return { cells, files: copy.files, doomed: copy.doomed };
}

export function joinStates(walk: Walk, left: State, right: State, widen = false): State {
  if (left === right) return left;
  const span = walk.frame.visit.statement.span;
  const cells = merge(left.cells, right.cells, (ours, theirs, slot) => {
    // A cell that only one branch changed carries the caller's value into the result.
    noteRead(walk, slot, ours);
    noteRead(walk, slot, theirs);
    return joinCells(ours, theirs, slot, span, widen);
  });
  return { cells, files: joinFiles(left.files, right.files, span, widen), doomed: left.doomed && right.doomed };
}

export function joinMaybe(
  walk: Walk,
  left: State | undefined,
  right: State | undefined,
  widen = false,
): State | undefined {
  return left && right ? joinStates(walk, left, right, widen) : (left ?? right);
}

export function isSameState(left: State, right: State): boolean {
  let same = left.doomed === right.doomed && isSameNode(left.files.root, right.files.root);
  if (same) forEachDifference(left.cells, right.cells, (ours, theirs) => (same &&= isSameCell(ours, theirs)));
  return same;
}
