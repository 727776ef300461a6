// Loops that never end, and loops that never reach a second round.
import {
  commandsOf,
  holesOf,
  known,
  type ShellCommand,
  type ShellList,
  type ShellWord,
  show,
} from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import {
  ancestorsOf,
  assignmentsOf,
  callsOf,
  hasOption,
  literalOf,
  nameOf,
  namesReadBy,
  namesSetBy,
  partsIn,
  spellingOf,
  withInner,
  wordsIn,
} from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { isTest, onlyAnswerOf, primariesOf } from "./conditions.ts";
import { lonePart, type ScriptEvidence } from "./script_evidence.ts";

type Of<Kind> = ShellCommand & { readonly kind: Kind };

const CHANGES_BY_ITSELF = /^(?:RANDOM|SRANDOM|SECONDS|EPOCH\w+|[?!])$/;

function staysInShell(evidence: ScriptEvidence, node: ShellCommand, loop: ShellCommand): boolean {
  const chain = [node, ...ancestorsOf(evidence.script, node)];
  return chain
    .slice(0, chain.includes(loop) ? chain.indexOf(loop) : undefined)
    .every(
      (each) =>
        each.kind !== "subshell" &&
        (each === node || each.kind !== "simple") &&
        evidence.positions.get(each)?.pipeline.stages.length === 1,
    );
}

function whyEndless(evidence: ScriptEvidence, loop: Of<"while">): string | undefined {
  const tests = commandsOf(loop.counts ? loop.condition.slice(1, 2) : loop.condition);
  const inside = evidence.withCallees([loop]);
  const isOpaque = (node: ShellCommand): boolean =>
    isAmong(nameOf(node), "eval . source") || (node.kind === "simple" && node.words.length > 0 && nameOf(node) === "");
  const leaves = (node: ShellCommand): boolean =>
    isAmong(nameOf(node), "break exit return exec kill") && staysInShell(evidence, node, loop);
  if (
    !tests.every(isTest) ||
    inside.some(isOpaque) ||
    !commandsOf(loop.body).some((node) => evidence.observed.reached.has(node))
  )
    return undefined;
  const asksHost = tests.some(
    (node) =>
      partsIn(node).some(({ kind }) => kind === "substitution") ||
      primariesOf(node).some(({ operator }) => /^-(?:[^nz]|nt|ot|ef)$/.test(operator)),
  );
  const names = [...new Set(tests.flatMap(namesReadBy).map((name) => (/^[\d#*]+$/.test(name) ? "@" : name)))];
  const traps = callsOf(evidence.script, "trap").some(
    (node) => evidence.observed.reached.has(node) && !hasOption(node, /^(?:EXIT|0)$/),
  );
  const isOpen = tests
    .flatMap(partsIn)
    .some((part) => part.kind === "variable" && evidence.observed.reads.get(part)?.followsUnseenCode);
  if (asksHost || isOpen || traps || names.length === 0 || names.some((name) => CHANGES_BY_ITSELF.test(name)))
    return undefined;
  const start = loop.counts ? commandsOf(loop.condition.slice(0, 1)) : [];
  const changed = inside
    .filter((node) => !start.includes(node) && staysInShell(evidence, node, loop))
    .flatMap(namesSetBy);
  const shown = names.map((name) => (name === "@" ? "the arguments" : `\`$${name}\``)).join(" or ");
  if (!names.some((name) => changed.includes(name)))
    return inside.some(leaves) ? undefined : `nothing in this loop changes ${shown}, so once entered it never ends`;
  return !inside.some(leaves) && onlyAnswerOf(evidence, loop.condition) === !loop.until
    ? `no value that ${shown} takes ends this loop`
    : undefined;
}

/** An option parser whose arm neither takes its word away nor leaves. */
function* stuckArms(evidence: ScriptEvidence, loop: Of<"while">): Generator<Problem> {
  const [choice, another] = commandsOf(loop.body);
  const tests = commandsOf(loop.condition);
  if (another || choice?.kind !== "case" || spellingOf(choice.subject.parts) !== "${1}" || !tests.every(isTest)) return;
  for (const { patterns, body, fallsThrough } of choice.arms) {
    const movesOn = (node: ShellCommand): boolean =>
      isAmong(nameOf(node), "shift set break exit return exec eval") ||
      namesSetBy(node).some((name) => tests.flatMap(namesReadBy).includes(name)) ||
      evidence.observed.callsFunction.get(node) === true ||
      /die|usage|help|error|fatal|fail/.test(nameOf(node));
    if (patterns[0] && !fallsThrough && !evidence.withCallees(commandsOf(body)).some(movesOn))
      yield evidence.problem(
        patterns[0],
        "this branch leaves `$1` as it is, so the loop comes back to it for ever",
        "add `shift`",
      );
  }
}

/** Why a loop whose body does not leave it goes on, though its condition is not constant. */
function whyNoProgress(evidence: ScriptEvidence, loop: Of<"while">): readonly [string, string] | undefined {
  const inside = evidence.withCallees([loop]);
  const [test, another] = commandsOf(loop.counts ? loop.condition.slice(1, 2) : loop.condition);
  if (!test || another || inside.some((node) => isAmong(nameOf(node), "break exit return exec eval"))) return undefined;
  const source = nameOf(test) === "read" ? test.redirections.find(({ operator }) => operator === "<") : undefined;
  if (source) {
    const path = spellingOf(source.target.parts);
    const isChanged = inside.some(
      (node) => node !== test && wordsIn(node).some(({ parts }) => spellingOf(parts) === path),
    );
    const isStream = /^\/(?:dev|proc|sys)\/|fifo|pipe|tty/i.test(
      [path, ...evidence.valuesOf(lonePart(source.target)).map(show)].join("\n"),
    );
    return isChanged || isStream || evidence.script.source.includes("mkfifo")
      ? undefined
      : [
          "each round opens the input anew and reads its first line, so this loop never ends",
          "move the redirection after `done`",
        ];
  }
  const bound = boundOf(evidence, test);
  const changes = bound ? inside.filter((node) => bound.names.some((name) => namesSetBy(node).includes(name))) : [];
  const steps = changes
    .filter((node) => !loop.counts || !commandsOf(loop.condition.slice(0, 1)).includes(node))
    .map((node) => stepOf(evidence, node, bound?.names[0] ?? ""));
  const away = bound?.isUpper === loop.until ? "+" : "-";
  return bound && steps.length > 0 && steps.every((step) => step === away)
    ? [
        `\`$${bound.names[0]}\` only moves away from its bound, so once entered this loop never ends`,
        "turn the step or the comparison round",
      ]
    : undefined;
}

/** A comparison of a counter, which is the first name, with a bound. */
function boundOf({ script }: ScriptEvidence, test: ShellCommand): { names: string[]; isUpper: boolean } | undefined {
  const text = script.source.slice(test.start, test.end).replaceAll(/["${}[\]()]|^test /g, "");
  const [, counter, operator = "", bound = ""] = /^\s*([a-z_]\w*)\s*(-[lg][te]|[<>]=?)\s*(\w+)\s*$/i.exec(text) ?? [];
  return isTest(test) && counter ? { names: [counter, bound], isUpper: /^-l|^</.test(operator) } : undefined;
}

/** The sign of a command that only adds a number to the counter or takes one away. */
function stepOf({ script }: ScriptEvidence, node: ShellCommand, name: string): string | undefined {
  const text = script.source.slice(node.start, node.end).replaceAll(/^let |expr |["`${}()\s]/g, "");
  const step = new RegExp(`^(?:${name}=${name}([-+])[1-9]\\d*|${name}([-+])(?:\\2|=[1-9]\\d*))$`).exec(text);
  return step?.[1] ?? step?.[2];
}

/** Finds a `while` loop that is limited by a counter which it never changes. */
function* idleCounters(evidence: ScriptEvidence, loop: Of<"while">): Generator<Problem> {
  for (const test of evidence.runsUnseenCode() ? [] : withInner(loop).filter(isTest)) {
    const [name = ""] = boundOf(evidence, test)?.names ?? [];
    const [start, another] = evidence.setters.get(name) ?? [];
    const isCounter = /^(?:[ijn]|tries|retries|attempts?|count(?:er)?|elapsed|waited|\w+_count)$/i.test(name);
    if (start && !another && isCounter && start.start < loop.start && /=["']?[01]\b/.test(evidence.quote(start)))
      yield evidence.problem(test, `nothing changes \`$${name}\`, so this limit is never reached`);
    const own = evidence.setters.get(name) ?? [];
    const isEachRound = own.every((node) => commandsOf(loop.body).includes(node));
    if (
      start &&
      another &&
      own.length === 2 &&
      isEachRound &&
      /=["']?[01]["']?`$/.test(evidence.quote(start)) &&
      stepOf(evidence, another, name)
    )
      yield evidence.problem(
        start,
        `each round sets \`${name}\` back, so its limit is never reached`,
        "move this line before the loop",
      );
  }
}

export function* endlessLoops(evidence: ScriptEvidence): Generator<Problem> {
  for (const node of evidence.reached) {
    if (node.kind !== "while") continue;
    const constant = whyEndless(evidence, node);
    const why = constant === undefined ? whyNoProgress(evidence, node) : [constant];
    if (why) yield evidence.problem(node.condition[0] ?? node, why[0] ?? "", why[1]);
    else yield* [...stuckArms(evidence, node), ...idleCounters(evidence, node)];
  }
}

function whyOneItem(evidence: ScriptEvidence, word: ShellWord): readonly [string, string] | undefined {
  const part = lonePart(word);
  const text = literalOf(word);
  const unquote = "leave out the quotes, or read the lines with `while read`";
  if (part?.kind === "substitution" && part.quoted) return ["the quotes make all of the output one item", unquote];
  if (part?.kind === "variable" && !part.operator && !part.prefix) {
    const setters = evidence.setters.get(part.name) ?? [];
    const assignments = setters.flatMap(assignmentsOf);
    if (assignments.some(({ name, array }) => array && name === part.name))
      return [`\`$${part.name}\` is only the array's first element`, `write \`"\${${part.name}[@]}"\``];
    if (part.quoted && part.name !== "@")
      return [`the quotes make ${evidence.quote(word)} one item`, part.name === "*" ? 'write `"$@"`' : unquote];
    const values = evidence.valuesOf(part);
    const isOnePath =
      values.length > 0 &&
      values.every(
        (value) =>
          holesOf(value).every(({ directory }) => directory) &&
          /^\S*\/\S*$/.test(show(value)) &&
          !/[*?[]/.test(show(value).slice(1)),
      );
    if (
      values.length > 0 &&
      values.every((value) => /^\S+\.(?:txt|csv|lst|list)$/.test(known(value) ?? "")) &&
      !/s$/i.test(part.name) &&
      !/[*?]/.test(values.map(show).join(""))
    )
      return [`${evidence.quote(word)} is the file's name, not its lines`, "read the lines with `while read`"];
    if (!evidence.setters.has("IFS") && evidence.alwaysHolds(word, /^[\w.-]+(?:,[\w.-]+)+$/))
      return [`the shell does not split ${evidence.quote(word)} at its commas`, "write blanks between the items"];
    if (isOnePath && /(?:dir|directory|folder)$/i.test(part.name))
      return [`${evidence.quote(word)} is the directory itself, not its files`, "add `/*`"];
  }
  if (part?.kind === "variable" && part.quoted && part.index === "*")
    return [`${evidence.quote(word)} joins the elements into one item`, "write `@` for `*`"];
  const spelling = spellingOf(word.parts);
  if (/^\{.*\$.*\.\..*\}$|^\{.*\.\..*\$.*\}$/.test(spelling))
    return ["braces are expanded before variables, so this is one item", "use `$(seq FIRST LAST)`"];
  if (word.parts.some((each) => each.kind === "literal" && each.quoted && each.text.includes("*")))
    return ["the quotes keep `*` from matching files", "leave the `*` outside the quotes"];
  if (evidence.setters.has(text))
    return [`${evidence.quote(word)} is the name itself, not its value`, "write `$` before the name"];
  const isList = /\S[ ,]\S|^\w+\.\.\w+$|^\d+-\d+$|^\d+$|^ls$/.test(text);
  if (isList)
    return [
      `${evidence.quote(word)} is one item`,
      "write the items with blanks between them, and no quotes round them all",
    ];
  return known(word.text) !== undefined && text.endsWith("/")
    ? [`${evidence.quote(word)} is the directory itself, not its files`, "add `*`"]
    : undefined;
}

function alwaysLeaves(list: ShellList): boolean {
  return list.some(({ first: { stages }, rest, background }) => {
    const [node, another] = stages;
    if (!node || another || rest.length > 0 || background) return false;
    if (node.kind === "if")
      return alwaysLeaves(node.otherwise ?? []) && node.arms.every(({ body }) => alwaysLeaves(body));
    return isAmong(nameOf(node), "break exit return");
  });
}

function takesInput(node: ShellCommand, evidence: ScriptEvidence): boolean {
  const isFed =
    node.redirections.some(({ operator }) => operator.startsWith("<")) ||
    evidence.positions.get(node)?.pipeline.stages[0] !== node;
  return (
    !isFed &&
    ((nameOf(node) === "ssh" && !hasOption(node, /^-\w*[nfNGV]/)) ||
      (nameOf(node) === "ffmpeg" && !hasOption(node, /^-nostdin/)))
  );
}

export function* singleRounds(evidence: ScriptEvidence): Generator<Problem> {
  for (const node of evidence.commands) {
    if ((node.kind !== "for" && node.kind !== "while") || (node.kind === "for" && node.select)) continue;
    const [item, another] = node.kind === "for" ? (node.items ?? []) : [];
    const why = item && !another && evidence.code.file ? whyOneItem(evidence, item) : undefined;
    if (item && why) yield evidence.problem(item, `this loop runs once: ${why[0]}`, why[1]);
    const line = node.kind === "for" ? (node.items ?? []).map(({ parts }) => spellingOf(parts)).join(" ") : "";
    if (item && /^seq(?: (?:\d+|\$\{\w+\}))+$|^(?:ls|cat|find) (?:[-./*]|\S*[./]\S*$)/.test(line))
      yield evidence.problem(
        item,
        "this loop goes over the words of a command, and not over its output",
        "put the command in `$(…)`",
      );
    const body = commandsOf(node.body);
    const inside = body.flatMap(withInner);
    const [reader] = node.kind === "while" ? commandsOf(node.condition).filter((each) => nameOf(each) === "read") : [];
    const thief =
      reader && reader.redirections.length === 0 && !hasOption(reader, /^-\w*u/)
        ? inside.find((each) => takesInput(each, evidence))
        : undefined;
    if (thief)
      yield evidence.problem(
        thief,
        `\`${nameOf(thief)}\` reads the rest of the loop's input, so the loop runs once`,
        "add `< /dev/null` to it",
      );
    // Taking the first match of a pattern, or leaving a block early with `break`, is what such a loop is for.
    const isIdiom =
      node.kind === "for"
        ? body.length <= 2 && !body.some(({ kind }) => kind === "if") && nameOf(body.at(-1) ?? node) !== "exit"
        : inside.filter((each) => nameOf(each) === "break").length > 1 && nameOf(body.at(-1) ?? node) === "break";
    if (!isIdiom && alwaysLeaves(node.body) && !inside.some((each) => nameOf(each) === "continue"))
      yield evidence.problem(
        item ?? (node.kind === "while" ? node.condition[0] : undefined) ?? node,
        "this loop runs once at most: every way through its body leaves it",
        "leave the loop only under a condition",
      );
  }
}
