// Commands that are not what their author took them for: data, a function that is not there yet, or silent.
import {
  commandsOf,
  isShellBuiltin,
  known,
  loneHole,
  type ShellCommand,
  type ShellList,
  type ShellPart,
  type ShellSimple,
  type ShellWord,
  show,
} from "../../../language/mod.ts";
import { isWellKnownProgram } from "../../models/programs/mod.ts";
import { isSilent } from "../../models/programs/table/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import {
  allParts,
  ancestorsOf,
  argvOf,
  callsOf,
  hasOption,
  likelyMeant,
  literalOf,
  nameOf,
  namesReadBy,
  namesSetBy,
  operandsOf,
  readersOf,
  spellingOf,
  wordsIn,
} from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { isTest } from "./conditions.ts";
import { lonePart, type ScriptEvidence } from "./script_evidence.ts";

const SILENT_BUILTINS = "cd read [ test true false : shift unset exit return local break continue wait";
/** They may print a prompt or a notice, so the table does not call them silent, but they give a script no result. */
const PRINTS_NO_RESULT = "chsh useradd usermod userdel groupadd umount";
/** They write their version to the standard error. */
const VERSION_ON_ERROR = /^(?:java -version|nginx -[vV]|ssh -V|python2[.\d]* (?:-V|--version))$/;
const PRINTS_DATA =
  "date wc grep egrep uname whoami id hostname pwd expr stat du df ps pgrep seq nproc test [ diff cmp ping";
const FILTERS = "grep egrep sed awk cut tr wc sort head tail rev bc";
const NAMES_PROGRAM = /cmd|command|prog|bin|exe|tool/i;
const DATA =
  /^-?\d+$|^\w+:\/\/|^[^\s]*\.(?:txt|log|csv|json|conf|cfg|ini|ya?ml|xml|html|md|tar|gz|zip)$|^\S*\/$|^[\w.]+[:,@][\w.:,@]+$|^\/(?:proc\/|var\/log\b|etc\/(?:host\w+|passwd|group|fstab|[\w-]+release)$|(?:tmp|home|etc|var|usr|opt)$)/;

function isSilentProgram(node: ShellCommand): boolean {
  const name = nameOf(node);
  const args = argvOf(node)
    .slice(1)
    .map(({ parts }) => spellingOf(parts));
  if (isSilent(name, args)) return true;
  if (isAmong(name, SILENT_BUILTINS) || isAmong(name, PRINTS_NO_RESULT))
    return !hasOption(node, /^-[a-z]*[vc]|^--(?:verbose|help|version)|^-$/);
  if (name === "sed") return hasOption(node, /^-i|^--in-place/);
  if (VERSION_ON_ERROR.test(argvOf(node).map(literalOf).join(" "))) return true;
  if (name === "tar")
    return (
      /^-?(?=\w*[xc])(?=\w*f$)[xczjJpf]+$/.test(literalOf(argvOf(node)[1])) &&
      !hasOption(node, /^-$|^-\w*[vO]|^--|stdout/)
    );
  if (isAmong(name, "gzip gunzip bzip2 xz")) return operandsOf(node).length > 0 && !hasOption(node, /^-(?![dfk1-9]+$)/);
  if (name === "unzip") return hasOption(node, /^-o?q+o?$/) && !hasOption(node, /^-\w*[pclvtZ]/);
  if (name === "sort") return hasOption(node, /^-o$/);
  if (name === "find") return hasOption(node, /^-delete$/) && !hasOption(node, /^-(?:f?print|ls|exec|ok)/);
  if (name === "export") return argvOf(node).some(({ assignment }) => assignment);
  if (name === "kill") return !hasOption(node, /^-[lL]$|^--/);
  if (name === "systemctl")
    return (
      hasOption(node, /^(?:start|stop|restart|reload)$/) ||
      (hasOption(node, /^is-/) && hasOption(node, /^(?:-q|--quiet)$/))
    );
  if (name === "git")
    return /^git (?:add(?! -[a-z]*[vn]| --)|diff(?:-index)? .*--quiet)/.test(argvOf(node).map(literalOf).join(" "));
  if (name === "cmp") return hasOption(node, /^-s$/);
  if (name === "wget")
    return !hasOption(node, /-$|stdout|^--(?:version|help)|^-[Vh]$|\$\{/) && operandsOf(node).length > 0;
  return (
    name === "curl" &&
    hasOption(node, /^-[a-zA-Z]*[oO]$/) &&
    !hasOption(node, /^-[a-zA-Z]*[wD]|^--(?:write|dump)|^-$|stdout/)
  );
}

/** Why the command prints nothing to its standard output, if that is sure. */
function whySilent(
  evidence: ScriptEvidence,
  node: ShellCommand,
  seen: readonly ShellCommand[] = [],
): string | undefined {
  const { redirections } = node;
  const toOutput = redirections.findIndex(
    ({ operator, descriptor = 1 }) => descriptor === 1 && isAmong(operator, "> >> &> >&"),
  );
  const joined = redirections.findIndex(
    ({ operator, descriptor, target }) => descriptor !== undefined && operator === ">&" && literalOf(target) === "1",
  );
  if (seen.includes(node) || (joined >= 0 && (toOutput < 0 || joined < toOutput))) return undefined;
  const target = redirections[toOutput]?.target;
  if (target)
    return /^[13-9]$|stdout|\/fd\//.test(literalOf(target))
      ? undefined
      : `its output goes to ${literalOf(target) === "2" ? "the standard error" : evidence.quote(target)}`;
  if (node.kind === "test") return "a test prints nothing";
  if (node.kind !== "simple") {
    const lists =
      node.kind === "if"
        ? [...node.arms.flatMap(({ condition, body }) => [condition, body]), node.otherwise ?? []]
        : node.kind === "group" || node.kind === "subshell" || node.kind === "for"
          ? [node.body]
          : undefined;
    return lists?.every((list) => list.length === 0 || whyListSilent(evidence, list, [...seen, node]))
      ? "nothing in it prints"
      : undefined;
  }
  if (node.words.length === 0) return redirections.length === 0 ? "an assignment prints nothing" : undefined;
  const callee = evidence.functions.get(nameOf(node));
  const mayBeReplaced = callee && callsOf(evidence.script, ".", "source").some((each) => each.start > callee.start);
  if (mayBeReplaced || evidence.definitionsOf(nameOf(node)).length > 1) return undefined;
  if (callee) return whySilent(evidence, callee.body, [...seen, node]) && `\`${callee.name}\` prints nothing`;
  return isSilentProgram(node) ? `\`${nameOf(node)}\` prints nothing here` : undefined;
}

function whyListSilent(evidence: ScriptEvidence, list: ShellList, seen?: readonly ShellCommand[]): string | undefined {
  const printers = commandsOf(list).filter((node) => evidence.positions.get(node)?.pipeline.stages.at(-1) === node);
  const reasons = printers.map((node) => whySilent(evidence, node, seen));
  return reasons.includes(undefined) ? undefined : reasons[0];
}

/** An earlier read may be that of another assignment, if there is one. */
function isReadAfter({ script, setters, namesRead }: ScriptEvidence, node: ShellCommand, name: string): boolean {
  if (setters.get(name)?.length === 1) return namesRead.has(name);
  return (
    readersOf(script)
      .get(name)
      ?.findLast((other) => other.start > node.start) !== undefined
  );
}

export function* emptyOutputs(evidence: ScriptEvidence): Generator<Problem> {
  for (const node of evidence.commands) {
    // A substitution that stands in a command's place, or whose value nobody reads, is run only for its status.
    const isForStatus =
      node.kind === "simple" &&
      node.words.length === 0 &&
      !namesSetBy(node).some((name) => isReadAfter(evidence, node, name));
    for (const word of isForStatus ? [] : wordsIn(node).filter((each) => each !== argvOf(node)[0])) {
      for (const part of allParts(word.parts)) {
        const why =
          part.kind === "substitution" && part.form === "command" ? whyListSilent(evidence, part.body) : undefined;
        if (why !== undefined) yield evidence.problem(word, `this substitution is always empty: ${why}`);
      }
    }
    const stages = evidence.positions.get(node)?.pipeline.stages ?? [];
    const next = stages[stages.indexOf(node) + 1];
    const reads = next && isAmong(nameOf(next), `${FILTERS} xargs tee mail`) && !isAmong(nameOf(node), ": true");
    const why = reads && stages.includes(node) ? whySilent(evidence, node) : undefined;
    if (why !== undefined) yield evidence.problem(node, `nothing goes into this pipe: ${why}`);
  }
}

/** Several words in one pair of quotes, of which the first names no program. */
function isSentence(word: ShellWord | undefined): boolean {
  const [, first] = /^([a-z]+):? \S/i.exec(spellingOf(word?.parts ?? [])) ?? [];
  return first !== undefined && !isWellKnownProgram(first) && !isShellBuiltin(first);
}

function whyData(evidence: ScriptEvidence, node: ShellSimple, part: ShellPart | undefined): string | undefined {
  if (part?.kind === "arithmetic" || (part?.kind === "variable" && isAmong(part.name, "? #"))) return "a number";
  if (part?.kind === "substitution") {
    const last = commandsOf(part.body).at(-1) ?? node;
    const isMessage = nameOf(last) === "echo" && commandsOf(part.body).length === 1 && isSentence(operandsOf(last)[0]);
    return (isMessage || isAmong(nameOf(last), PRINTS_DATA)) && node.words.length === 1 && !whySilent(evidence, last)
      ? `the output of \`${nameOf(last)}\``
      : undefined;
  }
  const values = evidence.valuesOf(part).filter((value) => value !== "");
  if (part?.kind !== "variable" || values.length === 0) return undefined;
  if (values.every((value) => DATA.test(known(value) ?? "") || loneHole(value)?.alphabet === "number"))
    return `the value \`${show(values[0] ?? "")}\``;
  if (part.quoted && values.every((value) => /^[^\s/*]+ \S/.test(show(value))))
    return `all of \`${show(values[0] ?? "")}\`, blanks included,`;
  const setters = evidence.setters.get(part.name) ?? [];
  const lastOf = (setter: ShellCommand): string[] =>
    wordsIn(setter)
      .map(lonePart)
      .flatMap((each) => (each?.kind === "substitution" ? commandsOf(each.body).slice(-1).map(nameOf) : []));
  const isAlone = node.words.length === 1 && setters.length > 0;
  if (isAlone && setters.every((setter) => lastOf(setter).some((name) => isAmong(name, PRINTS_DATA))))
    return `the output that \`$${part.name}\` holds`;
  const stages = evidence.positions.get(node)?.pipeline.stages ?? [];
  const isFiltered =
    stages[0] === node && isAmong(nameOf(stages[1] ?? node), FILTERS) && !NAMES_PROGRAM.test(part.name);
  const isText = (setter: ShellCommand): boolean =>
    setter.kind === "for" ||
    nameOf(setter) === "read" ||
    (nameOf(stages[1] ?? node) !== "grep" && /^\d$/.test(namesReadBy(setter).join())) ||
    lastOf(setter).some((name) => !isAmong(name, "which type") && name !== "command");
  const isInFunction = ancestorsOf(evidence.script, node).some(({ kind }) => kind === "function");
  if (/^[1-9]$/.test(part.name) && node.words.length === 1 && isFiltered && !isInFunction)
    return `the argument \`$${part.name}\``;
  const { parent } = evidence.positions.get(node) ?? {};
  const isCompared = parent !== undefined && isTest(parent) && stages.length === 1 && !NAMES_PROGRAM.test(part.name);
  const isInput = (setter: ShellCommand): boolean =>
    nameOf(setter) === "read" || (!isInFunction && /^\d$/.test(namesReadBy(setter).join()));
  return isAlone && ((isFiltered && setters.every(isText)) || (isCompared && setters.every(isInput)))
    ? `the text that \`$${part.name}\` holds`
    : undefined;
}

function judgeCommand(evidence: ScriptEvidence, node: ShellSimple): readonly [string, string] | undefined {
  const [first, second] = node.words;
  if (!first) return undefined;
  const [name, next] = [spellingOf(first.parts), second ? spellingOf(second.parts) : ""];
  const assign = "write `NAME=value`, with no `$` before the name and no blanks round `=`";
  if (/^\$\{\w+\}(?:\[.*\])?\+?=/.test(name))
    return [`${evidence.quote(first)} is run as a command, and assigns nothing`, assign];
  const isProgram = isWellKnownProgram(name) || isShellBuiltin(name) || evidence.functions.has(name);
  const isValue = isAmong(lonePart(first)?.kind ?? "", "variable substitution arithmetic");
  if (/^\w+$/.test(name) && !isProgram && /^\+?=(?!=)/.test(next))
    return [`\`${name}\` is run as a command, and is not assigned`, assign];
  if (isValue && node.words.length === 3 && isAmong(next, "= == != -eq -ne -lt -le -gt -ge"))
    return [
      `${evidence.quote(first)} is run as a command`,
      "put a comparison in `[ … ]`, and write an assignment as `NAME=value`",
    ];
  if (/^\[\[?[^\s[]/.test(name) && spellingOf(node.words.at(-1)?.parts ?? []).endsWith("]"))
    return [`${evidence.quote(first)} is run as a command`, "put a blank after `[`"];
  if (
    node.words.length === 1 &&
    /^[\w:.!,-]+ [^/]+$/.test(name) &&
    first.parts.every((part) => "quoted" in part && part.quoted)
  )
    return [
      `all of ${evidence.quote(first)}, blanks included, is run as a command`,
      "print text with `echo`, and write a command without quotes round all its words",
    ];
  const blank = node.assignments.find(
    ({ values, name: own }) =>
      values.every(({ start, end }) => start === end) &&
      !/^(?:IFS|CDPATH|LANG\w*|LC_\w+)$/.test(own) &&
      evidence.namesRead.has(own),
  );
  if (blank && !isProgram && node.words.length === 1)
    return [`after the blank, ${evidence.quote(first)} is run as a command and \`${blank.name}\` is not set`, assign];
  const [prefix] = node.assignments;
  const isOnlySetter = prefix && evidence.setters.get(prefix.name)?.length === 1 && evidence.namesRead.has(prefix.name);
  const isCommandLine = isWellKnownProgram(literalOf(prefix?.values[0])) && /^[-+]/.test(name);
  if (
    prefix &&
    (isCommandLine ||
      (isOnlySetter &&
        !isProgram &&
        /[a-z]/.test(prefix.name) &&
        /^[\w.,!-]+$/.test(name) &&
        !prefix.name.includes("_proxy")))
  )
    return [
      `after the blank, ${evidence.quote(first)} is run as a command and \`${prefix.name}\` is not set`,
      "put text in quotes, and a command in `$(…)`",
    ];
  const data = whyData(evidence, node, lonePart(first));
  return data === undefined
    ? undefined
    : [
        `${data} is run as a command`,
        "print a value with `echo`, test it with `[ … ]`, and run a command without `$(…)` or quotes round all its words",
      ];
}

export function* valuesAsCommands(evidence: ScriptEvidence): Generator<Problem> {
  for (const node of evidence.commands) {
    const verdict = node.kind === "simple" ? judgeCommand(evidence, node) : undefined;
    if (verdict) yield evidence.problem(node, ...verdict);
  }
}

export function* undefinedFunctions(evidence: ScriptEvidence): Generator<Problem> {
  const { functions, observed, script } = evidence;
  const mayGetMore = evidence.runsUnseenCode();
  const called = new Set([...evidence.positions.keys()].map(nameOf));
  for (const node of evidence.reached) {
    const name = node.kind === "simple" ? literalOf(node.words[0]) : "";
    if (
      !/^[\w-]+$/.test(name) ||
      name !== nameOf(node) ||
      observed.callsFunction.get(node) !== false ||
      isShellBuiltin(name) ||
      isWellKnownProgram(name)
    )
      continue;
    const definition = functions.get(name);
    const meant = definition || mayGetMore ? undefined : likelyMeant(name, functions.keys());
    if (
      meant !== undefined &&
      !ancestorsOf(script, node).includes(functions.get(meant) ?? node) &&
      (name.includes("_") || !called.has(meant))
    )
      yield {
        ...evidence.problem(node, `no function is named \`${name}\``, `did you mean \`${meant}\`?`),
        severity: "warning",
      };
    if (!definition || evidence.positions.get(definition)?.parent || (mayGetMore && !observed.reached.has(definition)))
      continue;
    const notes = [
      { span: evidence.spanOf({ start: definition.start, end: definition.body.start }), text: "it is defined here" },
    ];
    yield { ...evidence.problem(node, `\`${name}\` is called before it is defined`), notes };
  }
}
