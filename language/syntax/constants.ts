// A program's name decides what lines mean, so a `bin` entry is filled as the file loads, from what needs no run.
import type { Global } from "../ir.ts";
import { AUTO_BOUND } from "../ops/mod.ts";
import { toText } from "../value.ts";
import { postorder } from "./graph.ts";
import { IMPORT_FACTS, type SourceReader } from "./reader.ts";
import type { Token } from "./token.ts";
import { isWord } from "./walk.ts";

/** No path is longer, and bindings that double each other must not fill the memory. */
const LONGEST_TEXT = 4096;

/** Gives the function that fills a word. A placeholder that it cannot fill stays as written, and matches no program. */
export function constantFiller(globals: ReadonlyMap<string, Global>, scriptDir: string, reader: SourceReader) {
  const constants = new Map<Global, string | undefined>();

  function valueOf(name: string, bindings: ReadonlyMap<string, Global>): string | undefined {
    const binding = bindings.get(name);
    if (binding) return constants.get(binding);
    if (name === "script_dir") return scriptDir;
    return name === "exe_ext" || IMPORT_FACTS.includes(name) ? reader.fact(name) : undefined;
  }

  function fold({ value, uses }: Global): string | undefined {
    if (!isWord(value)) return undefined;
    if (value.kind === "literal") return toText(value.value);
    if (value.kind === "name" && !uses.has(value.name) && !AUTO_BOUND.has(value.name)) return value.name;
    const parts = value.kind === "interpolated" ? value.parts : [value];
    const pieces = parts.map((part) => (typeof part === "string" ? part : valueOf(part.name, uses)));
    const length = pieces.reduce((sum, piece) => sum + (piece?.length ?? Infinity), 0);
    return length <= LONGEST_TEXT ? pieces.join("") : undefined;
  }

  return (token: Token): string => {
    if (token.text !== undefined) return token.text;
    if (constants.size === 0) {
      const usedFirst = postorder(
        globals.values(),
        ({ uses }) => uses.values(),
        (used) => used,
      );
      for (const binding of usedFirst) constants.set(binding, fold(binding));
    }
    return token.parts
      .map((part) => (typeof part === "string" ? part : (valueOf(part.name, globals) ?? `\${${part.name}}`)))
      .join("");
  };
}
