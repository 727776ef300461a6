import { AUTO_BOUND, OPS, type Program, STATEMENT_KEYWORDS } from "../../language/mod.ts";

/** What may stand before a word that is called. */
const CALL_POSITION = /^\s*((let\s+)?\w+\s*=\s*|((else\s+)?if|assert)\s+(not\s+)?)?$/;

function candidates(program: Program, bound: readonly string[], before: string, word: string): string[] {
  const names = [...bound, ...program.globals.keys(), ...AUTO_BOUND.keys()];
  if (before.endsWith("${")) return names.map((name) => `${name}}`);
  if (before.endsWith("$")) return names;
  const bins = program.manifest?.bin.map(({ name, alias }) => alias ?? name) ?? [];
  if (/\s\|\s+$/.test(before)) return bins;
  if (!CALL_POSITION.test(before)) {
    const callee = program.commands.get(/^\s*(?:\w+\s*=\s*)?(\S+)/.exec(before)?.[1] ?? "");
    return word.startsWith("-")
      ? (callee?.args ?? []).map(({ name, type }) => `-${name}${type === "bool" ? "" : "="}`)
      : names;
  }
  const commands = [...program.commands].filter(([, command]) => !command.test).map(([name]) => name);
  return [
    ...commands,
    ...program.templates.keys(),
    ...bins,
    ...STATEMENT_KEYWORDS,
    ...OPS.map(({ name }) => name),
    ...bound,
  ];
}

/** The completions of the last word of a line, and that word, as `node:readline` wants them. */
export function complete(program: Program, bound: readonly string[], line: string): [string[], string] {
  const word = line.split(/[^\w.:-]|^\s*:/).at(-1) ?? "";
  const all = candidates(program, bound, line.slice(0, line.length - word.length), word);
  return [[...new Set(all)].filter((name) => name.startsWith(word) && /^[\w./:=}-]+$/.test(name)).sort(), word];
}
