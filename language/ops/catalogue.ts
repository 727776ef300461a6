import * as ops from "./families/mod.ts";
import { type Op, type Parameter, repeats } from "./op.ts";

export { ops };

/** Every op, once. */
export const OPS: readonly Op[] = Object.values(ops);

const BY_NAME = new Map<string, Op>();
OPS.forEach((op) => {
  BY_NAME.set(op.name, op);
  op.aliases.forEach((alias) => BY_NAME.set(alias, op));
});

/** The op with this name or alias. */
export function findOp(name: string): Op | undefined {
  return BY_NAME.get(name);
}

/** The parameter that the argument at this position fills. */
export function parameterAt({ params }: Op, index: number): Parameter | undefined {
  if (index < params.length) return params[index];
  const last = params.at(-1);
  return last && repeats(last) ? last : undefined;
}

/** How the op is called: `format TEMPLATE [VALUES…]`. */
export function opUsage(op: Op): string {
  const words = op.params.map((param) => {
    const word = param.name.toUpperCase() + (repeats(param) ? "…" : "");
    return param.count === "optional" || param.count === "any" ? `[${word}]` : word;
  });
  return [op.name, ...words].join(" ");
}

function countInWords(least: number, most: number): string {
  if (most === 0) return "no arguments";
  const noun = (most === Infinity ? least : most) === 1 ? "argument" : "arguments";
  if (least === most) return `${least} ${noun}`;
  if (most === Infinity) return `at least ${least} ${noun}`;
  return least === 0 ? `at most ${most} ${noun}` : `${least} or ${most} ${noun}`;
}

/** Why the op cannot take this many arguments, or `undefined` if it can. */
export function arityProblem(op: Op, count: number): string | undefined {
  const { least, most } = op;
  if (count >= least && count <= most) return undefined;
  return `${op.name} takes ${countInWords(least, most)}, not ${count} (usage: ${opUsage(op)})`;
}
