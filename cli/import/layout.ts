import { FORMS } from "../../language/mod.ts";

export interface CommandParts {
  readonly name: string;
  readonly description: string;
  readonly modifiers: readonly string[];
  /** Each item is one line, or one statement whose quotes span lines. */
  readonly body: readonly string[];
}

/** The inside of a script that spans lines must stay as it is. */
export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => (line === "" ? line : `    ${line}`));
}

/** A command in the shortest form that holds it. */
export function layOutCommand({ name, description, modifiers, body }: CommandParts): string[] {
  const prose = description
    .replaceAll(/\s+/g, " ")
    .replace(/[\\ ]+$/, "")
    .trim();
  const comment = prose === "" ? [] : [`# ${prose}`];
  const statements = body.filter((line) => !line.startsWith("#"));
  const [only = ""] = body;
  if (modifiers.length === 0 && body.length === 1 && statements.length === 1)
    return [...comment, `command ${name} = ${only}`];
  if (body.length === 0 && modifiers.length === 1 && modifiers[0]?.startsWith("needs "))
    return [...comment, `command ${name} = ${modifiers[0]}`];
  // A call of a command that is named like a modifier would be taken for that.
  const needsDo = FORMS.command.has(/^\S*(?! = )(?!\S)/.exec(statements[0] ?? "")?.[0] ?? "");
  return [
    ...comment,
    `command ${name}`,
    ...indented([...modifiers, ...(needsDo ? ["do", ...indented(body), "end"] : body)]),
    "end",
  ];
}
