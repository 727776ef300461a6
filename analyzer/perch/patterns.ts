// Bare words with stars. What they match is not known, so one path stands for every match.
import {
  type Effect,
  globMatch,
  guardPattern,
  isPattern,
  mayBeEmpty,
  type OpCall,
  ops,
  show,
  type Text,
  type Word,
} from "../../language/mod.ts";
import { pathStyle } from "../host/host_facts.ts";
import { gate } from "../models/gate.ts";
import { OpContext } from "../models/op_context.ts";
import type { Case } from "../solver/case.ts";
import { equals } from "../solver/refinement.ts";
import { wordText } from "./words.ts";

/** What expanding these words reads. */
export function patternEffects(current: Case, words: readonly Word[]): Effect[] {
  return words.filter(isPattern).flatMap((word) => ops.glob.effects([wordText(current, word)], new OpContext(current)));
}

/** The refusals on the way to the matches. `removes` says that a lost segment would remove other files. */
export function checkPatterns(current: Case, words: readonly Word[], removes = false): void {
  for (const word of words.filter(isPattern)) {
    const isEmpty: Parameters<typeof guardPattern>[2] = (placeholder) => {
      const text = wordText(current, { kind: "placeholder", ...placeholder });
      // Where nothing is lost, a value that only may be empty is not worth a warning.
      if (!removes && !current.analysis.preset.trustsFiles) return text === "";
      return mayBeEmpty(text) && equals(current, text, "");
    };
    const style = show(wordText(current, word)).includes("\\") ? pathStyle(current) : "posix";
    current.guard(() => guardPattern(word, style, isEmpty), { fault: removes ? "unsafe-removal" : "bad-literal" });
    gate(current, patternEffects(current, [word]));
  }
}

/** The paths of an op that has a pattern among them, as one of its turns gets them. */
export function matchedPaths(current: Case, { op, args }: OpCall): Text[] {
  checkPatterns(current, args, op !== ops.cp);
  const paths = args.map((word) => {
    const text = wordText(current, word);
    return isPattern(word) ? globMatch(text, new OpContext(current)) : text;
  });
  if (op === ops.rm || !current.analysis.preset.trustsFiles) return paths;
  const unknowns = args
    .filter(isPattern)
    .map((word) => ({ kind: "file", name: show(wordText(current, word)) }) as const);
  current.mayFail("file_not_found", "the pattern may match nothing", { unknowns });
  current.mayFail("bad_value", `the pattern may match what ${op.name} cannot put there`, { unknowns });
  current.mayFail("file_already_exists", "two matches may have one name", { unknowns });
  return paths;
}
