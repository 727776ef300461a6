import type { Host } from "../host.ts";
import {
  anyText,
  concatAll,
  dropPrefix,
  type Hole,
  isWithin,
  Pattern,
  piecesOf,
  prefixOf,
  type Text,
} from "../text.ts";

const REFERENCE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/;
const UNFINISHED_REFERENCE = /\$\{?\w*$/;

/** Whether unknown parts of the path may name variables. */
export function hidesVariables(path: Text): boolean {
  return piecesOf(path).some((piece, index, { length }) =>
    typeof piece === "string"
      ? index < length - 1 && UNFINISHED_REFERENCE.test(piece)
      : !piece.directory && !isWithin(piece, "word"),
  );
}

/** The variables that expanding the path reads. */
export function variablesIn(path: Text): Text[] {
  const literals = piecesOf(path).filter((piece) => typeof piece === "string");
  const names = literals.flatMap((literal) =>
    [...literal.matchAll(new RegExp(REFERENCE, "g"))].map(([, bare, braced]) => bare ?? braced ?? ""),
  );
  return [...new Set(names), ...(hidesVariables(path) ? [anyText()] : [])];
}

/** Puts the home directory for a leading `~`, and each variable's value for its `$NAME`. Holes stay as they are. */
export function expandPath(path: Text, host: Host, variable: (name: string) => Text | undefined): Text {
  const prefix = prefixOf(path);
  const startsAtHome =
    path === "~" || prefix.startsWith("~/") || (prefix.startsWith("~\\") && host.pathStyle() === "windows");
  const rest = startsAtHome ? dropPrefix(path, 1) : path;
  const parts = piecesOf(rest).flatMap((piece): (Text | Hole)[] => {
    if (typeof piece !== "string") return [piece];
    // `split` gives text, then the two groups, then text again.
    return piece
      .split(REFERENCE)
      .map((part: string | undefined, index) =>
        index % 3 === 0 || part === undefined ? (part ?? "") : (variable(part) ?? ""),
      );
  });
  return concatAll([
    new Pattern([], typeof path === "string" ? [] : path.marks),
    startsAtHome ? host.fact("home_dir") : "",
    ...parts,
  ]);
}
