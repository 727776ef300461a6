import {
  concat,
  holesOf,
  known,
  loneHole,
  mapHoles,
  mayBeEmpty,
  type Place,
  placeOf,
  placeText,
  show,
  showPlace,
  type Text,
} from "../../../language/mod.ts";
import { isAnchored } from "../../models/programs/mod.ts";
import { example } from "./_examples.ts";
import { normalPath } from "./_places.ts";
import { describeOrigin, flow, plain } from "./_traces.ts";
import type { Hit, Rule } from "./rule.ts";

const SYSTEM_DIRECTORY =
  /^\/(?:bin|boot|dev|etc|home|lib(?:32|64)?|opt|proc|sbin|srv|sys|usr(?:\/(?:local|(?:local\/)?(?:s?bin|lib|lib64|share|include)))?|var(?:\/(?:lib|log))?|Applications|Library|System(?:\/Library)?|Users|Volumes)$|^[A-Z]:\/(?:Windows(?:\/System32)?|Users|Program Files[^/]*|ProgramData)$/i;
const DISK = /^\/dev\/(?:[shv]d[a-z*]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|\*)|PhysicalDrive/;

/** The directory, if the place is all that is in it: a literal `*`, or each name of its own listing. */
function wholeDirectory(place: Place): Place {
  const name = place.segments.at(-1) ?? "";
  const parent = { ...place, segments: place.segments.slice(0, -1) };
  const hole = loneHole(name);
  const listed = hole?.entry ? hole.origins[0]?.name.replace(/(?<=.)\/$/, "") : undefined;
  const isAll = listed === show(placeText(parent)) || /^\.?\*+$|^\*\.\*$/.test(known(name) ?? "");
  return isAll ? wholeDirectory(parent) : place;
}

/** What the place is, if losing it is a disaster. */
function vital(place: Place): string | undefined {
  const path = normalPath(wholeDirectory(place));
  if (/^(?:[A-Z]:)?\/$/.test(path)) return "the whole file system";
  if (/^~(?:\/\.\.)*$/.test(path)) return "the home directory";
  return SYSTEM_DIRECTORY.test(path) ? `the system directory ${path}` : undefined;
}

function judgeRemoval(verb: string, path: Text, place: Place): Hit | undefined {
  const target = vital(place) ?? (DISK.test(showPlace(place)) ? `the disk ${showPlace(place)}` : undefined);
  if (target !== undefined) return plain(`${verb} ${target}`);
  const emptied = mapHoles(path, (hole) => (mayBeEmpty(concat(hole)) ? "" : hole));
  const [origin] = holesOf(path).flatMap((hole) => (mayBeEmpty(concat(hole)) ? hole.origins : []));
  const fallback = origin && isAnchored(emptied) ? vital(placeOf(emptied, place.style)) : undefined;
  if (!origin || fallback === undefined) return undefined;
  const message = `${verb} ${fallback} if ${describeOrigin(origin)} is empty`;
  return { ...flow(origin, ""), ...plain(message, "fail first if the value is empty; in a script, write `${NAME:?}`") };
}

const STAGE = 'stage = get_env "STAGE_DIR"';
const CLEAN = 'shell "rm -rf ${stage}/*"';

export const destructive: Rule = {
  id: "destructive",
  severity: "high",
  summary: "Wipes `/`, the home directory, a system directory or a disk, or does so when a value is empty.",
  explanation:
    "The loss cannot be undone. This covers recursive removal, `find -delete`, `rsync --delete` and recursive changes " +
    "of owner or mode on those directories, and writing to or formatting a disk. A path such as `${dir}/*` counts " +
    "if `dir` may be empty, since it is `/*` then; a check that it is not empty clears that.",
  fix: "remove only a folder that the project owns",
  flagged: example(`${STAGE}\n${CLEAN}`),
  safe: example(`${STAGE}\nif stage == ""\n    fail "STAGE_DIR is not set"\nend\n${CLEAN}`),
  judgeFact(fact) {
    if (fact.kind === "conduct") return fact.conduct === "destroys" ? plain(fact.what) : undefined;
    if (fact.kind === "wipe") return judgeRemoval(fact.verb, fact.path, fact.place);
    if ((fact.kind !== "effect" && fact.kind !== "store") || !fact.effect.place) return undefined;
    const { effect } = fact;
    const { place } = fact.effect;
    if (fact.kind === "store")
      return DISK.test(showPlace(place)) ? plain(`overwrites the disk ${showPlace(place)}`) : undefined;
    // An op removes a whole tree. A program that does says so with a `wipe`.
    return effect.kind === "remove" && !fact.ungated ? judgeRemoval("removes", effect.path, place) : undefined;
  },
};
