// What must be known of the whole script before any line of it is translated.
import { groupBy } from "../../../analyzer/mod.ts";
import {
  findOp,
  FORMS,
  isShellOwned,
  known,
  nameOf,
  type Script,
  type ShellCommand,
  type ShellList,
  type ShellStatement,
  STATEMENT_KEYWORDS,
  type Usage,
  usageOf,
} from "../../../language/mod.ts";
import { Tallies } from "./tally.ts";

export interface ShellFunction {
  readonly name: string;
  /** The name of the command that it becomes. */
  readonly command: string;
  readonly definition: ShellStatement;
  /** Absent unless the body is a plain `{ … }`. */
  readonly body: ShellList | undefined;
  readonly usage: Usage;
}

export interface Outline {
  readonly source: string;
  /** Of the script, from the draft's directory. */
  readonly path: string;
  /** The statements outside functions, without the opening `set`. */
  readonly main: ShellList;
  readonly functions: ReadonlyMap<string, ShellFunction>;
  readonly errexit: boolean;
  readonly nounset: boolean;
  /** `set -u` is on by the time that any function is called. */
  readonly nounsetInFunctions: boolean;
  /** `set -u` is on somewhere, so a variable that is unset differs from one that is empty. */
  readonly mayNounset: boolean;
  readonly pipefail: boolean;
  readonly usage: Usage;
  readonly mentions: Tallies;
  /** The names of the draft's commands. */
  readonly commands: ReadonlySet<string>;
  /** How much more of the functions' code may be gone through. Each `shell` op repeats those that it calls. */
  readonly budget: { characters: number };
}

/** The statement's one command, if it has no `|`, `&&`, `!` or `&`. */
export function loneCommand({ first, rest, background }: ShellStatement): ShellCommand | undefined {
  return rest.length === 0 && !background && !first.negated && first.stages.length === 1 ? first.stages[0] : undefined;
}

/** Whether a line that starts with this name means something to perch itself. */
function isPerchWord(name: string): boolean {
  return findOp(name) !== undefined || STATEMENT_KEYWORDS.includes(name);
}

/** Whether a program of this name needs `exec` before it. */
export function isTaken({ commands }: Outline, name: string): boolean {
  return isPerchWord(name) || FORMS.command.has(name) || (commands.has(name) && name !== "true");
}

function commandName(name: string, taken: Set<string>): string {
  let candidate = name.replaceAll(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
  while (taken.has(candidate) || isPerchWord(candidate)) candidate += "_function";
  taken.add(candidate);
  return candidate;
}

function optionsSetBy(statement: ShellStatement): string | undefined {
  const command = loneCommand(statement);
  if (command?.kind !== "simple") return undefined;
  const line = command.words.map(({ text }) => known(text) ?? "?").join(" ");
  return /^set(?: -[euE]*o (?:pipefail|errexit|nounset)| -[euE]+)+$/.test(line) ? line : undefined;
}

function turnsNounsetOn(command: ShellCommand | undefined): boolean {
  if (command?.kind !== "simple" || nameOf(command) !== "set") return false;
  return / -[a-zA-Z]*(?:u|o nounset)/.test(command.words.map(({ text }) => known(text) ?? "?").join(" "));
}

/** The options of the `#!` line that bear on failures, as `set` takes them. */
export function shebangOptions(source: string): string {
  const letters = /^#!\S+(?: -S)?(?: \w+)? -([a-z]+)/.exec(source)?.[1]?.replaceAll(/[^eu]/g, "");
  return letters ? ` -${letters}` : "";
}

export function outlineOf({ source, body }: Script, path: string): Outline {
  const usage = usageOf(body);
  const definitions = groupBy(body.map(loneCommand), (command) => (command?.kind === "function" ? command.name : ""));
  const functions = new Map<string, ShellFunction>();
  const taken = new Set(["main", "true"]);
  const main: ShellStatement[] = [];
  let options = shebangOptions(source);
  for (const statement of body) {
    const command = loneCommand(statement);
    const set = main.length === 0 ? optionsSetBy(statement) : undefined;
    // A function that is defined twice means different things at different times, so both stay shell code.
    if (command?.kind === "function" && definitions.get(command.name)?.length === 1) {
      const { name, body: inner } = command;
      const list = inner.kind === "group" && inner.redirections.length === 0 ? inner.body : undefined;
      const own = usageOf(list ?? [statement]);
      functions.set(name, { name, command: commandName(name, taken), definition: statement, body: list, usage: own });
    } else if (set === undefined) main.push(statement);
    else options += ` ${set}`;
  }
  const budget = { characters: 1_000_000 + 20 * source.length };
  const nounset = / -[eE]*u|nounset/.test(options);
  const lateNounset = main.findIndex((statement) => turnsNounsetOn(loneCommand(statement)));
  return {
    source,
    path,
    main,
    functions,
    errexit: / -[uE]*e|errexit/.test(options),
    nounset,
    nounsetInFunctions:
      nounset ||
      (lateNounset >= 0 && functionsCalled({ functions, budget }, usageOf(main.slice(0, lateNounset))).length === 0),
    mayNounset: nounset || usage.commands.some(turnsNounsetOn),
    pipefail: options.includes("pipefail"),
    usage,
    mentions: new Tallies(usage.mentions),
    commands: taken,
    budget,
  };
}

/** Whether the script only reads the variable, so that any value comes from its environment. */
export function isInherited({ mentions }: Outline, name: string): boolean {
  return /^[A-Za-z_]/.test(name) && !isShellOwned(name) && mentions.of(name).read === mentions.of(name).total;
}

/** The functions that the code calls, directly or not. One that is merely named, as for `trap`, counts too. */
export function functionsCalled(
  { functions, budget }: Pick<Outline, "functions" | "budget">,
  usage: Usage,
): ShellFunction[] {
  const found = new Set<ShellFunction>();
  const visit = ({ commands }: Usage): void => {
    const isComputed = commands.some(
      (command) => command.words.length > 0 && /^(?:|eval|source|\.)$/.test(nameOf(command)),
    );
    const named = commands.flatMap((command) =>
      /^(?:trap|export|declare)$/.test(nameOf(command))
        ? command.words.flatMap(({ text }) => known(text)?.split(/[\s;]+/) ?? [])
        : [nameOf(command)],
    );
    for (const name of isComputed ? functions.keys() : named) {
      const called = functions.get(name);
      budget.characters -= called && !found.has(called) ? called.definition.end - called.definition.start : 1;
      if (budget.characters < 0) throw new RangeError("the functions are repeated too often");
      if (!called || found.has(called)) continue;
      found.add(called);
      visit(called.usage);
    }
  };
  visit(usage);
  return [...found];
}

/** The source of these statements, with the here-documents that follow them. */
export function sourceOf({ source }: Outline, list: ShellList): string {
  const { documentEnd } = usageOf(list);
  const lineEnd = source.indexOf("\n", documentEnd);
  const closing = documentEnd === 0 ? 0 : lineEnd < 0 ? source.length : lineEnd;
  return source.slice(list[0]?.start, Math.max(list.at(-1)?.end ?? 0, closing));
}
