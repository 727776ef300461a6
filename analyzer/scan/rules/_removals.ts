// What a removal takes away, as it is written or by accident.
import { isExact, known, loneHole, type Place, placeText, show } from "../../../language/mod.ts";
import type { Accident } from "../../program_facts.ts";
import { normalPath } from "./_places.ts";
import { describeOrigin, flow, plain } from "./_traces.ts";
import type { Hit } from "./rule.ts";

const SYSTEM_DIRECTORY =
  /^\/(?:bin|boot|dev|etc|home|lib(?:32|64)?|media|mnt|opt|proc|sbin|srv|sys|usr(?:\/(?:local|(?:local\/)?(?:s?bin|lib|lib64|libexec|share|include)))?|var(?:\/(?:lib|log))?|Applications|Library|System(?:\/Library)?|Users|Volumes)$|^[A-Z]:\/(?:Windows(?:\/System32)?|Users|Program Files[^/]*|ProgramData)$/i;

/** Many packages need these to be there. Clearing out what is in them is a common chore. */
const SHARED_DIRECTORY =
  /^\/(?:tmp|run|etc\/(?:apt|cron\.d|default|init\.d|pam\.d|profile\.d|ssh|ssl|sudoers\.d|systemd(?:\/system)?)|lib\/modules|usr\/local\/etc|var\/(?:lib\/(?:dpkg|rpm)|cache|mail|run|spool|tmp))$/;

/** The directory, if the place is all that is in it: a literal `*`, or each name of its own listing. */
export function wholeDirectory(place: Place): Place {
  const name = place.segments.at(-1) ?? "";
  const parent = { ...place, segments: place.segments.slice(0, -1) };
  const hole = loneHole(name);
  const listed = hole?.entry ? hole.origins[0]?.name.replace(/(?<=.)\/$/, "") : undefined;
  const isAll = listed === show(placeText(parent)) || /^\.?\*+$|^\*\.\*$/.test(known(name) ?? "");
  return isAll ? wholeDirectory(parent) : place;
}

/** What the place is, if losing it is a disaster. */
export function vital(place: Place): string | undefined {
  const path = normalPath(wholeDirectory(place));
  if (/^(?:[A-Z]:)?\/$/.test(path)) return "the whole file system";
  if (/^~(?:\/\.\.)*$/.test(path)) return "the home directory";
  if (/^~\/\.(?:ssh|gnupg)$/i.test(path)) return `the keys in ${path}`;
  const isSystem = SYSTEM_DIRECTORY.test(path) || SHARED_DIRECTORY.test(normalPath(place));
  return isSystem ? `the system directory ${path}` : undefined;
}

/** The path of a known directory outside the project, if the place is that or all that is in it. */
export function outsideDirectory(place: Place): string | undefined {
  const whole = wholeDirectory(place);
  return isExact(whole) && /^[~/]/.test(normalPath(whole)) ? normalPath(whole) : undefined;
}

const FIXES: Readonly<Record<Accident["kind"], string>> = {
  empty: "fail first if the value is empty; in a script, write `${NAME:?}`",
  elsewhere: "put the value in double quotes, and write `${NAME:?}`",
  split: "put the value in double quotes",
  "split-input": "put the value in double quotes",
  "split-by-xargs": "use `find … -print0 | xargs -0`, or `find … -exec`",
  "stray-blank": "take the blank out",
  "failed-cd": "write `cd DIR || exit`, or name the directory in the path",
};

/** `harm` is a clause: "`rm` removes the home directory". */
export function byAccident(harm: string, { kind, cause, origin }: Omit<Accident, "place">): Hit {
  const plainCause = origin && kind === "empty" ? `${describeOrigin(origin)} is empty` : undefined;
  const subject = plainCause === undefined ? harm : `${harm} if ${plainCause}`;
  const message = `${harm} if ${cause ?? plainCause ?? "a value is empty"}`;
  return { ...flow(origin, ""), ...plain(message, FIXES[kind]), subject };
}
