import {
  concat,
  holesOf,
  loneHole,
  mapHoles,
  mayBeEmpty,
  type Place,
  placeOf,
  showPlace,
  type Text,
} from "../../../language/mod.ts";
import { isAnchored } from "../../models/programs/mod.ts";
import type { Accident } from "../../program_facts.ts";
import { example } from "./_examples.ts";
import { byAccident, vital, wholeDirectory } from "./_removals.ts";
import { flow, plain } from "./_traces.ts";
import { fromNetwork } from "./_uncontrolled.ts";
import type { Hit, Rule } from "./rule.ts";

const DISK = /^\/dev\/(?:[shv]d[a-z*]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|\*)|PhysicalDrive/;

const SYSTEM_FILE = /^\/etc\/(?:passwd|g?shadow|group|fstab|sudoers|profile)$|^(?:\/usr)?\/bin\/(?:sh|bash|env|sudo)$/;

/** Outside a script, nothing more is known than that a value may be empty. */
function ifEmpty(path: Text, { style }: Place): readonly Accident[] {
  const emptied = mapHoles(path, (hole) => (mayBeEmpty(concat(hole)) ? "" : hole));
  const [origin] = holesOf(path).flatMap((hole) => (mayBeEmpty(concat(hole)) ? hole.origins : []));
  return origin && isAnchored(emptied) ? [{ kind: "empty", origin, place: placeOf(emptied, style) }] : [];
}

function lostBy({ kind, place }: Accident): string | undefined {
  // A script is most often started in the home directory or in a project.
  const here = "all that is in the working directory";
  if (kind === "split-input") return "any path, even `/`,";
  if (!place) return kind.startsWith("split") ? undefined : here;
  const isAll = wholeDirectory(place) !== place || place.segments.length === 0;
  return vital(place) ?? (kind === "failed-cd" && isAll ? here : undefined);
}

function judgeRemoval(verb: string, path: Text, place: Place, accidents = ifEmpty(path, place)): Hit | undefined {
  const target = vital(place) ?? (DISK.test(showPlace(place)) ? `the disk ${showPlace(place)}` : undefined);
  for (const accident of accidents) {
    // `/home/$name` is one home directory as it is meant, and all of them by accident.
    const isWorse = accident.place === place || (accident.kind === "empty" && target === "the home directory");
    const lost = target === undefined || isWorse ? lostBy(accident) : undefined;
    if (lost !== undefined) return byAccident(`${verb} ${lost}`, accident);
  }
  if (target !== undefined) return plain(`${verb} ${target}`);
  const whole = loneHole(path);
  return whole && !whole.entry ? flow(fromNetwork([whole]), "chooses the whole of a path that is wiped") : undefined;
}

function judgeFileRemoval(path: Text, place: Place): Hit | undefined {
  const harm = (lost: Place): string => `removes the system file ${showPlace(lost)}`;
  if (SYSTEM_FILE.test(showPlace(place))) return plain(harm(place));
  const [accident] = ifEmpty(path, place);
  return accident?.place && SYSTEM_FILE.test(showPlace(accident.place))
    ? byAccident(harm(accident.place), accident)
    : undefined;
}

const STAGE = 'stage = get_env "STAGE_DIR"';
const CLEAN = 'shell "rm -rf ${stage}/*"';

export const destructive: Rule = {
  id: "destructive",
  severity: "high",
  summary: "Wipes `/`, the home directory, `~/.ssh`, a system directory or a disk, on purpose or by accident.",
  explanation:
    "The loss cannot be undone. This covers recursive removal, `find -delete`, `rsync --delete` and recursive changes " +
    "of owner or mode on those directories, removing a file such as `/etc/passwd`, and writing to or formatting a disk. A path such as `${dir}/*` counts " +
    "if `dir` may be empty, since it is `/*` then; a check that it is not empty clears that. In a script the cause may " +
    "be a variable that is unset or misspelt, an argument that is not given, or a substitution that fails; `${dir:?}`, " +
    "`set -u`, a check of `$#` and `set -e` each clear their own cause. It also covers `rm -r *` after a `cd` that may " +
    "have failed, and an unquoted argument or line of input, which a blank splits into any paths, and a path that a server chooses.",
  fix: "name only a folder that the project owns",
  flagged: example(`${STAGE}\n${CLEAN}`),
  safe: example(`${STAGE}\nif stage == ""\n    fail "STAGE_DIR is not set"\nend\n${CLEAN}`),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "destroys" ? plain(fact.what) : undefined),
    wipe: (fact) => judgeRemoval(fact.verb, fact.path, fact.place, fact.accidents),
    store: ({ effect: { place } }) =>
      place && DISK.test(showPlace(place)) ? plain(`overwrites the disk ${showPlace(place)}`) : undefined,
    effect({ effect, ungated }) {
      if (effect.kind !== "remove" || !effect.place) return undefined;
      const { path, place } = effect;
      // An op removes a whole tree. A program that does says so with a `wipe`.
      return (ungated ? undefined : judgeRemoval("removes", path, place)) ?? judgeFileRemoval(path, place);
    },
  },
};
