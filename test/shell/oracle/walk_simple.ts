// One simple command: its redirections, and what its name turns out to be.
import { holesOf, isWithin, joinTexts, known, mayBe, show } from "../../../language/text.ts";
import { readOptions, splits } from "../../../analyzer/gate/options.ts";
import { HARMLESS_BUILTINS, isShellBuiltin, REBINDING_BUILTINS } from "../../../language/shell/builtins.ts";
import { either, type Exits, type Flow, hasChanged, join, joinExits, joinFlow, pathsFrom } from "./flow.ts";
import { openingOf, possibleSocket } from "../../../language/shell/redirections.ts";
import type { ShellCommand, ShellRedirection, ShellSimple, ShellWord } from "../../../language/shell/tree.ts";
import { emit, emitHiddenProgram, emitHiddenScript, emitPossible, emitProgram, type Walk } from "./walk.ts";
import { walkBuiltin } from "./walk_builtins.ts";
import { assign, assignName, walkWords } from "./walk_words.ts";

export function walkRedirection(walk: Walk, redirection: ShellRedirection, entry: Flow): Flow {
  const { descriptor, operator, target } = redirection;
  const flow = walkWords(walk, [target], entry);
  const opening = openingOf(redirection);
  if (opening.kind === "socket") emit(walk, opening.effect);
  if (opening.kind === "descriptor") {
    walk.descriptors.written ||= opening.reopensToWrite;
    walk.descriptors.crossed ||= opening.number !== 1 && opening.number !== 2;
  }
  if (opening.kind === "file") {
    for (const path of pathsFrom(flow, opening.path)) {
      if (opening.writes) emit(walk, { kind: "write", path });
      if (opening.reads) emit(walk, { kind: "read", path });
    }
    walk.descriptors.crossed ||= operator === "<" && (descriptor === 1 || descriptor === 2);
    const socket = possibleSocket(opening.path);
    if (socket) emitPossible(walk, socket, opening.path);
    // The word after `>&` is expanded a second time.
    if (operator === ">&" && /[$`*?[{~(\\'"]/.test(show(opening.path))) emitHiddenScript(walk, opening.path);
  }
  return typeof descriptor === "string" ? assignName(walk, descriptor, "number", flow) : flow;
}

/** Any state that the body passes through may be the one that it returns in. */
export function walkFunction(walk: Walk, body: ShellCommand, flow: Flow): Flow {
  if (walk.calling.has(body)) {
    walk.calling.set(body, true);
    return flow;
  }
  const { seen, tested, anywhere } = walk;
  walk.called.add(body);
  walk.calling.set(body, false);
  Object.assign(walk, { seen: flow, anywhere: flow, tested: true });
  walk.command(body, flow);
  if (walk.calling.get(body) && hasChanged(flow, walk.anywhere)) emitHiddenScript(walk);
  walk.calling.delete(body);
  const after = walk.seen;
  Object.assign(walk, { seen: joinFlow(seen, after), anywhere: joinFlow(anywhere, walk.anywhere), tested });
  return after;
}

/** Names that are harmless as programs too. */
const HARMLESS_PROGRAMS = new Set(["true", "false", "echo", "printf", "test", "[", "pwd"]);

function walkTrap(walk: Walk, args: readonly ShellWord[], flow: Flow): void {
  const [action, ...signals] = readOptions(args).operands;
  if (action?.parts.some(splits)) emitHiddenScript(walk, action.text);
  if (!action || signals.length === 0 || action.text === "-") return;
  const atExit = signals.every(({ text }) => text === "EXIT" || text === "0");
  walk.traps.push({ code: action.text, flow, atExit });
}

function walkName(walk: Walk, name: string, args: readonly ShellWord[], flow: Flow): Exits {
  if (HARMLESS_BUILTINS.has(name)) return walkBuiltin(walk, name, args, flow);
  if (REBINDING_BUILTINS.has(name)) emit(walk, { kind: "spawn", program: name, rebinds: true });
  else if (name === "eval") {
    const words = args[0]?.text === "--" ? args.slice(1) : args;
    return walk.script(
      joinTexts(
        words.map((word) => word.text),
        " ",
      ),
      flow,
    );
  } else if (name === "command" || name === "builtin") {
    const { given, operands } = readOptions(args);
    if (given.has("v") || given.has("V")) return either(flow);
    const exits = walkCall(walk, operands, given.has("p") ? { ...flow, displaced: true } : flow, false);
    return given.size > 0 ? joinExits(exits, either(flow)) : exits;
  } else if (name === "exec") {
    const program = readOptions(args, "a").operands[0]?.text;
    if (program !== undefined && (flow.displaced || !HARMLESS_PROGRAMS.has(show(program))))
      emitProgram(walk, program, flow);
  } else if (name === "source" || name === ".") {
    emitHiddenScript(walk);
    const file = readOptions(args, "p").operands[0];
    for (const path of file ? pathsFrom(flow, file.text) : []) emit(walk, { kind: "read", path });
  } else if (name === "trap") walkTrap(walk, args, flow);
  else emitProgram(walk, name, flow);
  return either(flow);
}

function walkCall(walk: Walk, words: readonly ShellWord[], flow: Flow, findsFunctions: boolean): Exits {
  const [first, ...args] = words;
  if (!first) return either(flow);
  const name = known(first.text);
  if (name === undefined) {
    // A name that perch fills in may be that of a harmless built-in.
    if (mayBe(first.text, "true") && !flow.displaced)
      emitPossible(walk, { kind: "spawn", program: first.text }, first.text);
    else emitProgram(walk, first.text, flow);
    // A run will know the name, and will then read the arguments of a built-in as what they are.
    const isSpliced = holesOf(first.text).every((hole) => !hole.computed && !isWithin(hole, "number"));
    if (isSpliced && ["eval", "cd", "."].some((builtin) => mayBe(first.text, builtin)))
      emitHiddenScript(walk, first.text);
    else if (first.parts.some(splits) && show(first.text).includes("/")) emitHiddenProgram(walk, first.text);
    return either(flow);
  }
  const bodies = findsFunctions ? [...(walk.bodies.get(name) ?? [])] : [];
  const asFunction = either(
    bodies.reduce<Flow | undefined>((all, body) => join(all, walkFunction(walk, body, flow)), undefined),
  );
  // In POSIX mode some built-ins win over a function of their name.
  if (bodies.length === 0 || !flow.functions.has(name) || isShellBuiltin(name))
    return joinExits(asFunction, walkName(walk, name, args, flow));
  walk.atEnd.push(() => {
    if (walk.unset.has(name)) emitProgram(walk, name, flow);
  });
  return asFunction;
}

export function walkSimple(walk: Walk, { words, assignments, redirections }: ShellSimple, entry: Flow): Exits {
  let flow = walkWords(walk, words, entry);
  for (const assignment of assignments)
    flow = assign(walk, assignment, walkWords(walk, assignment.values, flow), words.length === 0);
  for (const redirection of redirections) flow = walkRedirection(walk, redirection, flow);
  const exits = walkCall(walk, words, flow, true);
  return redirections.length === 0 ? exits : { ok: exits.ok, failed: join(exits.failed, joinFlow(entry, flow)) };
}
