// The built-ins that need no declaration: what each changes in the shell, and which arguments make it run code.
import {
  arithmeticOfParts,
  holesOf,
  known,
  mayBe,
  prefixOf,
  type ShellWord,
  show,
  type Text,
  VARIABLE_NAME,
} from "../../language/mod.ts";
import { withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { optionAt } from "../shell/locations.ts";
import type { Result } from "../shell/results.ts";
import { load } from "../solver/joins.ts";
import { changeDirectory } from "./directories.ts";
import { readOptions, splits } from "./options.ts";
import { setFlag } from "./settings.ts";
import { bothWays, type Step } from "./step.ts";
import { assignName, requireClass } from "./variables.ts";
import { assign, inspectArithmetic } from "./words.ts";

type Args = readonly ShellWord[];

const SHELLS_ARRAYS = /^(BASH_\w+|DIRSTACK|PIPESTATUS|GROUPS|FUNCNAME|MAPFILE|COPROC)$/;

const mayStartWith = (text: Text, start: string): boolean =>
  prefixOf(text).startsWith(start) ||
  (prefixOf(text) === "" && holesOf(text).length > 0 && !holesOf(text)[0]?.directory);

function declare(step: Step, args: Args, name: string): void {
  const { gate, effects } = step;
  const flags = args.map((word) => (word.assignment ? "" : (/^[-+]\w+$/.exec(show(word.text))?.[0] ?? ""))).join("");
  if (/[fF]/.test(flags) && args.every((word) => VARIABLE_NAME.test(known(word.text)?.replace(/^-/, "") ?? ""))) return;
  if (/[inI]/.test(flags) && name !== "export") effects.addHiddenProgram();
  for (const word of args) {
    if (!word.assignment && /^([-+]\w+|--)$/.test(show(word.text))) continue;
    const written = /^([^=]*?)\+?=/.exec(prefixOf(word.text))?.[1];
    const variable = word.assignment?.name ?? written ?? word.text;
    const onlyExports = written === undefined && name === "export";
    if (/[aA]/.test(flags)) gate.arrays.add(show(variable));
    if (word.assignment) assign(step, word.assignment, flags === "" && name !== "local");
    else if (onlyExports && variable === "PATH") continue;
    else assignName(step, variable, onlyExports ? "number" : "any");
    if (!word.assignment && word.parts.some(splits)) effects.addHiddenProgram(word.text);
    if (word.assignment?.array || written === undefined) continue;
    // For an array, a value in parentheses is read again as a list, however it was quoted.
    const value = word.assignment?.values[0]?.text ?? "(";
    if (!mayStartWith(value, "(") || (name === "export" && flags === "")) continue;
    gate.finalChecks.push(() => {
      if (gate.arrays.has(written) || SHELLS_ARRAYS.test(written)) effects.addHiddenProgram(value);
    });
  }
}

function unset(step: Step, args: Args): void {
  for (const { text } of readOptions(args).operands) {
    const name = known(text);
    if (name === undefined || /\[(?!\d+\]$)/.test(name)) step.effects.addHiddenProgram(text);
    const bare = show(text).replace(/\[.*/, "");
    step.gate.unset.add(bare);
    if (bare === "PATH") setFlag(step, "PATH is changed");
  }
}

const SAFE_SETTINGS =
  /^(errexit|nounset|pipefail|xtrace|verbose|noglob|noclobber|allexport|errtrace|functrace|monitor|physical|posix|(null|dot|ext|nocase|fail)glob|globstar|nocasematch|lastpipe|inherit_errexit|expand_aliases|xpg_echo)$/;

export function setErrexit(step: Step, isOn: boolean): void {
  const location = optionAt(step, "errexit");
  // Turning off an option that is already off changes nothing that a summary could replay, so the summary must depend
  // on its value.
  load(step.analysis, step.state, location);
  step.state = withValue(step.state, location, isOn ? abstractValue(true) : undefined);
}

/** Some settings make bash read later commands in another way: `-k`, history expansion, `cdable_vars`. */
function setOptions(step: Step, args: Args, name: string): void {
  const { effects } = step;
  let naming = name === "shopt" ? "+" : "";
  for (const { text } of args) {
    const word = known(text);
    if (word === undefined && (naming !== "" || mayStartWith(text, "-") || mayStartWith(text, "+")))
      effects.addHiddenScript(text);
    if (word === undefined || word === "--" || word === "-") {
      if (name === "set") break;
    } else if (/^[-+]/.test(word)) {
      if (name === "shopt") continue;
      if (word.startsWith("-") && /[^-euxvfCaETmPo]/.test(word)) effects.addHiddenProgram();
      if (word.includes("e")) setErrexit(step, word.startsWith("-"));
      naming = word.includes("o") ? word.charAt(0) : "";
    } else if (naming === "") break;
    else {
      if (!SAFE_SETTINGS.test(word)) effects.addHiddenScript();
      if (word === "errexit") setErrexit(step, naming === "-");
      if (name === "set") naming = "";
    }
  }
}

/** `test -v` takes a variable's name, and an unquoted expansion can supply both the option and the name. */
function test(step: Step, args: Args): void {
  args.forEach((word, index) => {
    const next = args[index + 1]?.text ?? "";
    if (mayBe(word.text, "-v") && /[[*]/.test(show(next)))
      step.effects.addHiddenProgram(known(next) === undefined ? next : word.text);
    for (const part of word.parts.filter(splits)) {
      const staysQuoted =
        part.kind === "variable" && part.quoted && /^:?[-+?=]|^[#%/]/.test(part.operator ?? "") && part.name !== "@";
      if (part.kind === "pattern" ? mayBe(word.text, "-v") : !staysQuoted) requireClass(step, part, "plain");
    }
  });
}

interface Filling {
  /** The options that take a value. */
  readonly valued: string;
  /** The option, and the range of operands, that name the variables. */
  readonly option?: string;
  readonly operands: readonly [number, number];
}

/** A built-in that fills variables. */
const filling =
  (form: Filling): Builtin =>
  (step, args, name) => {
    const { given, operands } = readOptions(args, form.valued);
    const [first] = operands;
    const named = given.get(form.option ?? "");
    const names = [
      ...(named === undefined ? [] : [named]),
      ...operands.slice(...form.operands).map(({ text }) => text),
    ];
    if (given.has("C")) step.effects.addHiddenScript();
    if (name === "wait") {
      for (const part of first?.parts ?? []) if (part.kind !== "literal") requireClass(step, part, "number");
    } else if (
      first &&
      known(first.text) === undefined &&
      mayStartWith(first.text, "-") &&
      (operands.length > 1 || first.parts.some(splits))
    )
      step.effects.addHiddenProgram(first.text);
    // The `%n` of `printf` assigns to the variable that its argument names.
    if (name === "printf" && /%[^a-zA-Z%]*[hlLjzt]*n/.test(show(first?.text ?? "")))
      names.push(...operands.slice(1).map(({ text }) => text));
    if (given.has("a") || form.valued.includes("C")) for (const text of names) step.gate.arrays.add(show(text));
    for (const text of names) assignName(step, text, "any");
  };

/** Given a status that is no number, or too many words, `exit` may fail and not exit. */
function exit(step: Step, [status, surplus]: Args): Result | void {
  const [part, more] = status?.parts ?? [];
  const isLastStatus = part?.kind === "variable" && part.name === "?" && !part.operator && !more;
  if (surplus || (status && !isLastStatus && !/^\d{1,3}$/.test(known(status.text) ?? ""))) return step.mayAbort();
  step.shell.exits.add(bothWays(step.state));
  return {};
}

/** If a built-in returns no result, it may succeed or fail, in the state that it has left. */
type Builtin = (step: Step, args: Args, name: string) => Result | void;

const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    "cd pushd popd": changeDirectory,
    "export readonly declare typeset local": declare,
    unset,
    "set shopt": setOptions,
    let: (step, args) => args.forEach(({ parts }) => inspectArithmetic(step, arithmeticOfParts(parts))),
    "test [": test,
    jobs(step, args) {
      if (args.some(({ text }) => /^-.*x|\*/.test(show(text)))) step.effects.addHiddenScript();
    },
    exit,
    "return break continue shift": (step) => step.mayAbort(),
    read: filling({ valued: "adinNptu", option: "a", operands: [0, Infinity] }),
    "mapfile readarray": filling({ valued: "dnOsuCc", operands: [0, 1] }),
    getopts: filling({ valued: "", operands: [1, 2] }),
    printf: filling({ valued: "v", option: "v", operands: [0, 0] }),
    wait: filling({ valued: "p", option: "p", operands: [0, 0] }),
  }).flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);

export function inspectBuiltin(step: Step, name: string, args: Args): Result {
  return BUILTINS.get(name)?.(step, args, name) ?? bothWays(step.state);
}
