// A walk from the start of a run: arguments, modifiers, the manifest, preflight, then the body.
import {
  bindArguments,
  type Command,
  concat,
  readsEnv,
  runtimeLimit,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import type { Entry } from "../facts.ts";
import { bindForwarded, bindGiven, bindUnknown, type Callee, fromOutside } from "./arguments.ts";
import { contextIn, walkBody, withModifiers } from "./calls.ts";
import { type Context, within } from "./context.ts";
import { walkDeeply } from "./deep_calls.ts";
import { step } from "./expressions.ts";
import { derive } from "./holes.ts";
import { bindHook } from "./hooks.ts";
import { andThen, canSucceed, type Outcome } from "./outcome.ts";
import { type FilledRules, fillRules, preflight } from "./rules.ts";
import { underDeadline } from "./scopes.ts";
import type { State } from "./state.ts";
import { walkBlock } from "./statements.ts";
import { closeFrame, openFrame } from "./summaries.ts";
import type { Trial } from "./trial.ts";
import { bind, wordText } from "./words.ts";

const STEPS_PER_ENTRY = 200;

/** How a run starts: with these words, as in a simulation, or with any. */
export interface Start {
  readonly callee: Callee;
  readonly role: Entry["role"];
  readonly words?: readonly string[];
}

function bindAnyWords(trial: Trial, { callee, role }: Start): void {
  const source = role === "orphan" ? "caller" : "argument";
  for (const arg of callee.args) {
    const fallback = arg.default && wordText(trial, arg.default);
    // Any text covers the default too, but a scan should see where the default itself leads.
    const isShown = trial.walk.settings.followPrograms && arg.type === "string" && !arg.choices && !arg.rest;
    bindUnknown(trial, callee, arg, fromOutside(source, arg), isShown && fallback ? [fallback] : []);
  }
  if (callee.kind === "template") return;
  const unknown = (from: "catch" | "proxy_args", name: string, constant: boolean): Text =>
    concat({
      ...fromOutside(role === "orphan" ? "caller" : from, { name, span: callee.span }),
      id: from,
      alphabet: "any",
      constant,
    });
  if (callee.kind === "catch") bind(trial, callee.name, unknown("catch", callee.name, true));
  if (callee.proxyArgs) bind(trial, "proxy_args", new UnknownList(unknown("proxy_args", "proxy_args", false), true));
  if (role === "orphan" && trial.walk.program.hooks.some(({ handler }) => handler === callee)) {
    bindHook(trial, {
      op: derive(trial, []),
      timing: derive(trial, []),
      error: derive(trial, []),
      target: derive(trial, []),
    });
  }
}

function bindCommandLine(trial: Trial, command: Command, words: readonly string[]): void {
  if (command.kind === "catch") bind(trial, command.name, words[0] ?? "");
  if (command.proxyArgs) return bindForwarded(trial, words);
  if (command.kind === "catch") return;
  for (const given of trial.guard(() => bindArguments(command, words))) {
    if (given.kind === "missing") bindUnknown(trial, command, given.arg, fromOutside("argument", given.arg));
    else bindGiven(trial, command, given);
  }
}

function walkMain(callee: Callee, state: State, context: Context): Outcome {
  const body = (inner: Context): Outcome =>
    callee.kind === "template" ? walkBlock(callee.body, state, inner, true) : walkBody(callee, state, inner);
  const limit = context.walk.host && runtimeLimit(context.walk.settings.flags ?? {});
  return limit === undefined ? body(context) : underDeadline({ earliest: limit, latest: limit }, context, body);
}

function walkSafely(callee: Callee, state: State, context: Context): Outcome {
  return walkDeeply(callee, state, context, () => walkMain(callee, state, context));
}

export function walkEntry(start: Start, initial: State, base: Context): Entry {
  const { callee, role, words } = start;
  const { walk } = base;
  const { manifest, imports } = walk.program;
  const frame = (walk.frame = openFrame(callee, initial, "entry"));
  walk.budget += STEPS_PER_ENTRY;
  const site = { span: callee.span, op: callee.name };
  const test = callee.kind === "template" ? undefined : callee.test;
  let filled: FilledRules | undefined;
  const ruled = (state: State): Context => {
    filled = manifest && fillRules(manifest, state, base, test);
    return within(contextIn(callee, filled ? within(base, { rules: filled.rules }) : base), {
      inTestBody: test !== undefined,
    });
  };
  const begun = step(site, initial, contextIn(callee, base), (trial) => {
    for (const { name } of imports.flatMap(({ variables }) => variables))
      trial.emit({ kind: "effect", effect: readsEnv(name) });
    if (words && callee.kind !== "template") bindCommandLine(trial, callee, words);
    else bindAnyWords(trial, start);
    if (manifest && !test) preflight(trial, manifest);
  });
  // Where the system is unknown, it is taken to be one that the manifest allows.
  const isReal = ({ kind, definite, obstacle, unknowns }: Outcome["failures"][number]): boolean =>
    definite ||
    obstacle !== undefined ||
    kind !== "requirement_unmet" ||
    !unknowns?.every((each) => each.kind === "os" || each.kind === "arch");
  const unmet = frame.visit.own.filter(isReal);
  frame.visit.own = [];
  const outcome = andThen(base, { ...begun, failures: begun.failures.filter(isReal) }, (bound) => {
    const context = ruled(bound);
    if (callee.kind === "template") return walkSafely(callee, bound, context);
    return withModifiers(callee, bound, context, (state) =>
      walkSafely(callee, state, callee.dir ? ruled(state) : context),
    );
  });
  closeFrame(walk, frame);
  const { activation } = frame;
  return {
    role,
    activation,
    preflight: unmet,
    manifest: filled?.rules.manifest,
    requirements: filled?.requirements ?? new Map(),
    succeeds: canSucceed(outcome),
    failures: outcome.failures,
  };
}
