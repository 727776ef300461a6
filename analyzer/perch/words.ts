// The values of names and words.
import {
  type Abstract,
  AUTO_BOUND,
  concatAll,
  Forwarded,
  type Global,
  globalsAt,
  type Hole,
  holesOf,
  isLost,
  isWord,
  lostValueError,
  mapHoles,
  type OpCall,
  Pattern,
  scriptText,
  slotsOf,
  type Span,
  type Text,
  UnknownList,
  withCmdQuotes,
  type Word,
} from "../../language/mod.ts";
import { HAVOC } from "../domain/locations.ts";
import { bounded, isOversized, knownLength, lostText, textOf } from "../domain/values.ts";
import { isKnownWindows, platformText } from "../host/host_facts.ts";
import { OpContext } from "../models/op_context.ts";
import type { Case } from "../solver/case.ts";
import { mayOutgrowMemory, withAssumptions, withStep } from "../solver/holes.ts";
import { MAX_TEXT_LENGTH } from "../solver/limits.ts";
import { applyOp } from "./op_calls.ts";
import { placeholderVariable } from "./placeholders.ts";
import { atTopLevel, computedValue, overrideOf, workedOutValue } from "./top_level.ts";

/** The names that a word at this place can see, other than auto-bound ones. */
export type NameScope = (current: Case, name: string, span: Span) => Abstract | undefined;

/** An unknown part names the statement that has asked for it, unless it is only what was cut from too long a text. */
function isSameEverywhere(value: Abstract): boolean {
  if (value instanceof UnknownList) return false;
  return !(value instanceof Pattern) || (value.marks.length === 0 && holesOf(value).every(isOnlyLost));
}

const isOnlyLost = ({ origins }: Hole): boolean => origins.length > 0 && origins.every(isLost);

/** A top-level binding is filled where it is used, as it would have been at the start of the run. */
export function globalValue(current: Case, global: Global): Abstract {
  const { constants } = current.analysis.perch;
  const earlier = constants.get(global) ?? current.answers?.get(global);
  if (earlier !== undefined) {
    if (constants.has(global)) return earlier;
    current.dependencies += 1;
    return withAssumptions(current, earlier);
  }
  if (global.computation) return computedValue(current, global);
  const scope: NameScope = (_, name) => {
    const used = global.uses.get(name);
    return used && globalValue(current, used);
  };
  const { dependencies } = current;
  const own = (): Abstract =>
    atTopLevel(current, global.span.file, () =>
      isWord(global.value) ? wordValue(current, global.value, scope) : applyOp(current, global.value as OpCall, scope),
    );
  const value = overrideOf(current, global, own) ?? own();
  if (current.dependencies === dependencies && isSameEverywhere(value)) constants.set(global, value);
  else (current.answers ??= new Map()).set(global, value);
  return value;
}

/** Looks a name up among the top-level bindings alone. */
export const topLevelName: NameScope = (current, name, span) => {
  const global = globalsAt(current.analysis.program, span).get(name);
  return global && globalValue(current, global);
};

/** An argument, an assignment or a top-level binding. Without a place, it is as a program would be given it. */
export function bindingOf(current: Case, name: string, span?: Span): Abstract | undefined {
  const { locations, program } = current.analysis;
  const location = locations.binding(name);
  if (locations.mayHoldAnyName && current.read(HAVOC) !== undefined)
    return lostText({ id: `lost:${location.id}`, span: current.site.span });
  const value = current.read(location);
  if (value !== undefined) return withAssumptions(current, value);
  const global = globalsAt(program, span ?? current.site.script?.statement ?? current.site.span).get(name);
  if (global?.computation && !span) return workedOutValue(current, global);
  return global && globalValue(current, global);
}

function autoBound(current: Case, name: string): Abstract | undefined {
  // These two stay unknown in text; asking for them by name would try every system.
  if (name === "os" || name === "arch") return platformText(current, name);
  return AUTO_BOUND.get(name)?.(new OpContext(current));
}

export function nameValue(current: Case, name: string, span: Span, scope: NameScope = bindingOf): Abstract | undefined {
  current.analysis.perch.namesRead.add(name);
  if (current.analysis.program.lostReads.has(span))
    current.failAndRecover("unresolved_var", lostValueError(name, span).message, { span });
  const value = scope(current, name, span) ?? autoBound(current, name);
  if (value !== undefined) current.analysis.settings.onValue?.(name, span, value);
  return value;
}

function unboundName(current: Case, { name, span, mustBeBound }: Word & { kind: "name" }): Abstract {
  if (mustBeBound) current.fail("unresolved_var", `${name} is not bound`, { span, name, fault: "unresolved-name" });
  return name;
}

function placeholderValue(current: Case, { name, span }: { name: string; span: Span }, scope: NameScope): Abstract {
  return nameValue(current, name, span, scope) ?? placeholderVariable(current, name, span);
}

/** A placeholder's text in a `shell` op, where forwarded words are quoted. */
function inPosixScript(value: Abstract): Text {
  if (value instanceof Forwarded) return scriptText(value);
  return value instanceof UnknownList && value.forwarded ? spreadOf(value, { quotes: value.item }) : textOf(value);
}

function inScript(current: Case, value: Abstract): Text {
  const text = inPosixScript(value);
  // A line break cannot be quoted for cmd, and no script that holds one is followed.
  return typeof text === "string" && isKnownWindows(current) && !/[\r\n]/.test(text) ? withCmdQuotes(text) : text;
}

function spreadOf(list: UnknownList, traits: { quotes?: Text } = {}): Text {
  return mapHoles(textOf(list), (hole) => ({ ...hole, ...traits, spread: true }));
}

export function wordValue(current: Case, word: Word, scope: NameScope = bindingOf, isScript = false): Abstract {
  if (word.kind === "literal") return word.value;
  if (word.kind === "interpolated") return filledText(current, word, scope, isScript);
  const value =
    word.kind === "name"
      ? (nameValue(current, word.name, word.span, scope) ?? unboundName(current, word))
      : placeholderValue(current, word, scope);
  return isScript ? inScript(current, value) : value;
}

function filledText(current: Case, word: Word & { kind: "interpolated" }, scope: NameScope, isScript: boolean): Text {
  const texts = word.parts.map((part) => {
    if (typeof part === "string") return part;
    const value = placeholderValue(current, part, scope);
    return isScript ? inScript(current, value) : textOf(value);
  });
  if (texts.length === 1) return texts[0] as Text;
  const text = concatAll(texts);
  if (!isOversized(text)) return text;
  if (knownLength(text) > MAX_TEXT_LENGTH) mayOutgrowMemory(current);
  return bounded(text, { id: `merged:${word.span.start}`, span: word.span });
}

export function wordText(current: Case, word: Word): Text {
  return textOf(wordValue(current, word));
}

/** The argv slots that these words fill. A hole with `spread` is any number of them. */
export function argvOfWords(current: Case, words: readonly Word[]): Text[] {
  const argv: Text[] = [];
  for (let at = 0; at < words.length; at += 1) {
    const value = wordValue(current, words[at] as Word);
    if (typeof value === "string" || value instanceof Pattern) argv.push(value);
    else if (value instanceof UnknownList) argv.push(...(value.items ?? [spreadOf(value)]));
    else for (const item of slotsOf(value)) argv.push(item);
  }
  return argv;
}

export function bind(current: Case, name: string, value: Abstract, note?: () => string): void {
  current.write(current.analysis.locations.binding(name), note ? withStep(current, value, note) : value);
}
