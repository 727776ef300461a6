// Arithmetic is parsed only once the shell has expanded it, since an expansion may bring operators with it.
import { type ArithmeticExpression, parse } from "unbash";

export type { ArithmeticExpression };

/** The expression's tree, or `undefined` if the text is not plainly one. */
export function parseArithmetic(text: string): ArithmeticExpression | undefined {
  if (text.length > 1000 || !/^[\w\s#+\-*/%<>=!~^&|?:,()[\]]*$/.test(text)) return undefined;
  const { commands, errors } = parse(`(( ${text} ))`);
  const command = commands.length === 1 && !errors?.length ? commands[0]?.command : undefined;
  const expression = command?.type === "ArithmeticCommand" ? command.expression : undefined;
  // The parser silently stops at what it cannot read.
  return expression && expression.end >= text.trimEnd().length + "(( ".length ? expression : undefined;
}
