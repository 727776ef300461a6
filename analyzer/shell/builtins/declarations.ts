// `local`, `export`, `declare`, the other declarations, and `unset`.
import { known, prefixOf, type Text } from "../../../language/mod.ts";
import { textOf } from "../../domain/values.ts";
import { isWordList } from "../../domain/word_lists.ts";
import { environment } from "../../models/programs/table/wrappers.ts";
import { cut } from "../../models/programs/words.ts";
import { applyAssignment, assignElement, type Assignment } from "../assignments.ts";
import { type Command, EITHER, endsWith, OK } from "../command.ts";
import { write } from "../descriptors.ts";
import { withWildcards } from "../fields.ts";
import { definitionOf } from "../functions.ts";
import { noteFetchedText, noteSubstitutionIn } from "../hidden_commands.ts";
import { isOwnLocal, makeLocal } from "../locals.ts";
import { attributesAt, functionAt, variableAt } from "../locations.ts";
import { doubted } from "../program_output.ts";
import { callFor } from "../program_start.ts";
import type { Argument } from "../simple_command.ts";
import { IN_FRONT } from "../temporaries.ts";
import { afterUnseenCode } from "../unseen_code.ts";
import { assign, assignedValue, attributesOf, isName, noteExport } from "../variables.ts";
import { readFlags } from "./flags.ts";
import type { Builtin, Builtins } from "./mod.ts";

const IMPLIED: Readonly<Record<string, string>> = { export: "x", readonly: "r" };

/** Any variable may have been set. If the text `isOneName`, then only one that starts as it does. */
export function assignUnknownName(command: Command, name: Text, value: Text, isOneName = false): void {
  const { current, shell } = command;
  noteSubstitutionIn(command, name, "an array's index");
  if (!isOneName) noteFetchedText(command, name, "a variable's name");
  noteExport(command, name, value);
  current.state = afterUnseenCode(shell, current.state, current.site.span, value, isOneName ? prefixOf(name) : "");
}

function operandOf({ text, assignment }: Argument): Assignment | { readonly name: string } | undefined {
  if (assignment) return assignment;
  const [start, value] = cut(text, "=");
  const target = withWildcards(start);
  const name = known(target)?.replace(/\+$/, "") ?? "";
  if (!isName(name)) return undefined;
  return value === undefined ? { name } : { name, value, append: name !== known(target) };
}

function addAttributes(command: Command, name: string, letters: string): void {
  const before = attributesOf(command, name);
  const kept = /[xr]/.test(letters) ? before.replace(IN_FRONT, "") : before;
  const after = [...new Set(kept + letters)].toSorted().join("");
  if (after !== before) command.current.write(attributesAt(command, name), after);
}

function declareLocal(command: Command, name: string, hasValue: boolean): void {
  const { current } = command;
  if (makeLocal(command, name)) return;
  const outer = attributesOf(command, name);
  current.write(attributesAt(command, name), outer.includes("x") ? "x" : undefined);
  // It may keep a value that was set in front of the call.
  if (!hasValue && outer.includes(IN_FRONT) && current.either()) return;
  // In dash the new variable starts with the old one's value.
  if (
    !hasValue &&
    (command.shell.dialect === "bash" ||
      (/[a-z]/.test(name) && current.read(variableAt(command, name)) === undefined) ||
      command.isBash())
  )
    current.write(variableAt(command, name), false);
}

/** bash does not turn an indexed array into an associative one, or back. */
function changesKindOfArray(command: Command, name: string, letters: string): boolean {
  if (!/[aA]/.test(letters) || letters.includes("A") === attributesOf(command, name).includes("A")) return false;
  return letters.includes("a") || isWordList(textOf(command.current.read(variableAt(command, name)) ?? ""));
}

function declareOne(command: Command, argument: Argument, letters: string, isLocal: boolean): boolean {
  const operand = operandOf(argument);
  if (!operand) {
    const [name, value = argument.text] = cut(argument.text, "=");
    assignUnknownName(command, name, value);
    return command.current.either();
  }
  const { name } = operand;
  // bash reads quoted text in parentheses as an array's words.
  if (/[aA]/.test(letters) && "value" in operand && !operand.words)
    noteSubstitutionIn(command, operand.value, "an array that is given as text");
  if (isLocal && attributesOf(command, name).includes("r")) return false;
  if (isLocal) declareLocal(command, name, "value" in operand);
  if (changesKindOfArray(command, name, letters)) {
    command.mayAbort();
    if (command.current.either()) return false;
  }
  addAttributes(command, name, letters.replaceAll(/[^xiluA]/g, ""));
  const isAssigned = !("value" in operand) || applyAssignment(command, operand);
  const exported = letters.includes("x") && !("value" in operand) ? assignedValue(command, name) : undefined;
  if (exported !== undefined) noteExport(command, name, exported);
  if (letters.includes("r")) addAttributes(command, name, "r");
  return isAssigned;
}

/** bash prints a function in its own layout, so the text is right as code and doubted as text. */
function definitionsText(command: Command, names: readonly Argument[]): Text {
  const sources = names.map(({ text }) => {
    const definition = definitionOf(command, known(text) ?? "");
    return definition?.code.script.source.slice(definition.node.start, definition.node.end);
  });
  const isKnown = sources.length > 0 && !sources.includes(undefined);
  return isKnown ? doubted(command, `${sources.join("\n")}\n`) : callFor(command).output();
}

const declare: Builtin = (command, args, name) => {
  const { current, shell } = command;
  const { flags, operands } = readFlags(args.filter(({ text }) => !/^\+\w+$/.test(known(text) ?? "")));
  const letters = (IMPLIED[name] ?? "") + [...flags.keys()].join("");
  const isBashOnly = name === "declare" || name === "typeset";
  if ((isBashOnly && !command.isBash()) || (name === "local" && !shell.inFunction)) return endsWith("failed");
  if (/[fF]/.test(letters) && letters.includes("x"))
    for (const { text } of operands) addAttributes(command, `function ${known(text)}`, "x");
  if (/[fFp]/.test(letters) || operands.length === 0) {
    const call = callFor(command);
    write(
      command,
      /[fF]/.test(letters)
        ? definitionsText(command, letters.includes("f") ? operands : [])
        : operands.length === 0
          ? environment(call)
          : call.transform(...operands.map(({ text }) => call.variable(known(text) ?? ""))),
    );
    return EITHER;
  }
  if (flags.has("n") && name !== "export") {
    current.emit({ kind: "gap", why: "a variable stands for another" });
    current.state = afterUnseenCode(shell, current.state, current.site.span);
    return EITHER;
  }
  if (operands.some(({ text }) => text === "-")) current.emit({ kind: "gap", why: "options are made local" });
  // `export -n` and `+x` take an attribute away.
  if (flags.has("n") || args.some(({ text }) => /^\+\w*x/.test(known(text) ?? "")))
    for (const operand of operands) {
      const variable = operandOf(operand)?.name ?? "";
      current.write(attributesAt(command, variable), attributesOf(command, variable).replace("x", "") || undefined);
    }
  const isLocal = name === "local" || (isBashOnly && shell.inFunction && !flags.has("g"));
  const isDone = operands
    .map((operand) => declareOne(command, operand, flags.has("n") ? "" : letters, isLocal))
    .every(Boolean);
  if (!isDone) command.mayExit();
  return endsWith(isDone ? 0 : 1);
};

const unset: Builtin = (command, args) => {
  const { flags, operands } = readFlags(args);
  const results = operands.map(({ text }) => {
    const [, name, key] = /^([^[]+)(?:\[(.*)\])?$/.exec(known(withWildcards(text)) ?? "") ?? [];
    if (name === undefined) {
      assignUnknownName(command, text, "");
      return undefined;
    }
    if (key !== undefined) return assignElement(command, name, key, undefined);
    // Without a flag, bash removes a function if there is no such variable.
    const isFunction = flags.has("f") || (flags.size === 0 && definitionOf(command, name) && command.current.either());
    if (isFunction) return command.current.write(functionAt(command, name), undefined);
    if (command.shell.inFunction && !isOwnLocal(command, name)) command.shell.tables.unsetByCallees.add(name);
    const isUnset = assign(command, name, undefined);
    if (isUnset) command.current.write(attributesAt(command, name), undefined);
    return isUnset;
  });
  if (results.includes(false)) command.mayExit();
  return results.includes(false) ? endsWith(1) : OK;
};

export const DECLARATIONS: Builtins = { "local export readonly declare typeset": declare, unset };
