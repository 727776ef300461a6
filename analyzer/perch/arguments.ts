// Binding a callee's arguments: from the words of a call, or as unknowns where a run starts.
import {
  type Abstract,
  type Arg,
  bindArguments,
  bindPositionals,
  concat,
  convertArgument,
  countName,
  EMPTY_ARGUMENT,
  Forwarded,
  forwardedWords,
  type Given,
  type Hole,
  holesOf,
  isString,
  known,
  loneHole,
  mayBe,
  missingArgument,
  Pattern,
  PerchError,
  prefixOf,
  type Source,
  type Text,
  toText,
  UnknownList,
  type Value,
} from "../../language/mod.ts";
import { withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { mergeTexts, textOf } from "../domain/values.ts";
import type { Callee } from "../facts.ts";
import type { Case } from "../solver/case.ts";
import { derive, unknownsIn } from "../solver/holes.ts";
import { bind, wordText } from "./words.ts";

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

function converted(current: Case, callee: Callee, arg: Arg, text: Text): Abstract {
  const whole = known(text);
  if (whole !== undefined) {
    const value = current.guard(() => convertArgument(callee, arg, whole), {
      fault: arg.choices?.includes(whole) === false ? "bad-call" : "type",
    });
    return arg.type === "string" ? text : value;
  }
  if (arg.type === "string" && !arg.choices) return text;
  const hole = loneHole(text);
  const isNumber = !arg.choices && arg.type !== "bool" && hole?.alphabet === "number";
  // A computed number may have a fraction.
  if (!isNumber || (arg.type === "int" && !hole.constant)) {
    current.mayFail("bad_argument", `${callee.name} may be given a value that "${arg.name}" cannot take`, {
      unknowns: unknownsIn(current, text),
    });
  }
  const finite = finiteValues(callee, arg)?.filter((value) => arg.type === "bool" || mayBe(text, toText(value)));
  if (finite?.length === 0)
    current.fail("bad_argument", `${callee.name}: "${arg.name}" is none of its choices`, BAD_CALL);
  return finite ? current.oneOf(finite) : isNumber ? text : derive(current, [text], { alphabet: "number" });
}

const isSpread = (word: Text): boolean => holesOf(word).some((hole) => hole.spread);

function listOf(current: Case, words: readonly Text[], forwarded: boolean): UnknownList {
  const items = words.map((word) => (isSpread(word) ? derive(current, [word]) : word));
  return new UnknownList(mergeTexts(items, { id: current.holeId(), span: current.site.span }), forwarded);
}

function bindRest(current: Case, callee: Callee, arg: Arg, words: readonly Text[]): void {
  const items = words.map((word) => converted(current, callee, arg, word));
  const values = items.filter((item): item is Value => !(item instanceof Pattern || item instanceof UnknownList));
  bind(current, arg.name, values.length === items.length ? values : listOf(current, items.map(textOf), false));
  bind(current, countName(arg), words.some(isSpread) ? derive(current, words, { alphabet: "number" }) : words.length);
}

/** Any value that the argument can take. At the start of a run it is `constant`. */
export function bindUnknown(
  current: Case,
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
      current,
      arg.name,
      new UnknownList(finite ? mergeTexts(finite.map(textOf), site) : concat({ ...hole, constant: false })),
    );
    bind(current, countName(arg), concat({ ...hole, id: `${hole.id}#`, alphabet: "number" }));
  } else {
    const values: readonly Abstract[] = finite?.length
      ? [...finite, ...(arg.optional && arg.choices ? [EMPTY_ARGUMENT[arg.type]] : [])]
      : [concat(hole), ...examples];
    current.state = withValue(current.state, current.analysis.locations.binding(arg.name), abstractValue(...values));
  }
}

export function fromOutside(
  source: Source,
  { name, span }: Pick<Arg, "name" | "span">,
): Pick<Hole, "origins" | "constant"> {
  return { origins: [{ source, name, span }], constant: true };
}

export function bindGiven(current: Case, callee: Callee, given: Given): void {
  const { arg } = given;
  const note = (): string => `passed to \`${callee.name}\` as \`${arg.name}\``;
  switch (given.kind) {
    case "word":
      return bind(current, arg.name, converted(current, callee, arg, given.word), note);
    case "default":
      if (arg.rest) return bindRest(current, callee, arg, [wordText(current, given.word)]);
      return bind(current, arg.name, converted(current, callee, arg, wordText(current, given.word)), note);
    case "rest":
      return bindRest(current, callee, arg, given.words);
    case "empty":
      return bind(current, arg.name, given.value);
    case "missing":
      return current.fail("bad_argument", missingArgument(callee, arg).message, BAD_CALL);
  }
}

export function bindForwarded(current: Case, words: readonly Text[]): void {
  const whole = words.filter((word) => typeof word === "string");
  bind(current, "proxy_args", whole.length === words.length ? new Forwarded(whole) : listOf(current, words, true));
}

/** Whether a word that is being taken for a positional may turn out to be a flag. */
function mayBeFlag(word: Text): boolean {
  const [first] = holesOf(word);
  return first !== undefined && !first.directory && first.alphabet !== "number" && /^(-[^=]*)?$/.test(prefixOf(word));
}

/**
 * Notes that unknown text here might be read as syntax, and says whether this analysis should follow that reading too.
 */
export function takesDataAsSyntax({ analysis }: Case): boolean {
  analysis.perch.ambiguous.add(analysis.frame.activation);
  return analysis.settings.dataAsSyntax === true;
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
export function bindLoosely(current: Case, callee: Callee, words: readonly Text[]): void {
  const origins = holesOf(derive(current, words)).flatMap((hole) => hole.origins);
  for (const arg of callee.args) bindUnknown(current, callee, arg, { origins });
}

const isMissing = ({ kind }: Given): boolean => kind === "missing";

export function bindWords(current: Case, callee: Callee, words: readonly Text[]): void {
  if (callee.kind !== "template" && callee.proxyArgs) return bindForwarded(current, forwardedWords(callee, words));
  const givens = match(callee, words);
  if (!(givens instanceof PerchError) && words.every(isString) && !givens.some(isMissing))
    return givens.forEach((given) => bindGiven(current, callee, given));
  const isShifty = (word: Text): boolean => isSpread(word) || (callee.kind !== "template" && mayBeFlag(word));
  const mayFail = (): void =>
    current.mayFail("bad_argument", `${callee.name} may be given words that it does not take`, {
      unknowns: unknownsIn(current, ...words),
    });
  const fits =
    !(givens instanceof PerchError) &&
    givens.every((given) => given.kind !== "missing" && !(given.kind === "word" && isSpread(given.word)));
  if (!fits && words.some(isShifty)) {
    mayFail();
    return bindLoosely(current, callee, words);
  }
  if (givens instanceof PerchError) return current.fail("bad_argument", givens.message, BAD_CALL);
  const positionals = givens.flatMap((given) =>
    given.kind === "rest" ? given.words : given.kind === "word" && given.arg.index !== undefined ? [given.word] : [],
  );
  const dashes = words.indexOf("--");
  const mayBeMisread = (word: Text, index: number): boolean =>
    (dashes < 0 || index < dashes) && mayBeFlag(word) && (prefixOf(word) !== "" || positionals.includes(word));
  if (callee.kind !== "template" && words.some(mayBeMisread)) {
    mayFail();
    // As a flag, a lone word can only set the argument that would otherwise be missing.
    const isForced = words.length === 1 && bindArguments(callee, []).some(isMissing);
    if (!isForced && takesDataAsSyntax(current) && current.either()) return bindLoosely(current, callee, words);
  }
  for (const given of givens) bindGiven(current, callee, given);
}
