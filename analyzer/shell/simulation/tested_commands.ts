// `set -e` spares the left side of `&&`, but the script does nothing about its failure.
import {
  commandsOf,
  listsIn,
  memoisedWeakly,
  type Script,
  type ShellCommand,
  type ShellList,
} from "../../../language/mod.ts";

/** A script that hides a command's errors expects them. */
export const hidesErrors = ({ redirections }: ShellCommand): boolean =>
  redirections.some(({ operator, descriptor }) => descriptor === 2 || operator.startsWith("&"));

function gather(list: ShellList, found: Set<ShellCommand>): void {
  for (const { first, rest } of list) {
    if (rest.some(({ operator }) => operator === "||")) continue;
    for (const { negated, stages } of [first, ...rest.map(({ pipeline }) => pipeline)])
      for (const stage of negated ? [] : stages) if (!hidesErrors(stage)) found.add(stage);
  }
  for (const node of commandsOf(list)) gatherInside(node, found);
}

function gatherInside(node: ShellCommand, found: Set<ShellCommand>): void {
  if (node.kind === "function") return gatherInside(node.body, found);
  const conditions =
    node.kind === "if" ? node.arms.map(({ condition }) => condition) : node.kind === "while" ? [node.condition] : [];
  for (const list of listsIn(node)) if (!conditions.includes(list)) gather(list, found);
}

const unhandledIn = memoisedWeakly(({ body }: Script) => {
  const found = new Set<ShellCommand>();
  gather(body, found);
  return found;
});

/** Whether no `||`, `!` or condition of its own statement takes the command's failure. */
export function isLeftUnhandled(script: Script, node: ShellCommand): boolean {
  return unhandledIn(script).has(node);
}
