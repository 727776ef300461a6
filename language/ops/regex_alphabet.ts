// What a successful match proves about its text. This reads the compiled automaton, not the pattern's spelling, so
// alternatives, flags and classes need no second parser.
import { type Alphabet, holesOf, known, loneHole, type Text } from "../text.ts";
import type { ModelContext } from "./model_context.ts";
import { compileRegex, type Regex } from "./regex.ts";
import { isWord, madeFrom } from "./text_models.ts";

/** One step of re2js's automaton, with the codes that it shares with Go's `regexp/syntax`. */
interface Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  matchRune(code: number): boolean;
  readonly runes: readonly number[];
}

const OP = {
  alt: 1,
  altMatch: 2,
  emptyWidth: 4,
  fail: 5,
  match: 6,
  rune: 8,
  oneRune: 9,
  any: 10,
  anyButNewline: 11,
} as const;
const TEXT_START = 4;
const TEXT_END = 8;
const BOTH_ENDS = TEXT_START | TEXT_END;

function automatonOf(regex: Regex): { readonly inst: readonly Instruction[]; readonly start: number } {
  return regex.re2().prog as { inst: Instruction[]; start: number };
}

/** Whether every way to a match passes both the start and the end of the text. */
function isAnchored(regex: Regex): boolean {
  const { inst, start } = automatonOf(regex);
  const stateOf = (at: number, passed: number): number => at * 16 + passed;
  const states = new Set([stateOf(start, 0)]);
  for (const state of states) {
    const step = inst[state >> 4];
    if (!step || step.op === OP.fail) continue;
    const passed = (state & BOTH_ENDS) | (step.op === OP.emptyWidth ? step.arg & BOTH_ENDS : 0);
    if (step.op === OP.match && passed !== BOTH_ENDS) return false;
    if (step.op !== OP.match) states.add(stateOf(step.out, passed));
    if (step.op === OP.alt || step.op === OP.altMatch) states.add(stateOf(step.arg, passed));
  }
  return true;
}

/** The ASCII characters that a match can hold, and `é` for any other. */
function admittedCharacters(regex: Regex): string {
  const steps = automatonOf(regex).inst.filter(({ op }) => op >= OP.rune && op <= OP.anyButNewline);
  const codes = Array.from({ length: 128 }, (_, code) => code).filter((code) =>
    steps.some((step) => step.op >= OP.any || step.matchRune(code)),
  );
  return String.fromCharCode(...codes) + (steps.some(({ runes }) => runes.some((code) => code >= 128)) ? "é" : "");
}

/** The alphabet of the text's holes once the regex has matched it. */
function alphabetOfMatch(regex: Regex, isWholeText: boolean): Alphabet {
  if (!isAnchored(regex)) return "any";
  const admitted = admittedCharacters(regex);
  if (!isWord(admitted)) return "any";
  if (isWholeText && /^\d+$/.test(admitted) && !regex.test("")) return "number";
  const mayClimb = isWholeText ? regex.test(".") || regex.test("..") : admitted.includes(".");
  return mayClimb || /[/~]/.test(admitted) ? "word" : "name";
}

/** Every character that the alphabet `word` excludes has a code below this. */
const LAST_SYNTAX = 0xa1;

/**
 * Whether the regex matches every character that the alphabet `word` excludes, whatever stands around it: `[^a-z0-9]`,
 * `\W+`.
 */
function findsAllSyntax(regex: Regex): boolean {
  if (regex.test("") || automatonOf(regex).inst.some(({ op }) => op === OP.emptyWidth)) return false;
  const characters = Array.from({ length: LAST_SYNTAX }, (_, code) => String.fromCharCode(code));
  return characters.every((character) => isWord(character) || regex.test(character));
}

/** What `regex_replace` leaves of unknown text. */
export function replacedModel(pattern: Text, text: Text, replacement: Text, context: ModelContext): Text {
  const source = known(pattern);
  const cleans = source !== undefined && isWord(replacement) && findsAllSyntax(compileRegex(source, "regex_replace"));
  return cleans ? context.derive([text, replacement], { alphabet: "word" }) : madeFrom([text, replacement], context);
}

/** One match of the pattern in unknown text. */
export function foundModel(pattern: Text, text: Text, context: ModelContext): Text {
  const source = known(pattern);
  const isPlain = source !== undefined && isWord(admittedCharacters(compileRegex(source, "regex_find_all")));
  return isPlain ? context.derive([text], { alphabet: "word" }) : madeFrom([text], context);
}

/** Whether the pattern matches, in an analysis. Where it does, the text is limited to what the pattern admits. */
export function matchModel(op: string, pattern: Text, text: Text, context: ModelContext): boolean {
  const source = known(pattern);
  if (source === undefined) return context.either();
  const regex = compileRegex(source, op);
  if (holesOf(text).length === 0) return regex.test(known(text) ?? "");
  if (!context.either()) {
    if (findsAllSyntax(regex)) context.limit(text, "word");
    return false;
  }
  const alphabet = alphabetOfMatch(regex, loneHole(text) !== undefined);
  const nonEmpty = !regex.test("");
  if (alphabet !== "any" || nonEmpty) context.limit(text, alphabet, nonEmpty);
  return true;
}
