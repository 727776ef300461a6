import {
  concat,
  isShellBuiltin,
  joinTexts,
  loneHole,
  type Origin,
  type ShellAssignment,
  type ShellSimple,
  type Text,
} from "../../../../language/mod.ts";
import { Options } from "../options.ts";
import { isUncheckedDownload } from "../origins.ts";
import { which } from "../table/file_tools.ts";
import { isAmong, literal, showPath } from "../words.ts";
import { builtinOf } from "./builtins.ts";
import { test, type Token } from "./conditions.ts";
import type { Expansion } from "./expansion.ts";
import { applyRedirections } from "./redirections.ts";
import {
  assign,
  BETWEEN_ELEMENTS,
  callIn,
  either,
  type Frame,
  joinOutcomes,
  mapOutcome,
  type Outcome,
  output,
  type State,
  withChecked,
  withReceived,
} from "./state.ts";

function valueOf({ name, values, array, append }: ShellAssignment, expansion: Expansion): Text {
  const value = joinTexts(
    values.map((word) => expansion.text(word)),
    array ? BETWEEN_ELEMENTS : " ",
  );
  return append ? concat(expansion.state.variables.get(name)?.[0] ?? "", array ? BETWEEN_ELEMENTS : "", value) : value;
}

function callFunction(name: string, args: readonly Text[], state: State, frame: Frame): Outcome | undefined {
  const definition = frame.functions.get(name);
  if (!definition) return undefined;
  if (definition.wasCalled && frame.site.follower.skipsRepeat()) return either(state);
  definition.wasCalled = true;
  // Inside itself the name is forgotten, so recursion is walked once.
  const functions = new Map(frame.functions);
  functions.set(name, { ...definition, body: { kind: "group", body: [], redirections: [], start: 0, end: 0 } });
  const site = { ...frame.site, depth: frame.site.depth + 1 };
  const inside: Frame = { ...frame, site, functions, script: definition.script, file: definition.file, returns: [] };
  const outcome = frame.walk.command(
    definition.body,
    { ...state, parameters: [state.parameters[0] ?? "", ...args] },
    inside,
  );
  for (const [other, defined] of functions) if (other !== name) frame.functions.set(other, defined);
  return mapOutcome(joinOutcomes([outcome, ...inside.returns], frame), (next) => ({
    ...next,
    parameters: state.parameters,
  }));
}

function startProgram(argv: readonly Text[], before: State, frame: Frame): Outcome {
  const [vouched, received]: [Text[], Origin[]] = [[], []];
  output(before, callIn(before, frame, ["the shell"], vouched, received).start(argv));
  const state = withReceived(before, received);
  return { yes: withChecked(state, vouched), no: state };
}

/** Unknown text stands where a command begins, so it may be any code at all. */
function runUnseen(argv: readonly Text[], state: State, frame: Frame): Outcome {
  const { code, form, path, runner } = frame.run;
  const what = path === undefined ? `text that ${runner} is given as a command` : `the script ${showPath(path)}`;
  if (!isUncheckedDownload(argv[0] ?? "")) frame.site.follower.scene.emit({ kind: "opaque", what });
  return form === "inline" && loneHole(code) === undefined ? startProgram(argv, state, frame) : either(state);
}

function dispatch(tokens: readonly Token[], state: State, frame: Frame): Outcome {
  const argv = tokens.map(({ text }) => text);
  const [first, ...args] = argv;
  if (first === undefined) {
    output(state, "");
    return { yes: state };
  }
  if (state.xtrace) state.descriptors.get("2")?.write?.(joinTexts(argv, " "));
  const name = literal(first);
  const hole = loneHole(first);
  if (hole && frame.script.liveHoles.includes(hole)) return runUnseen(argv, state, frame);
  const called = callFunction(name, args, state, frame);
  if (called) return called;
  if (name === "test" || name === "[") return test(tokens.slice(1, name === "[" ? -1 : undefined), state, frame);
  if (isAmong(name, "command builtin exec")) {
    const options = new Options(args, "-a", { ordered: true });
    if (options.has("-v")) output(state, which(callIn(state, frame, [name, ...args])));
    if (options.has("-v -V")) return either(state);
    const functions = new Map();
    return dispatch(tokens.slice(tokens.length - options.operands.length), state, { ...frame, functions });
  }
  const builtin = builtinOf(name);
  if (builtin) return builtin(callIn(state, frame, [name, ...args]), state, frame);
  return isShellBuiltin(name) ? either(state) : startProgram(argv, state, frame);
}

export function runSimple(command: ShellSimple, expansion: Expansion, frame: Frame): Outcome {
  const tokens = command.words.flatMap((word) => expansion.fields(word).map((text) => ({ text, word })));
  const before = expansion.state;
  for (const assignment of command.assignments) {
    const value = valueOf(assignment, expansion);
    expansion.state = assign(expansion.state, assignment.name, [value]);
    if (tokens.length > 0) frame.site.follower.scene.emit({ kind: "variable", name: assignment.name, value });
  }
  const outcome = dispatch(tokens, applyRedirections(command.redirections, expansion, frame), frame);
  const keepsDescriptors = command.redirections.length === 0 || (tokens.length === 1 && tokens[0]?.text === "exec");
  const keepsVariables = command.assignments.length === 0 || tokens.length === 0 || builtinOf(literal(tokens[0]?.text));
  const restored =
    keepsDescriptors && keepsVariables
      ? outcome
      : mapOutcome(outcome, (state) => ({
          ...state,
          descriptors: keepsDescriptors ? state.descriptors : before.descriptors,
          variables: keepsVariables ? state.variables : before.variables,
        }));
  // An assignment has the status of its last substitution.
  const mayFail =
    tokens.length === 0 &&
    command.assignments.some(({ values }) => values.some(({ text }) => typeof text !== "string"));
  return mayFail ? either(restored.yes) : restored;
}
