// How a script may come to remove another tree than the one that it means. `destructive` and `data-loss` judge the places.
import {
  commandsOf,
  concat,
  type Hole,
  holesOf,
  known,
  loneHole,
  mapHoles,
  mayBeEmpty,
  type Origin,
  piecesOf,
  placeOf,
  placeText,
  type ShellCommand,
  type ShellSimple,
  type ShellVariable,
  show,
  type Text,
} from "../../../language/mod.ts";
import type { Location } from "../../domain/locations.ts";
import { isTrustMark, UNSEEN_CODE } from "../../domain/trust_marks.ts";
import { textOf } from "../../domain/values.ts";
import { decodeWords } from "../../domain/word_lists.ts";
import { isAnchored } from "../../models/programs/mod.ts";
import { AFTER_FAILURE, isAfterFailure } from "../../models/programs/origins.ts";
import type { Accident, WipeFact } from "../../program_facts.ts";
import { isAmong } from "../../models/programs/words.ts";
import { load } from "../../solver/joins.ts";
import type { Command } from "../command.ts";
import { maySplit } from "../comparisons.ts";
import type { Field } from "../fields.ts";
import { failedCdAt, optionAt, variableAt } from "../locations.ts";
import {
  hasOption,
  likelyMeant,
  nameOf,
  operandsOf,
  positionsOf,
  settersOf,
  spellingOf,
  variablesIn,
} from "./syntax.ts";

/** Their output is a path, which may hold a blank. */
const PRINTS_PATHS = "pwd dirname basename realpath readlink find ls";

/** A variable that the command's words name, with its value in this case. */
interface Use {
  readonly part: ShellVariable;
  readonly value: Text | undefined;
}

const isInput = ({ source, name }: Origin): boolean => source === "program" && name.includes("reads from its input");

/** Whether a shell option is on, without splitting the case. */
const isOn = (command: Command, option: string): boolean =>
  command.current.peek(optionAt(command, option)) !== undefined;

function positionalOf(command: Command, name: string): Text | undefined {
  const all = /^(?:[1-9]|\*)$/.test(name) ? command.current.peek(variableAt(command, "@")) : undefined;
  if (all === undefined) return undefined;
  return name === "*" ? textOf(all) : (decodeWords(textOf(all))[Number(name) - 1] ?? "");
}

function usesIn(command: Command, { words }: ShellSimple): Use[] {
  return variablesIn(words.flatMap(({ parts }) => parts)).map((part) => {
    const value = command.current.peek(variableAt(command, part.name)) ?? positionalOf(command, part.name);
    return { part, value: value === undefined ? undefined : value === false ? "" : textOf(value) };
  });
}

/** Whether the script has stopped by now if it was given no arguments. */
function hasCountedArguments(command: Command): boolean {
  const { current, shell, analysis } = command;
  const count = shell.inFunction ? undefined : load(analysis, current.state, variableAt(command, "#"));
  if (!count) return /\$\{?#[^\w]/.test(shell.code.script.source);
  return count.alternatives.every((each) => each !== "0" && loneHole(textOf(each))?.not?.includes("0") !== false);
}

/** Whether the program's output went into a bare assignment whose failure stops the script or is handled. */
function isStatusChecked(command: Command, { span }: Origin): boolean {
  const { script, file } = command.shell.code;
  if (span.file !== file) return false;
  const positions = positionsOf(script);
  const inner = [...positions].findLast(([{ start }]) => start === span.start)?.[1];
  const assignment = inner?.parent?.kind === "simple" && inner.parent.words.length === 0 ? inner.parent : undefined;
  const outer = assignment && positions.get(assignment);
  if (!inner || !outer || (inner.pipeline.stages.length > 1 && !isOn(command, "pipefail"))) return false;
  const [next] = outer.statement.rest;
  if (next) return !next.pipeline.stages.some((stage) => isAmong(nameOf(stage), "true : echo printf"));
  const { parent, list } = outer;
  return isOn(command, "errexit") || (parent?.kind === "if" && parent.arms.some((arm) => arm.condition === list));
}

/** `set -u` does not stop `${name:-}`. */
function isRequired(command: Command, name: string): boolean {
  return isOn(command, "nounset") && !new RegExp(`\\$\\{${name}:?-["']*\\}`).test(command.shell.code.script.source);
}

function mayBeMissing(command: Command, origin: Origin): boolean {
  const { source, name } = origin;
  if (source === "env") return !/^\w+$/.test(name) || !isRequired(command, name);
  if (source === "argument" && name === "$@") return !isRequired(command, "\\d") && !hasCountedArguments(command);
  return name !== UNSEEN_CODE && (isInput(origin) || !isStatusChecked(command, origin));
}

function emptinessOf(command: Command, origin: Origin): string | undefined {
  const { source, name } = origin;
  if (source === "argument" && name === "$@") return "an argument is not given";
  if (isInput(origin)) return "the line that it reads is empty";
  if (source === "program" && !name.includes(" ")) return `\`${name}\` fails or prints nothing`;
  if (source === "host" && name === "shell") return "a command fails or prints nothing";
  if (source !== "env") return undefined;
  const setters = settersOf(command.shell.code.script);
  const meant = setters.has(name) ? undefined : likelyMeant(name, setters.keys());
  return `the variable ${name} is empty or unset${meant === undefined ? "" : ` (the script sets \`${meant}\`)`}`;
}

function ifEmpty(command: Command, { path: given, place }: WipeFact, fields: readonly Field[]): Accident[] {
  // After `cd "$HOME/$name"`, the part that may be empty is in the working directory.
  const [start = ""] = piecesOf(placeText(place));
  const isAfterCd = known(given)?.startsWith("/") === false && (typeof start === "string" || start.id === "home_dir");
  const path = isAfterCd ? placeText(place) : given;
  // `find` is described as removing `DIRECTORY/*`, but an empty word is an error to it, and no word is `.`.
  const root = fields.find(({ text }) => mayBeEmpty(text) && holesOf(text)[0]?.id === holesOf(path)[0]?.id);
  const isSearch = root !== undefined && fields.some(({ text }) => text === "find");
  const originOf = (hole: Hole): Origin | undefined => {
    const missing = mayBeEmpty(concat(hole)) ? hole.origins.filter((origin) => mayBeMissing(command, origin)) : [];
    return missing.find((origin) => !isTrustMark(origin)) ?? missing[0];
  };
  const origin = holesOf(path).map(originOf).find(Boolean);
  const emptied = mapHoles(path, (hole) => (originOf(hole) ? "" : hole));
  if (origin && !isSearch && /^(?:\.\/)?\*$/.test(known(emptied) ?? ""))
    return [{ kind: "elsewhere", cause: emptinessOf(command, origin), origin }];
  if (!origin || !isAnchored(emptied) || (isSearch && !root.vanishes)) return [];
  const cause = emptinessOf(command, origin);
  if (isSearch) return known(emptied) === "/*" ? [{ kind: "elsewhere", cause, origin }] : [];
  return [{ kind: "empty", cause, origin, place: placeOf(emptied, place.style) }];
}

/** In this case a variable is empty, so the path already shows what comes of that. */
function asEmpty({ path, place }: WipeFact, uses: readonly Use[]): Accident[] {
  const empty = uses.find(({ part, value }) => value !== undefined && known(value) === "" && !part.operator);
  const failed = [path, empty?.value ?? ""].find(isAfterFailure);
  const mark = typeof failed === "object" ? failed.marks.find(({ name }) => name.startsWith(AFTER_FAILURE)) : undefined;
  if (mark) return [{ kind: "empty", cause: `\`${mark.name.slice(AFTER_FAILURE.length)}\` fails`, place }];
  return empty ? [{ kind: "empty", cause: `\`$${empty.part.name}\` is empty`, place }] : [];
}

function mayHoldBlank({ source, name }: Origin): boolean {
  // A name in the plural is a list, which is meant to split.
  if (source === "env") return !/(?:S|LIST)$/i.test(name);
  return source === "program" && isAmong(name, PRINTS_PATHS);
}

function ifSplit(command: Command, { path }: WipeFact, fields: readonly Field[], uses: readonly Use[]): Accident[] {
  const unquoted = uses.filter(({ part }) => !part.quoted);
  const isOfPath = (hole: Hole): boolean => holesOf(path).some(({ id }) => id === hole.id);
  for (const { part, value = "" } of unquoted) {
    const isOnePath = isAnchored(value) && /^\S+(?: [^\s/*-]\S*)+$/.test(show(value));
    if (isOnePath && show(value).startsWith(`${show(path)} `))
      return [{ kind: "split", cause: `\`$${part.name}\` has no quotes and splits at its blank` }];
  }
  const holes = unquoted.flatMap(({ part, value }) => {
    const inherited = fields.flatMap(({ text }) => holesOf(text)).filter(({ id }) => id === `env:${part.name}`);
    const own = value === undefined ? inherited : holesOf(value);
    const isList =
      value !== undefined && piecesOf(value).some((piece) => typeof piece === "string" && /\s/.test(piece));
    return isList ? [] : own.filter(isOfPath).map((hole) => ({ hole, name: part.name }));
  });
  const isSplitting =
    fields.some(({ splits }) => splits) &&
    known(textOf(command.current.peek(variableAt(command, "IFS")) ?? " "))?.includes(" ");
  for (const { hole, name } of holes) {
    const cause = `\`$${name}\`, which has no quotes, holds a blank`;
    if (hole.directory && isAmong(hole.id, "cwd script_dir")) return [{ kind: "split", cause }];
    if (!isSplitting || !maySplit(concat(hole))) continue;
    const typed = hole.origins.find((origin) => origin.source === "argument" || isInput(origin));
    const origin = typed ?? hole.origins.find(mayHoldBlank);
    if (origin || hole.entry) return [{ kind: typed ? "split-input" : "split", cause, origin }];
  }
  return [];
}

/** Output that is split on its way into the command, by the shell or by `xargs`. */
function ifOutputSplits({ shell }: Command, node: ShellSimple): Accident[] {
  const stages = positionsOf(shell.code.script).get(node)?.pipeline.stages ?? [];
  const isPiped = nameOf(node) === "xargs" && !hasOption(node, /^-\w*[0dIi]|^--(?:null|delimiter|replace)/);
  const substituted = node.words
    .flatMap(({ parts }) => parts)
    .flatMap((part) => (part.kind === "substitution" && !part.quoted ? commandsOf(part.body) : []));
  const name = (isPiped ? stages : substituted).map(nameOf).find((each) => isAmong(each, PRINTS_PATHS));
  const cause = `a path that \`${name}\` prints holds a blank`;
  return name === undefined ? [] : [{ kind: isPiped ? "split-by-xargs" : "split", cause }];
}

/** Whether the path is one of the names that an `ls` without operands has printed. */
function isListed({ shell }: Command, path: Text): boolean {
  const { script, file } = shell.code;
  const starts = (loneHole(path)?.origins ?? []).flatMap(({ name, span }) =>
    name === "ls" && span.file === file ? span.start : [],
  );
  const isWhole = (node: ShellCommand): boolean =>
    operandsOf(node).every(({ parts }) => /^(?:\.\/?|\*\/?)$/.test(spellingOf(parts))) &&
    !positionsOf(script)
      .get(node)
      ?.pipeline.stages.some((stage) => nameOf(stage).endsWith("grep") && !hasOption(stage, /^-\w*v/));
  return (
    starts.length > 0 && [...positionsOf(script).keys()].some((node) => starts.includes(node.start) && isWhole(node))
  );
}

/** Whether a variable has held the working directory since before the `cd`, so that its failure changes nothing. */
function isKeptFromBefore(command: Command, uses: readonly Use[]): boolean {
  const versionAt = (location: Location): number =>
    load(command.analysis, command.current.state, location)?.version ?? 0;
  return uses.some(
    ({ part, value = "" }) =>
      holesOf(value)[0]?.id === "cwd" && versionAt(variableAt(command, part.name)) < versionAt(failedCdAt(command)),
  );
}

function ifCdFails(command: Command, { path, place }: WipeFact, uses: readonly Use[]): Accident[] {
  const [first = ""] = piecesOf(path);
  const isRelative =
    typeof first === "string" ? !first.startsWith("/") : first.id === "cwd" && !isKeptFromBefore(command, uses);
  const isAll = isListed(command, path);
  const cd = isRelative || isAll ? command.current.read(failedCdAt(command)) : undefined;
  if (cd === undefined) return [];
  return [{ kind: "failed-cd", cause: `${show(textOf(cd))} fails`, ...(!isAll && { place }) }];
}

/** `rm -r "$dir"/ *` */
function ifBlankIsStray({ words }: ShellSimple, { path }: WipeFact): Accident[] {
  const spelt = words.map(({ parts }) => spellingOf(parts));
  const isStray =
    known(path) === "*" &&
    spelt.some((word, at) => word === "*" && /.[/._-]$/.test(spelt[at - 1] ?? "") && !spelt[at - 1]?.startsWith("-"));
  return isStray ? [{ kind: "stray-blank", cause: "the blank before `*` stays" }] : [];
}

export function explainRemoval(command: Command, node: ShellSimple, fields: readonly Field[], fact: WipeFact): void {
  const uses = usesIn(command, node);
  fact.accidents = [
    ...ifCdFails(command, fact, uses),
    ...ifBlankIsStray(node, fact),
    ...asEmpty(fact, uses),
    ...ifEmpty(command, fact, fields),
    ...(fact.verb.endsWith("removes")
      ? [...ifSplit(command, fact, fields, uses), ...ifOutputSplits(command, node)]
      : []),
  ];
}
