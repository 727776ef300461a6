// What a name stands for, and the values of words.
import {
  AUTO_BOUND,
  globalsAt,
  looksLikeVariable,
  lostValueError,
  nearNames,
  Pattern,
  PerchError,
  type Placeholder,
  readsEnv,
  scriptText,
  show,
  slotsOf,
  type Span,
  toText,
  type Value,
  withCmdQuotes,
  type Word,
} from "../../language/mod.ts";
import { noteRead } from "../footprint.ts";
import { permit, permits } from "../gate/mod.ts";
import { NO_GLOBALS, type Scope } from "../scope.ts";
import { hostValue, startVariable, variableKey } from "../variables.ts";

/** Narrows the type: in a real run, no value from the host is partly unknown. */
export function definite(value: Value | Pattern): Value {
  return value instanceof Pattern ? show(value) : value;
}

/** The error of a top-level binding, as it is raised where that is used. */
export function valuelessBinding(name: string, error: PerchError, span = error.span): PerchError {
  const { kind, message, code, op, detail, help } = error;
  const lead = "the top-level binding";
  const named = message.startsWith(lead) ? message : `${lead} ${name} has no value: ${message}`;
  return new PerchError(kind, named, { code, op, detail, help, span });
}

/** An argument or assignment, else a top-level binding, else an auto-bound variable. */
export function bindingOf(name: string, span: Span, scope: Scope): Value | undefined {
  const { bindings, globals } = scope.state;
  if (scope.footprint) noteRead(scope, name);
  const { lostReads } = scope.run.program;
  if (lostReads.size > 0 && lostReads.has(span)) throw lostValueError(name, span);
  const bound = bindings.get(name);
  if (bound !== undefined) return bound;
  const global = globals === NO_GLOBALS ? undefined : globalsAt(scope.run.program, span).get(name);
  if (!global) {
    const automatic = AUTO_BOUND.get(name);
    return automatic && definite(automatic(scope.host));
  }
  const value = scope.run.evaluator.globalValue(scope.run, global);
  if (!(value instanceof PerchError)) return value;
  throw valuelessBinding(name, value, span);
}

function hostVariable({ name, span }: Placeholder, scope: Scope): string | undefined {
  const { run, state } = scope;
  const key = variableKey(run, name);
  if (state.variables.has(key)) return state.variables.get(key);
  if (state.around.variables.has(key)) return hostValue(run, state, name);
  if (!looksLikeVariable(name)) return permits(scope, [readsEnv(name)]) ? startVariable(run, name) : undefined;
  try {
    permit(scope, [readsEnv(name)]);
  } catch (error) {
    if (error instanceof PerchError) error.span = span;
    throw error;
  }
  return hostValue(run, state, name);
}

function nearBinding(name: string, { state }: Scope): string | undefined {
  return nearNames(name, [...state.bindings.keys(), ...state.globals.keys(), ...AUTO_BOUND.keys()])[0];
}

function unbound({ name, span }: Placeholder, scope: Scope): never {
  const near = nearBinding(name, scope);
  const help = near === undefined ? `write "${name}" for the text itself` : `did you mean ${near}?`;
  throw new PerchError("unresolved_var", `${name} is not bound`, { span, help });
}

function placeholderValue(placeholder: Placeholder, scope: Scope): Value {
  const { name, span } = placeholder;
  const value = bindingOf(name, span, scope) ?? hostVariable(placeholder, scope);
  if (value !== undefined) return value;
  const near = nearBinding(name, scope);
  const help = near === undefined ? `write \\\${${name}} for the text itself` : `did you mean \${${near}}?`;
  throw new PerchError("unresolved_var", `\${${name}} is neither bound nor set`, { span, help });
}

/** `textOf` gives the form in which a placeholder's value is inserted into text. */
export function wordValue(word: Word, scope: Scope, textOf: (value: Value) => string = toText): Value {
  switch (word.kind) {
    case "literal":
      return word.value;
    case "name":
      return bindingOf(word.name, word.span, scope) ?? (word.mustBeBound ? unbound(word, scope) : word.name);
    case "placeholder":
      return placeholderValue(word, scope);
    case "interpolated": {
      let text = "";
      for (const part of word.parts) text += typeof part === "string" ? part : textOf(placeholderValue(part, scope));
      return text;
    }
  }
}

export function wordText(word: Word, scope: Scope): string {
  return toText(wordValue(word, scope));
}

/** The text of a `shell` op's script, where forwarded words are quoted. */
export function scriptOf(word: Word, scope: Scope): string {
  const textOf = scope.run.machine.windows ? (value: Value) => withCmdQuotes(scriptText(value)) : scriptText;
  const value = wordValue(word, scope, textOf);
  return word.kind === "literal" || word.kind === "interpolated" ? toText(value) : textOf(value);
}

/** The arguments that these words become. A list that stands alone gives one for each item. */
export function slotsFor(words: readonly Word[], scope: Scope): string[] {
  return words.flatMap((word) => slotsOf(wordValue(word, scope)));
}
