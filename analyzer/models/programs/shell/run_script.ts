// Walks a shell script, following text through variables, pipes, substitutions, redirections and functions.
import {
  concatAll,
  Pattern,
  readScript,
  type ShellCommand,
  type ShellList,
  type ShellPipeline,
  type ShellStatement,
  show,
  type Text,
} from "../../../../language/mod.ts";
import type { ScriptRun, Site } from "../site.ts";
import { nonEmpty } from "../words.ts";
import { test, type Token } from "./conditions.ts";
import { Expansion } from "./expansion.ts";
import { applyRedirections } from "./redirections.ts";
import { runSimple } from "./simple_command.ts";
import {
  assign,
  type Channel,
  either,
  type Frame,
  join,
  joinOutcomes,
  mapOutcome,
  MAX_VALUES,
  type Outcome,
  redirect,
  settle,
  type State,
  union,
  type Walker,
} from "./state.ts";

type Of<Kind> = Extract<ShellCommand, { kind: Kind }>;

/** A second round shows what the first left in variables. */
const LOOP_ROUNDS = 2;
const MAX_ITEMS = 4 * MAX_VALUES;

function runList(list: ShellList, state: State | undefined, frame: Frame): Outcome {
  let outcome: Outcome = { yes: state };
  for (const statement of list) {
    const next = settle(outcome, frame);
    if (!next) break;
    const checkedIfSucceeded = outcome.yes?.checked ?? [];
    const isNews = statement !== list[0] && checkedIfSucceeded.length > next.checked.length;
    outcome = runStatement(statement, isNews ? { ...next, checkedIfSucceeded } : next, frame);
  }
  return outcome;
}

function runStatement({ first, rest, background }: ShellStatement, state: State, frame: Frame): Outcome {
  const own = background ? { ...frame, exits: [] } : frame;
  const step = (pipeline: ShellPipeline, from: State | undefined, isLast: boolean): Outcome => {
    if (!from) return {};
    const outcome = runPipeline(pipeline, from, isLast ? own : { ...own, tested: true });
    return isLast && !frame.tested && !pipeline.negated && outcome.no?.errexit ? { yes: outcome.yes } : outcome;
  };
  let outcome = step(first, state, rest.length === 0);
  for (const [at, { operator, pipeline }] of rest.entries()) {
    const next = step(pipeline, operator === "&&" ? outcome.yes : outcome.no, at === rest.length - 1);
    outcome = joinOutcomes([next, operator === "&&" ? { no: outcome.no } : { yes: outcome.yes }], frame);
  }
  return background ? { yes: state } : outcome;
}

/** Only downloads and their hash checks outlast a subshell. */
function outside(state: State, outcome: Outcome): Outcome {
  return mapOutcome(outcome, ({ checked, received }) =>
    checked === state.checked && received === state.received ? state : { ...state, checked, received },
  );
}

function inSubshell(state: State, frame: Frame, run: (frame: Frame) => Outcome): Outcome {
  const exits: Outcome[] = [];
  const outcome = run({ ...frame, exits, returns: exits, jumps: exits });
  const { yes, no } = outside(state, joinOutcomes([outcome, ...exits], frame));
  // Under `set -e` the failures were dropped where they happened.
  return { yes, no: no ?? state };
}

function runPipeline({ stages, negated }: ShellPipeline, state: State, frame: Frame): Outcome {
  const own = negated ? { ...frame, tested: true } : frame;
  const [only] = stages;
  const outcome = only && stages.length === 1 ? runCommand(only, state, own) : runStages(stages, state, own);
  return negated ? { yes: outcome.no, no: outcome.yes } : outcome;
}

function runStages(stages: readonly ShellCommand[], state: State, frame: Frame): Outcome {
  let input = state.descriptors.get("0") ?? {};
  let { checked, received } = state;
  for (const [at, stage] of stages.entries()) {
    const isLast = at === stages.length - 1;
    const pieces: Text[] = [];
    const pipe: Channel = { read: () => concatAll(pieces), write: (data) => void pieces.push(data) };
    const reading = redirect(state, "0", input);
    const { yes } = inSubshell(state, frame, (inside) =>
      runCommand(stage, isLast ? reading : redirect(reading, "1", pipe), inside),
    );
    if (yes && (isLast || state.pipefail)) checked = union(checked, yes.checked);
    received = union(received, yes?.received ?? []);
    input = pipe;
  }
  return { yes: { ...state, checked, received }, no: { ...state, received } };
}

function runIf({ arms, otherwise = [] }: Of<"if">, state: State, frame: Frame): Outcome {
  const outcomes: Outcome[] = [];
  let untaken: State | undefined = state;
  for (const { condition, body } of arms) {
    const { yes, no } = runList(condition, untaken, { ...frame, tested: true });
    outcomes.push(runList(body, yes, frame));
    untaken = no;
  }
  return joinOutcomes([...outcomes, runList(otherwise, untaken, frame)], frame);
}

/** The state after one round of a loop's body, however the round ended. */
function runRound(body: ShellList, state: State | undefined, frame: Frame): State | undefined {
  const jumps: Outcome[] = [];
  const outcome = runList(body, state, { ...frame, jumps });
  return settle(joinOutcomes([outcome, ...jumps], frame), frame);
}

function runWhile({ condition, body, until }: Of<"while">, state: State, frame: Frame): Outcome {
  let current: State | undefined = state;
  for (let round = 0; round < LOOP_ROUNDS; round += 1) {
    if (round > 0 && (current?.variables === state.variables || frame.site.follower.skipsRepeat())) break;
    const { yes, no } = runList(condition, current, { ...frame, tested: true });
    current = join(join(current, until ? yes : no, frame), runRound(body, until ? no : yes, frame), frame);
  }
  return either(current);
}

function runFor({ name, items, body }: Of<"for">, expansion: Expansion, state: State, frame: Frame): Outcome {
  const all = items?.flatMap((word) => expansion.fields(word)) ?? state.parameters.slice(1);
  const rest =
    all.length > MAX_ITEMS ? [frame.site.follower.scene.derive(all.slice(MAX_ITEMS), "is an item of a loop")] : [];
  const values = [...all.slice(0, MAX_ITEMS), ...rest];
  let current = state;
  const isOpenEnded = values.length === 1 && /\*/.test(show(values[0] ?? ""));
  for (const [round, value] of (isOpenEnded ? [...values, ...values] : values).entries()) {
    if (round > 0 && frame.site.follower.skipsRepeat()) break;
    // An unquoted list has no empty items.
    current = join(current, runRound(body, assign(current, name, [nonEmpty(value)]), frame), frame) ?? current;
  }
  return either(current);
}

/** Any arm may run. After one for the empty text the subject is not empty, and after `*` nothing is left. */
function runCase({ subject, arms }: Of<"case">, expansion: Expansion, state: State, frame: Frame): Outcome {
  const token = { text: expansion.text(subject), word: subject };
  const outcomes: Outcome[] = [];
  let rest: State | undefined = state;
  for (const { patterns, body } of arms) {
    outcomes.push(runList(body, rest, frame));
    const texts = patterns.map((word) => expansion.text(word));
    if (patterns.some(({ start, end }) => frame.script.source.slice(start, end) === "*")) rest = undefined;
    else if (rest && texts.includes("")) rest = test([token], rest, frame).yes ?? rest;
  }
  return joinOutcomes([{ yes: rest }, ...outcomes], frame);
}

/** The tree has a test's operands; its operators are the source between them. */
function runTest(
  { words, arithmetic, start, end }: Of<"test">,
  expansion: Expansion,
  state: State,
  frame: Frame,
): Outcome {
  for (const part of arithmetic) expansion.text({ parts: [part], text: "", start, end: start });
  const tokens: Token[] = [];
  const operators = (from: number, to: number): Token[] =>
    (
      frame.script.source
        .slice(from, to)
        .split("]]")[0]
        ?.match(/[^\s[]+/g) ?? []
    ).map((text) => ({ text }));
  let at = start;
  for (const word of words) {
    tokens.push(...operators(at, word.start), { text: expansion.text(word), word });
    at = word.end;
  }
  return arithmetic.length > 0 || words.length === 0
    ? either(state)
    : test([...tokens, ...operators(at, end)], state, frame);
}

function runCompound(
  command: Exclude<ShellCommand, { kind: "simple" }>,
  expansion: Expansion,
  state: State,
  frame: Frame,
): Outcome {
  switch (command.kind) {
    case "group":
      return runList(command.body, state, frame);
    case "subshell":
      return WALKER.subshell(command.body, state, frame);
    case "if":
      return runIf(command, state, frame);
    case "while":
      return runWhile(command, state, frame);
    case "for":
      return runFor(command, expansion, state, frame);
    case "case":
      return runCase(command, expansion, state, frame);
    case "function":
      frame.functions.set(command.name, { body: command.body, script: frame.script, file: frame.file });
      return { yes: state };
    case "coproc":
      return inSubshell(state, frame, (inside) => runCommand(command.body, state, inside));
    case "test":
      return runTest(command, expansion, state, frame);
  }
}

function runCommand(command: ShellCommand, state: State, frame: Frame): Outcome {
  const { file, site } = frame;
  if (!site.follower.proceed(site)) return either(state);
  if (!file || command.kind !== "simple") return runForEachValue(command, state, frame);
  const { start, end } = command;
  return site.follower.scene.within({ file, start, end }, () => runForEachValue(command, state, frame));
}

function runForEachValue(command: ShellCommand, state: State, frame: Frame): Outcome {
  const outcomes = Expansion.each(state, frame, (expansion) => {
    if (command.kind === "simple") return runSimple(command, expansion, frame);
    const outcome = runCompound(command, expansion, applyRedirections(command.redirections, expansion, frame), frame);
    return command.redirections.length === 0
      ? outcome
      : mapOutcome(outcome, (next) => ({ ...next, descriptors: state.descriptors }));
  });
  const outcome = joinOutcomes(outcomes, frame);
  // `$?` is this command's status from here on.
  return state.checkedIfSucceeded
    ? mapOutcome(outcome, (next) => ({ ...next, checkedIfSucceeded: undefined }))
    : outcome;
}

function runCode(run: ScriptRun, state: State, outer: Omit<Frame, "script" | "file" | "run">): Outcome {
  const { code, runner, form, path, file } = run;
  const { scene } = outer.site.follower;
  const script = readScript(code);
  if (file) scene.emit({ kind: "script", file });
  scene.emit({ kind: "code", code, runner, form, path, liveHoles: script.liveHoles });
  if (script.errors.length > 0) {
    scene.emit({
      kind: "opaque",
      what: `${path === undefined ? "a script" : show(path)}, which does not parse as shell code`,
    });
  }
  const site = { ...outer.site, depth: outer.site.depth + 1 };
  return runList(script.body, state, { ...outer, site, script, file, run });
}

const WALKER: Walker = {
  command: runCommand,
  subshell: (list, state, frame) => inSubshell(state, frame, (inside) => runList(list, state, inside)),
  code: runCode,
};

/** A new shell runs the code. Gives its standard output. */
export function runScript(run: ScriptRun, site: Site): Text {
  const { input, parameters = [], errexit = false } = run;
  const printed: Text[] = [];
  const descriptors = new Map<string, Channel>([
    ["0", input === undefined ? {} : { read: () => input }],
    ["1", { write: (data) => void printed.push(data) }],
    ["2", { write: (data) => site.follower.scene.emit({ kind: "print", data }) }],
  ]);
  const { variables, directory } = site;
  const state: State = {
    variables,
    parameters,
    directory,
    descriptors,
    checked: [],
    received: [],
    errexit,
    pipefail: false,
  };
  const exits: Outcome[] = [];
  const streams = new Map(site.streams);
  const frame = { site, functions: new Map(), streams, tested: false, exits, returns: exits, jumps: [], walk: WALKER };
  const { yes } = joinOutcomes([runCode(run, state, frame), ...exits], frame);
  if (yes && yes.checked.length > 0) site.vouch(new Pattern([], yes.checked));
  return concatAll(printed);
}
