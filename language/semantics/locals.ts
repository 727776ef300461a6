import type { Block, Command } from "../ir.ts";
import { walkParts, walkStatements } from "../syntax/walk.ts";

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
        walkParts(statement, (part) => part.kind === "template" && bodies.add(part.template.body));
      });
    }
    locals.set(command, (found = [...names]));
  }
  return found;
}
