// A dry run shows observers every op and the body of every block. It runs none, so it decides no condition either.
import {
  type Block,
  childBlocks,
  type Command,
  computedIn,
  type Condition,
  defaultsFor,
  type Expression,
  itemsOf,
  LIMITS,
  modifierWords,
  type Part,
  PerchError,
  type Span,
  spanText,
  type Statement,
  type Value,
} from "../../language/mod.ts";
import { yieldIfDue } from "../interrupts.ts";
import { bind, keepBinding, type Scope, type Undo, undoAll } from "../scope.ts";
import { bindTemplate, bindWords } from "./arguments.ts";
import { asInvocation } from "./calls.ts";
import { inInvocation, runDependencies } from "./dependencies.ts";
import { fork } from "./fork.ts";
import { isPending } from "./globals.ts";
import { applyModifiers, arrive } from "./modifiers.ts";
import { withFilledBlock, withFilledManifest } from "./requirements.ts";
import { describe, type Description, watch } from "./steps.ts";
import { bindingOf, slotsFor, wordValue } from "./words.ts";

/** The commands that are being shown. With no condition decided, a recursive one would never end. */
type Active = ReadonlySet<Command>;

/** In a dry run captures are empty, so many values are wrong. The errors that this causes are ignored. */
function tolerantly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof PerchError) return undefined;
    throw error;
  }
}

async function showBlock(block: Block, scope: Scope, active: Active): Promise<void> {
  for (const statement of block) {
    await yieldIfDue(scope.run);
    if (scope.signal.aborted) throw scope.signal.reason;
    await showValues([statement], scope);
    await showStatement(statement, scope, active);
  }
}

async function showBound(body: Block, scope: Scope, active: Active, bindNames: (undo: Undo) => void): Promise<void> {
  const undo: Undo = [];
  tolerantly(() => bindNames(undo));
  await showBlock(body, scope, active);
  undoAll(undo);
}

async function showExpression(expression: Expression, scope: Scope, active: Active, capture?: string): Promise<Value> {
  if (expression.kind === "word") return tolerantly(() => wordValue(expression.word, scope)) ?? "";
  if (expression.kind !== "lookup") {
    await watch(scope, describe(expression, scope, capture), (inner) => showInside(expression, inner, active));
    return "";
  }
  const { name, span, otherwise } = expression;
  return (
    tolerantly(() => bindingOf(name, span, scope)) ??
    (otherwise ? showExpression(otherwise, scope, active, capture) : "")
  );
}

/** Shows how each computed value would be worked out, at its first use. Its name then stays as it is written. */
async function showValues(nodes: readonly (Statement | Part)[], scope: Scope): Promise<void> {
  const { run, state } = scope;
  for (const global of nodes.flatMap((node) => computedIn(run.program, node))) {
    if (state.bindings.has(global.name.text) || run.computing.has(global) || !isPending(run, global)) continue;
    run.computing.set(global, Promise.resolve());
    const own = fork(scope);
    own.state.bindings.clear();
    await showBlock(global.computation?.body ?? [], own, new Set());
  }
}

async function showCondition(condition: Condition, scope: Scope, active: Active): Promise<void> {
  await showValues([condition], scope);
  if (condition.kind === "not") await showCondition(condition.condition, scope, active);
  else if (condition.kind !== "compare") await showExpression(condition.value, scope, active);
}

async function showInside(statement: Statement, scope: Scope, active: Active): Promise<void> {
  const part = async (
    name: string,
    body: Block | undefined,
    args: string[] = [],
    condition?: Condition,
  ): Promise<void> => {
    const description: Description = { kind: "block", name, args, span: statement.span };
    if (condition) await showCondition(condition, scope, active);
    if (body) await watch(scope, description, (inner) => showBlock(body, inner, active));
  };
  switch (statement.kind) {
    case "command": {
      const { command, args } = statement;
      if (active.has(command) || active.size > LIMITS.nestedCalls) return;
      const undo: Undo = [];
      const words = tolerantly(() => slotsFor(args, scope));
      const inner = tolerantly(() => arrive(command, scope, undo)) ?? scope;
      if (words) tolerantly(() => bindWords(command, words, inner, undo));
      await showCommand(command, inner, active, undo);
      return undoAll(undo);
    }
    case "template":
      return showBound(statement.template.body, scope, active, (undo) => bindTemplate(statement, scope, undo));
    case "chain":
      return showBlock([statement.first, ...statement.rest.map(({ clause }) => clause)], scope, active);
    case "for_each": {
      const items = itemsOf(tolerantly(() => wordValue(statement.items, scope)) ?? "");
      const { text } = statement.name;
      for (const item of items.length > 0 ? items : [`\${${text}}`]) {
        await showBound(statement.body, scope, active, (undo) => {
          keepBinding(scope, text, undo);
          bind(scope, text, item);
        });
      }
      return;
    }
    case "if":
      for (const [index, { condition, body }] of statement.arms.entries()) {
        await part(index === 0 ? "then" : "else if", body, index === 0 ? [] : [spanText(condition.span)], condition);
      }
      return part("else", statement.otherwise);
    case "match":
      for (const { words, body } of statement.arms)
        await part(
          "case",
          body,
          tolerantly(() => slotsFor(words, scope)),
        );
      return part("else", statement.otherwise);
    case "try":
      await showBlock(statement.body, scope, active);
      await part("rescue", statement.rescue?.body);
      return part("finally", statement.finally);
    default:
      for (const body of childBlocks(statement)) await showBlock(body, scope, active);
  }
}

async function showStatement(statement: Statement, scope: Scope, active: Active): Promise<void> {
  if (statement.kind !== "assign")
    return watch(scope, describe(statement, scope), (inner) => showInside(statement, inner, active));
  const name = statement.name.text;
  bind(scope, name, await showExpression(statement.value, scope, active, name));
}

/** The scope has the command's arguments bound. */
async function showCommand(command: Command, scope: Scope, outer: Active, undo: Undo): Promise<void> {
  const active = new Set(outer).add(command);
  const start = (inner: Scope, needed: Command, words: readonly string[], span?: Span) =>
    rehearse(inner, needed, words, span, active);
  for (const call of command.needs) {
    // Its words may come from a capture, which is empty here.
    await runDependencies([call], scope, start).catch((error: unknown) => {
      if (!(error instanceof PerchError) || scope.signal.aborted) throw error;
      return showStatement(call, fork(scope), active);
    });
  }
  await showValues(modifierWords(command), scope);
  if (command.envFiles) {
    const filled = (): Scope => withFilledBlock(command, withFilledManifest(scope));
    tolerantly(() => applyModifiers(command, scope, filled, undo));
  }
  for (const name of ["sources", "generates"] as const) {
    const words = command[name];
    const args = words.flatMap((word) => tolerantly(() => slotsFor([word], scope)) ?? spanText(word.span));
    if (words[0]) await watch(scope, { kind: "block", name, args, span: words[0].span }, () => undefined);
  }
  await showBlock(command.body, command.sources.length > 0 ? fork(scope) : scope, active);
}

/** Shows what a command would run. Its own arguments are checked as in a real run. */
export function rehearse(
  outer: Scope,
  command: Command,
  words: readonly string[],
  span?: Span,
  active: Active = new Set(),
): Promise<Value> {
  return asInvocation(
    inInvocation(outer),
    command,
    words,
    async (invoked) => {
      const scope = tolerantly(() => arrive(command, invoked, [])) ?? invoked;
      const due = defaultsFor(command, words).flatMap((word) => computedIn(scope.run.program, word));
      await showValues(defaultsFor(command, words), scope);
      if (due.length > 0) tolerantly(() => bindWords(command, words, scope, []));
      else bindWords(command, words, scope, []);
      await showCommand(command, scope, active, []);
      return "";
    },
    span,
  );
}
