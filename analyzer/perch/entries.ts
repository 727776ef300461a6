// An evaluation from the start of a run: arguments, modifiers, the manifest, preflight, then the body.
import {
  allRequirements,
  bindArguments,
  type Command,
  forwardedWords,
  computedIn,
  concat,
  entryWords,
  readsEnv,
  requirementsOf,
  runtimeLimit,
  type Statement,
  statementsOf,
  type Text,
  UnknownList,
} from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import type { Callee, Entry } from "../facts.ts";
import { addBudget } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { addCompletion, andThen, canSucceed, type Completion, goOn } from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { evaluateDeeply } from "../solver/deep_calls.ts";
import { derive } from "../solver/holes.ts";
import { STEPS_PER_ENTRY } from "../solver/limits.ts";
import { closeFrame, openFrame } from "../solver/summaries.ts";
import { bindForwarded, bindGiven, bindUnknown, fromOutside } from "./arguments.ts";
import { contextIn, evaluateBody, withDefaults, withModifiers } from "./calls.ts";
import { needValues } from "./computed_values.ts";
import { withoutRecords } from "./dependencies.ts";
import { step } from "./expressions.ts";
import { havocStatement } from "./havoc_statement.ts";
import { bindHook } from "./hooks.ts";
import { fillForTopLevel, NO_ENTRIES } from "./own_blocks.ts";
import { fillRules, preflight } from "./rules.ts";
import { underDeadline } from "./scopes.ts";
import { evaluateScriptFile } from "./script_entry.ts";
import { evaluateBlock } from "./statements.ts";
import { enterFile } from "./surroundings.ts";
import type { FilledRules } from "./tables.ts";
import { bind, wordText } from "./words.ts";

/** How a run starts: with these words, as in a simulation, or with any. */
export interface Start {
  readonly callee: Callee;
  readonly role: Entry["role"];
  readonly words?: readonly string[];
}

function bindAnyWords(current: Case, { callee, role }: Start): void {
  const source = role === "orphan" ? "caller" : "argument";
  for (const arg of callee.args) {
    const fallback = arg.default && wordText(current, arg.default);
    // Any text covers the default too, but a scan should see where the default itself leads.
    const isShown = current.analysis.preset.tracksDataFlow && arg.type === "string" && !arg.choices && !arg.rest;
    bindUnknown(current, callee, arg, fromOutside(source, arg), isShown && fallback ? [fallback] : []);
  }
  if (callee.kind === "template") return;
  const unknown = (from: "catch" | "proxy_args", name: string, constant: boolean): Text =>
    concat({
      ...fromOutside(role === "orphan" ? "caller" : from, { name, span: callee.span }),
      id: from,
      alphabet: "any",
      constant,
    });
  if (callee.kind === "catch") bind(current, callee.name, unknown("catch", callee.name, true));
  if (callee.proxyArgs) bind(current, "proxy_args", new UnknownList(unknown("proxy_args", "proxy_args", false), true));
  if (role === "orphan" && current.analysis.program.hooks.some(({ handler }) => handler === callee)) {
    bindHook(current, {
      op: derive(current, []),
      timing: derive(current, []),
      error: derive(current, []),
      target: derive(current, []),
    });
  }
}

function bindCommandLine(current: Case, command: Command, words: readonly string[]): void {
  if (command.kind === "catch") bind(current, command.name, words[0] ?? "");
  if (command.proxyArgs) return bindForwarded(current, forwardedWords(command, words));
  if (command.kind === "catch") return;
  for (const given of current.guard(() => bindArguments(command, words))) {
    if (given.kind === "missing") bindUnknown(current, command, given.arg, fromOutside("argument", given.arg));
    else bindGiven(current, command, given);
  }
}

/** `ruled` gives the context in which the manifest is filled from a state. */
function evaluateMain(callee: Callee, state: State, context: Context, ruled: (state: State) => Context): Completion {
  const { program, preset, settings, locations } = context.analysis;
  if (program.script) return evaluateScriptFile(program.script, state, context);
  const computed = program.computed.find(({ computation }) => computation === callee);
  if (computed) return needValues([computed], state, context);
  const run = (limited: Context): Completion =>
    callee.kind === "template"
      ? evaluateBlock(callee.body, state, limited, true)
      : withModifiers(
          callee,
          state,
          limited,
          (ready, inner, always) =>
            evaluateBody(callee, callee.test ? withoutRecords(ready, state, locations) : ready, inner, always),
          (ready) => (ready === state ? limited : within(ruled(ready), { deadline: limited.deadline })),
        );
  const limit = preset.tracksTime ? runtimeLimit(settings.flags ?? {}) : undefined;
  return limit === undefined ? run(context) : underDeadline({ earliest: limit, latest: limit }, context, run);
}

function evaluateSafely(callee: Callee, state: State, ruled: (state: State) => Context): Completion {
  const context = ruled(state);
  const completion = evaluateDeeply(context.analysis, () => evaluateMain(callee, state, context, ruled));
  const havocAll = (all: Completion, statement: Statement): Completion =>
    addCompletion(context, all, havocStatement(statement, { span: statement.span, op: callee.name }, state, context));
  return completion ?? statementsOf(callee).reduce(havocAll, goOn(state));
}

/** An entry whose computed value fails permits nothing and stops no command, which only a simulation has to follow. */
function withEntryValues(
  state: State,
  ruled: (state: State) => Context,
  base: Context,
  run: (state: State) => Completion,
): Completion {
  const { program, preset } = base.analysis;
  if (program.computed.length === 0) return run(state);
  const values = entryWords(program.manifest).flatMap((word) => computedIn(program, word));
  if (values.length === 0) return run(state);
  if (!preset.failureEndsPath) return andThen(base, needValues(values, state, ruled(state)), run);
  const tolerant = within(ruled(state), { catching: true, handled: "all", follows: "all" });
  // The run in which each works that can, and the one in which each fails that can.
  const outcomes = (["error", "next"] as const).map((wanted) =>
    values.reduce((before, value) => {
      const ends = needValues([value], before, tolerant);
      return ends[wanted] ?? ends.next ?? ends.error ?? before;
    }, state),
  );
  return outcomes.reduce((all, after) => addCompletion(base, all, run(after)), goOn(undefined));
}

export function evaluateEntry(start: Start, initial: State, base: Context): Entry {
  const { callee, role, words } = start;
  const { analysis } = base;
  const { program, perch } = analysis;
  const { imports, manifest = allRequirements(program) && NO_ENTRIES } = program;
  const frame = (analysis.frame = openFrame(callee, initial, "entry"));
  addBudget(analysis, STEPS_PER_ENTRY);
  const site = { span: callee.span, op: callee.name };
  const test = callee.kind === "template" ? undefined : callee.test;
  let filled: FilledRules | undefined;
  const ruled = (state: State): Context => {
    filled = manifest && fillRules(manifest, state, base, test);
    return within(contextIn(callee, filled ? within(base, { rules: filled.rules }) : base), {
      inTestBody: test !== undefined,
    });
  };
  perch.ownRequirements.clear();
  fillForTopLevel(initial, base);
  const begin = (current: Case): void => {
    for (const { name } of imports.flatMap(({ variables }) => variables))
      current.emit({ kind: "effect", effect: readsEnv(name) });
    enterFile(current, callee);
    if (words && callee.kind !== "template") bindCommandLine(current, callee, words);
    else bindAnyWords(current, start);
    const blocks =
      callee.kind === "template"
        ? program.manifest && [{ manifest: program.manifest }]
        : requirementsOf(program, callee);
    for (const block of test ? [] : (blocks ?? [])) preflight(current, block, callee);
  };
  const outer = contextIn(callee, base);
  const begun = withDefaults(callee, words, initial, outer, (ready) => step(site, ready, outer, begin));
  // Where the system is unknown, it is taken to be one that the manifest allows.
  const isReal = ({ kind, definite, obstacle, unknowns }: Completion["failures"][number]): boolean =>
    definite ||
    obstacle !== undefined ||
    kind !== "requirement_unmet" ||
    !unknowns?.every((each) => each.kind === "os" || each.kind === "arch");
  const unmet = frame.visit.own.filter(isReal);
  frame.visit.own = [];
  const completion = andThen(base, { ...begun, failures: begun.failures.filter(isReal) }, (bound) =>
    withEntryValues(bound, ruled, base, (ready) => evaluateSafely(callee, ready, ruled)),
  );
  closeFrame(analysis, frame);
  const { activation } = frame;
  return {
    role,
    activation,
    preflight: unmet,
    manifest: program.manifest && filled?.rules.manifest,
    requirements:
      perch.ownRequirements.size > 0
        ? new Map([...(filled?.requirements ?? []), ...perch.ownRequirements])
        : (filled?.requirements ?? new Map()),
    succeeds: canSucceed(completion),
    failures: completion.failures,
  };
}
