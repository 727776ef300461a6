import { createHost } from "../host.ts";
import type { Scope } from "../scope.ts";

/** The scope with a copy of its bindings, variables and directory. */
export function fork(scope: Scope): Scope {
  const { bindings, variables } = scope.state;
  const state = { ...scope.state, bindings: new Map(bindings), variables: new Map(variables) };
  return { ...scope, state, host: createHost(scope.run, state), assigned: undefined };
}
