// Small filters that go through all of their input: cat, rev, uniq and wc.
import {
  ascii,
  type Filter,
  giveUp,
  joinLines,
  lacksFinalNewline,
  parseCommandLine,
  readOne,
  splitLines,
} from "./filter.ts";

/** For tools that add a missing final newline on some systems only. */
function completeLines(text: string): string[] {
  return lacksFinalNewline(text) ? giveUp() : splitLines(text);
}

export const cat: Filter = ({ args, read }) => {
  const { operands } = parseCommandLine(args, "-u");
  return operands.length === 0 ? read("-") : operands.map((path) => read(path)).join("");
};

export const rev: Filter = (call) => {
  const lines = completeLines(ascii(readOne(call, parseCommandLine(call.args, "").operands)));
  return joinLines(lines.map((line) => [...line].reverse().join("")));
};

/** `-c` is left out, as each system pads the counts to its own width. A second operand is a file to write. */
export const uniq: Filter = (call) => {
  const { has, operands } = parseCommandLine(call.args, "-d -u");
  if (has("-d") && has("-u")) giveUp();
  const lines = completeLines(ascii(readOne(call, operands)));
  const keepsRun = (isRepeated: boolean): boolean => !has(isRepeated ? "-u" : "-d");
  return joinLines(lines.filter((line, at) => line !== lines[at - 1] && keepsRun(line === lines[at + 1])));
};

export const wc: Filter = (call) => {
  const { has, operands } = parseCommandLine(call.args, "-c -l -m -w");
  if (!call.unpaddedCounts || ["-c", "-l", "-m", "-w"].filter(has).length !== 1) giveUp();
  const text = readOne(call, operands);
  // Whether a control character makes a word differs.
  if ((has("-w") && /[^ -~\t\n]/.test(text)) || operands.some((path) => path.includes("\n"))) giveUp();
  const count = has("-l") || has("-w") ? (text.match(has("-l") ? /\n/g : /\S+/g)?.length ?? 0) : ascii(text).length;
  return `${[count, ...operands].join(" ")}\n`;
};
