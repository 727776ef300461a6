// Definitions and calls of shell functions.
import type { ShellCommand, ShellRange } from "../../language/mod.ts";
import { callFunction } from "../shell/functions.ts";
import { functionAt } from "../shell/locations.ts";
import type { Definition } from "../shell/shell.ts";
import { readSetting, withSetting } from "./settings.ts";
import type { Step } from "./step.ts";

/** Earlier definitions stay possible, since a function may have been made read-only. */
export function define(step: Step, node: Definition["node"]): void {
  const { code, tables } = step.shell;
  const { definitions } = step.gate;
  const make = (id: number): Definition => ({ id, node, code, callees: new Map() });
  const definition =
    definitions.get(node) ?? tables.definitions.at(tables.definitions.idOf(`${definitions.size}`, make));
  definitions.set(node, definition);
  const location = functionAt(step, node.name);
  const values = [...new Set([...readSetting(step, location).values, definition.id])];
  // In POSIX mode, bash refuses other names.
  step.state = withSetting(step, step.state, location, { values, isCertain: /^[A-Za-z_][\w:.-]*$/.test(node.name) });
}

export function definitionsOf(step: Step, name: string): { definitions: Definition[]; isCertain: boolean } {
  const { values, isCertain } = readSetting(step, functionAt(step, name));
  return { definitions: values.map((id) => step.shell.tables.definitions.at(Number(id))), isCertain };
}

/** Goes on in a state that covers the end of any of the definitions, and all that these pass through. */
export function call(step: Step, definitions: readonly Definition[], range: ShellRange): void {
  const { gate, state } = step;
  const ends = definitions.map((definition) => {
    const repetitions = gate.calling.includes(definition) ? 1 : 0;
    gate.calling.push(definition);
    gate.repetitions += repetitions;
    const result = callFunction({ ...step.shell, tested: true }, definition, range, state);
    gate.repetitions -= repetitions;
    gate.calling.pop();
    return step.after(result);
  });
  step.state = step.join(state, ...ends);
  // A recursive call is evaluated before it is known whether the body aborts.
  const mayAbort = (body: ShellCommand): boolean =>
    gate.aborting.has(body) || gate.calling.some(({ node }) => node.body === body);
  if (definitions.some(({ node }) => mayAbort(node.body))) step.mayAbort();
}
