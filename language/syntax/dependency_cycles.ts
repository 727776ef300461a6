// Finds the commands that would wait for themselves: a dependency leads back to them, by `needs` or by calls.
import type { Command, CommandCall, Template } from "../ir.ts";
import { postorder } from "./graph.ts";
import { mention, refuse, type Report } from "./report.ts";
import { calleesOf } from "./walk.ts";

type Callee = Command | Template;

const MOST_NAMES_SHOWN = 8;

/** For each callee, one member of its strongly connected component (Kosaraju's algorithm). */
function components(roots: readonly Command[], edges: (callee: Callee) => readonly Callee[]): Map<Callee, Callee> {
  const order = postorder<Callee, Callee>(roots, edges, (callee) => callee);
  const callers = new Map(order.map((callee): [Callee, Callee[]] => [callee, []]));
  for (const caller of order) for (const callee of edges(caller)) callers.get(callee)?.push(caller);
  const leaders = new Map<Callee, Callee>();
  for (const leader of order.toReversed()) {
    const members = leaders.has(leader) ? [] : [leader];
    for (const member of members) {
      if (leaders.has(member)) continue;
      leaders.set(member, leader);
      for (const caller of callers.get(member) ?? []) members.push(caller);
    }
  }
  return leaders;
}

/** The names along the shortest way from the dependency back to the command that needs it. */
function cycleText(command: Command, call: CommandCall, edges: (callee: Callee) => readonly Callee[]): string {
  const cameFrom = new Map<Callee, Callee | undefined>([[call.command, undefined]]);
  for (const [callee] of cameFrom)
    for (const next of edges(callee)) if (!cameFrom.has(next)) cameFrom.set(next, callee);
  const way: string[] = [];
  for (let callee: Callee | undefined = command; callee; callee = cameFrom.get(callee)) way.push(callee.name);
  const names = [command.name, ...way.toReversed()];
  return (names.length > MOST_NAMES_SHOWN ? [...names.slice(0, MOST_NAMES_SHOWN), "…"] : names).join(" → ");
}

export function checkDependencyCycles(commands: readonly Command[], report: Report): void {
  const dependents = commands.filter(({ needs }) => needs.length > 0);
  const known = new Map<Callee, Callee[]>();
  const edges = (callee: Callee): Callee[] => {
    const found = known.get(callee) ?? calleesOf(callee);
    known.set(callee, found);
    return found;
  };
  const leaders = components(dependents, edges);
  const reported = new Set<Callee | undefined>();
  for (const command of dependents) {
    const leader = leaders.get(command);
    const call = command.needs.find((each) => leaders.get(each.command) === leader);
    if (!call || reported.has(leader)) continue;
    reported.add(leader);
    refuse(report, {
      code: "recursion",
      message: `${mention(command.name)} would wait for itself: ${cycleText(command, call, edges)}`,
      span: call.span,
      help: "move what they share into a command that both need",
    });
  }
}
