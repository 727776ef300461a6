// Paths that the analysis has merged with others, so that the rules can no longer tell which they are.
import { isLost, type Origin, originsOf, type Place } from "../../../language/mod.ts";
import { normalPath } from "./_places.ts";

/** Any name beneath one of these may be a key store, a start-up file, or a directory whose loss is a disaster. */
const NEAR_THE_TOP =
  /^(?:(?:[A-Z]:)?\/(?:(?!tmp$|opt$)[^/]+|etc\/(?:apk|apt|ssh|systemd)|usr\/local|var\/(?:lib|spool))?|~(?:\/(?:\.[^/]+|Library))?)$/;

/** The merged text in a path, if the path may therefore be one that a rule would report. */
export function lostNearTheTop(place: Place): Origin | undefined {
  const { anchor, segments } = place;
  if (typeof anchor !== "string" && anchor.origins.some(isLost)) {
    // A file of known name, in a directory that the user may choose, is judged by that name.
    const isNamed = typeof segments.at(-1) === "string" && anchor.origins.some(({ source }) => source === "env");
    return isNamed ? undefined : anchor.origins.find(isLost);
  }
  const at = segments.findIndex((name) => originsOf(name).some(isLost));
  if (at < 0 || !NEAR_THE_TOP.test(normalPath({ ...place, segments: segments.slice(0, at) }))) return undefined;
  return originsOf(segments[at] ?? "").find(isLost);
}
