// The values of names and words.
import {
  type Abstract,
  AUTO_BOUND,
  concatAll,
  mapHoles,
  Forwarded,
  type Global,
  Pattern,
  scriptText,
  slotsOf,
  type Span,
  type Text,
  UnknownList,
  type Word,
} from "../../language/mod.ts";
import { FOG } from "./cells.ts";
import { withKnowledge, withStep } from "./holes.ts";
import { platformText } from "./host_facts.ts";
import { applyOp } from "./op_calls.ts";
import type { Trial } from "./trial.ts";
import { bounded, lostText, textOf } from "./values.ts";
import { placeholderVariable } from "./variables.ts";
import { AbstractWorld } from "./world.ts";

/** The names that a word can see, other than auto-bound ones. */
export type Scope = (trial: Trial, name: string) => Abstract | undefined;

/** A top-level binding is filled where it is used, as it would have been at the start of the run. */
export function globalValue(trial: Trial, global: Global): Abstract {
  const { constants } = trial.walk;
  const earlier = constants.get(global) ?? trial.answers?.get(global);
  if (earlier !== undefined) {
    if (!constants.has(global)) trial.dependencies += 1;
    return earlier;
  }
  const scope: Scope = (_, name) => {
    const used = global.uses.get(name);
    return used && globalValue(trial, used);
  };
  const { atStart, dependencies } = trial;
  trial.atStart = true;
  const value =
    global.value.kind === "op" ? applyOp(trial, global.value, scope) : wordValue(trial, global.value, scope);
  trial.atStart = atStart;
  if (trial.dependencies === dependencies && !(value instanceof Pattern || value instanceof UnknownList))
    constants.set(global, value);
  else (trial.answers ??= new Map()).set(global, value);
  return value;
}

/** An argument, an assignment or a top-level binding. */
export function bindingOf(trial: Trial, name: string): Abstract | undefined {
  const { slots, program } = trial.walk;
  const slot = slots.binding(name);
  if (trial.read(FOG) !== undefined) return lostText({ id: `lost:${slot}`, span: trial.site.span });
  const value = trial.read(slot);
  if (value !== undefined) return withKnowledge(trial, value);
  const global = program.globals.get(name);
  return global && globalValue(trial, global);
}

function autoBound(trial: Trial, name: string): Abstract | undefined {
  // These two stay unknown in text; asking for them by name would try every system.
  if (name === "os" || name === "arch") return platformText(trial, name);
  return AUTO_BOUND.get(name)?.(new AbstractWorld(trial));
}

export function nameValue(trial: Trial, name: string, span: Span, scope: Scope = bindingOf): Abstract | undefined {
  trial.walk.namesRead.add(name);
  const value = scope(trial, name) ?? autoBound(trial, name);
  if (value !== undefined) trial.walk.settings.onValue?.(name, span, value);
  return value;
}

function placeholderValue(trial: Trial, { name, span }: { name: string; span: Span }, scope: Scope): Abstract {
  return nameValue(trial, name, span, scope) ?? placeholderVariable(trial, name, span);
}

/** A placeholder's text in a `shell` op, where forwarded words are quoted. */
function inScript(value: Abstract): Text {
  if (value instanceof Forwarded) return scriptText(value);
  return value instanceof UnknownList && value.forwarded ? spreadOf(value, { quotes: value.item }) : textOf(value);
}

function spreadOf(list: UnknownList, traits: { quotes?: Text } = {}): Text {
  return mapHoles(textOf(list), (hole) => ({ ...hole, ...traits, spread: true }));
}

export function wordValue(trial: Trial, word: Word, scope: Scope = bindingOf, isScript = false): Abstract {
  if (word.kind === "literal") return word.value;
  if (word.kind !== "interpolated") {
    const value =
      word.kind === "name"
        ? (nameValue(trial, word.name, word.span, scope) ?? word.name)
        : placeholderValue(trial, word, scope);
    return isScript ? inScript(value) : value;
  }
  const fill = isScript ? inScript : textOf;
  const texts = word.parts.map((part) =>
    typeof part === "string" ? part : fill(placeholderValue(trial, part, scope)),
  );
  const [only, second] = texts;
  return only !== undefined && second === undefined
    ? only
    : bounded(concatAll(texts), { id: `merged:${word.span.start}`, span: word.span });
}

export function wordText(trial: Trial, word: Word): Text {
  return textOf(wordValue(trial, word));
}

/** The argv slots that these words fill. A hole with `spread` is any number of them. */
export function wordSlots(trial: Trial, words: readonly Word[]): Text[] {
  const slots: Text[] = [];
  for (const word of words) {
    const value = wordValue(trial, word);
    if (typeof value === "string" || value instanceof Pattern) slots.push(value);
    else if (value instanceof UnknownList) slots.push(spreadOf(value));
    else for (const slot of slotsOf(value)) slots.push(slot);
  }
  return slots;
}

export function bind(trial: Trial, name: string, value: Abstract, note?: () => string): void {
  trial.write(trial.walk.slots.binding(name), note ? withStep(trial, value, note) : value);
}
