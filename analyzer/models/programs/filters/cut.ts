import { literalRun } from "../../../domain/edit_log.ts";
import { MAX_CUT_RANGES } from "../../../solver/limits.ts";
import {
  ascii,
  type Filter,
  giveUp,
  joinLines,
  lacksFinalNewline,
  naturalNumber,
  parseCommandLine,
  readOne,
  splitLines,
} from "./filter.ts";

/** Reads a list such as `1,3-5,7-` into a function that picks those fields or characters. */
function parseList(list: string): (items: readonly string[]) => string[] {
  const ranges = list.split(",").map((range) => {
    const [, from = "", to = from] = /^(\d*)(?:-(\d*))?$/.exec(range) ?? giveUp();
    const [first, last] = [from ? naturalNumber(from) : 1, to ? naturalNumber(to) : Infinity];
    return from + to === "" || first === 0 || first > last ? giveUp() : { first, last };
  });
  if (ranges.length > MAX_CUT_RANGES) giveUp();
  return (items) => {
    const picked = items.filter((_, index) => ranges.some(({ first, last }) => first <= index + 1 && index < last));
    const slices = ranges.map(({ first, last }) => items.slice(first - 1, last));
    // BusyBox adds delimiters when one of several ranges overlaps another or lies past the end.
    const isIrregular = slices.flat().length > picked.length || slices.some((slice) => slice.length === 0);
    return ranges.length > 1 && isIrregular ? giveUp() : picked;
  };
}

const [BYTES, CHARACTERS, DELIMITER, FIELDS] = ["-b --bytes", "-c --characters", "-d --delimiter", "-f --fields"];

export const cut: Filter = (call) => {
  const valued = call.assumesGnu ? [BYTES, CHARACTERS, DELIMITER, FIELDS].join(" ") : "-b -c -d -f";
  const { has, value, operands } = parseCommandLine(call.args, "-s", valued);
  const [list = giveUp(), ...others] = [BYTES, CHARACTERS, FIELDS].flatMap((name) => value(name) ?? []);
  if (others.length > 0) giveUp();
  const pick = parseList(list);
  const text = readOne(call, operands);
  if (!has(FIELDS)) {
    if (has(DELIMITER) || has("-s")) giveUp();
    return joinLines(splitLines(ascii(text)).map((line) => pick([...line]).join("")));
  }

  const delimiter = ascii(value(DELIMITER) ?? "\t");
  if (delimiter.length !== 1 || delimiter === "\n") giveUp();
  call.log?.seeks(text, [literalRun(delimiter)]);
  const rows = splitLines(text).map((line) => line.split(delimiter));
  // BSD's cut copies a line that has no delimiter as it is, where the others add the missing newline.
  if (lacksFinalNewline(text) && rows.at(-1)?.length === 1) giveUp();
  // BusyBox keeps an empty line in spite of `-s`.
  if (has("-s") && splitLines(text).includes("")) giveUp();
  return joinLines(
    rows.flatMap((fields) => (fields.length > 1 ? [pick(fields).join(delimiter)] : has("-s") ? [] : fields)),
  );
};
