// Blocks that change something for their body and put it back afterwards.
import {
  blockDuration,
  type Capability,
  CAPABILITIES,
  known,
  parseEnvSettings,
  passesEnv,
  placeText,
  type Sandbox,
  sandboxRestriction,
  type Text,
  type Timeout,
  type WithCwd,
  type WithEnv,
  type WithHeader,
  type Word,
  piecesOf,
} from "../../language/mod.ts";
import { type Attempt, attempt, settle } from "./attempt.ts";
import { CLOCK, CWD } from "./cells.ts";
import { now } from "./clock.ts";
import { type Context, type Deadline, lasting, within } from "./context.ts";
import { mayFailSomehow, step } from "./expressions.ts";
import { expect, locate } from "./files.ts";
import { gate } from "./gate.ts";
import { derive, unknownsIn } from "./holes.ts";
import { addOutcome, andThen, goOn, mapStates, type Outcome, type Raised } from "./outcome.ts";
import { restoreCells, type State } from "./state.ts";
import { walkBlock } from "./statements.ts";
import type { Site, Trial } from "./trial.ts";
import { mergeTexts } from "./values.ts";
import { setVariable, variableSlot } from "./variables.ts";
import { wordText } from "./words.ts";

const siteOf = ({ span, kind }: { span: Site["span"]; kind: string }): Site => ({ span, op: kind });

/** A block's word as the language reads it; `undefined` if the word is unknown. */
export function blockSetting<T>(trial: Trial, word: Word, read: (text: string) => T): T | undefined {
  const text = wordText(trial, word);
  const whole = known(text);
  if (whole !== undefined) return trial.guard(() => read(whole), { fault: "bad-literal", span: word.span });
  trial.mayFail("bad_value", `${trial.site.op} may be given a value that it cannot use`, {
    span: word.span,
    unknowns: unknownsIn(trial, text),
  });
  return undefined;
}

/** What all trials agree on. */
export function sameSetting<T, U>({ survivors }: Attempt<T>, pick: (value: T) => U): U | undefined {
  const values = new Set(survivors.map(({ value }) => pick(value)));
  return values.size === 1 ? [...values][0] : undefined;
}

/** Runs a body after its opening line, then restores some cells however it ends. */
export function scoped(
  state: State,
  context: Context,
  opened: Outcome,
  slots: readonly number[],
  body: (start: State) => Outcome,
): Outcome {
  return mapStates(andThen(context, opened, body), (after) => restoreCells(after, state, slots));
}

/** Gives variables to programs, and notes the cells to restore. */
export function passVariables(
  trial: Trial,
  settings: readonly { name: Text; value: Text }[],
  slots: Set<number>,
): void {
  gate(
    trial,
    settings.map(({ name }) => passesEnv(name)),
  );
  for (const { name, value } of settings) {
    slots.add(variableSlot(trial, name));
    setVariable(trial, name, value);
  }
}

export function enterDirectory(trial: Trial, word: Word): void {
  const path = wordText(trial, word);
  expect(trial, path, "directory", "file_not_found");
  trial.write(CWD, placeText(locate(trial, path)));
}

export function walkWithEnv(block: WithEnv, state: State, context: Context, always: boolean): Outcome {
  const slots = new Set<number>();
  const opened = step(siteOf(block), state, context, (trial) => {
    const texts = block.settings.map((word) => wordText(trial, word));
    const settings = trial.guard(() => texts.flatMap(parseEnvSettings), { fault: "bad-literal" });
    if (settings.some(({ name }) => known(name) === undefined))
      trial.mayFail("bad_value", "a setting may not be NAME=value", { unknowns: unknownsIn(trial, ...texts) });
    const unknown = trial.walk.settings.dataAsSyntax ? texts.filter((text) => known(text) === undefined) : [];
    const smuggled = unknown.map((text) => ({ name: derive(trial, [text]), value: derive(trial, [text]) }));
    passVariables(trial, [...settings, ...smuggled], slots);
  });
  return scoped(state, context, opened, [...slots], (start) =>
    walkBlock(block.body, start, context, always && !opened.error),
  );
}

export function walkWithCwd(block: WithCwd, state: State, context: Context, always: boolean): Outcome {
  const site = siteOf(block);
  const opened = mayFailSomehow(
    site,
    state,
    context,
    step(site, state, context, (trial) => enterDirectory(trial, block.path)),
  );
  return scoped(state, context, opened, [CWD], (start) =>
    walkBlock(block.body, start, context, always && !opened.error),
  );
}

export function walkWithHeader(block: WithHeader, state: State, context: Context, always: boolean): Outcome {
  const read = (trial: Trial): [Text, Text] => {
    const texts: [Text, Text] = [wordText(trial, block.name), wordText(trial, block.value)];
    const pieces = texts.flatMap(piecesOf);
    if (pieces.some((piece) => typeof piece === "string" && /[\r\n]/.test(piece)))
      trial.fail("bad_value", "a header holds a line end");
    const mayBreak = pieces.some((piece) => typeof piece === "object" && piece.alphabet === "any" && !piece.constant);
    if (mayBreak) trial.mayFail("bad_value", "a header may hold a line end", { unknowns: unknownsIn(trial, ...texts) });
    return texts;
  };
  const header = attempt(siteOf(block), state, context, read, (): [Text, Text] => ["", ""]);
  const merged = (index: 0 | 1): Text =>
    mergeTexts(
      header.survivors.map(({ value }) => value[index]),
      { id: `merged:${block.span.start}`, span: block.span },
    );
  const [name, value] = [merged(0), merged(1)];
  const others = context.headers.filter(
    (other) => known(name) === undefined || known(other.name)?.toLowerCase() !== known(name)?.toLowerCase(),
  );
  // A header's name can change the answer. Its value matters only to where data flows.
  const sent = { name, value: context.walk.settings.followPrograms ? value : "" };
  const inner = within(context, { headers: [...others, sent] });
  return andThen(context, settle(header), (start) => walkBlock(block.body, start, inner, always));
}

export function walkSandbox(block: Sandbox, state: State, context: Context, always: boolean): Outcome {
  const read = (trial: Trial): Capability[] => {
    const denied = block.flags.flatMap((word) => {
      const flags = blockSetting(trial, word, (text) => sandboxRestriction([text]).denies);
      return flags ?? (trial.either() ? CAPABILITIES : []);
    });
    return CAPABILITIES.filter((capability) => denied.includes(capability) || context.sandbox?.includes(capability));
  };
  const header = attempt(siteOf(block), state, context, read, () => [...(context.sandbox ?? [])]);
  const choices = new Map(header.survivors.map(({ value }) => [value.join(), value]));
  return andThen(context, settle(header), (start) => {
    const walkUnder = (denies: Capability[]): Outcome =>
      walkBlock(block.body, start, within(context, { sandbox: denies }), always);
    return [...choices.values()].reduce((all, denies) => addOutcome(context, all, walkUnder(denies)), goOn(undefined));
  });
}

/** A `timeout` that leaves the block which set it becomes an ordinary error. */
export function underDeadline(own: Deadline, context: Context, body: (inner: Context) => Outcome): Outcome {
  const outer = context.deadline;
  const deadline = outer
    ? { earliest: Math.min(own.earliest, outer.earliest), latest: Math.min(own.latest, outer.latest) }
    : own;
  const outcome = body(within(context, { deadline }));
  const arrive = (failure: Raised): Raised[] => [
    ...(outer && own.latest >= outer.earliest ? [failure] : []),
    ...(outer && own.earliest > outer.latest ? [] : [{ ...failure, interrupts: false, op: "timeout" }]),
  ];
  return {
    ...outcome,
    failures: outcome.failures.flatMap((failure) => (failure.interrupts ? arrive(failure) : [failure])),
  };
}

export function walkTimeout(block: Timeout, state: State, context: Context, always: boolean): Outcome {
  const site = siteOf(block);
  const read = (trial: Trial): number | undefined => {
    const [seconds, start] = [blockSetting(trial, block.limit, (text) => blockDuration("timeout", text)), now(trial)];
    return seconds === undefined || start === undefined ? undefined : start + seconds;
  };
  const header = attempt(site, state, context, read, () => undefined);
  const ends = header.survivors.map(({ value }) => value);
  const own = {
    earliest: Math.min(...ends.map((end) => end ?? 0)),
    latest: Math.max(...ends.map((end) => end ?? Number.MAX_VALUE)),
  };
  const body = (start: State): Outcome =>
    context.walk.host
      ? underDeadline(own, context, (inner) => walkBlock(block.body, start, inner, always))
      : mayFailSomehow(site, start, context, walkBlock(block.body, start, lasting(context), always));
  return scoped(state, context, settle(header), context.deadline ? [] : [CLOCK], body);
}
