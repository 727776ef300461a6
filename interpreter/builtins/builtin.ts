import type { Arguments, Signature, TypedOp } from "../../language/mod.ts";
import { type HandlerResult, implement, type Implementation } from "../handler.ts";
import type { Scope } from "../scope.ts";

/** The code of an op that steers the run itself, and so needs the whole scope. */
export type Builtin = Implementation<Scope>;

export const builtin: <S extends Signature>(
  op: TypedOp<S>,
  handler: (args: Arguments<S>, scope: Scope) => HandlerResult,
) => Builtin = implement;
