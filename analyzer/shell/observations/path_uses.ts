// What the common file commands need of their paths, and what they leave there.
import {
  memoised,
  memoisedWeakly,
  type Script,
  type ShellCommand,
  type ShellPart,
  type ShellWord,
} from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { argvOf, definitionsOf, hasOption, literalOf, nameOf, operandsOf, spellingOf, withInner } from "./syntax.ts";

export const GONE = 1;
export const FILE = 2;
export const FOLDER = 4;
export const THERE = FILE | FOLDER;
export const ANY = GONE | THERE;

export interface PathUse {
  readonly word: ShellWord;
  /** The kinds with which the command works. */
  readonly needs: number;
  /** What is there afterwards, given what was at any of the command's paths before. */
  readonly leaves?: (before: (word: ShellWord) => number) => number;
  /** It makes the directories above the path too. */
  readonly makesParents?: boolean;
}

const CHANGES_NO_FILE = `echo printf : true false [ test date basename dirname pwd uname id whoami tr cut local export readonly
  declare set shift unset return exit read sleep logger tput`;
/** Options that take no value, so that every other word is an operand. */
const SWITCHES: Readonly<Record<string, RegExp>> = {
  "rm rmdir unlink": /^-[rRfvd]+$|^--(?:force|recursive|verbose)?$/,
  ln: /^-[sv]+$/,
  stat: /^-[cfL]$/,
  mkdir: /^-[pv]+$|^--(?:parents)?$/,
  "cp mv": /^-[rRafpv]+$|^--$/,
  "cat wc ls du cd pushd touch chmod chown chgrp": /^-[lcwaAhsRvLP1]+$|^--$/,
  "head tail sort uniq tee": /^-(?:n?\d+|[rua]+)$/,
  "grep sed awk": /^-[qcvnEFlwoxh]+$/,
};

const switchesOf = memoised((name) => Object.entries(SWITCHES).find(([names]) => isAmong(name, names))?.[1] ?? false);

function copyUses(node: ShellCommand, operands: readonly ShellWord[]): PathUse[] {
  const [sources, target] = [operands.slice(0, -1), operands.at(-1)];
  const [first] = sources;
  if (!target || !first) return [];
  const isMove = nameOf(node) === "mv";
  const needs = isMove || hasOption(node, /^-\w*[rRa]/) ? THERE : FILE;
  const endsInSlash = spellingOf(target.parts).endsWith("/");
  const isInto =
    sources.length > 1 || first.parts.some(({ kind }) => kind === "pattern") || (needs === FILE && endsInSlash);
  const leaves: PathUse["leaves"] = (before) =>
    isInto ? FOLDER : before(target) === GONE ? before(first) & needs : before(target) & GONE ? THERE : before(target);
  return [
    ...sources.map((word) => ({ word, needs, ...(isMove && { leaves: () => GONE }) })),
    { word: target, needs: sources.length > 1 || (isInto && (needs === FILE || endsInSlash)) ? FOLDER : ANY, leaves },
  ];
}

function operandUses(node: ShellCommand): PathUse[] | undefined {
  const name = nameOf(node);
  if (argvOf(node).length === 0 || isAmong(name, CHANGES_NO_FILE)) return [];
  const switches = switchesOf(name);
  if (!switches) return undefined;
  const options = argvOf(node)
    .map(literalOf)
    .filter((word) => word.startsWith("-"));
  if (!options.every((option) => switches.test(option))) return undefined;
  const operands = operandsOf(node).filter((word) => !/^\d+$/.test(literalOf(word)));
  const each = (needs: number, more: Partial<PathUse> = {}, words = operands): PathUse[] =>
    words.map((word) => ({ word, needs, ...more }));
  switch (name) {
    case "rm":
    case "unlink": {
      const needs =
        (hasOption(node, /^-\w*[rRd]|^--rec/) ? THERE : FILE) | (hasOption(node, /^-\w*f|^--force/) ? GONE : 0);
      return each(needs, { leaves: () => GONE });
    }
    case "rmdir":
      return each(FOLDER, { leaves: () => GONE });
    case "mkdir": {
      const makesParents = hasOption(node, /^-\w*p|^--parents/);
      return each(makesParents ? GONE | FOLDER : GONE, { leaves: () => FOLDER, makesParents });
    }
    case "touch":
      // A script that touches a path of which it knows nothing means a file.
      return operands.map((word) => ({
        word,
        needs: ANY,
        leaves: (before) => (before(word) === FOLDER ? FOLDER : FILE),
      }));
    case "ln":
      return operands.length === 2 ? each(GONE | FOLDER, { leaves: () => ANY }, operands.slice(1)) : undefined;
    case "stat":
      return each(THERE, {}, operands.slice(-1));
    case "tee":
      return each(GONE | FILE, { leaves: () => FILE });
    case "cp":
    case "mv":
      return copyUses(node, operands);
    case "cd":
    case "pushd":
      return each(FOLDER);
    case "uniq":
      return operands.length > 1 ? undefined : each(FILE);
    default:
      if (isAmong(name, "chmod chown chgrp")) return each(THERE, {}, operandsOf(node).slice(1));
      if (name !== "grep" && hasOption(node, /[>|]|\bw |system/)) return undefined;
      if (isAmong(name, "grep sed awk")) return each(FILE, {}, operandsOf(node).slice(1));
      return each(isAmong(name, "ls du") ? THERE : FILE);
  }
}

/** In the order in which they happen. `isWhole` is false if the command may change other paths too. */
export const pathUsesOf = memoisedWeakly(
  (node: ShellCommand): { readonly uses: readonly PathUse[]; readonly isWhole: boolean } => {
    const opened = node.redirections.flatMap(({ operator, target: word }): PathUse[] => {
      if (operator === "<") return [{ word, needs: FILE }];
      return isAmong(operator, "> >> >| &> &>> <>") ? [{ word, needs: GONE | FILE, leaves: () => FILE }] : [];
    });
    const [name, script] = argvOf(node);
    const isRun =
      isAmong(nameOf(node), ". source sh bash python python3 perl ruby") &&
      script &&
      !literalOf(script).startsWith("-");
    const run =
      isRun && (!isAmong(nameOf(node), ". source") || /[/$]/.test(spellingOf(script.parts)))
        ? script
        : name && spellingOf(name.parts).includes("/")
          ? name
          : undefined;
    const operands = operandUses(node);
    return {
      uses: [...opened, ...(operands ?? (run ? [{ word: run, needs: FILE }] : []))],
      isWhole: operands !== undefined,
    };
  },
);

const verdictsByFunction = new WeakMap<ShellCommand, boolean>();

/** Whether the function, with those that it calls, at most prints and appends to a log. */
export function changesNoFile(script: Script, definition: ShellCommand): boolean {
  const earlier = verdictsByFunction.get(definition);
  if (earlier !== undefined) return earlier;
  verdictsByFunction.set(definition, false);
  const verdict = withInner(definition).every((node) => {
    const callees = definitionsOf(script, nameOf(node));
    const writes = node.redirections.some(
      ({ operator, target }) => /^&?>[>|]?$/.test(operator) && !/^\/dev\/|log/i.test(spellingOf(target.parts)),
    );
    if (callees.length > 0) return !writes && callees.every((callee) => changesNoFile(script, callee));
    return !writes && operandUses(node)?.every(({ leaves }) => !leaves) === true;
  });
  verdictsByFunction.set(definition, verdict);
  return verdict;
}

/** The path that a command only asks about, and the kinds for which it succeeds. */
export function pathTestOf(node: ShellCommand): { parts: readonly ShellPart[]; kinds: number } | undefined {
  const test = (operator: string, parts: readonly ShellPart[] | undefined, isNegated: boolean) => {
    const kinds = operator === "-e" ? THERE : operator === "-f" ? FILE : operator === "-d" ? FOLDER : undefined;
    return parts && kinds !== undefined ? { parts, kinds: isNegated ? ANY & ~kinds : kinds } : undefined;
  };
  if (node.kind === "test") {
    const inner = node.expression?.kind === "not" ? node.expression.operand : node.expression;
    return inner?.kind === "primary" ? test(inner.operator, inner.operands[0], inner !== node.expression) : undefined;
  }
  if (!isAmong(nameOf(node), "[ test")) return undefined;
  const words = argvOf(node).slice(1, nameOf(node) === "[" ? -1 : undefined);
  const isNegated = literalOf(words[0]) === "!";
  const [operator, path, another] = words.slice(isNegated ? 1 : 0);
  return another ? undefined : test(literalOf(operator), path?.parts, isNegated);
}
