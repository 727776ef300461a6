// Which of a simulated run's files git tracks. As in git's own index, an entry goes by its path and outlives the file.
import { known, type Place, show, type Text } from "../../language/mod.ts";
import {
  chargeFor,
  childOf,
  type FileNode,
  isDefinitePlace,
  MISSING,
  nameKey,
  namesOf,
  update,
} from "../domain/file_tree.ts";
import { NODES_PER_CONTENT } from "../domain/limits.ts";
import { fixedLocation, type Location } from "../domain/locations.ts";
import { coversName } from "../domain/removed_names.ts";
import { abstractValue } from "../domain/store.ts";
import { valuesOf } from "../domain/trie.ts";
import { isStable, locate, nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import { beforePattern } from "./pattern_matches.ts";
import type { IndexChange } from "./programs/context.ts";

/** A `staged` file is in no commit yet. An `unsure` one may be in any of the other states. */
export type Tracking = "untracked" | "staged" | "committed" | "unsure";

const HAS_ENTRIES = fixedLocation("marks", "git was given a file");

export const entryOf = (place: Place): string => namesOf(place).map(nameKey).join("/");
export const entryIn = (directory: string, name: Text): string => `${directory}/${nameKey(name)}`;

const locationOf = ({ analysis }: Case, entry: string): Location => analysis.locations.ofKind("history", "git", entry);

export const tracksAnything = (current: Case): boolean => current.isMarked(HAS_ENTRIES);

/** Where the paths that lead here disagree, the answer is `unsure`, so that a command is not split for each file. */
export function trackingOf(current: Case, entry: string): Tracking {
  const stored = load(current.analysis, current.state, locationOf(current, entry));
  if (!stored) return "untracked";
  const [state, other] = stored.alternatives;
  return !stored.absent && other === undefined && (state === "staged" || state === "committed") ? state : "unsure";
}

const AFTER: Record<IndexChange, Partial<Record<Tracking, Tracking>>> = {
  stages: { untracked: "staged", unsure: "staged" },
  "may-stage": { untracked: "unsure" },
  commits: { staged: "committed" },
  uncommits: { committed: "staged" },
  "may-unstage": { staged: "unsure" },
  "may-untrack": { staged: "unsure", committed: "unsure" },
};

/** Changes the entries at and beneath a path, or without one, all of them. */
export function changeIndex(current: Case, change: IndexChange, path?: Text): void {
  if (change === "stages" || change === "may-stage") current.mark(HAS_ENTRIES);
  if (!tracksAnything(current)) return;
  let visited = 0;
  const apply = (entry: string, how: IndexChange): void => {
    const state = AFTER[how][trackingOf(current, entry)];
    if (state) current.replace(locationOf(current, entry), abstractValue(state));
  };
  /** With a `pattern`, only the entries that it matches are changed, at any depth. */
  const visit = (node: FileNode, entry: string, how: IndexChange, pattern?: string): void => {
    visited += 1;
    // Staging a file that is gone takes it out of the index.
    if (pattern === undefined) apply(entry, how === "stages" && node.kinds === MISSING ? "may-untrack" : how);
    const mayIgnore = how === "stages" && childOf(current.files(), node, ".gitignore").contents.length > 0;
    for (const child of valuesOf(node.children)) {
      const isMatch = pattern === undefined || coversName({ pattern, isDeep: false }, child.name);
      if (child.name === ".." && path !== undefined) continue;
      visit(child, entryIn(entry, child.name), mayIgnore ? "may-stage" : how, isMatch ? undefined : pattern);
    }
  };
  const place = path === undefined ? undefined : locate(current, path, { onLink: true });
  const first = place && beforePattern(place);
  const doubtful = change === "stages" ? "may-stage" : change;
  if (!place) for (const anchor of valuesOf(current.files().root.children)) visit(anchor, nameKey(anchor.name), change);
  else if (first) {
    const isPlain = known(first.pattern) !== undefined && first.directory.segments.length === place.segments.length - 1;
    const [how, pattern] = isPlain ? [change, show(first.pattern)] : [doubtful, undefined];
    visit(nodeAt(current, first.directory), entryOf(first.directory), how, pattern);
  } else {
    // The tree has to list the path, since a later change finds the entries through it.
    if (change === "stages") current.setFiles(update(current.files(), place, (node) => node));
    visit(nodeAt(current, place), entryOf(place), isStable(place) ? change : doubtful);
    // A path that is not known may be any in the working directory.
    if (path !== "." && !isDefinitePlace(place) && change !== "commits") changeIndex(current, doubtful, ".");
  }
  chargeFor(current.analysis, visited * NODES_PER_CONTENT);
}
