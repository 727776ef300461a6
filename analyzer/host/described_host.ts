import { isProgramPath, isSameProgram, known, mayBe, type Text } from "../../language/mod.ts";
import type { DescribedHost } from "../settings.ts";
import type { Host } from "../solver/preset.ts";

function variableOf({ os, env, envOnly }: DescribedHost, name: string): string | false | undefined {
  const listed = os === "windows" ? [...env.keys()].find((key) => key.toUpperCase() === name.toUpperCase()) : name;
  if (listed !== undefined && env.has(listed)) return env.get(listed);
  return envOnly ? false : undefined;
}

function hasProgram({ os, bins, oracles }: DescribedHost, program: Text): boolean | undefined {
  const name = known(program);
  if (name === undefined)
    return bins || [...oracles.hasBin].some(([other, present]) => !present && mayBe(program, other)) ? undefined : true;
  const isIt = (other: string): boolean => isSameProgram(other, name, os === "windows");
  const oracle = oracles.hasBin.size > 0 ? [...oracles.hasBin].find(([other]) => isIt(other))?.[1] : undefined;
  if (oracle !== undefined || name === "") return oracle ?? false;
  return !bins || bins.some(isIt) || (isProgramPath(name) ? undefined : false);
}

/** The machine of a host file. */
export function describedHost(description: DescribedHost): Host {
  const { os, arch, cwd, oracles, env, denies, hosts, readRoots, writeRoots } = description;
  const restricts = denies.length > 0 || hosts || readRoots || writeRoots;
  return {
    isDescribed: true,
    os,
    arch,
    cwd,
    oracles,
    system: description.system,
    lacksTerminal: description.lacksTerminal,
    restriction: restricts ? { denies, hosts, readRoots, writeRoots } : undefined,
    variable: (name) => variableOf(description, name),
    setsVariable: (name) => env.has(name),
    hasProgram: (name) => hasProgram(description, name),
  };
}
