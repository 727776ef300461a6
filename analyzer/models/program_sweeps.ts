// Removals of entries that a program's arguments do not name, as with `git clean` and `rsync --delete`.
import { copyWith, known, type Place, show, type Text } from "../../language/mod.ts";
import { chargeFor, childOf, DIRECTORY, FILE, type FileNode, FOREIGN, MISSING, update } from "../domain/file_tree.ts";
import type { Location } from "../domain/locations.ts";
import { coversName, joinRemovedNames, type RemovedNames, sparesName } from "../domain/removed_names.ts";
import { mapValues } from "../domain/trie.ts";
import { mayBeRemoved } from "../domain/uncertain_files.ts";
import { freshVersion } from "../domain/versions.ts";
import { locate, nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { beforePattern } from "./program_needs.ts";
import type { Sweep } from "./programs/context.ts";
import { baseName } from "./programs/words.ts";

/** Entries go by their last name here. `*` stands for any. */
const stagedAt = ({ analysis }: Case, name: string): Location => analysis.locations.ofKind("marks", "staged", name);

export function noteStaged(current: Case, place: Place): void {
  const name = beforePattern(place) ? undefined : known(place.segments.at(-1) ?? "*");
  current.mark(stagedAt(current, name ?? "*"));
}

export function sweepDirectory(current: Case, path: Text, sweep: Sweep): void {
  const { takes, named = "*", keepsDirectories = false, mirrored } = sweep;
  const whole = locate(current, path);
  const place = beforePattern(whole)?.directory ?? whole;
  const except = (sweep.except ?? [])
    .flatMap((pattern) => known(baseName(pattern)) ?? [])
    .filter((each) => /[^*]/.test(each));
  const names: RemovedNames = { pattern: named, isDeep: true, except };
  const takesUnlisted = takes === "any" || takes === "unstaged";
  const tree = current.files();
  let visited = 0;

  /** `original` is the same entry of the mirrored directory. `isStaged` holds for all that lies in a staged directory. */
  const sweepIn = (directory: FileNode, original: FileNode | undefined, isStaged: boolean): FileNode => {
    const children = mapValues(directory.children, (child) => {
      visited += 1;
      if (child.kinds === MISSING || child.name === ".." || sparesName(names, child.name)) return child;
      const twin = original && childOf(tree, original, child.name);
      const isNamed = takes.endsWith("staged") && current.isMarked(stagedAt(current, show(child.name)));
      const swept = sweepIn(child, twin, isStaged || isNamed);
      const stays =
        (known(child.name) !== undefined && !coversName(names, child.name)) ||
        (twin !== undefined && (twin.kinds & MISSING) === 0) ||
        (keepsDirectories && child.kinds === DIRECTORY) ||
        // What the run has only asked about, it does not count on.
        (!takesUnlisted && child.kinds === (MISSING | FOREIGN)) ||
        (takes === "staged" ? !isStaged && !isNamed : takes === "unstaged" && isNamed && child.kinds === FILE);
      return stays ? swept : mayBeRemoved(child);
    });
    const removedNames = takesUnlisted ? joinRemovedNames(directory.removedNames, [names]) : directory.removedNames;
    const isSame = children === directory.children && removedNames === directory.removedNames;
    return isSame || directory.kinds === FILE ? directory : copyWith(directory, { children, removedNames });
  };

  const source = mirrored === undefined ? undefined : nodeAt(current, locate(current, mirrored));
  const isAllStaged = takes === "staged" && current.isMarked(stagedAt(current, "*"));
  const files = update(tree, place, (node) => sweepIn(node, source, isAllStaged));
  current.setFiles(copyWith(files, { epoch: freshVersion() }));
  chargeFor(current.analysis, visited);
}
