import { MAX_SORT_KEYS } from "../../../solver/limits.ts";
import { ascii, type Filter, giveUp, joinLines, parseCommandLine, readOne, splitLines } from "./filter.ts";

type Order = (left: string, right: string) => number;

/** Only a first difference in a letter or a digit sorts alike by bytes and in a dictionary, which skips punctuation. */
const textOrder: Order = (left, right) => {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at += 1;
  if (at === left.length || at === right.length) return left.length - right.length;
  const [one, other] = [left.charAt(at), right.charAt(at)];
  const [lowerOne, lowerOther] = [one.toLowerCase(), other.toLowerCase()];
  if (/[^0-9a-z]/.test(lowerOne + lowerOther) || lowerOne === lowerOther) giveUp();
  return one < other === lowerOne < lowerOther ? (one < other ? -1 : 1) : giveUp();
};

/** Decimal points and digit separators depend on the locale, and BusyBox sorts what is no number apart. */
function leadingInteger(text: string): number {
  return Number((/^ *(-?\d{1,15})(?=$|[\t:/_-])/.exec(text) ?? giveUp())[1]);
}

const numberOrder: Order = (left, right) => leadingInteger(left) - leadingInteger(right);

/** For plain dotted numbers. Suffixes and leading zeros are ranked differently by each sort. */
const versionOrder: Order = (left, right) => {
  if (left.startsWith("v") !== right.startsWith("v")) giveUp();
  const [ones = [], others = []] = [left, right].map((version) =>
    version
      .replace(/^v/, "")
      .split(".")
      .map((part) => (/^(0|[1-9]\d{0,14})$/.test(part) ? Number(part) : giveUp())),
  );
  return ones.map((part, at) => part - (others[at] ?? part)).find(Boolean) ?? ones.length - others.length;
};

/** Reads a key that is one whole field, such as `2,2n`. */
function keyOrder(key: string, separator: string, fallback: Order): Order {
  const [, field, type] = /^([1-9]\d?),\1(n?)$/.exec(key) ?? giveUp();
  // BusyBox runs empty fields together.
  const fieldOf = (line: string): string => {
    const fields = line.split(separator);
    return fields.includes("") ? giveUp() : (fields[Number(field) - 1] ?? giveUp());
  };
  return (left, right) => (type ? numberOrder : fallback)(fieldOf(left), fieldOf(right));
}

export const sort: Filter = (call) => {
  const { has, value, values, operands } = parseCommandLine(call.args, "-V -n -r -u", "-k -t");
  const keys = values("-k");
  const separator = value("-t") ?? "";
  // A key with a type of its own does not inherit `-r` in every sort.
  if ((has("-n") && has("-V")) || (has("-r") && keys.some((key) => key.endsWith("n"))) || keys.length > MAX_SORT_KEYS)
    giveUp();
  if (has("-k -t") && ascii(separator).length !== 1) giveUp();
  const lineOrder = has("-V") ? versionOrder : has("-n") ? numberOrder : textOrder;
  const orders = keys.length > 0 ? keys.map((key) => keyOrder(key, separator, lineOrder)) : [lineOrder];

  const compare: Order = (left, right) => {
    if (left === right) return 0;
    for (const order of orders) {
      const difference = order(left, right);
      if (difference !== 0) return difference;
    }
    // Which of two lines with equal keys `-u` keeps is not fixed.
    return has("-u") ? giveUp() : textOrder(left, right);
  };
  const text = ascii(readOne(call, operands));
  if (/[^ -~\t\n]/.test(text)) giveUp();
  const lines = splitLines(text).sort(compare);
  if (has("-r")) lines.reverse();
  return joinLines(has("-u") ? [...new Set(lines)] : lines);
};
