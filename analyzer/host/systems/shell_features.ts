// What bash has and another shell lacks. Each example is run in dash, BusyBox and bash by `shell_features_test.ts`.
// What is said of `bash3` rests on the lists of new features in bash's NEWS, from 4.0 on.
import { known, type ShellCommand, type ShellPart, type ShellVariable } from "../../../language/mod.ts";
import type { ShellKind } from "./system.ts";

export interface ShellFeature {
  readonly name: string;
  readonly lackedBy: readonly ShellKind[];
  /**
   * In a shell that lacks it, the command `fails`, or the shell `exits` there, or it `rejects` the whole statement as
   * it reads it.
   */
  readonly without: "fails" | "exits" | "rejects";
  readonly example: string;
  /** `line` has a simple command's words, with `*` for each that is not plain text. */
  isUsed(node: ShellCommand, line: string, source: string): boolean;
}

const DASH = ["dash"] as const;
const SMALL = ["dash", "busybox"] as const;
const OLD = ["dash", "busybox", "bash3"] as const;

const withInner = (part: ShellPart): ShellPart[] => [part, ...("inner" in part ? part.inner.flatMap(withInner) : [])];

function partsOf(node: ShellCommand): ShellPart[] {
  const words = [
    ...node.redirections.map(({ target }) => target),
    ...(node.kind === "simple" ? [...node.words, ...node.assignments.flatMap(({ values }) => values)] : []),
    ...(node.kind === "for" ? (node.items ?? []) : node.kind === "case" ? [node.subject] : []),
    ...(node.kind === "test" ? node.words : []),
  ];
  return words.flatMap(({ parts }) => parts.flatMap(withInner));
}

type Test = ShellFeature["isUsed"];

const starts =
  (pattern: RegExp): Test =>
  (_, line) =>
    pattern.test(line);
/** The options of `set` end at `--` or at its first other word. */
const setsOption = ({ source }: RegExp): Test =>
  starts(new RegExp(String.raw`^set (?:[-+][a-zA-Z]*o \w+ |[-+][a-zA-Z]+ |\* )*(?:${source})`));
const expands =
  (test: (part: ShellVariable) => boolean): Test =>
  (node) =>
    partsOf(node).some((part) => part.kind === "variable" && test(part));
const redirects =
  (wanted: string): Test =>
  (node) =>
    node.redirections.some(({ operator }) => operator === wanted);
const assignsArray: Test = (node) =>
  node.kind === "simple" &&
  [...node.assignments, ...node.words.map((word) => word.assignment)].some((each) => each?.array);
const substitutesProcess: Test = (node) =>
  partsOf(node).some((part) => part.kind === "substitution" && (part.form === "input" || part.form === "output"));

const ROWS: readonly (readonly [string, readonly ShellKind[], ShellFeature["without"], example: string, Test])[] = [
  ["arrays", SMALL, "rejects", "a=(1 2)", assignsArray],
  ["`<<<`", SMALL, "rejects", "cat <<< a", redirects("<<<")],
  ["`<(…)`", DASH, "rejects", "cat <(echo a)", substitutesProcess],
  [
    "`for ((…))`",
    SMALL,
    "rejects",
    "for ((i=0; i<1; i++)); do :; done",
    (node) => node.kind === "while" && node.counts === true,
  ],
  [
    "`function`",
    DASH,
    "rejects",
    "function f() { :; }",
    (node, _, source) => node.kind === "function" && /^function\s/.test(source.slice(node.start, node.start + 9)),
  ],
  [
    "function names such as `a-b`",
    SMALL,
    "rejects",
    "a-b() { :; }",
    (node) => node.kind === "function" && /\W/.test(node.name),
  ],
  ["`&>>`", ["busybox", "bash3"], "rejects", "true &>> /dev/null", redirects("&>>")],
  ["`|&`", OLD, "rejects", "true |& cat", (node, _, source) => /^ *\|&/.test(source.slice(node.end, node.end + 8))],
  [
    "`;&` or `;;&`",
    OLD,
    "rejects",
    "case a in a) ;& b) ;; esac",
    (node) => node.kind === "case" && node.arms.some((arm) => arm.fallsThrough),
  ],
  [
    "`[[ -v`",
    ["bash3"],
    "rejects",
    "[[ ! -v a ]] || [[ a ]]",
    (node, _, source) => node.kind === "test" && /^\[\[ +(?:! +)?-v /.test(source.slice(node.start, node.end)),
  ],
  ["`${name[…]}`", SMALL, "exits", "echo ${a[0]}", expands(({ index }) => index !== undefined)],
  ["`${!name}`", SMALL, "exits", "a=b; echo ${!a}", expands(({ prefix }) => prefix === "!")],
  ["`${name/…}`", DASH, "exits", "echo ${a/b/c}", expands(({ operator = "" }) => operator.startsWith("/"))],
  ["`${name:offset}`", DASH, "exits", "echo ${a:1:2}", expands(({ operator }) => operator === ":")],
  ["`${name^^}` or `${name,,}`", OLD, "exits", "echo ${a^^}", expands(({ operator = "" }) => /^[,^]/.test(operator))],
  ["`${name@…}`", OLD, "exits", "echo ${a@Q}", expands(({ operator = "" }) => operator.startsWith("@"))],
  ["`pipefail`", DASH, "exits", "set -o pipefail", setsOption(/[-+][a-zA-Z]*o pipefail\b/)],
  [
    "`errtrace` or `functrace`",
    DASH,
    "exits",
    "set -o errtrace",
    setsOption(/-[a-zA-Z]*T|-[a-zA-Z]*o (?:err|func)trace/),
  ],
  ["`+=`", SMALL, "fails", "a+=b", (node) => node.kind === "simple" && node.assignments.some(({ append }) => append)],
  ["`printf %q`", SMALL, "fails", "printf %q a", starts(/^printf (?:-- )?(?:[^ %]|%[^ q])*%q/)],
  ["`printf -v`", SMALL, "fails", "printf -v a b && [ $a = b ]", starts(/^printf -v /)],
  ["`read` without a name", DASH, "fails", "echo a | read", starts(/^read(?: -r| -p \S+)*$/)],
  ["`[[`", DASH, "fails", "[[ a = a ]]", (node) => node.kind === "test" && node.expression !== undefined],
  [
    "`((…))`",
    SMALL,
    "fails",
    "((1))",
    (node, _, source) => node.kind === "test" && source.startsWith("((", node.start),
  ],
  ["`==` in a test", DASH, "fails", "[ a == a ]", starts(/^(?:\[|test) (?:! )?\S* == /)],
  ["`source`", DASH, "fails", "source /dev/null", starts(/^source /)],
  ["`let`", DASH, "fails", "let a=1", starts(/^let /)],
  ["`declare -A`", OLD, "fails", "declare -A a", starts(/^(?:declare|typeset|local) (?:-\w+ )*-\w*A/)],
  ["`declare -n` or `-g`", OLD, "fails", "declare -n a=b", starts(/^(?:declare|typeset|local) (?:-\w+ )*-\w*[ng]/)],
  ["`declare`", SMALL, "fails", "declare a", starts(/^(?:declare|typeset) /)],
  ["`mapfile`", OLD, "fails", "mapfile a < /dev/null", starts(/^(?:mapfile|readarray)(?: |$)/)],
  ["`globstar`", OLD, "fails", "shopt -s globstar", starts(/^shopt -s .*\bglobstar\b/)],
  [
    "`lastpipe` or `inherit_errexit`",
    OLD,
    "fails",
    "shopt -s lastpipe",
    starts(/^shopt -s .*\b(?:lastpipe|inherit_errexit)\b/),
  ],
  ["`wait -n`", ["dash", "bash3"], "fails", "wait -n; [ $? != 2 ]", starts(/^wait -n/)],
  ["`ERR` or `SIG…` in a trap", DASH, "fails", "trap : SIGINT", starts(/^trap \S* (?:\S+ )*(?:ERR|SIG[A-Z]+)(?: |$)/)],
  ["`shopt`", SMALL, "fails", "shopt -s nullglob", starts(/^shopt /)],
  ["`pushd` or `popd`", SMALL, "fails", "pushd /", starts(/^(?:pushd|popd)(?: |$)/)],
  ["`read -a`", SMALL, "fails", "echo a | read -a b", starts(/^read (?:-\w+ )*-[rs]*a/)],
  ["`read -s`, `-n`, `-t` or `-d`", DASH, "fails", "echo a | read -n 1 b", starts(/^read (?:-\w+ )*-r?[sntd]/)],
];

export const SHELL_FEATURES: readonly ShellFeature[] = ROWS.map(([name, lackedBy, without, example, isUsed]) => ({
  name,
  lackedBy,
  without,
  example,
  isUsed,
}));

/** The first feature that the command itself uses and the shell lacks. `source` is the whole script. */
export function lackedFeature(shell: ShellKind, node: ShellCommand, source: string): ShellFeature | undefined {
  const line =
    node.kind === "simple" ? node.words.map(({ text }) => known(text)?.replaceAll(/\s/g, "_") ?? "*").join(" ") : "";
  return SHELL_FEATURES.find((feature) => feature.lackedBy.includes(shell) && feature.isUsed(node, line, source));
}
