import { badValue } from "../bad_value.ts";
import { opFamily } from "../define_op.ts";
import { unknownNumber } from "../text_models.ts";

const defineOp = opFamily("Numbers");

function arithmetic(name: string, summary: string, b: "number" | "divisor", compute: (a: number, b: number) => number) {
  return defineOp(name, () => ({
    summary,
    example: `result = ${name} 7 2`,
    params: { a: "number", b },
    result: "number",
    evaluate(operands) {
      const result = compute(operands.a, operands.b);
      if (!Number.isFinite(result))
        throw badValue(name, String(operands.a), `and "${operands.b}" give a result that is too large`);
      // Adding zero turns -0 into 0.
      return result + 0;
    },
    model: (operands, context) => unknownNumber([operands.a, operands.b], context),
  }));
}

export const add = arithmetic("add", "Add two numbers. A whole result is exact up to 2^53.", "number", (a, b) => a + b);
export const sub = arithmetic("sub", "Subtract B from A.", "number", (a, b) => a - b);
export const mul = arithmetic("mul", "Multiply two numbers.", "number", (a, b) => a * b);
export const div = arithmetic("div", "Divide A by B without truncating: 7 by 2 is 3.5.", "divisor", (a, b) => a / b);
export const mod = arithmetic("mod", "Give the remainder of A by B, with A's sign.", "divisor", (a, b) => a % b);
