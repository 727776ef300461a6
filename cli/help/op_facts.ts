// What the catalogue implies about an op, found by asking it for its effects rather than by listing names.
import { CAPABILITIES, type Capability, decide, type Effect, type Host, type Op, opUsage } from "../../language/mod.ts";

function sampleHost(os: string, isBuilt: boolean): Host {
  return {
    os: () => os,
    arch: () => "amd64",
    pathStyle: () => "posix",
    fact: (name) => `/${name}`,
    wellKnownVariable: () => "",
    searchPath: () => "/bin",
    findProgram: (name) => name,
    is: () => false,
    bundleSources: () => ["/bundle"],
    isBuilt: () => isBuilt,
    clock: () => undefined,
  };
}

function sampleEffects(op: Op): Effect[] {
  const args = op.params.map(({ type }) => (type === "url" ? "https://example.com/sample" : "$SAMPLE"));
  return [sampleHost("linux", false), sampleHost("darwin", true)].flatMap((host) => op.effects(args, host));
}

export function effectKinds(op: Op): Effect["kind"][] {
  return [...new Set(sampleEffects(op).map(({ kind }) => kind))];
}

export function isRefusedWithout(capability: Capability, op: Op): boolean {
  return decide({ layers: [{ source: "flag", denies: [capability] }], windows: false }, sampleEffects(op)).length > 0;
}

/** An op as `--export` and `help --json` give it. */
export function describeOp(op: Op) {
  return {
    name: op.name,
    aliases: op.aliases,
    family: op.family,
    kind: op.kind,
    summary: op.summary,
    usage: opUsage(op),
    params: op.params.map(({ name, type, count }) => ({ name, type, count })),
    result: op.result,
    effects: effectKinds(op),
    refused_by: CAPABILITIES.filter((capability) => isRefusedWithout(capability, op)).map((name) => `--no-${name}`),
    raises: op.raises,
    example: op.example,
  };
}
