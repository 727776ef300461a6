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
const COMPARES_WITH_ROOT =
  /^(?:\[\[?|test|\(\() *\S.*? (-eq|==?|-ne|!=|-gt) +["']?(?:0|root|\$\{?ROOT_UID\}?)["']? *(?:\]\]?|\)\))?$/;

const stops = (node: ShellCommand): boolean =>
  /die|abort|err|fail|fatal/.test(nameOf(node)) ||
  nameOf(node) === "exit" ||
  (nameOf(node) === "exec" && literalOf(operandsOf(node)[0]) === "sudo");

/** The commands that run when the test has this answer. */
function branchOf({ parent, list, statement }: Position, answer: boolean): readonly ShellCommand[] {
  const arm = parent?.kind === "if" ? parent.arms.find(({ condition }) => condition === list) : undefined;
  if (arm && parent?.kind === "if")
    return pipelinesOf(statement).length > 1 ? [] : commandsOf((answer ? arm.body : parent.otherwise) ?? []);
  const [next] = statement.rest;
  const stages = next?.operator === (answer ? "&&" : "||") ? next.pipeline.stages : [];
  return stages.flatMap((stage) => (stage.kind === "group" ? commandsOf(stage.body) : stage));
}

/** The tests after which the script goes on only as root. */
export function rootChecks(file: SourceFile): Span[] {
  if (!ASKS_FOR_USER.test(file.text)) return [];
  return [...positionsOf(readScript(file.text))].flatMap(([{ kind, start, end }, position]) => {
    const text = kind === "simple" || kind === "test" ? file.text.slice(start, end) : "";
    const [, operator] = (ASKS_FOR_USER.test(text) && COMPARES_WITH_ROOT.exec(text)) || [];
    if (operator === undefined) return [];
    const holdsForOthers = /^(?:-ne|!=|-gt)$/.test(operator) !== position.pipeline.negated;
    return branchOf(position, holdsForOthers).some(stops) ? { file, start, end } : [];
  });
}
