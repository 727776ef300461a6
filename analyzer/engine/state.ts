import { type Case, type Cell, isKnowledge, isSameCell, joinCells, type Lesson } from "./cells.ts";
import { type FileTree, isSameNode, joinFiles } from "./file_tree.ts";
import { forEachDifference, get, merge, set, type Trie } from "./trie.ts";
import type { Walk } from "./walk.ts";
import { type Abstract } from "../../language/mod.ts";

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
export function discardCopy({ slots }: Walk, copy: State, original: State): State {
  const cells = merge(original.cells, copy.cells, (before, after, slot) => (slots.isShared(slot) ? after : before));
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

const MAX_GUARDS = 4;

/**
 * Joins the two sides of a condition. A binding that differs between them remembers what the condition showed on each,
 * so that one set under a condition counts as set wherever the same condition holds again.
 */
export function joinBranches(walk: Walk, left: State | undefined, right: State | undefined): State | undefined {
  if (!left || !right) return left ?? right;
  const guards: [Lesson[], Lesson[]] = [[], []];
  const assigned: number[] = [];
  forEachDifference(left.cells, right.cells, (ours, theirs, slot) => {
    const isAssigned = ours?.version !== theirs?.version && !isKnowledge(slot);
    if (isAssigned) assigned.push(slot);
    else
      [ours, theirs].forEach((cell, side) => {
        const isSingle = cell?.alternatives.length === 1 && !cell.absent;
        if (isSingle) guards[side]?.push({ kind: "cell", slot, version: cell.version, value: cell.alternatives[0] });
      });
  });
  const joined = joinStates(walk, left, right);
  if (guards.every((lessons) => lessons.length === 0 || lessons.length > MAX_GUARDS)) return joined;
  const casesOf = (cell: Cell | undefined, lessons: readonly Lesson[]): readonly Case[] =>
    [...(cell?.alternatives ?? []), ...(cell && !cell.absent ? [] : [undefined])].map((value) => ({ value, lessons }));
  return assigned.reduce((state, slot) => {
    const cell = get(joined.cells, slot);
    const cases = [...casesOf(get(left.cells, slot), guards[0]), ...casesOf(get(right.cells, slot), guards[1])];
    const isListed = (value: Abstract): boolean => cases.some((each) => each.value === value);
    return cell?.alternatives.every(isListed) && cases.length <= MAX_GUARDS * 2
      ? withCell(state, slot, { ...cell, cases })
      : state;
  }, joined);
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
