// Whether an analysis has ever been over its budget. Each entry and script adds to the budget, which hides an overrun.
import { type Analysis, isOverBudget } from "./solver/analysis.ts";

const overrun = new WeakSet<Analysis>();

/** Call it before the budget grows. */
export function noteBudget(analysis: Analysis): void {
  if (isOverBudget(analysis)) overrun.add(analysis);
}

export const wasOverBudget = (analysis: Analysis): boolean => overrun.has(analysis) || isOverBudget(analysis);
