// The handlers of files and the network, in the form of builtins. A run loads this module when it first needs one.
import { opContext } from "./op_context.ts";
import type { Implementation } from "../handler.ts";
import { HANDLERS } from "../ops/mod.ts";
import type { Builtin } from "../builtins/mod.ts";

function adapt(implementation: Implementation): Builtin {
  return {
    op: implementation.op,
    prepare(values) {
      const handler = implementation.prepare(values);
      return (scope) => handler(opContext(scope));
    },
  };
}

export const ADAPTED_HANDLERS: readonly Builtin[] = HANDLERS.map(adapt);
