import { variablesReadBy } from "../../../analyzer/mod.ts";
import { isExportedBinding, known, listsVariable, nameOf } from "../../../language/mod.ts";
import type { Outline } from "./outline.ts";

/**
 * Whether bindings would show a program other values than the script's variables do. A capitalised binding always
 * reaches programs, and any other only with the value that it had at its `export`.
 */
export function exportsDiffer({ usage: { commands }, mentions }: Outline): boolean {
  const exported = new Map<string, { hasValue: boolean }>();
  for (const { words } of commands.filter((command) => nameOf(command) === "export")) {
    for (const { assignment, text } of words.slice(1))
      exported.set(assignment?.name ?? known(text) ?? "", { hasValue: assignment !== undefined });
  }
  const programs = new Set(commands.map(nameOf));
  const read = [...new Set([...programs].flatMap((name) => variablesReadBy(name, "")))].filter((name) => name !== "*");
  return mentions.names.some((name) => {
    const assignments = mentions.of(name).assign;
    const exporting = exported.get(name);
    if (isExportedBinding(name)) return assignments > 0 && !exporting && listsVariable(read, name, false);
    return exporting !== undefined && assignments > (exporting.hasValue ? 1 : 0);
  });
}
