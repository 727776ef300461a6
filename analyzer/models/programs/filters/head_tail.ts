import { ascii, type Filter, type FilterCall, giveUp, naturalNumber, parseCommandLine, readOne } from "./filter.ts";

/** The input as lines with their newlines, or as bytes, and how many of them the call asks for. */
function readUnits(call: FilterCall): { units: string[]; count: string } {
  const args = call.args.map((arg, at) => (at === 0 ? arg.replace(/^-(?=\d+$)/, "-n") : arg));
  const { has, value, operands } = parseCommandLine(args, "", "-c -n");
  if (has("-c") && has("-n")) giveUp();
  const text = readOne(call, operands);
  const units = has("-c") ? [...ascii(text)] : text.split(/(?<=\n)/);
  return { units, count: value("-c") ?? value("-n") ?? "10" };
}

export const head: Filter = (call) => {
  const { units, count } = readUnits(call);
  // BSD's head refuses a count of zero or less.
  return units.slice(0, naturalNumber(count) || giveUp()).join("");
};

export const tail: Filter = (call) => {
  const { units, count } = readUnits(call);
  const number = naturalNumber(count.replace(/^[+-]/, "")) || giveUp();
  return units.slice(count.startsWith("+") ? number - 1 : -number).join("");
};
