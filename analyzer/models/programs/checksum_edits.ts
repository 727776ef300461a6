// What a program makes of a checksum line that it is given.
import { known, type Text } from "../../../language/mod.ts";
import { afterEdit, sampleOf } from "../../domain/hash_checks.ts";
import { computeFilter } from "./filters/mod.ts";

const GNU_CLASSES: Readonly<Record<string, string>> = { s: "[[:space:]]", S: "[^[:space:]]", w: "[[:alnum:]_]" };

/** The filters compute only a common subset, so the usual idioms beyond it are put in its terms. */
function portable(arg: Text): string {
  return sampleOf(arg)
    .replaceAll(/\\(.)/g, (escape, letter: string) => GNU_CLASSES[letter] ?? escape)
    .replace(/^(-o?)P(?=o?$)/, "$1E")
    .replace(/\bprintf[ (]*(?:"%s(?:\\n)?" *, *)?(\$\w+) *\)?/, "print $1")
    .replace(/^--(?=(.))(?:bytes|characters|delimiter|fields)(?:=|$)/, "-$1");
}

/** A checksum in the output still verifies its file only if the program is a filter that keeps the hash. */
export function afterProgram(name: string, args: readonly Text[], inputs: readonly Text[], output: Text): Text {
  return afterEdit(inputs.find((text) => known(text) === undefined) ?? "", output, (sample) => {
    const filter = name.replace(/^[gmn](?=awk$|sed$|grep$)/, "");
    return computeFilter(filter, args.map(portable), () => sample.replace(/\n?$/, "\n"))?.output;
  });
}
