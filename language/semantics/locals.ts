import type { Block, Command } from "../ir.ts";
import { walkCalls, walkStatements } from "../syntax/walk.ts";

const locals = new WeakMap<Command, readonly string[]>();

/** The names that a command, or a template that it uses, binds with `local`. Each gets its earlier value back on return. */
export function localNames(command: Command): readonly string[] {
  let found = locals.get(command);
  if (!found) {
    const names = new Set<string>();
    const bodies = new Set<Block>([command.body]);
    for (const body of bodies) {
      walkStatements(body, (statement) => {
        if (statement.kind === "assign" && statement.isLocal) names.add(statement.name.text);
        walkCalls(statement, (callee) => callee.kind === "template" && bodies.add(callee.body));
      });
    }
    locals.set(command, (found = [...names]));
  }
  return found;
}
