// Variables that a script reads and no path has set.
import type { ShellCommand, ShellVariable } from "../../../language/mod.ts";
import {
  ancestorsOf,
  argvOf,
  likelyMeant,
  nameOf,
  namesSetBy,
  partsIn,
  withInner,
  wordsIn,
} from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { isTest } from "./conditions.ts";
import type { ScriptEvidence } from "./script_evidence.ts";

const KNOWN_VARIABLE =
  /_proxy$|^npm_|^(?:_|HOME|PATH|USER|LOGNAME|SHELL|TERM|LANG|LANGUAGE|PWD|OLDPWD|IFS|E?UID|P?PID|TMPDIR|HOSTNAME|REPLY|OPTARG|OPTIND|RANDOM|SECONDS|LINENO|DISPLAY|EDITOR|PAGER|COLUMNS|LINES|(?:BASH|ZSH|KSH|LC_|XDG_)\w*)$/;

/** The script asks whether the variable is there, so it expects it from outside. */
function isOptional({ script }: ScriptEvidence, name: string): boolean {
  return new RegExp(
    `\\$\\{${name}:?[-=+?]|-[nzv] +"?\\$?\\{?${name}\\b|(?:\\[|test|!) +"\\$\\{?${name}\\}?" *(?:\\]|;|&|\\||$)|\\$\\{?${name}\\}?"? +!?==? +(?:""|''|"?[xX]"?\\s)`,
    "m",
  ).test(script.source);
}

function isInSubshell(evidence: ScriptEvidence, node: ShellCommand): boolean {
  return [node, ...ancestorsOf(evidence.script, node)].some(
    (each) =>
      each.kind === "subshell" ||
      (each !== node && each.kind === "simple") ||
      (evidence.positions.get(each)?.pipeline.stages.length ?? 0) > 1,
  );
}

function whyUnset(
  evidence: ScriptEvidence,
  node: ShellCommand,
  name: string,
  followsUnseenCode: boolean,
): [string, string] | undefined {
  const { setters, namesRead, code } = evidence;
  const own = setters.get(name) ?? [];
  const isLowerCase = /[a-z]/.test(name);
  const meant =
    own.length > 0
      ? undefined
      : likelyMeant(
          name,
          [...setters.keys()].filter((other) => !namesSetBy(node).includes(other)),
        );
  const isExported = (other: string): boolean =>
    setters.get(other)?.some((each) => nameOf(each) !== "" && !/^(?:read|local|readonly)$/.test(nameOf(each))) === true;
  const isSlip =
    meant !== undefined &&
    ((!namesRead.has(meant) && !isExported(meant)) ||
      (!followsUnseenCode && !isOptional(evidence, name) && (isLowerCase || name.length > 5)));
  if (isSlip) return [`\`$${name}\` is never set`, `did you mean \`$${meant}\`?`];
  if (followsUnseenCode || !evidence.isComplete) return undefined;
  const inLoop = new Set(ancestorsOf(evidence.script, node).filter(({ kind }) => kind === "for" || kind === "while"));
  const isLost =
    own.length > 0 &&
    own.every(
      (each) =>
        isInSubshell(evidence, each) &&
        each.start < node.start &&
        each.kind !== "for" &&
        (nameOf(each) === "" || nameOf(each) === "read"),
    );
  if (isLost)
    return [
      `\`$${name}\` is set only in a subshell, which keeps its variables to itself`,
      "set it outside the pipeline or the parentheses, as in `while read …; done < FILE`",
    ];
  if (isOptional(evidence, name)) return undefined;
  if (own.length === 0)
    return isLowerCase
      ? [`\`$${name}\` is never set`, `assign it first, or write \`\${${name}:?}\` if it comes from the environment`]
      : undefined;
  // Adding to a variable that starts empty is common, and so is setting one for a single program.
  const grows = own.some(
    (each) => partsIn(each).some((part) => part.kind === "variable" && part.name === name) && nameOf(each) === "",
  );
  const isLater = own.every(
    (each) => each.start > node.start && nameOf(each) === "" && evidence.positions.get(each)?.parent === undefined,
  );
  const isPrefix =
    own.includes(node) && argvOf(node).length > 0 && node.kind === "simple" && node.assignments.length > 0;
  if (isPrefix && isLowerCase)
    return [
      `\`$${name}\` is expanded before the assignment in front of the command counts`,
      "assign it on a line of its own",
    ];
  if (
    grows ||
    own.includes(node) ||
    inLoop.size > 0 ||
    !code.file ||
    (!isLowerCase && (isTest(node) || node.kind === "case" || !isLater))
  )
    return undefined;
  if (!own.some((each) => evidence.observed.reached.has(each))) return undefined;
  // If there is an assignment further up, this path has only bypassed it, perhaps to reach a branch that reports the
  // missing value.
  const ownerOf = (each: ShellCommand) => ancestorsOf(evidence.script, each).find(({ kind }) => kind === "function");
  if (own.some((each) => each.start < node.start && ownerOf(each) === ownerOf(node))) return undefined;
  return [
    `\`$${name}\` is read here before any path has set it`,
    "move the assignment before this line, and out of `local` if other functions need it",
  ];
}

function missingArgument(
  evidence: ScriptEvidence,
  node: ShellCommand,
  part: ShellVariable,
): [string, string] | undefined {
  const owner = ancestorsOf(evidence.script, node).find((each) => each.kind === "function");
  if (!owner || isTest(node) || node.kind === "case" || isOptional(evidence, part.name)) return undefined;
  const calls = [...evidence.positions.keys()].filter((each) => nameOf(each) === owner.name);
  const isNeverGiven =
    calls.length > 0 &&
    calls.every((call) => argvOf(call).length === 1) &&
    !withInner(owner).some((each) => nameOf(each) === "set");
  return isNeverGiven
    ? [
        `\`$${part.name}\` is never set, since \`${owner.name}\` is called without arguments`,
        'pass them on in the call, as in `NAME "$@"`',
      ]
    : undefined;
}

export function* unsetVariables(evidence: ScriptEvidence): Generator<Problem> {
  const reported = new Set<string>();
  for (const node of evidence.reached) {
    for (const part of partsIn(node)) {
      const read = part.kind === "variable" ? evidence.observed.reads.get(part) : undefined;
      if (
        part.kind !== "variable" ||
        !read ||
        (read.isAssigned && !/^\d/.test(part.name)) ||
        /^:?[-=+?]$/.test(part.operator ?? "")
      )
        continue;
      const { name } = part;
      if (!/^\w+$/.test(name) || name === "0" || KNOWN_VARIABLE.test(name) || reported.has(name)) continue;
      const why = /^\d/.test(name)
        ? missingArgument(evidence, node, part)
        : whyUnset(evidence, node, name, read.followsUnseenCode);
      if (!why) continue;
      reported.add(name);
      yield evidence.problem(wordsIn(node).find(({ parts }) => parts.includes(part)) ?? node, ...why);
    }
  }
}
