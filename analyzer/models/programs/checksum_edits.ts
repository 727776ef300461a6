// What a program makes of a checksum line that it is given.
import { known, type Text } from "../../../language/mod.ts";
import { afterEdit } from "../../domain/checksum_edits.ts";
import { sampleOf } from "../../domain/checksum_samples.ts";
import { computeFilter } from "./filters/mod.ts";

/** The letter that tells one make of a tool from another, as in `gsed` and `mawk`. */
const MAKE = /^g(?=(?:awk|cut|grep|head|sed|tail|tr)$)|^[mn](?=awk$)/;

/** A checksum in the output still verifies its file only if the program is a filter that keeps the hash. */
export function afterProgram(name: string, args: readonly Text[], inputs: readonly Text[], output: Text): Text {
  const input = inputs.find((text) => known(text) === undefined) ?? "";
  return afterEdit(input, output, (sample, log) => {
    const words = args.map((arg) => (arg === input ? sample : sampleOf(arg)));
    // An unknown word may name the file that holds the checksum. Anywhere else it could make any edit.
    const unknown = words.filter((_, at) => args[at] !== input && known(args[at] ?? "") === undefined);
    const read = (path: string): string => {
      if (path === unknown.at(-1)) unknown.pop();
      return sample.replace(/\n?$/, "\n");
    };
    const result = computeFilter(name.replace(MAKE, ""), words, read, { assumesGnu: true, log });
    return unknown.length === 0 ? result?.output : undefined;
  });
}
