// What a script has itself made of a path on every way to here. It is kept among the state's `answers`, so any program
// ends that knowledge. After a command whose paths are all known it is put back, and after any other only the kinds are:
// a program may make or remove what it is not told of, but is taken not to turn a file into a directory.
import { posix } from "node:path";
import {
  holesOf,
  known,
  piecesOf,
  prefixOf,
  type ShellCommand,
  type ShellPart,
  show,
  type Text,
} from "../../../language/mod.ts";
import { CWD, type Location } from "../../domain/locations.ts";
import { forEachChange, type State, valueAt, withParts, withValue } from "../../domain/state.ts";
import type { AbstractValue } from "../../domain/store.ts";
import { textOf } from "../../domain/values.ts";
import type { Fact } from "../../facts.ts";
import { isAnchored } from "../../models/programs/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { load } from "../../solver/joins.ts";
import { FEW_ALTERNATIVES, MAX_KNOWN_PATHS } from "../../solver/limits.ts";
import { type Command, endsWith, type Outcome } from "../command.ts";
import { expandText } from "../expansion.ts";
import { withWildcards } from "../fields.ts";
import { variableAt } from "../locations.ts";
import { mapResult, type Result } from "../results.ts";
import type { Definition, Shell } from "../shell.ts";
import { ANY, changesNoFile, FILE, FOLDER, GONE, pathTestOf, type PathUse, pathUsesOf, THERE } from "./path_uses.ts";
import { programPathUses } from "./program_paths.ts";
import { observationsOf, type ScriptObservations } from "./record.ts";
import { argvOf, hasOption, literalOf, nameOf, quote } from "./syntax.ts";

const PREFIX = "path\0";
/** A location holds the kinds in its low bits, and above them the number of the command that left them. */
const KIND_BITS = 4;
/** The path was there, and an unknown program may have removed it since. */
const MAY_BE_REMOVED = 8;

interface Path {
  /** Equal only for one path. */
  readonly exact: string;
  /** Also equal for unknown texts that were made in the same way. */
  readonly rough: string;
}

const clean = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/, "");

const isPlain = (part: ShellPart): boolean =>
  part.kind === "variable"
    ? !part.operator && !part.prefix && /^\w+$/.test(part.name)
    : isAmong(part.kind, "literal tilde");

const spellByValue = (text: Text): string =>
  piecesOf(text)
    .map((piece) => (typeof piece === "string" ? piece : `<${piece.id.replaceAll("/", "")}>`))
    .join("");

const versionOf = ({ analysis, current }: Command, location: Location): number =>
  load(analysis, current.state, location)?.version ?? 0;

/** What stands before a relative path. */
function baseOf(command: Command, text: Text): string {
  const isAbsolute = isAnchored(text) && (prefixOf(text).startsWith("/") || holesOf(text)[0]?.directory);
  return isAbsolute ? "" : `/<cwd ${versionOf(command, CWD)}>/`;
}

function pathOf(command: Command, parts: readonly ShellPart[]): Path | undefined {
  if (!parts.every(isPlain)) return undefined;
  const text = expandText(command, parts);
  const maySplit = parts.some((part) => part.kind === "variable" && !part.quoted);
  const byValue = spellByValue(text);
  if (/^$|^-|^\/(?:dev|proc|sys)\//.test(byValue) || (maySplit && /[\s*?]/.test(byValue.replaceAll(/<.*?>/g, ""))))
    return undefined;
  const spell = (part: ShellPart): string =>
    part.kind === "variable"
      ? `<${part.name} ${versionOf(command, variableAt(command, /^\d/.test(part.name) ? "@" : part.name))}>`
      : show(expandText(command, [part]));
  const exact = holesOf(text).every(({ constant }) => constant) ? byValue : parts.map(spell).join("");
  const base = baseOf(command, text);
  return { exact: clean(base + exact), rough: clean(base + byValue) };
}

/**
 * A path that begins with a variable of several values, whichever it has. What is known of each value alone does not
 * outlast the join of their cases. `rough` has a line for each value that is not empty.
 */
function variedPathOf(command: Command, parts: readonly ShellPart[]): Path | undefined {
  const [first, ...rest] = parts.filter((part) => part.kind !== "literal" || part.text !== "");
  if (first?.kind !== "variable" || !isPlain(first) || rest.some(({ kind }) => kind !== "literal")) return undefined;
  const held = load(command.analysis, command.current.state, variableAt(command, first.name));
  if (!held || held.alternatives.length < 2 || held.alternatives.length > FEW_ALTERNATIVES) return undefined;
  const tail = show(expandText(command, rest));
  const values = held.alternatives.map(textOf).filter((value) => known(value) !== "");
  if (!first.quoted && values.some((value) => /[\s*?]/.test(known(value) ?? ""))) return undefined;
  return {
    exact: clean(`/<cwd ${versionOf(command, CWD)}>/<any ${first.name} ${held.version}>${tail}`),
    rough: values.map((value) => clean(baseOf(command, value) + spellByValue(value) + tail)).join("\n"),
  };
}

const parentOf = ({ exact, rough }: Path): Path => ({
  exact: posix.dirname(exact),
  rough: rough.replaceAll(/.+/g, (line) => posix.dirname(line)),
});

const locationOf = ({ analysis }: Command, { exact, rough }: Path): Location =>
  analysis.locations.named("answers", `${PREFIX}${exact}\0${rough}`);

function knownOf(command: Command, state: State, path: Path | undefined) {
  const held = path && load(command.analysis, state, locationOf(command, path));
  const numbers = held?.alternatives.map(Number) ?? [ANY];
  const all = numbers.reduce((bits, each) => bits | each, 0);
  return { kinds: all & ANY, mayBeRemoved: (all & MAY_BE_REMOVED) !== 0, cause: (numbers[0] ?? 0) >> KIND_BITS };
}

function onlyItsKind(held: AbstractValue | undefined): AbstractValue | undefined {
  const numbers = held?.alternatives.map(Number) ?? [];
  if (!held || numbers.some((each) => each & GONE)) return undefined;
  if (numbers.every((each) => each & MAY_BE_REMOVED)) return held;
  return {
    alternatives: [...new Set(numbers.map((each) => each | MAY_BE_REMOVED))],
    absent: false,
    version: held.version,
  };
}

/** Gives `into` what `from` knows of paths, except where `isStale`. */
function carry(
  { analysis }: Pick<Command, "analysis">,
  from: State,
  into: State,
  isStale: (rough: string) => boolean,
  kept = (held: AbstractValue | undefined) => held,
): State {
  const entries: { location: Location; held: AbstractValue | undefined }[] = [];
  const note = (location: Location, held: AbstractValue | undefined): void => {
    if (location.name.startsWith(PREFIX)) entries.push({ location, held });
  };
  forEachChange(analysis.locations, from, withParts(from, { answers: undefined }), note, ["answers"]);
  entries.sort((left, right) => right.location.id - left.location.id);
  return entries.reduce((state, { location, held }, age) => {
    const isKept = age < MAX_KNOWN_PATHS && !(location.name.split("\0")[2] ?? "").split("\n").some(isStale);
    return withValue(state, location, isKept ? kept(held) : undefined);
  }, into);
}

function remember(
  command: Command,
  { pathChanges }: ScriptObservations,
  node: ShellCommand,
  path: Path,
  kinds: number,
): void {
  const { code } = command.shell;
  const cause = pathChanges.idOf(`${code.id}:${node.start}`, () => ({ code, node }));
  command.current.write(locationOf(command, path), (cause << KIND_BITS) | kinds);
}

function describe(kinds: number, needs: number): string {
  if (kinds === GONE) return "is not there";
  if (needs === GONE) return "is already there";
  return kinds === FILE
    ? "is a file, not a directory"
    : kinds === FOLDER
      ? "is a directory, not a file"
      : `is no ${kinds & FILE ? "directory" : "file"}`;
}

function faultOf(
  command: Command,
  state: State,
  { word, needs, leaves, makesParents }: PathUse,
  path: Path | undefined,
) {
  if (!path) return undefined;
  const shown = quote(command.shell.code.script, word);
  const { kinds, mayBeRemoved, cause } = knownOf(command, state, path);
  if ((kinds & needs) === 0 && !(needs === GONE && mayBeRemoved))
    return { message: `${shown} ${describe(kinds, needs)}`, cause };
  if (needs & GONE && leaves?.(() => ANY) === GONE) return undefined;
  for (let above = path; posix.dirname(above.exact).length > 1;) {
    above = parentOf(above);
    const parent = knownOf(command, state, above);
    const wanted = makesParents ? GONE | FOLDER : FOLDER;
    if ((parent.kinds & wanted) === 0)
      return { message: `the directory of ${shown} ${describe(parent.kinds, wanted)}`, cause: parent.cause };
  }
  return undefined;
}

/** The script has said that it expects a failure. */
function isProbe({ shell }: Command, node: ShellCommand): boolean {
  const isSilenced = node.redirections.some(
    ({ descriptor, operator, target }) =>
      operator === "&>" || (descriptor === 2 && /^(?:\/dev\/null|1)$/.test(literalOf(target))),
  );
  return isSilenced || (shell.tested && isAmong(nameOf(node), "ls stat grep mkdir rmdir rm ln"));
}

const isRelated = (one: string, other: string): boolean =>
  `${one}/`.startsWith(`${other}/`) || posix.basename(one) === posix.basename(other);

/** Follows a command that tests a path, and has ended so. */
export function followPathTest(command: Command, node: ShellCommand, holds: boolean): void {
  const { current, analysis } = command;
  const observations = observationsOf(analysis);
  if (!observations) return;
  const test = pathTestOf(node);
  const path = test && pathOf(command, test.parts);
  // Any other question about a file shows that the script is not sure of it.
  if (!test || !path) {
    if (node.kind === "test" || hasOption(node, /^-[a-hkprsuwxLS]$/))
      current.state = carry(command, current.state, current.state, () => true);
    return;
  }
  const kinds = holds ? test.kinds : ANY & ~test.kinds;
  const earlier = knownOf(command, current.state, path).kinds;
  if (earlier & ~kinds) {
    current.state = carry(command, current.state, current.state, (other) => isRelated(path.rough, other));
    remember(command, observations, node, path, earlier & kinds || kinds);
  }
}

/** A call forgets all answers, so those about paths are put back after a function that changes no file. */
export function keepPaths(shell: Shell, { code, node }: Definition, before: State, result: Result): Result {
  if (!before.answers || !observationsOf(shell.analysis) || !changesNoFile(code.script, node)) return result;
  return mapResult(result, (after) => carry(shell, before, after, () => false));
}

function usesOf(command: Command, node: ShellCommand, facts: readonly Fact[]): ReturnType<typeof pathUsesOf> {
  const own = pathUsesOf(node);
  if (own.isWhole || facts.length === 0) return own;
  const { uses, isWhole } = programPathUses(node, facts, ({ parts }) =>
    parts.every(isPlain) ? withWildcards(expandText(command, parts)) : undefined,
  );
  return { uses: [...own.uses, ...uses], isWhole };
}

/** Judges a command's paths by `before`, and notes what it leaves. Its own facts begin at `firstFact`. */
export function followPaths(
  command: Command,
  node: ShellCommand,
  before: State,
  outcome: Outcome,
  firstFact = Infinity,
): Outcome {
  const { current, analysis, shell } = command;
  const observations = observationsOf(analysis);
  if (!observations || outcome.kind === "call") return outcome;
  if (isAmong(nameOf(node), "[ test") && outcome.kind === "status" && outcome.status !== "either")
    followPathTest(command, node, outcome.status === 0);
  const facts = analysis.frame.activation.facts.slice(firstFact);
  const { uses, isWhole } = usesOf(command, node, facts);
  if (uses.length === 0 && (current.state.answers || !before.answers)) return outcome;
  const after = current.state;
  // `cd` has moved by now, and its path is relative to where it began.
  current.state = withValue(after, CWD, valueAt(before, CWD));
  const paths = new Map(uses.map(({ word }) => [word, pathOf(command, word.parts)]));
  const varied = new Map(uses.map(({ word }) => [word, variedPathOf(command, word.parts)]));
  current.state = withValue(current.state, CWD, valueAt(after, CWD));
  // An empty variable makes it another path.
  const variedFault = (use: PathUse) => {
    const path = varied.get(use.word);
    const isEmpty = (part: ShellPart): boolean => part.kind === "variable" && known(expandText(command, [part])) === "";
    return path && !use.word.parts.some(isEmpty) ? faultOf(command, before, use, path) : undefined;
  };
  // `mkdir a a/b` makes the parent itself.
  const isBeneathOwn = ({ word }: PathUse): boolean =>
    uses.some((other) => other.leaves && paths.get(word)?.exact.startsWith(`${paths.get(other.word)?.exact}/`));
  const fault = isProbe(command, node)
    ? undefined
    : uses
        .filter((use) => nameOf(node) !== "mkdir" || !isBeneathOwn(use))
        .map((use) => faultOf(command, before, use, paths.get(use.word)) ?? variedFault(use))
        .find(Boolean);
  const earlier = observations.paths.get(node);
  const found = fault && { message: fault.message, cause: observations.pathChanges.at(fault.cause) };
  observations.paths.set(node, { ...found, ...earlier, mayWork: !fault || earlier?.mayWork === true });
  const changes = uses.filter(({ leaves, word }) => leaves && !literalOf(word).startsWith("/dev/"));
  if (!isWhole) {
    if (!facts.some(({ kind }) => kind === "start") || facts.some(({ kind }) => kind === "code")) return outcome;
    const named = (uses.length > node.redirections.length ? changes.map(({ word }) => word) : argvOf(node)).map(
      ({ parts }) => pathOf(command, parts)?.rough,
    );
    const isNamed = (other: string): boolean => named.some((path) => path !== undefined && isRelated(other, path));
    current.state = carry(command, before, current.state, isNamed, onlyItsKind);
    for (const { word, leaves } of shell.tested || isProbe(command, node) ? [] : changes) {
      const path = paths.get(word);
      if (path && leaves?.(() => ANY) === GONE) remember(command, observations, node, path, GONE);
    }
    return outcome;
  }
  const isStale = (other: string): boolean =>
    changes.some(({ word, leaves, makesParents }) => {
      const path = paths.get(word)?.rough;
      return (
        path === undefined ||
        isRelated(other, path) ||
        (leaves?.(() => ANY) !== GONE && makesParents === true && isRelated(path, other))
      );
    });
  current.state = carry(command, before, current.state, isStale);
  const mayHaveFailed = changes.length > 0 && outcome.kind === "status" && outcome.status === "either";
  if (mayHaveFailed && shell.tested && current.either()) return endsWith("failed");
  // A script that does not check the status assumes that the command worked, unless it has silenced the command's
  // errors.
  for (const { word, leaves } of isProbe(command, node) && !shell.tested && nameOf(node) !== "rm" ? [] : changes) {
    const path = paths.get(word);
    const kinds = leaves?.((each) => knownOf(command, before, paths.get(each)).kinds);
    if (path) remember(command, observations, node, path, kinds || THERE);
    const whichever = kinds === GONE ? varied.get(word) : undefined;
    if (whichever) remember(command, observations, node, whichever, GONE);
  }
  return mayHaveFailed && shell.tested ? endsWith(0) : outcome;
}
