// How a script ends, worked out by running it against a probe in place of a machine. It follows the forms that everyday
// scripts use, exactly as bash does, and answers "unknown" at the first thing that it does not follow.
import { holesOf, known, show, type Text } from "../text.ts";
import { isShellBuiltin } from "./builtins.ts";
import { type CmdCommand, isCmdBuiltin, isCmdFileCommand, isNullDevice, readCmdScript } from "./cmd_script.ts";
import { readScript } from "./read_script.ts";
import { openingOf } from "./redirections.ts";
import { scriptEffects } from "./script_effects.ts";
import { equal, runBuiltin, setVariable } from "./status_builtins.ts";
import {
  argumentOf,
  canPass,
  computed,
  guess,
  outputText,
  pathIn,
  type Shell,
  type ShellProbe,
  subshell,
  Unfollowed,
  wholeValue,
  withoutWrites,
} from "./status_run.ts";
import type {
  ShellAssignment,
  ShellCommand,
  ShellList,
  ShellPipeline,
  ShellRedirection,
  ShellSimple,
  ShellWord,
} from "./tree.ts";

export interface ScriptOutcome {
  readonly status: number | undefined;
  /** All of its standard output. */
  readonly output: Text | undefined;
}

const MOST_STEPS = 500;
const MOST_GUESSES = 4;
const UNKNOWN: ScriptOutcome = { status: undefined, output: undefined };

/** Opens the files, and gives where standard output then goes, or nothing if one cannot be opened. */
function redirect(redirections: readonly ShellRedirection[], shell: Shell): Shell["output"] | undefined {
  let { output } = shell;
  for (const redirection of redirections) {
    const { operator, descriptor, target } = redirection;
    const { text, loose } = operator.startsWith("<<")
      ? { text: wholeValue(target, shell), loose: false }
      : argumentOf(target, shell);
    if (loose || typeof descriptor === "string" || (descriptor ?? 0) > 2) throw new Unfollowed();
    const opening = openingOf({ ...redirection, target: { ...target, text } });
    const isInput = operator.startsWith("<");
    const replacesOutput = (descriptor ?? (isInput ? 0 : 1)) === 1;
    if (opening.kind === "socket" || text === "-" || text === "/dev/tty" || (isInput && replacesOutput))
      throw new Unfollowed();
    if (opening.kind === "descriptor") {
      if (isInput || (opening.number !== 1 && opening.number !== 2)) throw new Unfollowed();
      if (opening.number === 1 && !replacesOutput) output.push(undefined);
      if (opening.number === 1) continue;
    }
    if (opening.kind === "file") {
      const path = pathIn(shell, opening.path);
      if (opening.writes) shell.budget.writes += 1;
      if (text === "" || !canPass(shell, path)) return undefined;
      if (!(opening.writes ? shell.probe.write(path, opening.append) : shell.probe.canRead(path))) return undefined;
    }
    if (replacesOutput) output = [];
  }
  return output;
}

function withRedirections(command: ShellCommand, shell: Shell, run: () => void): void {
  const { output } = shell;
  const redirected = redirect(command.redirections, shell);
  if (!redirected) {
    shell.status = 1;
    return;
  }
  shell.output = redirected;
  run();
  shell.output = output;
}

function runAssignment({ name, values, array, append, index }: ShellAssignment, shell: Shell): void {
  if (array || append || index) throw new Unfollowed();
  setVariable(shell, name, values[0] ? wholeValue(values[0], shell) : "");
}

const substitutes = ({ parts }: ShellWord): boolean => parts.some((part) => part.kind === "substitution");

function runSimple(command: ShellSimple, shell: Shell): void {
  const { words, assignments } = command;
  const exported =
    words[0]?.text === "export" && !shell.functions.has("export")
      ? words.slice(1).map((word) => word.assignment)
      : undefined;
  if (words.length === 0 || exported) {
    const all = exported ?? assignments;
    if (command.redirections.length > 0 || all.length === 0 || (exported && all.length + assignments.length > 1))
      throw new Unfollowed();
    for (const assignment of all) {
      if (!assignment) throw new Unfollowed();
      runAssignment(assignment, shell);
    }
    if (!assignments.some(({ values }) => values.some(substitutes))) shell.status = 0;
    return;
  }
  const all = words.map((word) => argumentOf(word, shell));
  const replaces = all[0]?.text === "exec" && all.length > 1;
  const [first, ...args] = replaces ? all.slice(1) : all;
  if (!first || first.loose || holesOf(first.text).some((hole) => !hole.directory)) throw new Unfollowed();
  const name = known(first.text) ?? "";
  const body = shell.functions.get(name);
  const isOwn = body !== undefined || isShellBuiltin(name);
  if (name === "kill" || name.startsWith("-") || (isOwn && (replaces || assignments.length > 0)))
    throw new Unfollowed();
  const environment = assignments.length > 0 ? subshell(shell) : shell;
  for (const assignment of assignments) runAssignment(assignment, environment);
  withRedirections(command, shell, () => {
    if (body) runCommand(body, shell);
    else if (isOwn) shell.status = runBuiltin(shell, name, args);
    else {
      const program = show(first.text).includes("/") ? pathIn(shell, first.text) : first.text;
      const argv = [program, ...args.map(({ text }) => text)];
      shell.status = shell.probe.run(argv);
      const isPlain = shell.status === 0 && argv.every((word) => known(word) !== undefined);
      shell.output.push(isPlain ? shell.probe.output(argv) : undefined);
      shell.exited ||= replaces;
    }
  });
}

function runTested(shell: Shell, run: () => void): void {
  const { tested } = shell;
  shell.tested = true;
  run();
  shell.tested = tested;
}

/** All that a round of a loop can pass on to the next. */
function stateOf({ status, directory, variables, options, functions }: Shell): string {
  const values = [...variables].map(([name, value]) => [name, known(value)]);
  return JSON.stringify([
    status,
    show(directory),
    values,
    [...options],
    [...functions.values()].map(({ start }) => start),
  ]);
}

/** A loop over any number of unknown items. Once a round changes nothing, it stands for all later ones. */
function runRounds(names: readonly string[], body: ShellList, shell: Shell): void {
  let [before, status] = ["", 0];
  const forget = (): void => names.forEach((name) => setVariable(shell, name, computed()));
  withoutWrites(shell, () => {
    forget();
    while (!shell.exited && before !== stateOf(shell) && guess(shell)) {
      before = stateOf(shell);
      runList(body, shell);
      forget();
      ({ status } = shell);
    }
  });
  shell.status = status;
}

/** The variables of a condition that is only `read NAME…`. */
function namesRead([only, ...others]: ShellList): string[] | undefined {
  const [stage, piped] = only?.first.stages ?? [];
  if (stage?.kind !== "simple" || piped || others.length > 0 || only?.rest.length || only?.first.negated)
    return undefined;
  if (stage.redirections.length > 0 || stage.assignments.some(({ name }) => name !== "IFS")) return undefined;
  const [name, ...args] = stage.words.map(({ text }) => show(text));
  return name === "read" ? args.filter((arg) => arg !== "-r") : undefined;
}

function runWhile({ condition, body, until }: Extract<ShellCommand, { kind: "while" }>, shell: Shell): void {
  const names = until || shell.functions.has("read") ? undefined : namesRead(condition);
  if (names) return runRounds(names, body, Object.assign(shell, { status: 0 }));
  for (let status = 0; !shell.exited; { status } = shell) {
    runTested(shell, () => runList(condition, shell));
    if (!shell.exited && (shell.status === 0) === until) return void (shell.status = status);
    runList(body, shell);
  }
}

function runCase({ subject, arms }: Extract<ShellCommand, { kind: "case" }>, shell: Shell): void {
  if (arms.some(({ fallsThrough }) => fallsThrough) || substitutes(subject)) throw new Unfollowed();
  const value = wholeValue(subject, shell);
  function matches(pattern: ShellWord): boolean {
    const [first, second] = pattern.parts;
    if (first?.kind === "pattern" && first.text === "*" && !second) return true;
    const isPlain = pattern.parts.every(({ kind }) => kind === "literal");
    const text = wholeValue(pattern, shell);
    return isPlain ? equal(shell, value, text) : guess(shell);
  }
  const body = arms.find(({ patterns }) => patterns.some(matches))?.body ?? [];
  if (body.length === 0) shell.status = 0;
  runList(body, shell);
}

function runCompound(command: Exclude<ShellCommand, ShellSimple>, shell: Shell): void {
  switch (command.kind) {
    case "group":
      return runList(command.body, shell);
    case "subshell": {
      const inner = subshell(shell);
      runList(command.body, inner);
      shell.status = inner.status;
      return;
    }
    case "function":
      if (!/^[A-Za-z_]\w*$/.test(command.name)) throw new Unfollowed();
      shell.functions.set(command.name, command.body);
      shell.status = 0;
      return;
    case "if":
      for (const { condition, body } of command.arms) {
        runTested(shell, () => runList(condition, shell));
        if (shell.exited || shell.status === 0) return runList(body, shell);
      }
      if (command.otherwise) return runList(command.otherwise, shell);
      shell.status = 0;
      return;
    case "for": {
      const items = command.items?.map((word) => argumentOf(word, shell));
      if (command.select || !items || items.length === 0) throw new Unfollowed();
      if (items.some(({ loose }) => loose)) return runRounds([command.name], command.body, shell);
      for (const { text } of items) {
        setVariable(shell, command.name, text);
        runList(command.body, shell);
      }
      return;
    }
    case "while":
      return runWhile(command, shell);
    case "case":
      return runCase(command, shell);
    case "test":
      // `&&` may skip a substitution, and arithmetic can fail.
      if (command.arithmetic.length > 0 || command.words.some(substitutes)) throw new Unfollowed();
      for (const word of command.words) wholeValue(word, shell);
      shell.status = guess(shell) ? 0 : 1;
      return;
    case "coproc":
      throw new Unfollowed();
  }
}

function runCommand(command: ShellCommand, shell: Shell): void {
  if (--shell.budget.steps < 0) throw new Unfollowed();
  if (command.kind === "simple") runSimple(command, shell);
  else withRedirections(command, shell, () => runCompound(command, shell));
}

function runStages(stages: readonly ShellCommand[], shell: Shell): void {
  const statuses = stages.map((stage, index) => {
    const inner = subshell(shell, index === stages.length - 1 ? shell.output : []);
    runCommand(stage, inner);
    const isProgram = stage.kind === "simple" && !isShellBuiltin(show(stage.words[0]?.text ?? ":"));
    // A built-in that writes to a stage that has ended is killed.
    const mayBeCut = shell.options.has("pipefail") && !isProgram && index < stages.length - 1;
    return mayBeCut && guess(shell) ? 141 : inner.status;
  });
  shell.status = (shell.options.has("pipefail") ? statuses.findLast((status) => status !== 0) : statuses.at(-1)) ?? 0;
}

function runPipeline({ stages, negated }: ShellPipeline, shell: Shell): void {
  const only = stages.length === 1 ? stages[0] : undefined;
  const run = (): void => (only ? runCommand(only, shell) : runStages(stages, shell));
  if (negated) runTested(shell, run);
  else run();
  if (shell.exited) return;
  if (negated) shell.status = shell.status === 0 ? 1 : 0;
  if (negated || shell.tested || shell.status === 0 || !shell.options.has("errexit")) return;
  if (!only || ["simple", "subshell", "test"].includes(only.kind)) shell.exited = true;
  else if (only.redirections.length > 0) throw new Unfollowed();
}

function runList(list: ShellList, shell: Shell): void {
  for (const statement of list) {
    const { first, rest, background } = statement;
    if (background && !shell.exited) {
      withoutWrites(shell, () => runList([{ ...statement, background: false }], subshell(shell)));
      shell.status = 0;
      continue;
    }
    [{ operator: undefined, pipeline: first }, ...rest].forEach(({ operator, pipeline }, index) => {
      if (shell.exited || (operator !== undefined && (operator === "&&") !== (shell.status === 0))) return;
      if (index === rest.length) runPipeline(pipeline, shell);
      else runTested(shell, () => runPipeline(pipeline, shell));
    });
  }
}

/** An unknown value may bring syntax with it, or be the plain word that its author meant. Both are tried. */
function allowForSyntax(hasUnknownValues: boolean, probe: ShellProbe): void {
  if (hasUnknownValues && probe.either()) throw new Unfollowed();
}

function runCmdCommand({ words, redirections }: CmdCommand, probe: ShellProbe): number {
  const name = known(words[0] ?? "")?.toLowerCase();
  if (!name || (isCmdBuiltin(name) && !/^(echo[.:]?|ver|cls|title)$/.test(name))) throw new Unfollowed();
  for (const { operator, path } of redirections.filter((each) => !isNullDevice(each.path))) {
    if (!(operator === "<" ? probe.canRead(path) : probe.write(path, operator === ">>"))) return 1;
  }
  const status = isCmdBuiltin(name) || isCmdFileCommand(name) ? 0 : probe.run(words);
  return status === 127 ? 1 : status;
}

/** cmd.exe is followed only through commands that are all joined by `&&`, or all by `||`. */
function cmdStatus(text: Text, probe: ShellProbe): ScriptOutcome {
  const { commands, unreadable } = readCmdScript(text);
  const joint = commands[1]?.operator === "||" ? "||" : "&&";
  if (unreadable === "" || commands.slice(1).some(({ operator }) => operator !== joint)) throw new Unfollowed();
  allowForSyntax(unreadable !== undefined, probe);
  let status = 0;
  for (const command of commands) {
    status = runCmdCommand(command, probe);
    if ((status === 0) === (joint === "||")) break;
  }
  return { status, output: undefined };
}

function bashStatus(text: Text, probe: ShellProbe): ScriptOutcome {
  const script = readScript(text);
  if (script.errors.length > 0) throw new Unfollowed();
  allowForSyntax(script.liveHoles.length > 0, probe);
  const shell: Shell = {
    probe,
    status: 0,
    directory: "",
    variables: new Map(),
    functions: new Map(),
    options: new Set(),
    tested: false,
    exited: false,
    output: [],
    budget: { steps: MOST_STEPS, guesses: MOST_GUESSES, writes: 0 },
    list: runList,
  };
  runList(script.body, shell);
  return { status: shell.status, output: outputText(shell.output) };
}

/** The exit status and output of a script; each is `undefined` where it is not known. */
export function scriptStatus(text: Text, probe: ShellProbe, options = { windows: false }): ScriptOutcome {
  try {
    return options.windows ? cmdStatus(text, probe) : bashStatus(text, probe);
  } catch (thrown) {
    if (!(thrown instanceof Unfollowed)) throw thrown;
  }
  // Each file is written on one of two answers, so joining the answers leaves every one of them uncertain.
  const writes = scriptEffects(text, options).flatMap((effect) => (effect.kind === "write" ? [effect.path] : []));
  if (writes.length > 0 && probe.either()) for (const path of writes) probe.write(path, true);
  return UNKNOWN;
}
