import { expandPath, ops, show } from "../../language/mod.ts";
import { setVariable, variableOf } from "../variables.ts";
import { builtin } from "./builtin.ts";

export const ENVIRONMENT = [
  builtin(ops.getEnv, ({ name }, { run, state }) => variableOf(run, state, name) ?? ""),
  builtin(ops.envDefault, ({ name, fallback }, { run, state }) => variableOf(run, state, name) || fallback),
  builtin(ops.envHas, ({ name }, { run, state }) => variableOf(run, state, name) !== undefined),
  builtin(ops.setEnv, ({ name, value }, scope) => setVariable(scope, name, value)),
  builtin(ops.unsetEnv, ({ name }, scope) => setVariable(scope, name, undefined)),
  builtin(ops.expandPath, ({ path }, { run, state, host }) =>
    show(expandPath(path, host, (name) => variableOf(run, state, name))),
  ),
];
