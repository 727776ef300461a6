// Which way each branching went. Joining two paths would forget that the values set on one of them belong together:
//
//   if c; then os=mac; dir=/opt; else os=linux; dir=/home; fi
//
// So each evaluation of a branching gets a number, the state notes the arm that it is in, and at the join each value
// keeps the arms that it came through. Once `os` is known to be `mac`, `/home` is ruled out.
import type { Arm, Arms, Branches, Lattice } from "./lattice.ts";
import { MAX_ARMS } from "./limits.ts";
import { forEachDifference, get, merge, set } from "./trie.ts";

export const NO_ARMS: Arms = [];
/** Later arms share the last bit. */
const LAST_BIT = 29;
const NOT_REACHED = 1 << (LAST_BIT + 1);

export function enterArm(branches: Branches, branching: number, arm: number): Branches {
  return set(branches, branching, 1 << Math.min(arm, LAST_BIT));
}

/** Notes that a path has not been through these branchings, as far as the `other` path remembers them. */
export function passBy(branches: Branches, branchings: readonly number[], other: Branches): Branches {
  return branchings.reduce((all, each) => (get(other, each) ? set(all, each, NOT_REACHED) : all), branches);
}

export function allowsArms(branches: Branches, arms: Arms): boolean {
  for (let at = 0; at < arms.length; at += 1) {
    const { branching, mask } = arms[at] as Arm;
    if (((get(branches, branching) ?? -1) & mask) === 0) return false;
  }
  return true;
}

/** Whether two paths have gone the same way at the branchings that the arms name. */
export function agreeOn(arms: Arms, left: Branches, right: Branches): boolean {
  return arms.every(({ branching }) => get(left, branching) === get(right, branching));
}

export function assumeArms(branches: Branches, arms: Arms): Branches {
  let all = branches;
  for (const { branching, mask } of arms) all = set(all, branching, (get(all, branching) ?? -1) & mask);
  return all;
}

function indexIn(arms: Arms, branching: number): number {
  let index = arms.length - 1;
  while (index >= 0 && arms[index]?.branching !== branching) index -= 1;
  return index;
}

/** The arms of a path that has gone through both sets. Past `most`, the later arms of `right` are forgotten. */
export function meetArms(left: Arms, right: Arms, most = MAX_ARMS): Arms {
  if (right.length === 0) return left;
  if (left.length === 0) return right.length > most ? right.slice(0, most) : right;
  let all: Arm[] | undefined;
  for (const arm of right) {
    const index = indexIn(left, arm.branching);
    const own = index < 0 ? undefined : left[index];
    if (!own) {
      if ((all ?? left).length < most) (all ??= left.slice()).push(arm);
    } else if ((own.mask & arm.mask) !== own.mask)
      (all ??= left.slice())[index] = { branching: arm.branching, mask: own.mask & arm.mask };
  }
  return all ?? left;
}

/** The arms of a path that has gone through one set or the other. */
export function joinArms(left: Arms, right: Arms): Arms {
  if (left === right || left.length === 0) return left;
  const shared: Arm[] = [];
  for (const arm of left) {
    const index = indexIn(right, arm.branching);
    const mask = index < 0 ? undefined : right[index]?.mask;
    if (mask !== undefined) shared.push(mask === arm.mask ? arm : { branching: arm.branching, mask: arm.mask | mask });
  }
  return shared;
}

export function isSameArms(left: Arms, right: Arms): boolean {
  const isListed = (arm: Arm): boolean => right[indexIn(right, arm.branching)]?.mask === arm.mask;
  return left === right || (left.length === right.length && left.every(isListed));
}

/** For each of two paths, the arms that it took at the branchings where they differ. */
export function sidesOf(left: Branches, right: Branches): readonly [Arms, Arms] | undefined {
  if (left === right) return undefined;
  const sides: [Arm[], Arm[]] = [[], []];
  forEachDifference(left, right, (ours, theirs, branching) => {
    if (ours === undefined || theirs === undefined) return;
    sides[0].push({ branching, mask: ours });
    sides[1].push({ branching, mask: theirs });
  });
  return sides[0].length > 0 ? sides : undefined;
}

const joinBranchMasks = (left: Branches, right: Branches): Branches =>
  merge(left, right, (ours, theirs) => (ours === undefined || theirs === undefined ? undefined : ours | theirs));

export const branchesLattice: Lattice<Branches> = {
  join: joinBranchMasks,
  widen: joinBranchMasks,
  isSame(left, right) {
    let same = true;
    forEachDifference(left, right, () => (same = false));
    return same;
  },
  show(branches) {
    const shown: string[] = [];
    forEachDifference(branches, undefined, (mask, _, branching) => shown.push(`${branching}:${mask?.toString(2)}`));
    return shown.join(" ");
  },
};
