// The values that a tool refuses. A form's pattern is wide enough for whatever GNU's, BusyBox's or BSD's tool takes.
import { hasWildcard, known, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import type { CommandLine, Model } from "../command_line.ts";

interface Form {
  readonly name: string;
  readonly pattern: RegExp;
  /** Of the values that have the pattern, those that GNU's tool still refuses. */
  readonly refusedByGnu?: { test(value: string): boolean };
}

/** It may have a sign and a unit. To GNU's tools, a unit alone means one of it. */
export const COUNT: Form = { name: "count", pattern: /^[\s+<>/%-]*(?:\d\w*|[bkmgtpezyrq](?:i?B|D)?)$/i };
export const COUNT_ABOVE_ZERO: Form = {
  name: "count above 0",
  pattern: new RegExp(`^(?!0+$)${COUNT.pattern.source}`, "i"),
};
export const DURATION: Form = {
  name: "duration",
  pattern: /^\s*\+?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?|0[xX][\w.+-]+|[iI][nN][fF]\w*)[smhd]?$/,
};
/** Octal, symbolic, or one of macOS's words for an access list, such as `+a#`. */
export const MODE: Form = { name: "mode", pattern: /^(?:0*[0-7]{1,4}|[ugoa,]*[-+=][-+=ugoa,rwxXst0-7#i]*)$/ };

/** Positions count from 1, and a range does not run backwards. */
function isRange(text: string): boolean {
  const [, from, to = from] = /^(\d*)(?:-(\d*))?$/.exec(text) ?? [];
  const [first, last] = [from ? Number(from) : 1, to ? Number(to) : Infinity];
  return Boolean(from || to) && first > 0 && first <= last;
}

export const POSITIONS: Form = {
  name: "list of positions",
  pattern: /^[\d\s,+-]+$/,
  refusedByGnu: { test: (list) => !list.split(/[,\s]/).every(isRange) },
};
/** To `cut`, a backslash is a character like any other, so `\t` is two. */
export const DELIMITER: Form = { name: "single character", pattern: /^/, refusedByGnu: /..|[^\0-\x7f]/s };
export const SORT_SEPARATOR: Form = { name: "single character", pattern: /^(?:.|\\0)$/su };
export const SORT_KEY: Form = { name: "key", pattern: /^[\s+]*\d/, refusedByGnu: /^0+(?!\d)|^\d+\.0+(?!\d)|,0+(?!\d)/ };
export const TAB_STOPS: Form = {
  name: "list of tab stops",
  pattern: /^[\d\s,+/]*$/,
  refusedByGnu: /(?:^|[,\s])0+(?!\d)/,
};

/** A simulation fails the program on a value that is known and lacks the form. */
export function requireForm(call: Call, value: Text, { name, pattern, refusedByGnu }: Form): void {
  const text = call.files && known(value);
  if (text === undefined || hasWildcard(text)) return;
  const why = `is given "${text}", which is no ${name}`;
  if (!pattern.test(text)) call.refuses(why);
  else if (refusedByGnu?.test(text)) call.files?.refusesWithGnu(`${call.label} ${why}`);
}

/** The same for the last value of these options. After an unknown option, it is not sure which words are values. */
export function requireValue(call: Call, line: CommandLine, options: string, form: Form): void {
  const value = call.files && !line.hasUnknown ? line.value(options) : undefined;
  if (value !== undefined) requireForm(call, value, form);
}

/** The model of a program whose `options` take values of this form. */
export function taking(options: string, form: Form, model: Model): Model {
  return (call, line) => {
    requireValue(call, line, options, form);
    return model(call, line);
  };
}
