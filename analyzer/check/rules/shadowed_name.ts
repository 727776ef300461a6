import { namesIn, AUTO_BOUND, type Expression } from "../../../language/mod.ts";
import type { Problem } from "../problem.ts";
import type { CheckRule } from "../rule.ts";

/** `cwd = cwd` and `os = get_os` keep the name's meaning. */
function restates(name: string, value: Expression): boolean {
  const call = value.kind === "lookup" ? value.otherwise : value;
  return call?.kind === "op" && [name, `get_${name}`, `${name}_dir`].includes(call.op.name);
}

const hides = (what: string, name: string, span: Problem["span"]): Problem => ({
  message: `${what} \`${name}\` hides the built-in variable of that name`,
  span,
});

export const shadowedName: CheckRule = {
  code: "shadowed-name",
  severity: "warning",
  summary: "An argument or a binding hides a built-in variable or a top-level binding.",
  explanation:
    "The commands and templates that it calls see the new value too: with an argument named `os`, their `if os == …` no longer asks about the machine.",
  help: "choose another name",
  example: 'command install\n    arg config_dir string\n    print "${config_dir}"\nend\n',
  *check({ program, owners, linesOf }) {
    for (const { name, span, default: fallback } of owners.flatMap((owner) => owner.args)) {
      const global = program.globals.get(name);
      if (fallback && namesIn(fallback).includes(name)) continue;
      if (global)
        yield {
          message: `the argument \`${name}\` hides a top-level binding`,
          span,
          notes: [{ span: global.name.span, text: "bound here" }],
        };
      else if (AUTO_BOUND.has(name)) yield hides("the argument", name, span);
    }
    for (const { name, value } of program.globals.values()) {
      if (AUTO_BOUND.has(name.text) && !(value.kind === "op" && restates(name.text, value)))
        yield hides("the binding", name.text, name.span);
    }
    const hiding = linesOf("assign", "for_each").filter(({ statement }) => AUTO_BOUND.has(statement.name.text));
    for (const { statement } of hiding) {
      if (statement.kind === "for_each" || !restates(statement.name.text, statement.value))
        yield hides("the binding", statement.name.text, statement.name.span);
    }
  },
};
