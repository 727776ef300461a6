// The built-ins that need no declaration: what each changes in the shell, and which arguments make it run code.
import { holesOf, known, mayBe, prefixOf, show, type Text } from "../../../language/text.ts";
import { readOptions, splits } from "../../../analyzer/gate/options.ts";
import { VARIABLE_NAME } from "../../../language/shell/builtins.ts";
import { either, type Exits, type Flow, join, moveTo, SOME_DIRECTORY } from "./flow.ts";
import { arithmeticOfParts } from "../../../language/shell/read_word.ts";
import type { ShellWord } from "../../../language/shell/tree.ts";
import { emitHiddenProgram, emitHiddenScript, type Walk } from "./walk.ts";
import { assign, assignName, requireTame, walkArithmetic } from "./walk_words.ts";

type Args = readonly ShellWord[];

const mayStartWith = (text: Text, start: string): boolean =>
  prefixOf(text).startsWith(start) ||
  (prefixOf(text) === "" && holesOf(text).length > 0 && !holesOf(text)[0]?.directory);

function changeDirectory(walk: Walk, name: string, args: Args, flow: Flow): Exits {
  const { given, operands } = readOptions(args);
  const target = operands[0]?.text ?? "-";
  const fromStack = name === "popd" || (name === "pushd" && (given.size > 0 || prefixOf(target).startsWith("+")));
  const searched = walk.values.has("CDPATH") && !/^\.{0,2}\//.test(prefixOf(target));
  const ok =
    fromStack || searched || target === "-" ? { ...flow, directories: [SOME_DIRECTORY] } : moveTo(flow, target);
  // `cd` reports a failure after moving if it cannot set `PWD`.
  const mayHaveMoved = name !== "cd" || given.has("e") || walk.values.has("PWD") || walk.values.has("OLDPWD");
  return { ok, failed: mayHaveMoved ? join(flow, ok) : flow };
}

function declare(walk: Walk, name: string, args: Args, entry: Flow): Flow {
  const flags = args.map((word) => (word.assignment ? "" : (/^[-+]\w+$/.exec(show(word.text))?.[0] ?? ""))).join("");
  if (/[fF]/.test(flags) && args.every((word) => VARIABLE_NAME.test(known(word.text)?.replace(/^-/, "") ?? "")))
    return entry;
  if (/[inI]/.test(flags) && name !== "export") emitHiddenProgram(walk);
  let flow = entry;
  for (const word of args) {
    if (!word.assignment && /^([-+]\w+|--)$/.test(show(word.text))) continue;
    const written = /^([^=]*?)\+?=/.exec(prefixOf(word.text))?.[1];
    const variable = word.assignment?.name ?? written ?? word.text;
    if (/[aA]/.test(flags)) walk.arrays.add(show(variable));
    if (word.assignment) flow = assign(walk, word.assignment, flow, flags === "" && name !== "local");
    else if (written === undefined && name === "export" && variable === "PATH") continue;
    else flow = assignName(walk, variable, written === undefined && name === "export" ? "number" : "wild", flow);
    if (!word.assignment && word.parts.some(splits)) emitHiddenProgram(walk, word.text);
    if (word.assignment?.array || written === undefined) continue;
    // For an array, a value in parentheses is read again as a list, however it was quoted.
    const value = word.assignment?.values[0]?.text ?? "(";
    if (!mayStartWith(value, "(") || (name === "export" && flags === "")) continue;
    walk.atEnd.push(() => {
      if (walk.arrays.has(written) || /^(BASH_\w+|DIRSTACK|PIPESTATUS|GROUPS|FUNCNAME|MAPFILE|COPROC)$/.test(written))
        emitHiddenProgram(walk, value);
    });
  }
  return flow;
}

function unset(walk: Walk, args: Args, entry: Flow): Flow {
  return readOptions(args).operands.reduce((flow, { text }) => {
    const name = known(text);
    if (name === undefined || /\[(?!\d+\]$)/.test(name)) emitHiddenProgram(walk, text);
    const bare = show(text).replace(/\[.*/, "");
    walk.unset.add(bare);
    return bare === "PATH" ? { ...flow, displaced: true } : flow;
  }, entry);
}

const SAFE_SETTINGS =
  /^(errexit|nounset|pipefail|xtrace|verbose|noglob|noclobber|allexport|errtrace|functrace|monitor|physical|posix|(null|dot|ext|nocase|fail)glob|globstar|nocasematch|lastpipe|inherit_errexit|expand_aliases|xpg_echo)$/;

/** Some settings make bash read later commands in another way: `-k`, history expansion, `cdable_vars`. */
function setOptions(walk: Walk, name: string, args: Args, flow: Flow): Flow {
  let { stopsOnError } = flow;
  let naming = name === "shopt" ? "+" : "";
  for (const { text } of args) {
    const word = known(text);
    if (word === undefined && (naming !== "" || mayStartWith(text, "-") || mayStartWith(text, "+")))
      emitHiddenScript(walk, text);
    if (word === undefined || word === "--" || word === "-") {
      if (name === "set") break;
    } else if (/^[-+]/.test(word)) {
      if (name === "shopt") continue;
      if (word.startsWith("-") && /[^-euxvfCaETmPo]/.test(word)) emitHiddenProgram(walk);
      if (word.includes("e")) stopsOnError = word.startsWith("-");
      naming = word.includes("o") ? word.charAt(0) : "";
    } else if (naming === "") break;
    else {
      if (!SAFE_SETTINGS.test(word)) emitHiddenScript(walk);
      if (word === "errexit") stopsOnError = naming === "-";
      if (name === "set") naming = "";
    }
  }
  return stopsOnError === flow.stopsOnError ? flow : { ...flow, stopsOnError };
}

/** `test -v` takes a variable's name, and an unquoted expansion can supply both the option and the name. */
function test(walk: Walk, args: Args, flow: Flow): void {
  args.forEach((word, index) => {
    const next = args[index + 1]?.text ?? "";
    if (mayBe(word.text, "-v") && /[[*]/.test(show(next)))
      emitHiddenProgram(walk, known(next) === undefined ? next : word.text);
    for (const part of word.parts.filter(splits)) {
      const staysQuoted =
        part.kind === "variable" && part.quoted && /^:?[-+?=]|^[#%/]/.test(part.operator ?? "") && part.name !== "@";
      if (part.kind === "pattern" ? mayBe(word.text, "-v") : !staysQuoted) requireTame(walk, part, "plain", flow);
    }
  });
}

/** Built-ins that fill variables: the options that take a value, and which option or operands name the variables. */
const FILLING: Readonly<Record<string, { valued: string; option?: string; operands: readonly [number, number] }>> = {
  read: { valued: "adinNptu", option: "a", operands: [0, Infinity] },
  mapfile: { valued: "dnOsuCc", operands: [0, 1] },
  readarray: { valued: "dnOsuCc", operands: [0, 1] },
  getopts: { valued: "", operands: [1, 2] },
  printf: { valued: "v", option: "v", operands: [0, 0] },
  wait: { valued: "p", option: "p", operands: [0, 0] },
};

function fill(walk: Walk, name: string, args: Args, entry: Flow): Flow {
  const form = FILLING[name];
  if (!form) return entry;
  const { given, operands } = readOptions(args, form.valued);
  const [first] = operands;
  const named = given.get(form.option ?? "");
  const names = [...(named === undefined ? [] : [named]), ...operands.slice(...form.operands).map((word) => word.text)];
  if (given.has("C")) emitHiddenScript(walk);
  if (name === "wait")
    for (const part of first?.parts.filter((inner) => inner.kind !== "literal") ?? [])
      requireTame(walk, part, "number", entry);
  else if (
    first &&
    known(first.text) === undefined &&
    mayStartWith(first.text, "-") &&
    (operands.length > 1 || first.parts.some(splits))
  )
    emitHiddenProgram(walk, first.text);
  // The `%n` of `printf` assigns to the variable that its argument names.
  if (name === "printf" && /%[^a-zA-Z%]*[hlLjzt]*n/.test(show(first?.text ?? "")))
    names.push(...operands.slice(1).map((word) => word.text));
  if (given.has("a") || form.valued.includes("C")) for (const text of names) walk.arrays.add(show(text));
  return names.reduce((flow, text) => assignName(walk, text, "wild", flow), entry);
}

function certainlyExits(args: Args): boolean {
  const [status, surplus] = args;
  const [part, more] = status?.parts ?? [];
  const isLastStatus = part?.kind === "variable" && part.name === "?" && !part.operator && !more;
  return !surplus && (!status || isLastStatus || /^\d{1,3}$/.test(known(status.text) ?? ""));
}

export function walkBuiltin(walk: Walk, name: string, args: Args, flow: Flow): Exits {
  switch (name) {
    case "cd":
    case "pushd":
    case "popd":
      return changeDirectory(walk, name, args, flow);
    case "export":
    case "readonly":
    case "declare":
    case "typeset":
    case "local":
      return either(declare(walk, name, args, flow));
    case "unset":
      return either(unset(walk, args, flow));
    case "set":
    case "shopt":
      return either(setOptions(walk, name, args, flow));
    case "let":
      return either(args.reduce((state, word) => walkArithmetic(walk, arithmeticOfParts(word.parts), state), flow));
    case "test":
    case "[":
      test(walk, args, flow);
      return either(flow);
    case "jobs":
      if (args.some(({ text }) => /^-.*x|\*/.test(show(text)))) emitHiddenScript(walk);
      return either(flow);
    case "exit":
    case "return":
    case "break":
    case "continue":
    case "shift":
      if (name === "exit" && certainlyExits(args)) return either(undefined);
      walk.dropped = join(walk.dropped, flow);
      return either(flow);
    default:
      return either(fill(walk, name, args, flow));
  }
}
