// The words of a command that name the files that it reads and replaces. They are compared as they are spelt, so that
// this also holds for a path that is not known.
import { isShellBuiltin, type Script, type ShellCommand, type ShellWord } from "../../../language/mod.ts";
import { isWellKnownProgram } from "../../models/programs/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { pathUsesOf } from "./path_uses.ts";
import {
  argvOf,
  hasOption,
  literalOf,
  nameOf,
  namesSetBy,
  operandsOf,
  positionsOf,
  spellingOf,
  variablesIn,
  withInner,
  wordsIn,
} from "./syntax.ts";

export const READS_OPERANDS = `cat tac sort uniq cut head tail paste join comm column fmt fold nl rev expand shuf iconv base64 gzip
  gunzip zcat xmllint openssl python python3 dos2unix`;
/** Their first operand is a program or a pattern. */
export const READS_LATER_OPERANDS = "sed awk gawk grep egrep fgrep jq yq perl";
export const NO_FILE = /^\/(?:dev|proc|sys)\/|^$/;

export const spelt = ({ parts }: ShellWord): string => spellingOf(parts).replace(/^\.\//, "");
export const isOneFile = (word: ShellWord): boolean => !NO_FILE.test(spelt(word)) && !spelt(word).includes("$(");

/** A word after an option may name where the output goes, or what to leave out. */
function givenToUnknownProgram(node: ShellCommand): ShellWord[] {
  const [name, words] = [nameOf(node), argvOf(node)];
  if (name === "" || isWellKnownProgram(name) || isShellBuiltin(name)) return [];
  return words.filter((_, at) => at > 0 && !/^-(?![if]$|-?(?:in|input|file)$)/.test(literalOf(words[at - 1])));
}

export function inputsOf(node: ShellCommand): ShellWord[] {
  const name = nameOf(node);
  const skipped = isAmong(name, READS_OPERANDS) ? 0 : isAmong(name, READS_LATER_OPERANDS) ? 1 : Infinity;
  const opened = node.redirections.filter(({ operator }) => operator === "<").map(({ target }) => target);
  return [...operandsOf(node).slice(skipped), ...givenToUnknownProgram(node), ...opened];
}

export function truncatedBy(node: ShellCommand): ShellWord[] {
  const opened = node.redirections.filter(({ operator }) => isAmong(operator, "> >| &>")).map(({ target }) => target);
  const isTee = node.kind === "simple" && nameOf(node) === "tee" && !hasOption(node, /^-\w*a|^--append/);
  return [...opened, ...(isTee ? operandsOf(node) : [])].filter(isOneFile);
}

export const mentions = (node: ShellCommand, word: ShellWord): boolean =>
  wordsIn(node).some((other) => other !== word && spelt(other).includes(spelt(word)));

/** How far back a line is compared with earlier ones. */
const MAX_PREDECESSORS = 30;

/** The commands before this one in its list that are sure to have run, nearest first, up to any other statement. */
export function predecessorsOf(script: Script, node: ShellCommand): ShellCommand[] {
  const position = positionsOf(script).get(node);
  if (!position || position.statement.first !== position.pipeline) return [];
  const at = position.list.indexOf(position.statement);
  const before = position.list.slice(Math.max(at - MAX_PREDECESSORS, 0), at);
  const start = before.findLastIndex(({ first, rest }) => rest.length > 0 || first.stages.at(-1)?.kind !== "simple");
  return before
    .slice(start + 1)
    .flatMap(({ first }) => first.stages.slice(-1))
    .toReversed();
}

/** Whether the command, with the rest of its pipeline, surely leaves the file alone and its name the same. */
function ignores(script: Script, node: ShellCommand, file: ShellWord): boolean {
  const names = variablesIn(file.parts).map(({ name }) => (/^\d/.test(name) ? "@" : name));
  // After a `sleep`, another process has had time to look at it.
  return (positionsOf(script).get(node)?.pipeline.stages ?? [])
    .flatMap(withInner)
    .every(
      (each) =>
        pathUsesOf(each).isWhole &&
        !isAmong(nameOf(each), "cd pushd sleep read") &&
        !mentions(each, file) &&
        !namesSetBy(each).some((name) => names.includes(name)) &&
        !pathUsesOf(each).uses.some(
          ({ word, leaves }) =>
            word.parts.some(({ kind }) => kind === "pattern") ||
            (!leaves && word.parts.some(({ kind }) => kind !== "literal")),
        ),
    );
}

/** The nearest command before this one that may have done something with the file. */
export function lastUserOf(script: Script, node: ShellCommand, file: ShellWord): ShellCommand | undefined {
  return predecessorsOf(script, node).find((each) => !ignores(script, each, file));
}

/** The file that a copy or a download is saved as. */
export function savedBy(node: ShellCommand): ShellWord | undefined {
  const [name, words] = [nameOf(node), argvOf(node).slice(1)];
  if (!isAmong(name, "cp curl wget") || (name === "cp" && hasOption(node, /^-[a-z]*[nibtru]$/i))) return undefined;
  const option = words.findIndex((word) => (name === "curl" ? /^-[a-zA-Z]*o$/ : /^-[a-zA-Z]*O$/).test(literalOf(word)));
  const target = name === "cp" ? words.at(-1) : option < 0 ? undefined : words[option + 1];
  return target && isOneFile(target) && /[^/]\.\w{2,4}$/.test(spelt(target)) ? target : undefined;
}
