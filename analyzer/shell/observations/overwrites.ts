// Files that a script destroys before it has used them.
import {
  hasSamePieces,
  holesOf,
  type ShellCommand,
  type ShellSimple,
  type ShellWord,
  type Script,
  show,
  type Text,
} from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import type { Command } from "../command.ts";
import type { Field } from "../fields.ts";
import {
  inputsOf,
  isOneFile,
  lastUserOf,
  mentions,
  NO_FILE,
  predecessorsOf,
  READS_LATER_OPERANDS,
  READS_OPERANDS,
  savedBy,
  spelt,
  truncatedBy,
} from "./file_words.ts";
import {
  ancestorsOf,
  argvOf,
  callsOf,
  definitionsOf,
  hasOption,
  literalOf,
  nameOf,
  namesReadBy,
  namesSetBy,
  operandsOf,
  positionsOf,
  quote,
  variablesIn,
  withInner,
  wordsIn,
} from "./syntax.ts";

const PRINTS_DATA = "mysqldump pg_dump pg_dumpall ls find du df date uptime free ps wc md5sum sha256sum";
/** Files that other programs add lines to, so that replacing one loses their lines. */
const SHARED_FILE =
  /\/\.(?:bashrc|bash_profile|profile|zshrc|zprofile|ssh\/(?:authorized_keys|known_hosts))$|^\/etc\/(?:passwd|shadow|group|fstab|sudoers|profile|crontab)$/;
const DATA_FILE = /\.(?:sql|csv|tsv|json|xml|txt|html|md|dump|gz)$/;
const SCRATCH_FILE = /te?mp|log|junk|dummy|out(?:put)?\.txt/i;
const BACKUP_ENDING = /^[._-](?:bak|backup|old|orig|save)\b|^~$/i;
const LOOKS_LIKE_DIRECTORY = /(?:^|\/)\.{0,2}$|^\/[^/.]+$|\/(?:s?bin|lib|share|tmp|log|[^/]*\.d)$/;

const emptiedEarly = (file: string): string => `${file} is emptied before the same pipeline has read it`;

function readAndTruncated(script: Script, node: ShellCommand, outputs: readonly ShellWord[]): string | undefined {
  const stages = positionsOf(script).get(node)?.pipeline.stages ?? [];
  // A substitution in a simple command's words has run before its redirections.
  const readers = stages.flatMap((stage) => (stage === node && node.kind === "simple" ? [stage] : withInner(stage)));
  const inputs = new Set(
    readers
      .filter((reader) => !isFunction(script, nameOf(reader)))
      .flatMap(inputsOf)
      .map(spelt),
  );
  const both = outputs.find((word) => inputs.has(spelt(word)));
  if (both) return emptiedEarly(quote(script, both));
  const loop = ancestorsOf(script, node).find(({ kind }) => kind === "while");
  const lines = outputs.find((word) => loop && inputsOf(loop).some((input) => spelt(input) === spelt(word)));
  const leaves = loop && withInner(loop).some((each) => isAmong(nameOf(each), "break return exit"));
  return lines && !leaves ? `${quote(script, lines)} is emptied while the loop is still reading it` : undefined;
}

/** Two words that are spelt differently may hold the same path. */
function sameByValue({ opened, shell }: Command, node: ShellSimple, fields: readonly Field[]): string | undefined {
  const inputs = [
    ...(fields.length === node.words.length
      ? (isFunction(shell.code.script, nameOf(node)) ? [] : inputsOf(node)).flatMap(
          (word) => fields[node.words.indexOf(word)]?.text ?? [],
        )
      : []),
    ...opened.filter(({ operator }) => operator === "<").map(({ path }) => path),
  ];
  const both = opened.find(
    ({ operator, path }) =>
      operator === ">" && !NO_FILE.test(show(path)) && inputs.some((input) => hasSamePieces(input, path)),
  );
  return both && emptiedEarly(`\`${show(both.path)}\``);
}

/** The variables that a loop's body sets, except those that every round computes from the same values. */
function namesChangedBy(inside: readonly ShellCommand[]): Set<string> {
  const all = new Set(inside.flatMap(namesSetBy));
  const isFixed = (node: ShellCommand): boolean =>
    node.kind === "simple" &&
    node.words.length === 0 &&
    withInner(node).every((each) => each === node || isAmong(nameOf(each), "printf echo basename dirname")) &&
    !withInner(node)
      .flatMap(namesReadBy)
      .some((name) => all.has(name) || /^\d|RANDOM|SECONDS/.test(name)) &&
    inside.filter((other) => namesSetBy(other).some((name) => namesSetBy(node).includes(name))).length === 1;
  return new Set(inside.filter((node) => !isFixed(node)).flatMap(namesSetBy));
}

/** Whether a loop comes round to the command with other values, and has done nothing with the file in between. */
function isRepeated(script: Script, node: ShellCommand, target: ShellWord, sources: readonly ShellWord[]): boolean {
  const loop = ancestorsOf(script, node).find(({ kind }) => kind === "for" || kind === "while" || kind === "function");
  if (!loop || loop.kind === "function") return false;
  const inside = withInner(loop);
  const changing = namesChangedBy(inside);
  const changes = ({ parts }: ShellWord): boolean =>
    variablesIn(parts).some(({ name }) => changing.has(/^\d$/.test(name) ? "@" : name) || name === "RANDOM");
  const isSingle = loop.kind === "for" && loop.items?.length === 1 && literalOf(loop.items[0]) !== "";
  const usesOrLeaves = (each: ShellCommand): boolean =>
    mentions(each, target) || isAmong(nameOf(each), "break return cd pushd sleep") || isFunction(script, nameOf(each));
  return !isSingle && sources.some(changes) && !changes(target) && !inside.some(usesOrLeaves);
}

const isFunction = (script: Script, name: string): boolean => definitionsOf(script, name).length > 0;

/** A function that writes its arguments to one log, and is called more than once. */
function isLogOfCalls(script: Script, node: ShellCommand, target: ShellWord): boolean {
  const owner = ancestorsOf(script, node).find((each) => each.kind === "function");
  if (!owner || !/log/i.test(owner.name) || !namesReadBy(node).some((name) => isAmong(name, "1 * @"))) return false;
  const own = withInner(owner).flatMap(namesSetBy);
  const isFixed = variablesIn(target.parts).every(({ name }) => !own.includes(name) && !/^\d/.test(name));
  const calls = callsOf(script, owner.name);
  return isFixed && /\.log$|LOG_?(?:FILE)?\}$/i.test(spelt(target)) && calls.length > 1;
}

const replaces = (node: ShellCommand, file: ShellWord): boolean =>
  [...truncatedBy(node), savedBy(node)].some((word) => word && spelt(word) === spelt(file));

const overwrittenUnused = (script: Script, file: ShellWord): string =>
  `${quote(script, file)} is overwritten before anything has used what was written to it`;

function writtenTwice(script: Script, node: ShellCommand, outputs: readonly ShellWord[]): string | undefined {
  const stages = positionsOf(script).get(node)?.pipeline.stages ?? [];
  const isText = (each: ShellCommand): boolean =>
    isAmong(nameOf(each), PRINTS_DATA) ||
    (nameOf(each) === "cat" && each.redirections.some(({ operator }) => operator === "<<")) ||
    (isAmong(nameOf(each), `echo printf ${READS_OPERANDS} ${READS_LATER_OPERANDS}`) && operandsOf(each).some(spelt));
  for (const target of outputs) {
    if (stages.flatMap(withInner).some((stage) => mentions(stage, target))) continue;
    const isData = DATA_FILE.test(spelt(target)) && !SCRATCH_FILE.test(spelt(target));
    const prints = (each: ShellCommand): boolean =>
      isText(each) ||
      (isData && each.redirections.length === 1 && !isAmong(nameOf(each) || ":", ": true echo printf cat"));
    const previous = lastUserOf(script, node, target);
    if (previous && prints(previous) && stages.some(prints) && replaces(previous, target))
      return overwrittenUnused(script, target);
    if (!stages.some(prints)) continue;
    if (isLogOfCalls(script, node, target))
      return `each call of the function overwrites what the last one wrote to ${quote(script, target)}`;
    if (isRepeated(script, node, target, stages.flatMap(wordsIn)))
      return `each round of the loop overwrites what the last one wrote to ${quote(script, target)}`;
  }
  return undefined;
}

/** A file that is emptied, and read by the next command. */
function emptiedAndRead(script: Script, node: ShellCommand, [target]: readonly ShellWord[]): string | undefined {
  const isEmptying =
    node.kind === "simple" && /^(?::|true|cat \/dev\/null|echo(?: -n)? ?|)$/.test(node.words.map(spelt).join(" "));
  const position = isEmptying ? positionsOf(script).get(node) : undefined;
  const [reader] = position?.list[position.list.indexOf(position.statement) + 1]?.first.stages ?? [];
  if (!target || !reader || position?.statement.first !== position?.pipeline || nameOf(reader) === "tail")
    return undefined;
  return inputsOf(reader).some((word) => spelt(word) === spelt(target))
    ? `${quote(script, target)} is emptied just before it is read`
    : undefined;
}

/** Copies or downloads that are saved under one name, one after another or by the rounds of a loop. */
function savedOverTheLast(script: Script, node: ShellSimple): string | undefined {
  const [target, words] = [savedBy(node), argvOf(node).slice(1)];
  if (!target) return undefined;
  const previous = lastUserOf(script, node, target);
  if (previous && nameOf(previous) === nameOf(node) && replaces(previous, target) && previous.redirections.length === 0)
    return overwrittenUnused(script, target);
  const loop = ancestorsOf(script, node).find(({ kind }) => kind === "for" || kind === "while");
  // A loop that looks at the status tries one source after another.
  const isTried = loop?.kind === "while" && withInner(loop).every((each) => nameOf(each) !== "read");
  const isConditional =
    positionsOf(script).get(node)?.parent !== loop || positionsOf(script).get(node)?.statement.rest.length;
  return !isTried &&
    !isConditional &&
    isRepeated(
      script,
      node,
      target,
      words.filter((word) => word !== target),
    )
    ? `each round of the loop overwrites what the last one saved as ${quote(script, target)}`
    : undefined;
}

/** A backup that is made after the file was replaced, or two files that change names without a third. */
function lostBeforeCopy(script: Script, node: ShellSimple): string | undefined {
  const [source, target, another] = operandsOf(node);
  const previous = source && target && !another ? lastUserOf(script, node, source) : undefined;
  if (!source || !target || !previous) return undefined;
  const isBackup =
    spelt(target).startsWith(spelt(source)) && BACKUP_ENDING.test(spelt(target).slice(spelt(source).length));
  if (isBackup && isAmong(nameOf(previous), "echo printf") && replaces(previous, source))
    return `the backup of ${quote(script, source)} is made after the file was overwritten`;
  const isSwap =
    nameOf(previous) === nameOf(node) &&
    argvOf(previous).slice(1).map(spelt).join(" ") === `${spelt(target)} ${spelt(source)}`;
  return isSwap
    ? `${quote(script, source)} was overwritten by the line before, so the two files do not change places`
    : undefined;
}

/** An option's value is missing, so the program takes its first input for its output. */
function inputAsOutput(script: Script, node: ShellSimple): string | undefined {
  const words = argvOf(node).slice(1);
  const isTar = nameOf(node) === "tar";
  const at = words.findIndex((word, index) =>
    isTar ? index === 0 && /^-?(?=\w*c)\w+f$/.test(literalOf(word)) : literalOf(word) === "-o",
  );
  const output = at < 0 ? undefined : words[at + 1];
  if (!output) return undefined;
  if (isTar)
    return output.parts.some((part) => part.kind === "pattern" && part.text.includes("*")) &&
      words.length > 2 &&
      !/\.t(?:ar|[gbx]z)/.test(spelt(output))
      ? `\`tar\` writes its archive over the first file that ${quote(script, output)} matches`
      : undefined;
  return /\.(?:c|cc|cpp|cxx)$/.test(spelt(output)) && !hasOption(node, /^-E$/)
    ? `the compiler writes its output over the source file ${quote(script, output)}`
    : undefined;
}

/** Whether the script makes, tests or uses the word as a directory anywhere. */
function isUsedAsDirectory(script: Script, target: ShellWord, value: Text): boolean {
  const names = [spelt(target), ...(holesOf(value).length === 0 ? [show(value)] : [])];
  const variables = variablesIn(target.parts).map(({ name }) => name);
  return [...positionsOf(script).keys()].some((node) => {
    const words = wordsIn(node).map(spelt);
    const takesDirectory = isAmong(nameOf(node), "mkdir cd pushd") || words.includes("-d") || node.kind === "test";
    const makesTemporary = nameOf(node) === "mktemp" && words.some((word) => /^-\w*d/.test(word));
    if (makesTemporary)
      return ancestorsOf(script, node).some((outer) => namesSetBy(outer).some((name) => variables.includes(name)));
    return words.some((word) => names.some((name) => word.startsWith(`${name}/`) || (takesDirectory && word === name)));
  });
}

function movedOntoOneName(script: Script, node: ShellSimple, fields: readonly Field[]): string | undefined {
  const { words } = node;
  const isSearch = isAmong(nameOf(node), "find xargs");
  const at = words.findIndex((word) => isAmong(literalOf(word), isSearch ? "mv cp" : "mv"));
  if (at < 0 || (!isSearch && nameOf(node) !== "mv")) return undefined;
  const args = words.slice(at + 1).filter((word) => literalOf(word) !== ";");
  const [source, target, another] = args.filter((word) => !literalOf(word).startsWith("-"));
  const keepsTarget = args.some((word) => /^-[a-z]*[nibt]|^--(?:no-clobber|inter|backup|target)/.test(spelt(word)));
  if (!source || !target || another || keepsTarget || !isOneFile(target)) return undefined;
  const isCopy = literalOf(words[at]) === "cp";
  if (isCopy && !/[^/]\.\w{2,4}$/.test(spelt(target))) return undefined;
  const value = fields.at(words.indexOf(target) - words.length)?.text ?? "";
  const isDirectory = LOOKS_LIKE_DIRECTORY.test(show(value)) || (show(value) === "*" && holesOf(value)[0]?.directory);
  const isSameMove = (other: ShellCommand): boolean =>
    nameOf(other) === "mv" &&
    operandsOf(other).length === 2 &&
    operandsOf(other).slice(1).map(spelt)[0] === spelt(target);
  const earlier = predecessorsOf(script, node).find(
    (other) => mentions(other, target) || !isAmong(nameOf(other), "echo printf mv cp rm touch chmod"),
  );
  const isSeveral = isSearch
    ? spelt(source) === "{}" && !spelt(target).includes("{}")
    : (earlier !== undefined && isSameMove(earlier)) || isRepeated(script, node, target, [source]);
  if (!isSeveral || isDirectory || isUsedAsDirectory(script, target, value)) return undefined;
  return `several files are ${isCopy ? "copied" : "moved"} onto ${quote(script, target)}, and unless that is a directory only the last is kept`;
}

/** `>` where `>>` was meant. A script that asks whether the file is there may be making the first one. */
function replacedByOneLine({ opened, shell }: Command, node: ShellSimple): string | undefined {
  const path = opened.find(({ operator, path: each }) => operator === ">" && SHARED_FILE.test(show(each)))?.path;
  const [target] = path === undefined || !isAmong(nameOf(node), "echo printf") ? [] : truncatedBy(node);
  if (!target || !/^(?:\$\{HOME\}|\$\{\w+\}$|\/etc|\/root)/.test(spelt(target))) return undefined;
  const isAsked = [...positionsOf(shell.code.script).keys()].some(
    (each) => (each.kind === "test" || isAmong(nameOf(each), "[ test cp mv")) && mentions(each, target),
  );
  return isAsked
    ? undefined
    : `all that ${quote(shell.code.script, target)} holds is replaced, since \`>\` does not append`;
}

type Loss<Node> = (script: Script, node: Node) => string | undefined;

/** For what follows from the script's text alone, and so is the same in every case. */
function oncePerCommand<Node extends ShellCommand>(find: Loss<Node>): Loss<Node> {
  const losses = new WeakMap<Node, string | undefined>();
  return (script, node) => (losses.has(node) ? losses : losses.set(node, find(script, node))).get(node);
}

const lossByRedirection = oncePerCommand((script, node) => {
  const outputs = truncatedBy(node);
  if (outputs.length === 0) return undefined;
  return (
    readAndTruncated(script, node, outputs) ??
    writtenTwice(script, node, outputs) ??
    emptiedAndRead(script, node, outputs)
  );
});

const lossByWords = oncePerCommand<ShellSimple>(
  (script, node) =>
    savedOverTheLast(script, node) ??
    (isAmong(nameOf(node), "cp mv") ? lostBeforeCopy(script, node) : undefined) ??
    (isAmong(nameOf(node), "tar cc gcc g++ c++ clang clang++") ? inputAsOutput(script, node) : undefined),
);

function lossByProgram(command: Command, node: ShellSimple, fields: readonly Field[]): string | undefined {
  const { script } = command.shell.code;
  return (
    (command.opened.length > 0
      ? (sameByValue(command, node, fields) ?? replacedByOneLine(command, node))
      : undefined) ??
    lossByWords(script, node) ??
    (fields.some(({ text }) => text === "mv" || text === "cp") ? movedOntoOneName(script, node, fields) : undefined)
  );
}

/** `fields` are the words of a simple command. */
export function noteOverwrite(command: Command, node: ShellCommand, fields: readonly Field[] = []): void {
  const { script } = command.shell.code;
  const has = (name: string): boolean => fields.some(({ text }) => text === name);
  const what =
    (command.opened.length > 0 || has("tee") ? lossByRedirection(script, node) : undefined) ??
    (node.kind === "simple" ? lossByProgram(command, node, fields) : undefined);
  if (what !== undefined)
    command.current.emit({ kind: "conduct", conduct: "loses-data", what, argv: fields.map(({ text }) => text) });
}
