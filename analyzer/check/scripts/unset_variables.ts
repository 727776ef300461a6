// Variables that a script reads and no path has set.
import {
  memoisedWeakly,
  type Script,
  type ShellCommand,
  type ShellVariable,
  type ShellWord,
} from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { pathUsesOf } from "../../shell/observations/path_uses.ts";
import {
  ancestorsOf,
  argvOf,
  callsOf,
  likelyMeant,
  nameOf,
  namesReadBy,
  namesSetBy,
  operandsOf,
  partsIn,
  spellingOf,
  variablesIn,
  withInner,
  wordsIn,
} from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { isTest } from "./conditions.ts";
import { lostValues, OUT_OF_SUBSHELL } from "./lost_values.ts";
import { lonePart, type ScriptEvidence } from "./script_evidence.ts";

const KNOWN_VARIABLE =
  /_proxy$|^npm_|^(?:_|HOME|PATH|USER|LOGNAME|SHELL|TERM|LANG|LANGUAGE|PWD|OLDPWD|IFS|E?UID|P?PID|TMPDIR|HOSTNAME|REPLY|OPTARG|OPTIND|RANDOM|SECONDS|LINENO|DISPLAY|EDITOR|PAGER|COLUMNS|LINES|(?:BASH|ZSH|KSH|LC_|XDG_)\w*)$/;

/** What scripts call their own values, and nobody would export. */
const WORKING_NAME =
  /^(?:[A-Z]|(?:IN|OUT|LOG|TMP|TEMP|PID|LOCK)_?FILE|LOG|FILE_?NAME|FILES?|DIR|FOLDER|ARCHIVE|DATE|TODAY|NOW|TIMESTAMP|LINE|COUNT|TOTAL|RESULT|ANSWER|CHOICE|SCRIPT_?DIR)$/;
const PLACE_ENDING = /_(?:DIR|DIRECTORY|FOLDER|PATH)$/;

const assignFirst = (name: string): string =>
  `assign it first, or write \`\${${name}:?}\` if it comes from the environment`;

/** `${name:-…}`, `[ -n "$name" ]`, `[ "$name" ]` and `"$name" = ""`. */
const QUESTIONS = [
  /\$\{(\w+):?[-=+?]/g,
  /(?:\[|test|!|-[ao]|&&|\|\||\(|^)\s+-[nzv] +"?\$?\{?(\w+)/gm,
  /(?:\[|test|!) +"\$\{?(\w+)\}?" *(?:\]|;|&|\||$)/gm,
  /\$\{?(\w+)\}?"? +!?==? +(?:""|''|"?[xX]"?\s)/g,
];

const optionalIn = memoisedWeakly(
  ({ source }: Script) => new Set(QUESTIONS.flatMap((form) => Array.from(source.matchAll(form), ([, name]) => name))),
);

/** The script asks whether the variable is there, so it expects it from outside. */
const isOptional = ({ script }: ScriptEvidence, name: string): boolean => optionalIn(script).has(name);

function isInSubshell(evidence: ScriptEvidence, node: ShellCommand): boolean {
  return [node, ...ancestorsOf(evidence.script, node)].some(
    (each) =>
      each.kind === "subshell" ||
      (each !== node && each.kind === "simple") ||
      (evidence.positions.get(each)?.pipeline.stages.length ?? 0) > 1,
  );
}

/** Whether one name is the other with letters left out, as `SRC_FILE` is of `SOURCE_FILE`. */
function isShortFor(one: string, other: string): boolean {
  const [short = "", long = ""] = [one, other].toSorted((left, right) => left.length - right.length);
  const matched = long.split("").reduce((count, letter) => count + Number(letter === short[count]), 0);
  const isSameShape = short[0] === long[0] && short.split("_").length === long.split("_").length;
  return short.length > 2 && isSameShape && matched === short.length;
}

/** What build tools, package managers and CI services export. */
const EXPORTED_PLACE =
  /^(?:GITHUB|RUNNER|CI|CIRCLE|TRAVIS|BUILD|BUILDKITE|BITBUCKET|JENKINS|DPKG|DEB|RPM|CARGO|CONDA|MESON|SNAP|GIT|GO)_|HOME$|ROOT$|PREFIX$|^(?:WORKSPACE|DESTDIR|GOPATH|GOBIN|TE?MP|VIRTUAL_ENV|SRC_DIR|RECIPE_DIR|OUT_DIR)$/;
const FEWEST_OWN_NAMES = 3;

/** Whether the script reads just one name in capitals that it does not set, and several that it does. */
const readsOneUnsetName = memoisedWeakly((evidence: ScriptEvidence): boolean => {
  const { setters, namesRead } = evidence;
  const read = [...namesRead].filter((other) => /^[A-Z]\w+$/.test(other) && !KNOWN_VARIABLE.test(other));
  const strangers = read.filter((other) => !setters.has(other) && !isOptional(evidence, other));
  return strangers.length === 1 && read.filter((other) => setters.has(other)).length >= FEWEST_OWN_NAMES;
});

/** A path starts with the only variable that the script does not set, though it sets several others in the same style. */
function isOnlyStranger(evidence: ScriptEvidence, node: ShellCommand, name: string): boolean {
  return (
    !EXPORTED_PLACE.test(name) &&
    readsOneUnsetName(evidence) &&
    pathUsesOf(node).uses.some(({ word }) => spellingOf(word.parts).startsWith(`\${${name}}`))
  );
}

/** Comparing each unset name with each set one would be quadratic, so a huge script offers only this many. */
const MOST_CANDIDATES = 300;

const sortedNames = memoisedWeakly(({ setters }: ScriptEvidence) => [...setters.keys()].sort());

/** The variables that the script sets and that this name may be a slip for: all, or the nearest in the alphabet. */
function candidatesFor(evidence: ScriptEvidence, name: string): string[] {
  if (evidence.setters.size <= MOST_CANDIDATES) return [...evidence.setters.keys()];
  const all = sortedNames(evidence);
  const start = Math.max(all.findLastIndex((other) => other < name) - MOST_CANDIDATES / 2, 0);
  return all.slice(start, start + MOST_CANDIDATES);
}

/** Signs that a name which might come from the environment was meant to be one of the script's own. */
function whatWasMeant(evidence: ScriptEvidence, node: ShellCommand, name: string): string | undefined {
  const { setters, namesRead, script } = evidence;
  if (
    nameOf(node) === "read" &&
    operandsOf(node)
      .slice(-1)
      .some(({ parts }) => spellingOf(parts) === `\${${name}}`)
  )
    return "`read` takes the name without `$`";
  const isFromName = (other: string): boolean =>
    setters
      .get(other)
      ?.some((each) => each.kind === "simple" && withInner(each).flatMap(namesReadBy).includes(name)) === true;
  const others = candidatesFor(evidence, name).filter((other) => other !== "@" && !isFromName(other));
  const isUnread = (other: string): boolean =>
    !namesRead.has(other) &&
    !KNOWN_VARIABLE.test(other) &&
    setters
      .get(other)
      ?.every(
        (each) =>
          each.kind === "simple" &&
          isAmong(nameOf(each) || "local", "local read readonly") &&
          (each.assignments.length === 0 || each.words.length === 0),
      ) === true;
  const glued = others.find((other) => name.startsWith(`${other}_`) && (name === `${other}_` || isUnread(other)));
  if (glued !== undefined && script.source.includes(`$${name}`))
    return `write \`\${${glued}}${name.slice(glued.length)}\``;
  const letters = (text: string): string => text.replaceAll("_", "").toLowerCase();
  const isTyped = (other: string): boolean =>
    setters.get(other)?.some((each) => each.kind === "for" || nameOf(each) === "read") === true;
  const [first, ...rest] = name.split("_");
  const isSynonym = (other: string): boolean =>
    [name, other].every((each) => PLACE_ENDING.test(each)) &&
    other.replace(PLACE_ENDING, "") === name.replace(PLACE_ENDING, "");
  const meant =
    others.find(
      (other) => letters(other) === letters(name) && (isUnread(other) || isTyped(other) || /^[^a-z]+$/.test(other)),
    ) ??
    others.find(
      (other) =>
        isSynonym(other) ||
        (isUnread(other) && rest.length > 0 && other.startsWith(`${first}_`) && other.endsWith(`_${rest.at(-1)}`)),
    );
  if (meant !== undefined) return `did you mean \`$${meant}\`?`;
  const [renamed, another] = others.filter((other) => isUnread(other) && isShortFor(other, name));
  if (renamed !== undefined && another === undefined) return `did you mean \`$${renamed}\`?`;
  const isTarget = node.redirections.some(({ target }) => spellingOf(target.parts) === `\${${name}}`);
  const isOwnStyle = isTarget || others.filter((other) => /^[A-Z_]+$/.test(other)).length >= (name.length > 1 ? 2 : 1);
  const isDescribed = (): boolean => new RegExp(`#.*\\b${name}\\b|set -\\w*u|nounset`).test(script.source);
  const isOwn = (WORKING_NAME.test(name) && isOwnStyle) || isOnlyStranger(evidence, node, name);
  return isOwn && !isDescribed() && evidence.code.file ? assignFirst(name) : undefined;
}

function whyUnset(
  evidence: ScriptEvidence,
  node: ShellCommand,
  name: string,
  followsUnseenCode: boolean,
): [string, string] | undefined {
  const { setters, namesRead, code } = evidence;
  const own = setters.get(name) ?? [];
  const isLowerCase = /[a-z]/.test(name);
  const meant =
    own.length > 0
      ? undefined
      : likelyMeant(
          name,
          candidatesFor(evidence, name).filter((other) => !namesSetBy(node).includes(other)),
        );
  const isExported = (other: string): boolean =>
    setters.get(other)?.some((each) => nameOf(each) !== "" && !/^(?:read|local|readonly)$/.test(nameOf(each))) === true;
  const isSlip =
    meant !== undefined &&
    ((!namesRead.has(meant) && !isExported(meant)) ||
      (!followsUnseenCode && !isOptional(evidence, name) && (isLowerCase || name.length > 5)));
  if (isSlip) return [`\`$${name}\` is never set`, `did you mean \`$${meant}\`?`];
  if (followsUnseenCode || !evidence.isComplete) return undefined;
  const help = own.length > 0 || isOptional(evidence, name) ? undefined : whatWasMeant(evidence, node, name);
  if (help !== undefined) return [`\`$${name}\` is never set`, help];
  const inLoop = new Set(ancestorsOf(evidence.script, node).filter(({ kind }) => kind === "for" || kind === "while"));
  const isLost =
    own.length > 0 &&
    own.every(
      (each) =>
        isInSubshell(evidence, each) &&
        each.start < node.start &&
        each.kind !== "for" &&
        (nameOf(each) === "" || nameOf(each) === "read"),
    );
  if (isLost) return [`\`$${name}\` is set only in a subshell, which keeps its variables to itself`, OUT_OF_SUBSHELL];
  if (isOptional(evidence, name)) return undefined;
  if (own.length === 0) return isLowerCase ? [`\`$${name}\` is never set`, assignFirst(name)] : undefined;
  // Adding to a variable that starts empty is common, and so is setting one for a single program.
  const grows = own.some(
    (each) => partsIn(each).some((part) => part.kind === "variable" && part.name === name) && nameOf(each) === "",
  );
  const isLater = own.every(
    (each) => each.start > node.start && nameOf(each) === "" && evidence.positions.get(each)?.parent === undefined,
  );
  const isPrefix =
    own.includes(node) && argvOf(node).length > 0 && node.kind === "simple" && node.assignments.length > 0;
  if (isPrefix && isLowerCase)
    return [
      `\`$${name}\` is expanded before the assignment in front of the command counts`,
      "assign it on a line of its own",
    ];
  if (
    grows ||
    own.includes(node) ||
    inLoop.size > 0 ||
    !code.file ||
    (!isLowerCase && (isTest(node) || node.kind === "case" || !isLater))
  )
    return undefined;
  if (!own.some((each) => evidence.observed.reached.has(each))) return undefined;
  // If there is an assignment further up, this path has only bypassed it, perhaps to reach a branch that reports the
  // missing value.
  const ownerOf = (each: ShellCommand) => ancestorsOf(evidence.script, each).find(({ kind }) => kind === "function");
  if (own.some((each) => each.start < node.start && ownerOf(each) === ownerOf(node))) return undefined;
  // The branches of one `case` may share a list of options that only some of them fill.
  const choices = ancestorsOf(evidence.script, node).filter(({ kind }) => kind === "case");
  if (own.some((each) => ancestorsOf(evidence.script, each).some((outer) => choices.includes(outer)))) return undefined;
  return [
    `\`$${name}\` is read here before any path has set it`,
    "move the assignment before this line, and out of `local` if other functions need it",
  ];
}

function missingArgument(
  evidence: ScriptEvidence,
  node: ShellCommand,
  part: ShellVariable,
): [string, string] | undefined {
  const owner = ancestorsOf(evidence.script, node).find((each) => each.kind === "function");
  if (!owner || isTest(node) || node.kind === "case" || isOptional(evidence, part.name)) return undefined;
  const calls = callsOf(evidence.script, owner.name);
  if (calls.length === 0 || withInner(owner).some((each) => nameOf(each) === "set")) return undefined;
  const since = `\`$${part.name}\` is never set, since \`${owner.name}\` is called`;
  if (calls.every((call) => argvOf(call).length === 1))
    return [`${since} without arguments`, 'pass them on in the call, as in `NAME "$@"`'];
  // A later argument may be optional, but not where it is all of a path.
  const isPath = pathUsesOf(node).uses.some(({ word }) => lonePart(word) === part);
  const isOneWord = ({ parts }: ShellWord): boolean =>
    parts.every(
      (each) =>
        each.kind === "literal" ||
        ("quoted" in each && each.quoted && !spellingOf([each]).includes("@") && !("index" in each && each.index)),
    );
  const isShort = (call: ShellCommand): boolean =>
    argvOf(call).length <= Number(part.name) && argvOf(call).every(isOneWord);
  return isPath && calls.every(isShort)
    ? [`${since} with too few arguments`, "add the argument to the call"]
    : undefined;
}

/** Arithmetic reads a name without `$`, and takes one that is not set as 0. */
function* misspeltInArithmetic(evidence: ScriptEvidence): Generator<Problem> {
  const { setters, reached } = evidence;
  for (const node of reached.some((each) => isAmong(nameOf(each), ". source eval")) ? [] : reached) {
    const parts = partsIn(node);
    const written = new Set(variablesIn(parts).map(({ name }) => name));
    for (const name of new Set(parts.flatMap((part) => (part.kind === "arithmetic" ? part.reads : [])))) {
      const meant =
        setters.has(name) || written.has(name) || KNOWN_VARIABLE.test(name)
          ? undefined
          : likelyMeant(name, setters.keys());
      if (meant !== undefined) yield evidence.problem(node, `\`${name}\` is never set`, `did you mean \`${meant}\`?`);
    }
  }
}

/** On every way here, the last thing done to the variable was `unset`. */
function isJustUnset(evidence: ScriptEvidence, node: ShellCommand, part: ShellVariable): boolean {
  const { values, followsUnseenCode = true } = evidence.observed.reads.get(part) ?? {};
  const isNeverSet =
    values?.size === 1 && [...values.values()][0] === undefined && !followsUnseenCode && evidence.isComplete;
  if (!isNeverSet || part.operator || isTest(node)) return false;
  const [last, earlier] = (evidence.setters.get(part.name) ?? [])
    .filter(({ start }) => start < node.start)
    .toReversed();
  return (
    last !== undefined &&
    nameOf(last) === "unset" &&
    earlier !== undefined &&
    nameOf(earlier) !== "unset" &&
    evidence.setters.get(part.name)?.at(-1) === last
  );
}

/** Under `set -u`, a variable of the script's own that only the branch for some option sets. */
function isSetOnlyByOption(evidence: ScriptEvidence, node: ShellCommand, part: ShellVariable): boolean {
  const { mayStop, isAssigned, followsUnseenCode } = evidence.observed.reads.get(part) ?? {};
  const own = evidence.setters.get(part.name) ?? [];
  const isInOption = (each: ShellCommand): boolean => {
    const [choice, loop] = ancestorsOf(evidence.script, each);
    return choice?.kind === "case" && (loop?.kind === "while" || loop?.kind === "for") && loop.end <= node.start;
  };
  const isUnconditional = ancestorsOf(evidence.script, node).every(
    (each) =>
      each.kind === "function" ||
      each.kind === "group" ||
      (each.kind === "if" && each.arms[0]?.condition[0] === evidence.positions.get(node)?.statement),
  );
  return (
    mayStop === true &&
    isAssigned === true &&
    !followsUnseenCode &&
    !part.operator &&
    /[a-z]/.test(part.name) &&
    isUnconditional &&
    own.every(isInOption) &&
    !new RegExp(`\\$\\{${part.name}:?[-=+?]|-v ${part.name}\\b`).test(evidence.script.source)
  );
}

export function* unsetVariables(evidence: ScriptEvidence): Generator<Problem> {
  yield* lostValues(evidence);
  yield* misspeltInArithmetic(evidence);
  const reported = new Set<string>();
  for (const node of evidence.reached) {
    for (const part of partsIn(node)) {
      if (part.kind === "variable" && isJustUnset(evidence, node, part))
        yield evidence.problem(node, `\`$${part.name}\` is read after \`unset\``, "move the `unset` after this line");
      if (part.kind === "variable" && !reported.has(part.name) && isSetOnlyByOption(evidence, node, part)) {
        reported.add(part.name);
        const message = `\`$${part.name}\` is set only if its option is given, and otherwise \`set -u\` ends the script here`;
        yield evidence.problem(node, message, "give it a value before the options are read");
      }
      const read = part.kind === "variable" ? evidence.observed.reads.get(part) : undefined;
      if (
        part.kind !== "variable" ||
        !read ||
        (read.isAssigned && !/^\d/.test(part.name)) ||
        /^:?[-=+?]$/.test(part.operator ?? "")
      )
        continue;
      const { name } = part;
      if (!/^\w+$/.test(name) || name === "0" || KNOWN_VARIABLE.test(name) || reported.has(name)) continue;
      const why = /^\d/.test(name)
        ? missingArgument(evidence, node, part)
        : whyUnset(evidence, node, name, read.followsUnseenCode);
      if (!why) continue;
      reported.add(name);
      yield evidence.problem(wordsIn(node).find(({ parts }) => parts.includes(part)) ?? node, ...why);
    }
  }
}
