// Where the host may have an entry, `touch` leaves one of any kind in the file tree. A mark says that it may be a new file.
import { type Place, placeText, showPlace } from "../../language/mod.ts";
import { FOREIGN, isDefinitePlace, MISSING } from "../domain/file_tree.ts";
import { keyOf } from "../domain/identity.ts";
import type { Location } from "../domain/locations.ts";
import { nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";

const markOf = ({ analysis }: Case, place: Place): Location =>
  analysis.locations.named("marks", `touched ${keyOf(placeText(place))}`);

/** Call it before the file is made. */
export function noteTouched(current: Case, place: Place): void {
  const { kinds } = nodeAt(current, place);
  if (kinds & MISSING && kinds & FOREIGN && isDefinitePlace(place)) current.mark(markOf(current, place));
}

/** A program that needs a directory may fail on an entry that `touch` may have made. */
export function doubtTouchedDirectory(current: Case, place: Place): void {
  if (nodeAt(current, place).kinds & FOREIGN && current.isMarked(markOf(current, place)))
    current.mayFail("file_not_found", `possibly, "${showPlace(place)}" is a file, not a directory`);
}
