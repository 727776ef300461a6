// `test`, `[` and `[[`.
import {
  concat,
  holesOf,
  known,
  LEAST_DIGEST_DIGITS,
  loneHole,
  mayBe,
  mayBeEmpty,
  type ShellPart,
  type ShellTest,
  show,
  type Text,
} from "../../language/mod.ts";
import type { EditLog } from "../domain/edit_log.ts";
import { afterEdit } from "../domain/checksum_edits.ts";
import { holdsDigest, sampleOf, withSample } from "../domain/checksum_samples.ts";
import { isSpread } from "../domain/word_lists.ts";
import { matchPosixRegex } from "../models/programs/filters/mod.ts";
import { derive } from "../solver/holes.ts";
import { MAX_TEST_WORDS } from "../solver/limits.ts";
import { limit } from "../solver/refinement.ts";
import { calculate, compareNumbers, isNumberComparison } from "./arithmetic.ts";
import { type Command, wholeNumber } from "./command.ts";
import { decideEmpty, Subject } from "./comparisons.ts";
import { expandPattern, expandText, segmentsOf } from "./expansion.ts";
import { type Field, withoutVanished } from "./fields.ts";
import { noteSubstitutionIn } from "./hidden_commands.ts";
import { testFile } from "./host_questions.ts";
import { assignWords, isName, readVariable } from "./variables.ts";

const FILE_TEST = /^-[abcdefghkprsuwxGLNOS]$/;
const UNARY = /^-[a-hknoprstuvwxzGLNORS]$/;
const BINARY = /^(?:==?|!=|[<>]|-(?:eq|ne|lt|le|gt|ge|nt|ot|ef))$/;
/** An anchored expression that admits no shell syntax. */
const ONLY_WORDS =
  /^\^(?:[\w:/@,=-]|\\\.|\[(?:[\w.:/@,=+-]|\[:(?:alnum|alpha|digit|lower|upper|xdigit):\])+\]|[+*?)]|\(|\{[\d,]+\})*\$$/;

function unary(command: Command, operator: string, operand: Text): boolean {
  const { current } = command;
  if (operator === "-n" || operator === "-z") return (decideEmpty(current, operand) === "") === (operator === "-z");
  if (FILE_TEST.test(operator)) return testFile(command, operator, operand);
  const name = known(operand) ?? "";
  if (operator === "-v") noteSubstitutionIn(command, operand, "an array's index");
  if (operator !== "-v" || !isName(name) || !command.isBash()) return current.either();
  const { value, mayBeUnset } = readVariable(command, name);
  return value !== undefined && (!mayBeUnset || decideEmpty(current, value) !== "" || current.either());
}

/** Text that is as long as a hash is not empty, so `grep` cannot find it in every checksum line. */
function noteHashLength(
  { current, measured }: Command,
  left: Text,
  operator: string,
  right: Text,
  holds: boolean,
): void {
  if (!measured || loneHole(left)?.id !== loneHole(measured.length)?.id) return;
  const isAtLeast = (holds ? /^(?:==?|-eq|-g[et])$/ : /^(?:!=|-ne|-l[et])$/).test(operator);
  if (isAtLeast && (wholeNumber(right) ?? 0) >= LEAST_DIGEST_DIGITS) limit(current, measured.text, "any", true);
}

function binary(command: Command, left: Text, operator: string, right: Text): boolean {
  const holds = compared(command, left, operator, right);
  noteHashLength(command, left, operator, right, holds);
  return holds;
}

function compared(command: Command, left: Text, operator: string, right: Text): boolean {
  if (isNumberComparison(operator)) return compareNumbers(command, left, operator, right);
  if (!operator.endsWith("=")) return command.current.either();
  // dash does not know `==`.
  command.mayFail ||= operator === "==" && command.shell.dialect !== "bash";
  const [subject, other] = known(left) === undefined ? [left, right] : [right, left];
  return new Subject(command.current, subject).is(other) === (operator !== "!=");
}

/** POSIX reads up to four words by their number. `undefined` if they are not plainly a test. */
function byCount(command: Command, words: readonly Text[]): boolean | undefined {
  const [first = "", second = "", third = ""] = words;
  const [head = "", middle = ""] = [known(first), known(second)];
  if (words.length < 2) return words.length === 1 && unary(command, "-n", first);
  if (words.length === 3 && BINARY.test(middle)) return binary(command, first, middle, third);
  if (words.length === 2 && UNARY.test(head)) return unary(command, head, second);
  const isJoined = words.length === 3 && (middle === "-a" || middle === "-o");
  if (head === "!" && words.length <= 4 && !isJoined) {
    const inner = byCount(command, words.slice(1));
    return inner === undefined ? undefined : !inner;
  }
  return head === "(" && words.at(-1) === ")" && words.length <= 4 ? byCount(command, words.slice(1, -1)) : undefined;
}

const isJoiner = (word: Text | undefined): boolean => word === "-a" || word === "-o";

/** One letter for the part that a word can play: a joiner, a unary or a binary operator, or a plain word. */
function roleOf(word: Text): string {
  const text = known(word) ?? "";
  if (text === "!" || text === "(") return text;
  return isJoiner(text) ? "j" : UNARY.test(text) ? "u" : BINARY.test(text) ? "b" : "w";
}

/** Plain tests with `-a` or `-o` between them. Shells differ on anything else, and an error anywhere fails it all. */
const JOINED_TESTS = /^(?:!*(?:w|u[uw]|[uw]b[uw])(?:j(?!$)|$))+$/;

function testWords(command: Command, words: readonly Text[]): boolean {
  const isSimple = words.length <= 4 && !words.slice(1, -1).some(isJoiner);
  if (isSimple) return byCount(command, words) ?? command.current.either();
  if (words.length > MAX_TEST_WORDS || !JOINED_TESTS.test(words.map(roleOf).join(""))) return command.current.either();
  if (words.length === 4 && words[0] === "!") return !testWords(command, words.slice(1));
  const joiner = words.includes("-o") ? "-o" : "-a";
  const at = words.indexOf(joiner, 1);
  if (at < 0) return command.current.either();
  const [left, right] = [words.slice(0, at), words.slice(at + 1)];
  return joiner === "-o"
    ? testWords(command, left) || testWords(command, right)
    : testWords(command, left) && testWords(command, right);
}

function mayLackNumber(words: readonly Text[]): boolean {
  const isNumber = (word: Text | undefined): boolean =>
    loneHole(word ?? "")?.alphabet === "number" || wholeNumber(word) !== undefined;
  return words.some(
    (word, at) => isNumberComparison(known(word) ?? "") && !(isNumber(words[at - 1]) && isNumber(words[at + 1])),
  );
}

/** In `"$a" -o …`, text such as `-x` is read as an operator. */
function mayBecomeOperator(words: readonly Text[]): boolean {
  const isEdge = (word: Text | undefined): boolean => word === undefined || word === "!" || isJoiner(word);
  const isAlone = (at: number): boolean => isEdge(words[at - 1]) && isEdge(words[at + 1]);
  return (
    words.some(isJoiner) && words.some((word, at) => isAlone(at) && known(word) === undefined && mayBe(word, "-x"))
  );
}

/** The built-in `test`. */
export function testFields(command: Command, all: readonly Field[]): boolean {
  const { current } = command;
  const fields = withoutVanished(command, all);
  const words = fields.map(({ text }) => text);
  // An unknown word that splits may make any test of it.
  if (fields.some(({ splits }) => splits) || words.some(isSpread)) return current.either();
  // `[ = x ]` and its like are errors, which fail.
  const isBroken =
    words.length === 2 && known(words[0] ?? "") !== undefined && !UNARY.test(show(words[0] ?? "")) && words[0] !== "!";
  // So is a comparison whose left side is both columns of a checksum line.
  if (words.length === 4 && words.slice(0, 2).every(holdsDigest) && BINARY.test(show(words[2] ?? ""))) return false;
  const choices = current.widths.length;
  const answer = !isBroken && testWords(command, words);
  // An error fails the whole test, even after `!` or on a side that does not decide it.
  if (answer && ((words.length > 3 && mayLackNumber(words)) || mayBecomeOperator(words)) && current.either())
    return false;
  // An answer is not certain after all if an unknown word may be no word.
  const isSure = current.widths.length === choices;
  return isSure && fields.some(({ vanishes }) => vanishes) ? current.either() : answer;
}

/** What `BASH_REMATCH` holds after a match. Only the groups of a checksum line are told apart. */
function unknownGroups({ current }: Command, subject: Text, source: string | undefined): Text[] {
  const groupsOf = (sample: string, log?: EditLog): readonly string[] | undefined =>
    (source === undefined ? undefined : matchPosixRegex(source, sample, { extended: true, log })) ?? undefined;
  const groupAt = (at: number): Text =>
    afterEdit(subject, derive(current, [subject]), (sample, log) => groupsOf(sample, log)?.[at]);
  const groups = holdsDigest(subject) ? groupsOf(sampleOf(subject)) : undefined;
  if (groups) return groups.map((_, at) => groupAt(at));
  const anyGroup = withSample(derive(current, [subject]), "");
  return [concat(...holesOf(anyGroup).map((hole) => ({ ...hole, spread: true })))];
}

function matchRegex(command: Command, subject: Text, parts: readonly ShellPart[]): boolean {
  const { current } = command;
  const sources = parts.flatMap((part) =>
    segmentsOf(command, [part]).map(({ text }) => {
      const isQuoted = "quoted" in part && part.quoted;
      return isQuoted ? known(text)?.replaceAll(/[\\.[\]()*+?{}|^$]/g, "\\$&") : known(text);
    }),
  );
  const source = sources.includes(undefined) || command.isOn("nocasematch") ? undefined : sources.join("");
  const whole = known(subject);
  const groups =
    source === undefined || whole === undefined ? undefined : matchPosixRegex(source, whole, { extended: true });
  if (groups !== undefined) return assignWords(command, "BASH_REMATCH", groups ?? []) && groups !== null;
  // A faulty expression has a status of its own.
  const onEmpty = source === undefined ? undefined : matchPosixRegex(source, "", { extended: true });
  const isMatch = current.either();
  command.mayFail ||= onEmpty === undefined && !isMatch;
  assignWords(command, "BASH_REMATCH", isMatch ? unknownGroups(command, subject, source) : []);
  if (!isMatch || source === undefined) return isMatch;
  const needsText = onEmpty === null && mayBeEmpty(subject) && loneHole(subject) !== undefined;
  limit(current, subject, ONLY_WORDS.test(source) ? "word" : "any", needsText);
  return true;
}

/** `[[ … ]]`. */
export function evaluateTest(command: Command, test: ShellTest): boolean {
  if (test.kind === "not") return !evaluateTest(command, test.operand);
  if (test.kind !== "primary")
    return test.operands[test.kind === "&&" ? "every" : "some"]((each) => evaluateTest(command, each));
  const {
    operator,
    operands: [first = [], second],
  } = test;
  const left = expandText(command, first);
  if (!second) return unary(command, operator, left);
  if (operator === "=~") return matchRegex(command, left, second);
  if (isNumberComparison(operator))
    return binary(
      command,
      calculate(command, left, true),
      operator,
      calculate(command, expandText(command, second), true),
    );
  const pattern = expandPattern(command, second);
  if (!operator.endsWith("=") || command.isOn("nocasematch")) return command.current.either();
  const isPlain = pattern && "text" in pattern;
  const isMatch = isPlain
    ? binary(command, left, "=", pattern.text)
    : new Subject(command.current, left).matches(pattern);
  return isMatch === (operator !== "!=");
}
