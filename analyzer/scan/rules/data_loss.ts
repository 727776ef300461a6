import type { Place } from "../../../language/mod.ts";
import type { WipeFact } from "../../program_facts.ts";
import { example } from "./_examples.ts";
import { byAccident, outsideDirectory, wholeDirectory } from "./_removals.ts";
import { plain } from "./_traces.ts";
import { destructive } from "./destructive.ts";
import type { Hit, Rule } from "./rule.ts";

const PERSONAL_FOLDER =
  /^~\/(?:Desktop|Documents|Downloads|Library|Movies|Music|Pictures|Videos|\.config|\.local(?:\/share)?)$/i;

function personal(verb: string, place: Place): Hit | undefined {
  const path = outsideDirectory(place) ?? "";
  return PERSONAL_FOLDER.test(path) ? plain(`${verb} all of the personal folder ${path}`) : undefined;
}

function projectDirectory(place: Place): string | undefined {
  const { anchor, segments } = wholeDirectory(place);
  const id = typeof anchor === "string" || segments.length > 0 ? undefined : anchor.id;
  return id === "cwd" ? "the working directory" : id === "script_dir" ? "the script's own directory" : undefined;
}

const depthOf = (place: Place): number => wholeDirectory(place).segments.length;

function judgeWipe({ verb, place, accidents = [] }: WipeFact): Hit | undefined {
  if (!/removes|deletes/.test(verb)) return verb.endsWith("empties") ? personal(verb, place) : undefined;
  for (const accident of accidents) {
    if (accident.kind === "split" || accident.kind === "split-by-xargs")
      return byAccident(`${verb} other paths than the one that is meant`, accident);
    // The last name is missing, which leaves the directory that holds all its siblings.
    const emptied = accident.origin && accident.place;
    const parent =
      emptied && depthOf(emptied) < depthOf(place)
        ? (outsideDirectory(emptied) ?? projectDirectory(emptied))
        : undefined;
    if (parent !== undefined) return byAccident(`${verb} all of ${parent}`, accident);
  }
  return personal(verb, place);
}

export const dataLoss: Rule = {
  id: "data-loss",
  severity: "med",
  summary: "Empties a personal folder, or destroys a file before it is used.",
  explanation:
    "This covers removing all of a folder such as `~/Documents`, a pipeline that truncates the file that it reads, " +
    "several files that are moved or copied onto one name, text that is overwritten before it is used, a backup that " +
    "is made too late, and a compiler or `tar` that takes an input for its output. In a script " +
    "it also covers a recursive removal that takes the parent directory if a name is empty, or other paths if an " +
    "unquoted path holds a blank. A target that the script makes or tests as a directory is no finding.",
  fix: "write to a new file and rename it afterwards, and end the name of a target directory with `/`",
  flagged: example('shell "sort names.txt > names.txt"'),
  safe: example('shell "sort names.txt > sorted.txt && mv sorted.txt names.txt"'),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "loses-data" ? plain(fact.what) : undefined),
    wipe: (fact, program) => (destructive.judgeFact?.wipe?.(fact, program) ? undefined : judgeWipe(fact)),
    effect: ({ effect, ungated }) =>
      !ungated && effect.kind === "remove" && effect.place ? personal("removes", effect.place) : undefined,
  },
};
