// What a command's modifiers change for its body.
import {
  type Command,
  defaultsFor,
  directoryKey,
  modifierWords,
  passesEnv,
  type Template,
} from "../../language/mod.ts";
import { located } from "../errors.ts";
import { permit } from "../gate/mod.ts";
import { realDirectory } from "../real_path.ts";
import { keepBinding, keepDirectory, keepVariable, type Scope, type Soon, type Undo } from "../scope.ts";
import { setVariable, variableKey } from "../variables.ts";
import { needValuesIn } from "./computed_values.ts";
import { checkAwaitedVariables, withOwnBlock } from "./requirements.ts";
import { changeSurroundings, enterFile, enterProject, readOwnEnvFiles, useGlobalsOf } from "./surroundings.ts";
import { wordText } from "./words.ts";

/** Sets a variable until `undo` is run. */
export function setVariableFor(scope: Scope, name: string, value: string, undo: Undo): void {
  permit(scope, [passesEnv(name)]);
  keepVariable(scope, variableKey(scope.run, name), undo);
  setVariable(scope, name, value);
}

/** Whether the manifest holds in this command even without a block of its own. */
export function isHeldIn({ span }: Command, { run, ownBlocks }: Scope): boolean {
  return ownBlocks.length > 0 || run.program.manifest?.holds.has(span.file) === true;
}

/** What happens before a command's arguments are bound. Gives the scope to bind them in. */
export function arrive(command: Command, outer: Scope, undo: Undo): Scope {
  const held = isHeldIn(command, outer);
  const scope = withOwnBlock(command, held === outer.held ? outer : { ...outer, held });
  for (const name of command.locals) keepBinding(scope, name, undo);
  useGlobalsOf(command, scope, undo);
  enterProject(command, scope, undo);
  enterFile(command.span.file, scope, undo);
  return scope;
}

/** Waits for the computed values in the defaults that these words leave to be filled. */
export function needDefaults(callee: Command | Template, words: readonly string[], scope: Scope): Soon<void> {
  return scope.run.program.computed.length > 0 ? needValuesIn(defaultsFor(callee, words), scope) : undefined;
}

function setVariables({ env }: Command, scope: Scope, undo: Undo): void {
  for (const { name, value } of env) {
    try {
      setVariableFor(scope, name.text, wordText(value, scope), undo);
    } catch (error) {
      throw located(error, name.span, "env");
    }
  }
}

/** A caller's `dir` of the same path has led there already. */
function enterDirectory(command: Command, scope: Scope, undo: Undo): void {
  const { dir } = command;
  const { state } = scope;
  if (!dir) return;
  const key = directoryKey(command);
  const { entered } = state.around;
  keepDirectory(scope, undo);
  if (entered && entered.key === key && entered.cwd === state.cwd) return;
  try {
    state.cwd = realDirectory(state.cwd, wordText(dir, scope));
  } catch (error) {
    throw located(error, dir.span, "dir");
  }
  changeSurroundings(scope, { entered: key === undefined ? undefined : { key, cwd: state.cwd } }, undo);
}

/**
 * Applies `env`, `dir` and `env_file`. `filled` gives the scope under the manifest as it would be filled at that moment.
 * An env file lies in the command's directory and serves its `env` lines, so with one, `dir` comes first.
 */
export function applyModifiers(command: Command, scope: Scope, filled: () => Scope, undo: Undo): void {
  if (command.envFiles) {
    enterDirectory(command, scope, undo);
    readOwnEnvFiles(command, filled(), undo);
    checkAwaitedVariables(command, scope);
  }
  setVariables(command, scope, undo);
  if (!command.envFiles) enterDirectory(command, scope, undo);
}

export function needModifierValues(command: Command, filled: () => Scope, { run }: Scope): Soon<void> {
  const words = run.program.computed.length > 0 ? modifierWords(command) : [];
  return words.length > 0 ? needValuesIn(words, filled()) : undefined;
}
