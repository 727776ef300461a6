// A new shell: `sh -c`, `sh FILE`, a `shell` op, or a script that is analysed by itself.
import { type Abstract, copyWith, placeText, show, type Text } from "../../language/mod.ts";
import { CWD, type Location, type StoreName } from "../domain/locations.ts";
import { restore, type State, valueAt, withParts, withValue } from "../domain/state.ts";
import { abstractValue, type AbstractValue, type Store } from "../domain/store.ts";
import { mapValues } from "../domain/trie.ts";
import { textOf } from "../domain/values.ts";
import { encodeWords, isWordList } from "../domain/word_lists.ts";
import { locate } from "../host/files.ts";
import type { ScriptRun, Site } from "../models/programs/site.ts";
import { isAmong } from "../models/programs/words.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { load } from "../solver/joins.ts";
import { evaluateCode, loadCode } from "./code.ts";
import { withChannel } from "./descriptors.ts";
import { Exits } from "./exits.ts";
import { asArguments, withWildcards } from "./fields.ts";
import { attributesAt, lowLimitAt, optionAt, statusAt, streamAt, variableAt } from "./locations.ts";
import { withoutStaleName } from "./logical_directory.ts";
import type { ProgramStart } from "./program_start.ts";
import { eitherWay, type Result } from "./results.ts";
import { type Code, type Shell, tablesOf } from "./shell.ts";
import { describedShell } from "./simulation/shell_kinds.ts";
import { leaveShell } from "./subshells.ts";
import { isName } from "./variables.ts";

/** These come from the environment, so assigning one changes what programs get. */
const ALWAYS_EXPORTED = "PATH HOME";

function dialectOf(current: Case, { run, script }: Code): Pick<Shell, "dialect" | "kind" | "isBashAsSh"> {
  const interpreter = run.shell ?? /^#!.*/.exec(script.source)?.[0] ?? "";
  if (current.analysis.host.isDescribed) return describedShell(current, interpreter);
  return { dialect: /\bbash\b/.test(interpreter) ? "bash" : "sh", kind: undefined, isBashAsSh: false };
}

const isScalar = (value: Abstract): boolean => value !== false && !isWordList(textOf(value));

/** A child gets the exported variables and functions, and the open descriptors. */
function inheritedBy(analysis: Analysis, parent: State, { isDirect }: Site, isSameMachine: boolean): State {
  const owner = { analysis };
  const attributesOf = (name: string) => load(analysis, parent, attributesAt(owner, name));
  const isExported = (name: string): boolean => {
    const held = attributesOf(name);
    return (
      isAmong(name, ALWAYS_EXPORTED) ||
      (held?.absent === false &&
        held.alternatives.every((letters) => typeof letters === "string" && letters.includes("x")))
    );
  };
  const inherit = (location: Location): AbstractValue | undefined => {
    const { part, name } = location;
    const isVariable = part === "shellVariables" && isName(name) && isSameMachine && name !== "IFS";
    const isFunction = name.startsWith("function ") && isSameMachine && attributesOf(name) !== undefined;
    const isDescriptor =
      name.startsWith("descriptor ") && name !== "descriptor 0" && (isDirect || name === "descriptor 2");
    const isLimit = location === lowLimitAt(owner) && isSameMachine;
    const held = isVariable || isFunction || isDescriptor || isLimit ? load(analysis, parent, location) : undefined;
    // What is not known to be exported may still be, since the environment may have had the name. bash passes on no
    // array, and for a local without a value it passes on the variable that is hidden.
    const isSure = !held || isDescriptor || (isExported(name) && held.alternatives.every(isScalar));
    return isSure ? held : copyWith(held, { absent: true, arms: undefined });
  };
  const inherited = (part: StoreName): Store =>
    mapValues(parent[part], (_, id) => inherit(analysis.locations.withId(part, id)));
  return withParts(parent, {
    shellVariables: inherited("shellVariables"),
    shadowed: undefined,
    shellSettings: inherited("shellSettings"),
  });
}

/** Where the parameters are the last words of the command, they may split or vanish as a function's arguments do. */
function argumentsOf({ command, fields }: ProgramStart, words: readonly Text[]): readonly Text[] {
  const last = fields.slice(fields.length - words.length);
  const isOpen = last.some(({ text, splits, vanishes }) => splits || vanishes || withWildcards(text) !== text);
  const isSame = (word: Text, at: number): boolean => show(word) === show(withWildcards(last[at]?.text ?? ""));
  return command && isOpen && words.every(isSame) ? asArguments(command, last) : words;
}

function startState(start: ProgramStart, run: ScriptRun, site: Site): State {
  const { current, command } = start;
  const { analysis } = current;
  const directory =
    site.directory === undefined || site.directory === "" ? undefined : placeText(locate(current, site.directory));
  const [name = run.shell ?? "sh", ...given] = run.parameters ?? [];
  const words = argumentsOf(start, given);
  let state = inheritedBy(analysis, current.refined(), site, site.shellVariable !== undefined && command !== undefined);
  const set = (name: string, ...values: readonly Text[]): void =>
    void (state = withValue(state, variableAt(current, name), abstractValue(...values)));
  for (const [variable, values] of site.variables) set(variable, ...values);
  set("0", name);
  set("@", encodeWords(words));
  if (directory !== undefined) state = withValue(state, CWD, abstractValue(directory));
  for (const option of run.options ?? []) state = withValue(state, optionAt(current, option), abstractValue(true));
  return withoutStaleName(current, state);
}

function shellFor({ current, command }: ProgramStart, code: Code, site: Site, exits: Exits): Shell {
  const { analysis, context } = current;
  const { dialect, kind, isBashAsSh } = dialectOf(current, code);
  return {
    analysis,
    context,
    tables: tablesOf(analysis),
    statement: command?.shell.statement ?? current.site,
    firstFrame: analysis.frame,
    code,
    dialect,
    kind,
    isBashAsSh,
    realm: site.realm,
    isOutermost: !command && site.depth <= 1,
    exits,
    depth: (command?.shell.depth ?? 0) + site.depth + 1,
    loops: 0,
    returnsFrom: undefined,
    inFunction: false,
    tested: false,
    mayBeTested: false,
    forkedFor: undefined,
    startedBy: command?.shell.startedBy ?? [],
    calls: [],
    isTryingEveryFunction: false,
    aliases: [],
  };
}

/** Gives the shell's output, unless that has gone straight to where its starter's goes. */
export function runChildShell(start: ProgramStart, run: ScriptRun, site: Site): Text {
  const { current, use } = start;
  const { analysis } = current;
  const code = loadCode(current, run);
  const [input, output] = [`${code.id}<`, `${code.id}>`];
  const captures = use.captures || !site.isDirect;
  const before = current.state;
  let state = startState(start, run, site);
  const ways = current.nested((): { state: State; status?: "ok" | "failed"; isEndless?: boolean }[] => {
    const owner = { analysis, tables: tablesOf(analysis) };
    const open = (descriptor: number, name: string, content: Text): void => {
      state = withChannel(owner, withValue(state, streamAt(owner, name), abstractValue(content)), descriptor, {
        kind: "stream",
        name,
      });
    };
    if (run.input !== undefined) open(0, input, run.input);
    if (captures) open(1, output, "");
    const shell = shellFor(start, code, site, new Exits(analysis, state, site.isDirect ? use.wanted : "all"));
    analysis.frame.repeated.add(shell.statement.span);
    const result: Result = leaveShell(shell, evaluateCode(shell, code, state));
    const ended = site.isDirect ? undefined : eitherWay(shell, result);
    if (ended) return [{ state: ended }];
    const { ok, failed } = result;
    // A script that never ends may still be stopped from outside, and the code after one that always fails is still
    // worth analysing.
    if (!ok)
      return [
        {
          state: failed ?? state,
          status: (start.command ?? start.simulated) && failed ? "failed" : "ok",
          isEndless: !failed,
        },
      ];
    return [
      { state: ok, status: "ok" },
      ...(failed && use.wanted === "all" ? [{ state: failed, status: "failed" } as const] : []),
    ];
  });
  const way = current.choose(ways);
  current.resume(restore(way.state, before, [streamAt(current, input)]));
  if (site.isDirect) start.scriptStatus = way.status;
  const [status, another] = valueAt(way.state, statusAt(current))?.alternatives ?? [];
  start.exitCode = typeof status === "number" && status !== 0 && another === undefined ? status : undefined;
  start.mayNotEnd = way.isEndless === true;
  if (!captures) return "";
  const stream = streamAt(current, output);
  const text = textOf(current.read(stream) ?? "");
  current.replace(stream, valueAt(before, stream));
  return text;
}
