// Which arm of a `case` is taken. Each of the words in `a | b | c)` is a case of its own only if the script looks at
// the subject again, since only then does it matter which of them it was.
import { known, type ShellCommand, type ShellPart, type ShellWord, type Text } from "../../language/mod.ts";
import { behaviourOf } from "../models/programs/table/mod.ts";
import { derive } from "../solver/holes.ts";
import { MAX_TESTED_ARMS } from "../solver/limits.ts";
import type { Command } from "./command.ts";
import type { Subject } from "./comparisons.ts";
import { expandPattern, expandWord } from "./expansion.ts";

type CaseCommand = ShellCommand & { readonly kind: "case" };
type Arm = CaseCommand["arms"][number];

/** A program, a path or a host matters wherever it goes, and another script may use it too. */
const isTelling = (word: string): boolean => /[/:]|\.[a-z]/.test(word) || behaviourOf(word) !== undefined;

/** Judged by the text. After a wrong guess, the subject is unknown where it is used. */
function isSubjectUsed(source: string, node: CaseCommand, { body }: Arm): boolean {
  const [part, another] = node.subject.parts.filter((each) => each.kind !== "literal" || each.text !== "");
  if (part?.kind !== "variable" || another || !/^\w+$/.test(part.name)) return true;
  const inArm = source.slice(body[0]?.start ?? 0, body.at(-1)?.end ?? 0);
  if (/^\d/.test(part.name))
    return new RegExp(`\\$\\{?[${part.name}@*]|\\bshift\\b`).exec(inArm + source.slice(node.end))?.[0] !== "shift";
  const use = new RegExp(`\\$\\{?${part.name}\\b`);
  if (use.test(inArm)) return true;
  return !inArm.startsWith(`${part.name}=`) && use.test(source.slice(0, node.start) + source.slice(node.end));
}

/** An arm whose patterns are all plain words. */
interface Words {
  readonly words: readonly string[];
  readonly isUsed: boolean;
}

const wordsByArm = new WeakMap<Arm, Words | undefined>();

function wordsOf(source: string, node: CaseCommand, arm: Arm): Words | undefined {
  if (!wordsByArm.has(arm)) {
    const isPlain = arm.patterns.every(isLiteral);
    const words = arm.patterns.map(({ parts }) => parts.map((part) => ("text" in part ? part.text : "")).join(""));
    wordsByArm.set(
      arm,
      isPlain
        ? { words, isUsed: words.length < 2 || words.some(isTelling) || isSubjectUsed(source, node, arm) }
        : undefined,
    );
  }
  return wordsByArm.get(arm);
}

const hasQuotedOperand = (part: ShellPart): boolean =>
  part.kind === "variable" && !part.quoted && part.operands.flat().some((each) => "quoted" in each && each.quoted);

/** In `case a${b:+""}`, bash leaves a stray byte where the empty quotes stood. */
export function expandSubject(command: Command, subject: ShellWord): Text {
  const text = expandWord(command, subject);
  const mayBeStray = subject.parts.length > 1 && subject.parts.some(hasQuotedOperand) && command.current.either();
  return mayBeStray ? derive(command.current, [text]) : text;
}

const isLiteral = ({ parts }: ShellWord): boolean => parts.every(({ kind }) => kind === "literal");

/** The index of the first arm that matches, or -1. It is `undefined` if any arm may be taken. */
export function chooseArm(command: Command, node: CaseCommand, subject: Subject): number | undefined {
  // Each arm's case repeats the tests of all the arms before it.
  const isTooLong = node.arms.length > MAX_TESTED_ARMS && known(subject.text) === undefined;
  if (isTooLong && node.arms.every(({ patterns }) => patterns.every(isLiteral))) {
    command.current.emit({ kind: "gap", why: "a `case` has too many arms to tell which word its subject is" });
    return undefined;
  }
  const ignoresCase = command.isOn("nocasematch");
  return node.arms.findIndex((arm) => {
    const plain = ignoresCase ? undefined : wordsOf(command.shell.code.script.source, node, arm);
    if (plain) return subject.isOneOf(plain.words, plain.isUsed);
    return arm.patterns.some(({ parts }) => {
      const pattern = expandPattern(command, parts);
      return subject.matches(ignoresCase ? undefined : pattern);
    });
  });
}
