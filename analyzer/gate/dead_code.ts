// Dead code counts: what no path has reached is evaluated too, for its effects alone.
import { listsIn, type ShellCommand, type ShellList, type ShellStatement } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { evaluateList } from "../shell/lists.ts";
import { type Shell, shellWith } from "../shell/shell.ts";
import { gateOf } from "./tables.ts";

function listsBeneath(command: ShellCommand): ShellList[] {
  return command.kind === "function" || command.kind === "coproc" ? listsBeneath(command.body) : listsIn(command);
}

/** Each such statement starts in the state of the nearest command before it that was reached. */
export function evaluateDeadCode(outer: Shell, start: State): void {
  const shell = shellWith(outer, { tested: true });
  const { inputs, definitions } = gateOf(shell);
  const pending = [{ list: shell.code.script.body, near: start }];
  for (const { list, near: first } of pending) {
    let near = first;
    for (const statement of list) {
      const pipelines = [statement.first, ...statement.rest.map(({ pipeline }) => pipeline)];
      for (const [index, pipeline] of pipelines.entries()) {
        const dead: ShellStatement = index === 0 ? statement : { ...statement, first: pipeline, rest: [] };
        if (!pipeline.stages.every((stage) => shell.tables.reached.has(stage))) evaluateList(shell, [dead], near);
        for (const stage of pipeline.stages) {
          near = inputs.get(stage) ?? near;
          const body = definitions.get(stage)?.node.body;
          // A function that has not been called yet is first evaluated as a whole.
          if (body && !shell.tables.reached.has(body)) continue;
          for (const inner of listsBeneath(stage)) pending.push({ list: inner, near });
        }
      }
    }
  }
}
