import { analyze, type Unknown } from "../analyzer/mod.ts";
import { known, type Program } from "../language/mod.ts";

export interface HostNeeds {
  readonly programs: readonly string[];
  readonly variables: readonly string[];
}

/** Every program and host variable that any command may start, read or ask about, by name. */
export function hostNeeds(program: Program): HostNeeds {
  const programs = new Set(program.manifest?.bin.map(({ name }) => name));
  const variables = new Set(program.manifest?.env.map(({ name }) => name));
  const { activations, topLevel } = analyze(program, {});
  const add = (names: Set<string>, name: string | undefined): unknown => name && !name.includes("*") && names.add(name);
  const ask = ({ kind, name }: Unknown): unknown =>
    (kind === "program" || kind === "env") && add(kind === "env" ? variables : programs, name);
  for (const fact of [...topLevel, ...activations.flatMap(({ facts }) => facts)]) {
    if (fact.kind !== "effect") continue;
    if (fact.effect.kind === "spawn") add(programs, known(fact.effect.program));
    if (fact.effect.kind === "env") add(variables, known(fact.effect.name));
  }
  for (const { visits } of activations) for (const { unknowns } of visits.values()) unknowns.forEach(ask);
  return { programs: [...programs].sort(), variables: [...variables].sort() };
}
