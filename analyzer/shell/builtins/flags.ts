import { known, type Text } from "../../../language/mod.ts";
import type { Field } from "../fields.ts";

/** Reads leading options as a built-in does. `valued` has the letters that take a value. */
export function readFlags<T extends Field>(
  args: readonly T[],
  valued = "",
): { flags: Map<string, Text>; operands: T[] } {
  const flags = new Map<string, Text>();
  let at = 0;
  for (; /^-./.test(known(args[at]?.text ?? "") ?? ""); at += 1) {
    const word = known(args[at]?.text ?? "") ?? "";
    if (word === "--") return { flags, operands: args.slice(at + 1) };
    for (const [index, letter] of [...word.slice(1)].entries()) {
      const takesValue = valued.includes(letter);
      flags.set(letter, takesValue ? word.slice(index + 2) || (args[(at += 1)]?.text ?? "") : "");
      if (takesValue) break;
    }
  }
  return { flags, operands: args.slice(at) };
}
