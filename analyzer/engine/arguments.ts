// Binding a callee's arguments: from the words of a call, or as unknowns where a run starts.
import {
  type Abstract,
  type Arg,
  bindArguments,
  bindPositionals,
  type Command,
  concat,
  convertArgument,
  countName,
  EMPTY_ARGUMENT,
  Forwarded,
  type Given,
  type Hole,
  holesOf,
  known,
  loneHole,
  mayBe,
  missingArgument,
  Pattern,
  PerchError,
  prefixOf,
  type Source,
  type Template,
  type Text,
  toText,
  UnknownList,
  type Value,
} from "../../language/mod.ts";
import { cellOf } from "./cells.ts";
import { derive, unknownsIn } from "./holes.ts";
import { withCell } from "./state.ts";
import type { Trial } from "./trial.ts";
import { mergeTexts, textOf } from "./values.ts";
import { bind, wordText } from "./words.ts";

export type Callee = Command | Template;

const BAD_CALL = { fault: "bad-call" } as const;

/** Every name that a call binds, and that is gone again afterwards. */
export function argumentNames(callee: Callee): string[] {
  const names = callee.args.map(({ name }) => name);
  for (const arg of callee.args) if (arg.rest) names.push(countName(arg));
  if (callee.kind !== "template" && callee.proxyArgs) names.push("proxy_args");
  if (callee.kind === "catch") names.push(callee.name);
  return names;
}

function finiteValues(callee: Callee, arg: Arg): Value[] | undefined {
  if (!arg.choices) return arg.type === "bool" ? [true, false] : undefined;
  return arg.choices.flatMap((choice) => {
    try {
      return [convertArgument(callee, arg, choice)];
    } catch (error) {
      if (error instanceof PerchError) return [];
      throw error;
    }
  });
}

function converted(trial: Trial, callee: Callee, arg: Arg, text: Text): Abstract {
  const whole = known(text);
  if (whole !== undefined) {
    const value = trial.guard(() => convertArgument(callee, arg, whole), {
      fault: arg.choices?.includes(whole) === false ? "bad-call" : "type",
    });
    return arg.type === "string" ? text : value;
  }
  if (arg.type === "string" && !arg.choices) return text;
  const hole = loneHole(text);
  const isNumber = !arg.choices && arg.type !== "bool" && hole?.alphabet === "number";
  // A computed number may have a fraction.
  if (!isNumber || (arg.type === "int" && !hole.constant)) {
    trial.mayFail("bad_argument", `${callee.name} may be given a value that "${arg.name}" cannot take`, {
      unknowns: unknownsIn(trial, text),
    });
  }
  const finite = finiteValues(callee, arg)?.filter((value) => arg.type === "bool" || mayBe(text, toText(value)));
  if (finite?.length === 0)
    trial.fail("bad_argument", `${callee.name}: "${arg.name}" is none of its choices`, BAD_CALL);
  return finite ? trial.oneOf(finite) : isNumber ? text : derive(trial, [text], { alphabet: "number" });
}

const isSpread = (word: Text): boolean => holesOf(word).some((hole) => hole.spread);

function listOf(trial: Trial, words: readonly Text[], forwarded: boolean): UnknownList {
  const items = words.map((word) => (isSpread(word) ? derive(trial, [word]) : word));
  return new UnknownList(mergeTexts(items, { id: trial.holeId(), span: trial.site.span }), forwarded);
}

function bindRest(trial: Trial, callee: Callee, arg: Arg, words: readonly Text[]): void {
  const items = words.map((word) => converted(trial, callee, arg, word));
  const values = items.filter((item): item is Value => !(item instanceof Pattern || item instanceof UnknownList));
  bind(trial, arg.name, values.length === items.length ? values : listOf(trial, items.map(textOf), false));
  bind(trial, countName(arg), words.some(isSpread) ? derive(trial, words, { alphabet: "number" }) : words.length);
}

/** Any value that the argument can take. At the start of a run it is `constant`. */
export function bindUnknown(
  trial: Trial,
  callee: Callee,
  arg: Arg,
  { origins, constant }: Pick<Hole, "origins" | "constant">,
  examples: readonly Text[] = [],
): void {
  const hole: Hole = {
    id: `argument:${arg.name}`,
    origins,
    alphabet: arg.type === "string" ? "any" : "number",
    constant,
  };
  const finite = finiteValues(callee, arg);
  if (arg.rest) {
    const site = { id: hole.id, span: arg.span };
    bind(
      trial,
      arg.name,
      new UnknownList(finite ? mergeTexts(finite.map(textOf), site) : concat({ ...hole, constant: false })),
    );
    bind(trial, countName(arg), concat({ ...hole, id: `${hole.id}#`, alphabet: "number" }));
  } else {
    const values: readonly Abstract[] = finite?.length
      ? [...finite, ...(arg.optional && arg.choices ? [EMPTY_ARGUMENT[arg.type]] : [])]
      : [concat(hole), ...examples];
    trial.state = withCell(trial.state, trial.walk.slots.binding(arg.name), cellOf(...values));
  }
}

export function fromOutside(
  source: Source,
  { name, span }: Pick<Arg, "name" | "span">,
): Pick<Hole, "origins" | "constant"> {
  return { origins: [{ source, name, span }], constant: true };
}

export function bindGiven(trial: Trial, callee: Callee, given: Given): void {
  const { arg } = given;
  const note = (): string => `passed to \`${callee.name}\` as \`${arg.name}\``;
  switch (given.kind) {
    case "word":
      return bind(trial, arg.name, converted(trial, callee, arg, given.word), note);
    case "default":
      if (arg.rest) return bindRest(trial, callee, arg, [wordText(trial, given.word)]);
      return bind(trial, arg.name, converted(trial, callee, arg, wordText(trial, given.word)), note);
    case "rest":
      return bindRest(trial, callee, arg, given.words);
    case "empty":
      return bind(trial, arg.name, given.value);
    case "missing":
      return trial.fail("bad_argument", missingArgument(callee, arg).message, BAD_CALL);
  }
}

export function bindForwarded(trial: Trial, words: readonly Text[]): void {
  const whole = words.filter((word) => typeof word === "string");
  bind(trial, "proxy_args", whole.length === words.length ? new Forwarded(whole) : listOf(trial, words, true));
}

/** Whether a word that is being taken for a positional may turn out to be a flag. */
function mayBeFlag(word: Text): boolean {
  const [first] = holesOf(word);
  return first !== undefined && !first.directory && first.alphabet !== "number" && /^(-[^=]*)?$/.test(prefixOf(word));
}

function match(callee: Callee, words: readonly Text[]): Given[] | PerchError {
  try {
    return callee.kind === "template" ? bindPositionals(callee, words) : bindArguments(callee, words);
  } catch (error) {
    if (error instanceof PerchError) return error;
    throw error;
  }
}

/** Binds every argument to anything that the words may have given it. */
export function bindLoosely(trial: Trial, callee: Callee, words: readonly Text[]): void {
  const origins = holesOf(derive(trial, words)).flatMap((hole) => hole.origins);
  for (const arg of callee.args) bindUnknown(trial, callee, arg, { origins });
}

export function bindWords(trial: Trial, callee: Callee, words: readonly Text[]): void {
  if (callee.kind !== "template" && callee.proxyArgs) return bindForwarded(trial, words);
  const givens = match(callee, words);
  const isShifty = (word: Text): boolean => isSpread(word) || (callee.kind !== "template" && mayBeFlag(word));
  const mayFail = (): void =>
    trial.mayFail("bad_argument", `${callee.name} may be given words that it does not take`, {
      unknowns: unknownsIn(trial, ...words),
    });
  const fits =
    !(givens instanceof PerchError) &&
    givens.every((given) => given.kind !== "missing" && !(given.kind === "word" && isSpread(given.word)));
  if (!fits && words.some(isShifty)) {
    mayFail();
    return bindLoosely(trial, callee, words);
  }
  if (givens instanceof PerchError) return trial.fail("bad_argument", givens.message, BAD_CALL);
  const positionals = givens.flatMap((given) =>
    given.kind === "rest" ? given.words : given.kind === "word" && given.arg.index !== undefined ? [given.word] : [],
  );
  const dashes = words.indexOf("--");
  const mayBeMisread = (word: Text, index: number): boolean =>
    (dashes < 0 || index < dashes) && mayBeFlag(word) && (prefixOf(word) !== "" || positionals.includes(word));
  if (callee.kind !== "template" && words.some(mayBeMisread)) {
    mayFail();
    // As a flag, a lone word can only set the argument that would otherwise be missing.
    const isForced = words.length === 1 && bindArguments(callee, []).some(({ kind }) => kind === "missing");
    if (trial.walk.settings.dataAsSyntax && !isForced && trial.either()) return bindLoosely(trial, callee, words);
  }
  for (const given of givens) bindGiven(trial, callee, given);
}
