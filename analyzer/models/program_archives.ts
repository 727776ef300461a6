// A program that unpacks, lists or tests an archive fails on text that the run has written.
import { showPlace, type Text } from "../../language/mod.ts";
import { FILE } from "../domain/file_tree.ts";
import { isStable, locate, nodeAt } from "../host/files.ts";
import type { Case } from "../solver/case.ts";
import { failWithGnu } from "./program_links.ts";
import { isPlainText } from "./programs/words.ts";
import { mayHaveUnknownFiles } from "./uncertain_changes.ts";

/** `isStrict` says that every version of the program refuses text. Even so, some take an empty file. */
export function requireArchive(current: Case, name: string, path: Text, isStrict: boolean): void {
  const place = locate(current, path);
  const { kinds, contents, foreign } = nodeAt(current, place);
  if (!(kinds & FILE) || foreign || !isStable(place)) return;
  // An empty file is often made for another program to fill, and text may have been replaced too.
  const mayBeReplaced = mayHaveUnknownFiles(current);
  const texts = contents.filter((content) => isPlainText(content) && !(mayBeReplaced && content === ""));
  if (texts.length === 0) return;
  const isEmpty = texts.includes("");
  const why = `"${showPlace(place)}" ${isEmpty ? "is empty" : "holds plain text"}, so \`${name}\` cannot unpack it`;
  const isSure = texts.length === contents.length && !mayBeReplaced;
  if (isSure && isStrict && !isEmpty) current.fail("bad_value", why);
  failWithGnu(current, why, isSure);
}
