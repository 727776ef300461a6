// Blocks that change something for their body and put it back afterwards.
import {
  blockDuration,
  CAPABILITIES,
  type Capability,
  known,
  parseEnvSettings,
  passesEnv,
  piecesOf,
  placeText,
  type Sandbox,
  sandboxRestriction,
  type Text,
  type Timeout,
  type WithCwd,
  type WithEnv,
  type WithHeader,
  type Word,
} from "../../language/mod.ts";
import { CLOCK, CWD, type Location } from "../domain/locations.ts";
import { restore, type State } from "../domain/state.ts";
import { mergeTexts } from "../domain/values.ts";
import { expect, locate } from "../host/files.ts";
import { setVariable, variableLocation } from "../host/variables.ts";
import { now } from "../models/clock.ts";
import { gate } from "../models/gate.ts";
import type { Case, CaseSite } from "../solver/case.ts";
import { type CaseSplit, joinCases, splitCases } from "../solver/case_splitting.ts";
import { addCompletion, andThen, type Completion, goOn, mapStates, type Raised } from "../solver/completion.ts";
import { type Context, type Deadline, lasting, within } from "../solver/context.ts";
import { derive, unknownsIn } from "../solver/holes.ts";
import { takesDataAsSyntax } from "./arguments.ts";
import { mayFailSomehow, step } from "./expressions.ts";
import { evaluateBlock } from "./statements.ts";
import { wordText } from "./words.ts";

const siteOf = ({ span, kind }: { span: CaseSite["span"]; kind: string }): CaseSite => ({ span, op: kind });

/** A block's word as the language reads it; `undefined` if the word is unknown. */
export function blockSetting<T>(current: Case, word: Word, read: (text: string) => T): T | undefined {
  const text = wordText(current, word);
  const whole = known(text);
  if (whole !== undefined) return current.guard(() => read(whole), { fault: "bad-literal", span: word.span });
  current.mayFail("bad_value", `${current.site.op} may be given a value that it cannot use`, {
    span: word.span,
    unknowns: unknownsIn(current, text),
  });
  return undefined;
}

/** The value that `pick` gives in every case, or nothing if the cases differ. */
export function sameSetting<T, U>({ feasible }: CaseSplit<T>, pick: (value: T) => U): U | undefined {
  const values = new Set(feasible.map(({ value }) => pick(value)));
  return values.size === 1 ? [...values][0] : undefined;
}

/** Runs a body after its opening line, then restores some locations however it ends. */
export function scoped(
  state: State,
  context: Context,
  opened: Completion,
  locations: readonly Location[],
  body: (start: State) => Completion,
): Completion {
  return mapStates(andThen(context, opened, body), (after) => restore(after, state, locations));
}

/** Gives variables to programs, and notes the locations to restore. */
export function passVariables(
  current: Case,
  settings: readonly { name: Text; value: Text }[],
  locations: Set<Location>,
): void {
  gate(
    current,
    settings.map(({ name }) => passesEnv(name)),
  );
  for (const { name, value } of settings) {
    locations.add(variableLocation(current, name));
    setVariable(current, name, value);
  }
}

export function enterDirectory(current: Case, word: Word): void {
  const path = wordText(current, word);
  expect(current, path, "directory", "file_not_found");
  current.write(CWD, placeText(locate(current, path)));
}

export function evaluateWithEnv(block: WithEnv, state: State, context: Context, always: boolean): Completion {
  const locations = new Set<Location>();
  const opened = step(siteOf(block), state, context, (current) => {
    const texts = block.settings.map((word) => wordText(current, word));
    const settings: ReturnType<typeof parseEnvSettings> = [];
    for (const text of texts) settings.push(...current.guard(() => parseEnvSettings(text), { fault: "bad-literal" }));
    if (settings.some(({ name }) => known(name) === undefined))
      current.mayFail("bad_value", "a setting may not be NAME=value", { unknowns: unknownsIn(current, ...texts) });
    const unknown = texts.filter((text) => known(text) === undefined && takesDataAsSyntax(current));
    const smuggled = unknown.map((text) => ({ name: derive(current, [text]), value: derive(current, [text]) }));
    passVariables(current, [...settings, ...smuggled], locations);
  });
  return scoped(state, context, opened, [...locations], (start) =>
    evaluateBlock(block.body, start, context, always && !opened.error),
  );
}

export function evaluateWithCwd(block: WithCwd, state: State, context: Context, always: boolean): Completion {
  const site = siteOf(block);
  const opened = mayFailSomehow(
    site,
    state,
    context,
    step(site, state, context, (current) => enterDirectory(current, block.path)),
  );
  return scoped(state, context, opened, [CWD], (start) =>
    evaluateBlock(block.body, start, context, always && !opened.error),
  );
}

export function evaluateWithHeader(block: WithHeader, state: State, context: Context, always: boolean): Completion {
  const read = (current: Case): [Text, Text] => {
    const texts: [Text, Text] = [wordText(current, block.name), wordText(current, block.value)];
    const pieces = texts.flatMap(piecesOf);
    if (pieces.some((piece) => typeof piece === "string" && /[\r\n]/.test(piece)))
      current.fail("bad_value", "a header holds a line end");
    const mayBreak = pieces.some((piece) => typeof piece === "object" && piece.alphabet === "any" && !piece.constant);
    if (mayBreak)
      current.mayFail("bad_value", "a header may hold a line end", { unknowns: unknownsIn(current, ...texts) });
    return texts;
  };
  const header = splitCases(siteOf(block), state, context, read, (): [Text, Text] => ["", ""]);
  const merged = (index: 0 | 1): Text =>
    mergeTexts(
      header.feasible.map(({ value }) => value[index]),
      { id: `merged:${block.span.start}`, span: block.span },
    );
  const [name, value] = [merged(0), merged(1)];
  const others = context.headers.filter(
    (other) => known(name) === undefined || known(other.name)?.toLowerCase() !== known(name)?.toLowerCase(),
  );
  // A header's name can change the answer. Its value matters only to where data flows.
  const sent = { name, value: context.analysis.preset.tracksDataFlow ? value : "" };
  const inner = within(context, { headers: [...others, sent] });
  return andThen(context, joinCases(header), (start) => evaluateBlock(block.body, start, inner, always));
}

export function evaluateSandbox(block: Sandbox, state: State, context: Context, always: boolean): Completion {
  const read = (current: Case): Capability[] => {
    const denied = block.flags.flatMap((word) => {
      const flags = blockSetting(current, word, (text) => sandboxRestriction([text]).denies);
      return flags ?? (current.either() ? CAPABILITIES : []);
    });
    return CAPABILITIES.filter((capability) => denied.includes(capability) || context.sandbox?.includes(capability));
  };
  const header = splitCases(siteOf(block), state, context, read, () => [...(context.sandbox ?? [])]);
  const choices = new Map(header.feasible.map(({ value }) => [value.join(), value]));
  return andThen(context, joinCases(header), (start) => {
    const evaluateUnder = (denies: Capability[]): Completion =>
      evaluateBlock(block.body, start, within(context, { sandbox: denies }), always);
    return [...choices.values()].reduce(
      (all, denies) => addCompletion(context, all, evaluateUnder(denies)),
      goOn(undefined),
    );
  });
}

/**
 * Runs a body under a deadline. Once its `timeout` error leaves the block that set the deadline, it is an ordinary
 * error.
 */
export function underDeadline(own: Deadline, context: Context, body: (inner: Context) => Completion): Completion {
  const outer = context.deadline;
  const deadline = outer
    ? { earliest: Math.min(own.earliest, outer.earliest), latest: Math.min(own.latest, outer.latest) }
    : own;
  const completion = body(within(context, { deadline }));
  const arrive = (failure: Raised): Raised[] => [
    ...(outer && own.latest >= outer.earliest ? [failure] : []),
    ...(outer && own.earliest > outer.latest ? [] : [{ ...failure, interrupts: false, op: "timeout" }]),
  ];
  return {
    ...completion,
    failures: completion.failures.flatMap((failure) => (failure.interrupts ? arrive(failure) : [failure])),
  };
}

export function evaluateTimeout(block: Timeout, state: State, context: Context, always: boolean): Completion {
  const site = siteOf(block);
  const read = (current: Case): number | undefined => {
    const [seconds, start] = [
      blockSetting(current, block.limit, (text) => blockDuration("timeout", text)),
      now(current),
    ];
    return seconds === undefined || start === undefined ? undefined : start + seconds;
  };
  const header = splitCases(site, state, context, read, () => undefined);
  const ends = header.feasible.map(({ value }) => value);
  const own = {
    earliest: Math.min(...ends.map((end) => end ?? 0)),
    latest: Math.max(...ends.map((end) => end ?? Number.MAX_VALUE)),
  };
  const body = (start: State): Completion =>
    context.analysis.preset.tracksTime
      ? underDeadline(own, context, (inner) => evaluateBlock(block.body, start, inner, always))
      : mayFailSomehow(site, start, context, evaluateBlock(block.body, start, lasting(context), always));
  return scoped(state, context, joinCases(header), context.deadline ? [] : [CLOCK], body);
}
