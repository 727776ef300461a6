// Paths that a script uses after it has removed them, or as the wrong kind.
import { commandsOf, type ShellCommand, type ShellPart, type ShellWord } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { mentions, spelt } from "../../shell/observations/file_words.ts";
import { ANY, FILE, FOLDER, GONE, pathUsesOf } from "../../shell/observations/path_uses.ts";
import {
  assignmentsOf,
  hasOption,
  literalOf,
  nameOf,
  namesSetBy,
  operandsOf,
  spellingOf,
  variablesIn,
  withInner,
  wordsIn,
} from "../../shell/observations/syntax.ts";
import { spanOf } from "../../shell/shell.ts";
import type { Problem } from "../problem.ts";
import { lonePart, type ScriptEvidence } from "./script_evidence.ts";

/** A command that each round runs on one path, and that the round before has made impossible. */
function* spentInFirstRound(
  evidence: ScriptEvidence,
  loop: ShellCommand & { kind: "for" | "while" },
): Generator<Problem> {
  const inside = evidence.withCallees([loop]);
  const changing = new Set(inside.flatMap(namesSetBy));
  const isOneRound = loop.kind === "for" && loop.items?.length === 1 && literalOf(loop.items[0]) !== "";
  if (isOneRound || inside.some((node) => isAmong(nameOf(node), "cd pushd break"))) return;
  const hasOtherPrograms = commandsOf(loop.body)
    .flatMap((node) => evidence.withCallees([node]))
    .some((node) => node.kind === "simple" && !pathUsesOf(node).isWhole);
  for (const node of commandsOf(loop.body.filter(({ rest }) => rest.length === 0))) {
    for (const { word, needs, leaves } of node.redirections.length > 0 ? [] : pathUsesOf(node).uses) {
      const left = leaves?.(() => ANY) ?? ANY;
      const spelling = spellingOf(word.parts);
      const isFixed =
        !/\$\(|[*?]/.test(spelling) &&
        !variablesIn(word.parts).some(({ name }) => changing.has(name) || /^\d|RANDOM/.test(name));
      const isMended = (other: ShellCommand): boolean =>
        other !== node &&
        wordsIn(other).some(({ parts }) => spellingOf(parts).includes(spelling)) &&
        (left === GONE || isAmong(nameOf(other), "rm rmdir mv"));
      if (left & needs || !isFixed || inside.some(isMended) || (left === GONE && hasOtherPrograms)) continue;
      const message = `from the loop's second round on, ${evidence.quote(word)} ${left === GONE ? "is not there" : "is already there"}`;
      yield { ...evidence.problem(node, message, "move the command out of the loop"), severity: "warning" };
    }
  }
}

/** The `mktemp` whose output is all that the variable is ever given. */
function makerOf({ setters }: ScriptEvidence, name: string): ShellCommand | undefined {
  const own = setters.get(name) ?? [];
  if (own.some((node) => node.kind !== "simple" || nameOf(node) === "read")) return undefined;
  const [value, another] = own.flatMap(assignmentsOf).flatMap((each) => (each.name === name ? each.values : []));
  const part = value && !another ? lonePart(value) : undefined;
  const [maker, more] = part?.kind === "substitution" ? commandsOf(part.body) : [];
  return maker && !more && nameOf(maker) === "mktemp" && !hasOption(maker, /^-\w*u|^--dry/) ? maker : undefined;
}

/** `mktemp` makes a file, and with `-d` a directory. */
function* misusedTemporaries(evidence: ScriptEvidence): Generator<Problem> {
  for (const name of evidence.setters.keys()) {
    const maker = makerOf(evidence, name);
    if (!maker) continue;
    const own = `\${${name}}`;
    const isFolder = hasOption(maker, /^-\w*d|^--directory/);
    const uses = evidence.reached.flatMap((node) => pathUsesOf(node).uses.map((use) => ({ node, ...use })));
    const whole = uses.filter(({ word }) => spellingOf(word.parts) === own);
    const removal = whole.find(({ leaves }) => leaves?.(() => ANY) === GONE);
    const isRemade = removal && whole.some(({ node, leaves }) => leaves && node.start > removal.node.start);
    const isBeneath = ({ parts }: ShellWord): boolean => spellingOf(parts).startsWith(`${own}/`);
    const misuse =
      whole.find(({ needs }) => !(needs & (isFolder ? FOLDER : FILE)))?.node ??
      (isFolder ? undefined : evidence.reached.find((node) => wordsIn(node).some(isBeneath)));
    if (!misuse || isRemade) continue;
    const isMadeAgain = isFolder && nameOf(misuse) === "mkdir";
    const message = `\`$${name}\` is ${isMadeAgain ? "already there" : isFolder ? "a directory, not a file" : "a file, not a directory"}`;
    const help = isMadeAgain
      ? "leave out this line"
      : isFolder
        ? "name a file in it, or leave out `-d`"
        : "write `mktemp -d`";
    yield {
      ...evidence.problem(misuse, message, help),
      notes: [{ span: evidence.spanOf(maker), text: "this makes it" }],
    };
  }
}

/** Finds a loop that changes into a directory and never comes back, so that its next round starts there. */
function* enteredAgain(evidence: ScriptEvidence, loop: ShellCommand & { kind: "for" | "while" }): Generator<Problem> {
  const [move, another] = evidence.withCallees([loop]).filter((node) => isAmong(nameOf(node), "cd pushd popd break"));
  const [path] = move && !another && commandsOf(loop.body).includes(move) ? operandsOf(move) : [];
  const isMade = commandsOf(loop.body).some((node) => nameOf(node) === "mkdir");
  const isEntry = (part: ShellPart): boolean =>
    loop.kind === "for" &&
    part.kind === "variable" &&
    part.name === loop.name &&
    loop.items?.every(({ parts }) => /^(?:\.\/)?[\w*-]+\/?$/.test(spellingOf(parts))) === true;
  const part = path && lonePart(path);
  if (!move || !part || isMade || !(isEntry(part) || /^(?:\.\/)?\w/.test(literalOf(path)))) return;
  if (loop.kind === "for" && loop.items?.length === 1 && literalOf(loop.items[0]) !== "") return;
  const message = `the loop does not come back from ${evidence.quote(path)}, so its second round looks for it in the wrong directory`;
  yield {
    ...evidence.problem(move, message, "put the round in parentheses, or end it with `cd -`"),
    severity: "warning",
  };
}

/** Whether nothing after the removal leaves its branch, or does anything more with the path. */
function goesOnWithout(evidence: ScriptEvidence, removal: ShellCommand, use: ShellCommand, word: ShellWord): boolean {
  const names = variablesIn(word.parts).map(({ name }) => (/^\d/.test(name) ? "@" : name));
  return [...evidence.positions.keys()]
    .filter(({ start }) => start >= removal.end && start < use.start)
    .every(
      (node) =>
        node.kind !== "case" &&
        pathUsesOf(node).isWhole &&
        !isAmong(nameOf(node), "exit return cd pushd") &&
        !mentions(node, word) &&
        !namesSetBy(node).some((name) => names.includes(name)) &&
        !pathUsesOf(node).uses.some(({ leaves }) => leaves && leaves(() => ANY) !== GONE),
    );
}

/** A path that a branch of the statement before has removed, and that is then used whichever way it went. */
function* removedOnOneWay(evidence: ScriptEvidence, node: ShellCommand): Generator<Problem> {
  const own = evidence.positions.get(node);
  const before = own?.list[own.list.indexOf(own.statement) - 1];
  const isAsked = own?.statement.rest.length || node.redirections.some(({ descriptor }) => descriptor === 2);
  if (!before || isAsked || evidence.observed.paths.get(node)?.message !== undefined) return;
  const branches = commandsOf([before]).filter(({ kind }) => kind === "simple" || kind === "if" || kind === "case");
  for (const { word, needs } of pathUsesOf(node).uses) {
    const removes = (other: ShellCommand): boolean =>
      evidence.observed.reached.has(other) &&
      pathUsesOf(other).uses.some((use) => spelt(use.word) === spelt(word) && use.leaves?.(() => ANY) === GONE);
    const removal =
      needs & GONE || /[*?]|\$\(/.test(spelt(word)) ? undefined : branches.flatMap(withInner).findLast(removes);
    if (!removal || before.background || !goesOnWithout(evidence, removal, node, word)) continue;
    yield {
      ...evidence.problem(node, `${evidence.quote(word)} is not there on one of the ways to here`),
      severity: "warning",
      notes: [{ span: evidence.spanOf(removal), text: "this removes it" }],
    };
  }
}

export function* misusedPaths(evidence: ScriptEvidence): Generator<Problem> {
  yield* misusedTemporaries(evidence);
  for (const node of evidence.reached) {
    if (node.kind === "for" || node.kind === "while")
      yield* [...spentInFirstRound(evidence, node), ...enteredAgain(evidence, node)];
    yield* removedOnOneWay(evidence, node);
    const { message, cause, mayWork } = evidence.observed.paths.get(node) ?? {};
    if (message === undefined || !cause) continue;
    // A test only shows what the script expects. Only a change proves what is there.
    const isTested = cause.node.kind === "test" || isAmong(nameOf(cause.node), "[ test");
    const notes = cause.code.file && [
      { span: spanOf(cause.code, cause.node), text: isTested ? "this test has shown that" : "this leaves it so" },
    ];
    yield { ...evidence.problem(node, message), severity: mayWork || isTested ? "warning" : "error", notes };
  }
}
