// Whether unknown text, which is meant as plain data, may be read as something else.
import { type Hole, holesOf, known, mayBe, piecesOf, show, STANDARD_STREAMS, type Text } from "../../language/mod.ts";
import { FRESH_NAME } from "../domain/file_tree.ts";

/** The host's own facts, numbers, hashes and the names that `mktemp` makes up spell no syntax. */
const isFreeText = ({ id, alphabet, directory, digestOf, origins }: Hole): boolean =>
  alphabet !== "number" &&
  !directory &&
  !digestOf &&
  !id.startsWith(FRESH_NAME) &&
  (alphabet === "any" || origins.some(({ source }) => source !== "host"));

/** Whether an unknown part may make the word an option. `letters` matches what may follow its dash. */
export function mayTurnIntoOption(word: Text, letters = /^/): boolean {
  const pieces = piecesOf(word);
  const [first = ""] = pieces;
  const mayStartWithDash = typeof first === "string" ? first.startsWith("-") : isFreeText(first);
  return mayStartWithDash && known(word) === undefined && letters.test(show(word).replaceAll(/^\*?-|\*/g, ""));
}

/** Whether an unknown part may hold a `%` or an escape such as `\c`, which ends the output. */
export const mayHoldEscape = (text: Text): boolean => holesOf(text).some(isFreeText);

/** Whether an unknown part may make the path one of a descriptor, such as `/dev/stdout`. */
export function mayTurnIntoDescriptor(path: Text): boolean {
  if (known(path) !== undefined) return false;
  if (/^\/(?:proc\/.*\/fd|dev\/fd)\//.test(show(path))) return true;
  return holesOf(path).every(isFreeText) && [...STANDARD_STREAMS, "/dev/fd/1"].some((name) => mayBe(path, name));
}
