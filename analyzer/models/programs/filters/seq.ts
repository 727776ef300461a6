import { MAX_SEQ_NUMBERS } from "../../../solver/limits.ts";
import { type Filter, giveUp, joinLines, naturalNumber } from "./filter.ts";

/** BSD's seq writes larger numbers with an exponent. */
const MAX_MAGNITUDE = 999_999;

function integer(text: string): number {
  const magnitude = naturalNumber(text.replace(/^-(?!0)/, ""));
  return magnitude > MAX_MAGNITUDE ? giveUp() : Number(text);
}

export const seq: Filter = ({ args }) => {
  // BusyBox takes a negative first number for an option.
  if (args.length > 3 || args[0]?.startsWith("-")) giveUp();
  const numbers = args.map(integer);
  const last = numbers.pop() ?? giveUp();
  const [first = 1, step = 1] = numbers;
  const count = Math.floor((last - first) / step) + 1;
  // Where the others print nothing, BSD's seq counts down or fails.
  if (!(count >= 1 && count <= MAX_SEQ_NUMBERS)) giveUp();
  return joinLines(Array.from({ length: count }, (_, at) => String(first + at * step)));
};
