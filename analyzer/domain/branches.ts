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

export function enterArm(branches: Branches, branching: number, arm: number): Branches {
  return set(branches, branching, 1 << Math.min(arm, LAST_BIT));
}

export function allowsArms(branches: Branches, arms: Arms): boolean {
  return arms.every(({ branching, mask }) => ((get(branches, branching) ?? -1) & mask) !== 0);
}

export function assumeArms(branches: Branches, arms: Arms): Branches {
  return arms.reduce((all, { branching, mask }) => set(all, branching, (get(all, branching) ?? -1) & mask), branches);
}

/** Both hold. */
export function meetArms(left: Arms, right: Arms): Arms {
  if (left.length === 0 || right.length === 0) return left.length === 0 ? right.slice(0, MAX_ARMS) : left;
  const all = [...left];
  let isChanged = false;
  for (const arm of right) {
    const index = all.findIndex(({ branching }) => branching === arm.branching);
    const mask = (all[index]?.mask ?? -1) & arm.mask;
    if (mask === all[index]?.mask || (index < 0 && all.length === MAX_ARMS)) continue;
    all[index < 0 ? all.length : index] = { branching: arm.branching, mask };
    isChanged = true;
  }
  return isChanged ? all : left;
}

/** One or the other holds. */
export function joinArms(left: Arms, right: Arms): Arms {
  if (left === right) return left;
  return left.flatMap(({ branching, mask }) => {
    const other = right.find((arm) => arm.branching === branching);
    return other ? [{ branching, mask: mask | other.mask }] : [];
  });
}

export function isSameArms(left: Arms, right: Arms): boolean {
  const isListed = (arm: Arm): boolean =>
    right.some(({ branching, mask }) => branching === arm.branching && mask === arm.mask);
  return left === right || (left.length === right.length && left.every(isListed));
}

/** What tells two paths apart. */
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
