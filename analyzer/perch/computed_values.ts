// Top-level values that come from a program or an op with effects. Each is a call that the first statement to need it
// makes, and its result is a part of the state.
import { computedIn, fileScope, type Global, type Part, placeText, type Statement } from "../../language/mod.ts";
import { CWD, HAVOC } from "../domain/locations.ts";
import { discardCopy, type State, valueAt, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { besideFile } from "../host/host_facts.ts";
import { foldersOf, SEARCH_FOLDERS, TOP_LEVEL_ENV } from "../host/surroundings.ts";
import type { Case } from "../solver/case.ts";
import { splitCases, stateAfter } from "../solver/case_splitting.ts";
import { addCompletion, andThen, type Completion, goOn, mapStates } from "../solver/completion.ts";
import { type Context, within } from "../solver/context.ts";
import { load } from "../solver/joins.ts";
import { summarise } from "../solver/summaries.ts";
import { step } from "./expressions.ts";
import { rulesForComputing } from "./own_blocks.ts";
import { evaluateBlock } from "./statements.ts";
import { readTopLevelEnvFiles } from "./surroundings.ts";
import { computedLocation, overrideOf } from "./top_level.ts";

const failureOf = ({ analysis }: Context, global: Global) =>
  analysis.locations.named("history", `${computedLocation(analysis, global).name} has failed`);

/** The names, directory and variables are those of the start of the run. */
function atStart(state: State, { span }: Global, context: Context): Completion {
  const { analysis } = context;
  const { project, paths } = fileScope(analysis.program, span.file);
  const fresh = withValue({ ...state, bindings: undefined, environment: undefined }, HAVOC, valueAt(state, HAVOC));
  return step({ span, op: "assign" }, fresh, context, (current) => {
    if (project) current.write(CWD, placeText(besideFile(analysis, project.file, project.path)));
    current.write(SEARCH_FOLDERS, foldersOf(analysis, paths));
    current.write(TOP_LEVEL_ENV, readTopLevelEnvFiles(current, span.file));
  });
}

function compute(global: Global, state: State, user: Context): Completion {
  const { analysis } = user;
  const { computation: callee, span, name } = global;
  if (!callee) return goOn(state);
  const isHeld = analysis.program.manifest?.holds.has(span.file) === true || Boolean(user.rules.ownBlocks?.length);
  const context = within(user, { underManifest: isHeld, rules: rulesForComputing(user), headers: [] });
  const evaluateCallee = (input: State): Completion => {
    const ran = evaluateBlock(callee.body, input, context, true);
    const value = ran.next && valueAt(ran.next, analysis.locations.binding(name.text));
    return {
      ...ran,
      next: ran.next && withValue(ran.next, computedLocation(analysis, global), value),
      error: ran.error && withValue(ran.error, failureOf(user, global), abstractValue(true)),
    };
  };
  const completion = andThen(context, atStart(state, global, context), (start) =>
    summarise({ callee, span, argumentLocations: [], evaluateCallee }, start, context),
  );
  return mapStates(completion, (after) => discardCopy(after, state));
}

function isDue(current: Case, global: Global): boolean {
  const { analysis, context } = current;
  const location = computedLocation(analysis, global);
  if (current.read(analysis.locations.binding(global.name.text)) !== undefined) return false;
  if (current.read(location) !== undefined) return false;
  const override = overrideOf(current, global);
  if (override !== undefined) current.write(location, override);
  else if (current.isMarked(failureOf(context, global)))
    current.mayFail("unclassified", `${global.name.text} may have failed at an earlier use`, { anyKind: true });
  return override === undefined;
}

function need(global: Global, state: State, context: Context): Completion {
  const { analysis } = context;
  const isThere = [analysis.locations.binding(global.name.text), computedLocation(analysis, global)].some(
    (location) => load(analysis, state, location)?.absent === false,
  );
  if (isThere) return goOn(state);
  const site = { span: global.span, op: "assign" };
  const split = splitCases(
    site,
    state,
    context,
    (current) => isDue(current, global),
    () => true,
  );
  const [due, ready] = [true, false].map((wanted) =>
    stateAfter(
      split,
      split.feasible.filter(({ value }) => value === wanted),
    ),
  );
  split.completion.next = ready;
  return due ? addCompletion(context, split.completion, compute(global, due, context)) : split.completion;
}

/** Works out those of the values that no binding hides. */
export function needValues(globals: readonly Global[], state: State, context: Context): Completion {
  return globals.reduce((done, global) => andThen(context, done, (next) => need(global, next, context)), goOn(state));
}

/** Goes on with `run` once the computed values that these statements, conditions or words name are there. */
export function withValuesIn(
  nodes: readonly (Statement | Part | undefined)[],
  state: State,
  context: Context,
  run: (state: State) => Completion,
  isSure = true,
): Completion {
  const { program } = context.analysis;
  const globals = program.computed.length > 0 ? nodes.flatMap((node) => computedIn(program, node)) : [];
  if (globals.length === 0) return run(state);
  const needed = needValues(globals, state, context);
  return andThen(context, isSure ? needed : addCompletion(context, needed, goOn(state)), run);
}
