// How a block, a call or a condition runs the statements inside it. `statements.ts` imports those modules, so they
// reach it through the run to avoid an import cycle.
import type { Evaluator } from "../scope.ts";

export const runBlock: Evaluator["runBlock"] = (block, scope) => scope.run.evaluator.runBlock(block, scope);

export const runStatement: Evaluator["runStatement"] = (statement, scope) =>
  scope.run.evaluator.runStatement(statement, scope);

export const runCall: Evaluator["runCall"] = (call, scope) => scope.run.evaluator.runCall(call, scope);

export const evaluate: Evaluator["evaluate"] = (expression, scope) => scope.run.evaluator.evaluate(expression, scope);
