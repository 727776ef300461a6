// A reason may quote a value. As in a real run, the value of a secret-named variable, binding or argument is masked.
import type { DescribedHost } from "../analyzer/mod.ts";
import {
  isSecretName,
  type OpCall,
  type Program,
  SHORTEST_SECRET,
  toText,
  walkStatements,
  type Word,
} from "../language/mod.ts";

export type Named = readonly [name: string, value: string | undefined];

const secretsIn = (values: Iterable<Named>): string[] =>
  [...values].flatMap(([name, value = ""]) => (value.length >= SHORTEST_SECRET && isSecretName(name) ? [value] : []));

/** The secrets that the file itself spells out. */
export function writtenSecrets(program: Program): string[] {
  const values: Named[] = [];
  const add = (name: string, word: Word | OpCall | undefined): void => {
    if (word?.kind === "literal") values.push([name, toText(word.value)]);
  };
  for (const [name, { value }] of program.globals) add(name, value);
  for (const callee of [...program.allCommands, ...program.templates.values()]) {
    for (const arg of callee.args) add(arg.name, arg.default);
    if (callee.kind !== "template") for (const { name, value } of callee.env) add(name.text, value);
    walkStatements(callee.body, (statement) => {
      if (statement.kind === "assign" && statement.value.kind === "word")
        add(statement.name.text, statement.value.word);
    });
  }
  return secretsIn(values);
}

export function masker(
  written: readonly string[],
  { env }: DescribedHost,
  given: readonly Named[],
): (text: string) => string {
  const secrets = [...new Set([...written, ...secretsIn(env), ...secretsIn(given)])].sort(
    (left, right) => right.length - left.length,
  );
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, "***"), text);
}
