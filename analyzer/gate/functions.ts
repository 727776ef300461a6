// Definitions and calls of shell functions.
import type { ShellRange } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { callFunction } from "../shell/functions.ts";
import { functionAt } from "../shell/locations.ts";
import { Loop } from "../shell/loops.ts";
import { type Definition, shellWith } from "../shell/shell.ts";
import { readSetting, withSetting, withSettingsOf } from "./settings.ts";
import type { Step } from "./step.ts";
import type { ActiveCall } from "./tables.ts";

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

/** Whatever the outer call has done by now, or will do, may be done by the inner one too. */
function callRecursively(step: Step, outer: ActiveCall): State {
  step.preventSummaries();
  outer.reentry = step.join(step.state, outer.reentry);
  return withSettingsOf(step, outer.head);
}

/** A recursion is a loop round the outermost call, whose head covers the state at every inner call and return. */
function callOne(step: Step, definition: Definition, range: ShellRange): State {
  const { gate, state } = step;
  const outer = gate.calls.get(definition);
  if (outer) return callRecursively(step, outer);
  const shell = shellWith(step.shell, { tested: true });
  const { repetitions } = gate;
  const loop = new Loop(shell, definition.node);
  const { ok, failed } = loop.toFixedPoint(state, (head) => {
    const active: ActiveCall = { head, reentry: undefined };
    gate.calls.set(definition, active);
    const end = step.after(callFunction(shell, definition, range, head));
    loop.leave({ ok: end });
    if (active.reentry) gate.repetitions = repetitions + 1;
    return { again: active.reentry && step.join(active.reentry, end), isCertain: false };
  });
  gate.calls.delete(definition);
  gate.repetitions = repetitions;
  return step.join(state, ok, failed);
}

/** Goes on in a state that covers the end of any of the definitions, and all that these pass through. */
export function call(step: Step, definitions: readonly Definition[], range: ShellRange): void {
  const { aborting, calls } = step.gate;
  // For a body that is still being evaluated, it is not known yet whether it aborts.
  const mayAbort = (definition: Definition): boolean => aborting.has(definition.node.body) || calls.has(definition);
  step.state = step.join(step.state, ...definitions.map((definition) => callOne(step, definition, range)));
  if (definitions.some(mayAbort)) step.mayAbort();
}
