import { analyze, CHECK } from "../analyzer/mod.ts";
import { allRequirements, known, type Program } from "../language/mod.ts";

export interface HostNeeds {
  readonly programs: readonly string[];
  readonly variables: readonly string[];
}

/** Every program and host variable that any command may start, read or ask about, by name. */
export function hostNeeds(program: Program): HostNeeds {
  const { activations, topLevel, asked } = analyze(program, CHECK);
  const declared = (entries: readonly { name: string }[] = []): string[] => entries.map(({ name }) => name);
  const programs = new Set([...declared(allRequirements(program)?.bin), ...asked.programs]);
  const variables = new Set([...declared(allRequirements(program)?.env), ...asked.variables]);
  for (const fact of [...topLevel, ...activations.flatMap(({ facts }) => facts)]) {
    const effect = fact.kind === "effect" ? fact.effect : undefined;
    if (effect?.kind === "spawn") programs.add(known(effect.program) ?? "");
    if (effect?.kind === "env") variables.add(known(effect.name) ?? "");
  }
  const named = (names: ReadonlySet<string>): string[] => [...names].filter((name) => name !== "").sort();
  return { programs: named(programs), variables: named(variables) };
}
