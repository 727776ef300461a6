// Binds the words of a call to the callee's arguments.
import {
  bindArguments,
  bindPositionals,
  type Command,
  convertArgument,
  countName,
  Forwarded,
  forwardedWords,
  type Given,
  missingArgument,
  show,
  slotsOf,
  type Template,
  type TemplateCall,
  toText,
  type Value,
} from "../../language/mod.ts";
import { located } from "../errors.ts";
import { bind, keepBinding, type Scope, type Undo } from "../scope.ts";
import { wordValue } from "./words.ts";

function bindFor(scope: Scope, name: string, value: Value, undo: Undo): void {
  keepBinding(scope, name, undo);
  bind(scope, name, value);
}

function argumentValue(callee: Command | Template, given: Given, scope: Scope): Value {
  const { arg } = given;
  const convert = (text: string): Value => {
    // A wrong value is quoted in the error.
    scope.run.secrets.learn(arg.name, text);
    return convertArgument(callee, arg, text);
  };
  switch (given.kind) {
    case "word":
      return convert(show(given.word));
    case "rest":
      return given.words.map((word) => convert(show(word)));
    case "default":
      try {
        const value = wordValue(given.word, scope);
        return arg.rest ? slotsOf(value).map(convert) : convert(toText(value));
      } catch (error) {
        throw located(error, given.word.span, callee.name);
      }
    case "empty":
      return given.value;
    case "missing":
      throw missingArgument(callee, arg);
  }
}

function bindGiven(callee: Command | Template, all: readonly Given[], scope: Scope, undo: Undo): void {
  for (const given of all) {
    const value = argumentValue(callee, given, scope);
    bindFor(scope, given.arg.name, value, undo);
    if (given.arg.rest) bindFor(scope, countName(given.arg), slotsOf(value).length, undo);
  }
}

/** Binds a command's words. Those of a `catch` start with the unknown name. */
export function bindWords(command: Command, words: readonly string[], scope: Scope, undo: Undo): void {
  if (command.kind === "catch") bindFor(scope, command.name, words[0] ?? "", undo);
  if (command.proxyArgs) {
    bindFor(scope, "proxy_args", new Forwarded(forwardedWords(command, words)), undo);
    const defaults = bindArguments(command, []).filter(({ kind }) => kind !== "missing");
    bindGiven(command, defaults, scope, undo);
  } else if (command.kind !== "catch") bindGiven(command, bindArguments(command, words), scope, undo);
}

export function templateWords({ template, args }: TemplateCall, scope: Scope): string[] {
  const lastSlot = template.args.findIndex(({ rest }) => rest);
  return args.flatMap((word, index) => {
    const value = wordValue(word, scope);
    return lastSlot >= 0 && index >= lastSlot ? slotsOf(value) : [toText(value)];
  });
}

export function bindTemplate(call: TemplateCall, scope: Scope, undo: Undo): void {
  bindGiven(call.template, bindPositionals(call.template, templateWords(call, scope)), scope, undo);
}
