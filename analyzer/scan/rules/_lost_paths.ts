// Paths that the analysis has merged with others, so that the rules can no longer tell which they are.
import {
  concat,
  isCredentialFile,
  isLost,
  type Origin,
  originsOf,
  type Place,
  prefixOf,
  suffixOf,
} from "../../../language/mod.ts";
import { LOST_WORDS } from "../../domain/values.ts";
import { normalPath } from "./_places.ts";

/** Directories in which an entry may be a key store, a start-up file, or something whose loss is a disaster. */
const SENSITIVE_DIRECTORIES = [
  /^(?:[A-Z]:)?\/$/,
  /^\/(?:etc(?:\/(?:apk|apt|ssh|systemd))?|usr(?:\/local)?|var(?:\/lib|\/spool)?|dev|home|lib|Library|Users)$/,
  /^~\/(?:\.(?:aws|config|docker|gnupg|kube|ssh)|Library)$/,
];

/** The merged text in a path, if the path may therefore be one that a rule would report. */
export function lostInSensitivePath(place: Place): Origin | undefined {
  const { anchor, segments } = place;
  if (typeof anchor !== "string" && anchor.origins.some(isLost))
    return anchor.origins.find((origin) => isLost(origin) && origin.name !== LOST_WORDS);
  const at = segments.findIndex((name) => originsOf(name).some(isLost));
  const name = segments[at];
  if (name === undefined) return undefined;
  const directory = normalPath({ ...place, segments: segments.slice(0, at) });
  const mayBeDotFile = directory === "~" && /^\.|^$/.test(prefixOf(name));
  return mayBeDotFile || SENSITIVE_DIRECTORIES.some((each) => each.test(directory))
    ? originsOf(name).find(isLost)
    : undefined;
}

/** The same for a file that leaves the machine. In any directory, its name may be one such as `.env` or `site.key`. */
export function lostInSentPath(place: Place): Origin | undefined {
  const { anchor, segments } = place;
  const name = segments.at(-1) ?? (typeof anchor === "string" ? "" : concat(anchor));
  const ending = /\.\w+$/.exec(suffixOf(name))?.[0];
  const isOtherKind = ending !== undefined && !isCredentialFile(`secrets${ending}`);
  return lostInSensitivePath(place) ?? (isOtherKind ? undefined : originsOf(name).find(isLost));
}
