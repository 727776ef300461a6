// This runs before any chunk is loaded, so it imports single files: a `mod.ts` would bring the language with it.
import { COMMON_FLAGS } from "./frame/common_flags.ts";
import { namesFile } from "./frame/files.ts";
import { findFlag, isFlagWord, takesNextWord } from "./frame/flags.ts";
import { RUN_FLAGS } from "./run/flags.ts";
import { RUN, type ToolEntry, TOOLS } from "./tools.ts";

const KNOWN_FLAGS = { ...COMMON_FLAGS, ...RUN_FLAGS };

function nameOf(word: string): string {
  return isFlagWord(word) ? word.replace(/=.*/s, "") : word;
}

function toolNamed(word: string): ToolEntry | undefined {
  return TOOLS.find((entry) => entry.names.includes(nameOf(word)));
}

/** The places of the words that name a tool. The search ends at a command's name: the rest is the command's. */
function toolPlaces(argv: readonly string[]): number[] {
  const places: number[] = [];
  let mayBeValue = false;
  let sawFile = false;
  const directories: string[] = [];
  for (let at = 0; at < argv.length && argv[at] !== "--"; at++) {
    const word = argv[at] ?? "";
    if (isFlagWord(word)) {
      const flag = findFlag(KNOWN_FLAGS, word)?.flag;
      if (flag === COMMON_FLAGS.directory) directories.push(/=(.*)/s.exec(word)?.[1] ?? argv[at + 1] ?? "");
      if (toolNamed(word)) places.push(at);
      else if (flag && takesNextWord(flag, word)) at++;
      // Until the tool is loaded, it is not known whether one of its own flags takes a value.
      mayBeValue = !flag && !word.includes("=");
    } else if (places.length === 0 && toolNamed(word)) return [at];
    else if (mayBeValue) mayBeValue = false;
    else if (!sawFile && namesFile(word, directories)) sawFile = true;
    else if (places.length === 0) break;
  }
  return places;
}

/** The tool that a command line asks for, the line without the word that named it, and where that stood. */
export function selectTool(argv: readonly string[]): { entry: ToolEntry; words: readonly string[]; place?: number } {
  // A built program offers its own commands and nothing else.
  const places = globalThis.perchStandalone ? [] : toolPlaces(argv);
  for (const entry of TOOLS) {
    const place = places.find((at) => toolNamed(argv[at] ?? "") === entry);
    if (place === undefined) continue;
    const word = argv[place] ?? "";
    const attached = word.includes("=") ? [word.slice(word.indexOf("=") + 1)] : [];
    return { entry, words: argv.toSpliced(place, 1, ...attached), place };
  }
  return { entry: RUN, words: argv };
}
