// A script that stops unless root has started it runs all of its commands as root, without any `sudo`.
import { commandsOf, readScript, type ShellCommand, type SourceFile, type Span } from "../../../language/mod.ts";
import {
  literalOf,
  nameOf,
  operandsOf,
  pipelinesOf,
  type Position,
  positionsOf,
} from "../../shell/observations/syntax.ts";

const ASKS_FOR_USER = /\bid -u|\bwhoami\b|\bE?UID\b|\$\{?USER\b/;
const KEEPS_USER = /\b(\w+)=["']?(?:(?:\$\(|`) *(?:\S*\/)?(?:id -u|whoami)|\$\{?E?UID\b)/g;
const TEST = /^(?:\[\[?|test|\(\() *(! *)?(.*?) *(?:\]\]?|\)\))?$/;
const COMPARISON = /^(.+?) +(-eq|==?|-ne|!=|-gt|>) +(.+)$/;
const ROOT = /^x?["']?x?(?:0|root|\$\{?ROOT_UID\}?)["']?$/;

/** The answer that root gets from a test that asks only who the user is. `holders` are the variables that know. */
function answerForRoot(test: string, holders: ReadonlySet<string>): boolean | undefined {
  const [, not, inner = ""] = TEST.exec(test) ?? [];
  if (/ (?:-[ao]|&&|\|\|) /.test(inner)) return undefined;
  // Arithmetic holds for any number but 0.
  const [, left = inner, operator = "!=", right = test.startsWith("((") ? "0" : ""] = COMPARISON.exec(inner) ?? [];
  const asks = (side: string): boolean => ASKS_FOR_USER.test(side) || holders.has(/(\w+)\W*$/.exec(side)?.[1] ?? "");
  if (!(asks(left) && ROOT.test(right)) && !(asks(right) && ROOT.test(left))) return undefined;
  return /^(?:-eq|==?)$/.test(operator) === (not === undefined);
}

const stops = (node: ShellCommand): boolean =>
  /die|abort|err|fail|fatal/.test(nameOf(node)) ||
  nameOf(node) === "exit" ||
  (nameOf(node) === "exec" && literalOf(operandsOf(node)[0]) === "sudo");

/** The lists of commands of which one runs when the test has this answer. */
function branchesOf({ parent, list, statement }: Position, answer: boolean): (readonly ShellCommand[])[] {
  const at = parent?.kind === "if" ? parent.arms.findIndex(({ condition }) => condition === list) : -1;
  if (at >= 0 && parent?.kind === "if") {
    if (pipelinesOf(statement).length > 1) return [[]];
    const bodies = parent.arms.slice(at).map(({ body }) => body);
    return (answer ? bodies.slice(0, 1) : [...bodies.slice(1), parent.otherwise ?? []]).map(commandsOf);
  }
  const [next] = statement.rest;
  const stages = next?.operator === (answer ? "&&" : "||") ? next.pipeline.stages : [];
  return [stages.flatMap((stage) => (stage.kind === "group" ? commandsOf(stage.body) : stage))];
}

/** The tests after which the script goes on only as root. */
export function rootChecks(file: SourceFile): Span[] {
  if (!ASKS_FOR_USER.test(file.text)) return [];
  const holders = new Set(Array.from(file.text.matchAll(KEEPS_USER), ([, name = ""]) => name));
  const positions = [...positionsOf(readScript(file.text))];
  const answerOf = (node: ShellCommand): boolean | undefined =>
    node.kind !== "simple" && node.kind !== "test"
      ? undefined
      : answerForRoot(file.text.slice(node.start, node.end), holders);
  // A function such as `is_root` is nothing but the test.
  const predicates = new Map(
    positions.flatMap(([node]) => {
      const [only, another] = node.kind === "function" && node.body.kind === "group" ? commandsOf(node.body.body) : [];
      return node.kind === "function" && only && !another ? [[node.name, answerOf(only)] as const] : [];
    }),
  );
  return positions.flatMap(([node, position]) => {
    const answer = predicates.get(nameOf(node)) ?? answerOf(node);
    if (answer === undefined) return [];
    const forOthers = branchesOf(position, answer === position.pipeline.negated);
    return forOthers.every((commands) => commands.some(stops)) ? { file, start: node.start, end: node.end } : [];
  });
}
