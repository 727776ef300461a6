// What an edit looks for and what it writes, while it is tried on a sample of a checksum line.
//
// A sample speaks for every hash only if the edit cannot tell one hash from another. No choice of samples shows that, since
// `s/^dead.*/…/` leaves nearly all of them alone. So an edit logs each question that it asks of its text, and it is blind if
// no answer can depend on which digits the hash has. Code that runs an edit must log every such question.

/** A test of one character. */
export type Accepts = (character: string) => boolean;
/** Tests that a pattern applies to neighbouring characters. A repeat, a group or a wildcard starts a new run. */
export type Run = readonly Accepts[];

interface Question {
  readonly subject: string;
  /** Without them, the answer may depend on any character of the subject. */
  readonly runs?: readonly Run[];
}

/** Past this, a subject is too costly to examine. */
const LONGEST_SUBJECT = 4096;
const [NUMERALS, SMALL_LETTERS, CAPITALS] = ["0123456789", "abcdef", "ABCDEF"];
const HEX_DIGIT = /[\da-f]/i;
/** The label that some lists put before a hash. */
const LABEL = /sha\d+[:=-]/gi;

export const literalRun = (text: string): Run => text.split("").map((wanted) => (character) => character === wanted);

/** The digits that a hash may have, in the case in which these are spelt. */
function digitsLike(seen: string): string[] {
  const [hasSmall, hasCapital] = [/[a-f]/.test(seen), /[A-F]/.test(seen)];
  return [...NUMERALS, ...(hasSmall || !hasCapital ? SMALL_LETTERS : ""), ...(hasCapital || !hasSmall ? CAPITALS : "")];
}

/** `twin` is the subject with another hash, so the hash's digits are where the two differ. */
function dependsOnHash({ subject, runs }: Question, twin: string | undefined): boolean {
  if (subject === twin) return false;
  if (!runs || subject.length !== twin?.length || subject.length > LONGEST_SUBJECT) return true;
  const characters = subject.split("");
  const isDigit = (at: number): boolean => subject[at] !== twin[at];
  const digits = digitsLike(characters.map((each, at) => (isDigit(at) ? each + twin.charAt(at) : "")).join(""));
  return runs.some((run) => {
    const counts = run.map((accepts) => digits.filter(accepts).length);
    const picksDigit = (start: number): boolean =>
      counts.some((count, at) => count < digits.length && isDigit(start + at));
    const mayMatch = (start: number): boolean =>
      start + run.length <= subject.length &&
      run.every((accepts, at) => (isDigit(start + at) ? counts[at] !== 0 : accepts(subject.charAt(start + at))));
    return characters.some((_, start) => mayMatch(start) && picksDigit(start));
  });
}

export class EditLog {
  readonly #questions: Question[] = [];
  #makesDigits = false;

  /** It searches the subject for a pattern that is made of these runs. */
  seeks(subject: string, runs: readonly Run[]): void {
    this.#questions.push({ subject, runs });
  }

  /** It compares the subject, or sorts by it. */
  reads(subject: string): void {
    this.#questions.push({ subject });
  }

  /** It may put this text of its own into the result. A real line's label or file name may make it, where a sample's does not. */
  writes(text: string): void {
    this.#makesDigits ||= HEX_DIGIT.test(text.replaceAll(LABEL, ""));
  }

  /** It replaces each `from` with `to`, which is empty if it may drop the character. */
  translates(from: string, to: string): void {
    this.#makesDigits ||= from.toLowerCase() !== to.toLowerCase() && HEX_DIGIT.test(from + to);
  }

  /** Whether the edit treats all hashes alike. `twin` is its log for a hash that differs in every digit. */
  isBlind(twin: EditLog): boolean {
    const twins = twin.#questions;
    return (
      !this.#makesDigits &&
      this.#questions.length === twins.length &&
      !this.#questions.some((question, at) => dependsOnHash(question, twins[at]?.subject))
    );
  }

  /** Whether the edit makes no digits, and looks for none of these characters. */
  ignores(characters: string): boolean {
    const isBlindTo = (run: Run): boolean => run.every((accepts) => ![...characters].some(accepts));
    return !this.#makesDigits && this.#questions.every(({ runs }) => runs?.every(isBlindTo));
  }
}
