// Questions about text that may be partly unknown. Each answer refines the text for the rest of its case.
import {
  concat,
  copyWith,
  type Hole,
  holesOf,
  isLoose,
  isWithin,
  known,
  loneHole,
  mayBe,
  mayBeEmpty,
  piecesOf,
  prefixOf,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import { valueAt } from "../domain/state.ts";
import type { Case } from "../solver/case.ts";
import { MAX_EXCLUDED } from "../solver/limits.ts";
import { equals, limit } from "../solver/refinement.ts";
import { accepts, ANY_CHARACTER, canMatch, type Glob, literalOf, matchesWhole, mayGoOn } from "../domain/globs.ts";
import { unseenCodeAt, variableAt } from "./locations.ts";

const SHELL_SYNTAX = [..." \t\n;&|<>()$`'\"\\*?[]{}!#~"];

/** A pattern as the shell has expanded it: plain text, wildcards, or something of which nothing can be said. */
export type ShellPattern = { readonly text: Text } | { readonly glob: Glob } | undefined;

/** The parent of an unknown directory is spelt with `..`, which names the place but is not the text that a script sees. */
export function isRespelt(text: Text): boolean {
  if (typeof text === "string") return false;
  return text.pieces.some((piece, at) => {
    const next = text.pieces[at + 1];
    return typeof piece === "object" && piece.directory === true && typeof next === "string" && next.includes("/..");
  });
}

/** Text that is compared several times, and so knows what it has been found not to be. */
export class Subject {
  text: Text;
  private readonly current: Case;

  constructor(current: Case, text: Text) {
    this.current = current;
    this.text = text;
  }

  private become(hole: Hole, better: Text): void {
    this.current.refine(hole, better);
    this.text = better;
  }

  is(other: Text): boolean {
    const { current, text } = this;
    const [hole, literal] = [loneHole(text), known(other)];
    if (literal !== "" && (isRespelt(text) || isRespelt(other))) return current.either();
    if (literal === undefined || !hole || hole.digestOf || hole.loose) return isEqual(current, text, other);
    // Only the home and temporary directories come from variables, which may be unset. A stock host has a home.
    if (hole.id === "home_dir" && literal === "" && current.analysis.host.system) return false;
    if (hole.directory)
      return (literal === "" ? /^(?:home|temp)_dir$/.test(hole.id) : mayBe(text, literal)) && current.either();
    if (!mayBe(text, literal)) return false;
    const answer = current.either();
    this.become(
      hole,
      answer ? literal : concat(copyWith(hole, { not: [...(hole.not ?? []), literal].slice(-MAX_EXCLUDED) })),
    );
    if (literal === "" && !answer) this.keepInVariable(hole);
    return answer;
  }

  /** Unless it `matters` which of the words it is, they are all one case. */
  isOneOf(words: readonly string[], matters: boolean): boolean {
    const { current, text } = this;
    const [holes, hole] = [holesOf(text), loneHole(text)];
    const isPlain = holes.every(({ digestOf, loose, directory }) => !digestOf && !loose && !directory);
    if (!isPlain || words.includes("") || (holes.length < 2 && (matters || !hole)))
      return words.some((word) => this.is(word));
    const possible = words.filter((word) => mayBe(text, word));
    if (!hole) return possible.length > 0 && current.either();
    if (possible.length < 2) return possible.some((word) => this.is(word));
    const answer = current.either();
    const not = [...new Set([...(hole.not ?? []), ...(answer ? [""] : possible)])].slice(-MAX_EXCLUDED);
    const isWord = answer && hole.alphabet === "any" && possible.every((word) => /^[\w.-]+$/.test(word));
    this.become(hole, concat(copyWith(hole, { not, alphabet: isWord ? "word" : hole.alphabet })));
    if (answer) this.keepInVariable(hole);
    return answer;
  }

  /** If other paths assign the variable, they assume nothing of the inherited value, and the join would forget this. */
  private keepInVariable({ id }: Hole): void {
    const { current } = this;
    const location = id.startsWith("env:") ? variableAt(current, id.slice("env:".length)) : undefined;
    const mayBeAssigned =
      location && (valueAt(current.state, location)?.absent ?? current.isMarked(unseenCodeAt(current)));
    if (mayBeAssigned && current.read(location) === undefined) current.write(location, this.text);
  }

  matches(pattern: ShellPattern): boolean {
    if (!pattern) return this.current.either();
    if ("text" in pattern) return this.is(pattern.text);
    const { glob } = pattern;
    const literal = literalOf(glob);
    if (literal !== undefined) return this.is(literal);
    const answer = decideMatch(glob, this.text);
    if (answer !== undefined) return answer;
    if (glob.length === 2 && glob.includes("*") && glob.includes(ANY_CHARACTER)) return !this.is("");
    const isMatch = this.current.either();
    const hole = loneHole(this.text);
    if (hole && isMatch && mayBeEmpty(this.text) && !hole.loose) {
      this.become(hole, concat(copyWith(hole, { not: [...(hole.not ?? []), ""] })));
      this.keepInVariable(hole);
    }
    if (!isMatch && findsSyntax(glob)) limit(this.current, this.text, "word");
    return isMatch;
  }
}

/** Whether it is a pattern such as `*[!a-z0-9]*`, which any text with shell syntax in it matches. */
function findsSyntax(glob: Glob): boolean {
  const [before, middle, after] = glob;
  return (
    glob.length === 3 && before === "*" && after === "*" && SHELL_SYNTAX.every((each) => accepts(middle ?? "*", each))
  );
}

function decideMatch(glob: Glob, text: Text): boolean | undefined {
  if (glob.length === 1 && glob[0] === "*") return true;
  const pieces = piecesOf(text);
  if (isLoose(text) || isRespelt(text) || !canMatch(glob, pieces.filter((piece) => typeof piece === "string").join("")))
    return undefined;
  const characters = pieces.flatMap((piece) => (typeof piece === "string" ? [...piece] : [undefined]));
  if (matchesWhole(glob, characters)) return true;
  if (known(text) !== undefined) return false;
  const [first] = pieces;
  const start = typeof first === "object" && first.directory ? "/" : prefixOf(text);
  if (start === "/" && glob.length === 2 && literalOf(glob.slice(0, 1)) === "/" && glob[1] === "*") return true;
  return mayGoOn(glob, [...start]) && mayGoOn(glob.toReversed(), [...suffixOf(text)].toReversed()) ? undefined : false;
}

function isEqual(current: Case, left: Text, right: Text): boolean {
  if (known(right) === "" && !mayBeEmpty(left) && !isLoose(left)) return false;
  if (known(left) === undefined && known(right) === undefined) return equals(current, left, right);
  const [open, literal = ""] = known(left) === undefined ? [left, known(right)] : [right, known(left)];
  const [start, end] = [prefixOf(open), suffixOf(open)];
  const [hole, another] = holesOf(open);
  if (!hole) return known(open) === literal;
  if (!mayBe(open, literal)) return false;
  if (another || hole.digestOf || hole.loose) return equals(current, left, right);
  // In `x$name = xtext` only the middle is unknown.
  const middle = literal.slice(start.length, literal.length - end.length);
  return new Subject(current, concat(hole)).is(middle);
}

/** The empty string if the text is empty, and else the text, known not to be. */
export function decideEmpty(current: Case, text: Text): Text {
  const subject = new Subject(current, text);
  return subject.is("") ? "" : subject.text;
}

/** Whether a blank in an unknown part may split the text into several words. */
export function maySplit(text: Text): boolean {
  return holesOf(text).some((hole) => !hole.directory && !isWithin(hole, "word"));
}
