import { isLoaderVariable, listsVariable, matchesHost, type PolicyFlags } from "../../language/mod.ts";

/** A request's own lists. They can take away from what the operator permits, and never add to it. */
export interface Narrowing {
  readonly env?: readonly string[];
  readonly allowBin?: readonly string[];
  readonly allowHost?: readonly string[];
}

type List = readonly string[] | undefined;

/** Whether `wide` admits every host and port that the pattern `narrow` does. */
function coversHost(wide: string, narrow: string): boolean {
  const [, name = narrow, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(narrow) ?? [];
  // No pattern names port -1. So a pattern without a port is covered only by one that admits any port.
  return wide === narrow || matchesHost(wide, name.toLowerCase(), port ?? "-1") === "yes";
}

const coversVariable = (wide: string, narrow: string): boolean => listsVariable([wide], narrow, false);

function intersect(given: List, asked: List, covers = (wide: string, narrow: string) => wide === narrow): List {
  if (!given || !asked) return given ?? asked;
  const within = (items: readonly string[], others: readonly string[]): string[] =>
    items.filter((item) => others.some((other) => covers(other, item)));
  return [...new Set([...within(asked, given), ...within(given, asked)])];
}

export function narrowPolicy(policy: PolicyFlags, asked: Narrowing): PolicyFlags {
  // A list of variables also grants: it loosens `--untrusted`, and admits loader variables under `--allow-bin`.
  const given = policy.env ?? (policy.untrusted ? [] : undefined);
  const grantsNoLoader = (name: string): boolean => !policy.allowBin || isLoaderVariable(name) === "no";
  return {
    ...policy,
    env: asked.env
      ? intersect(given, given ? asked.env : asked.env.filter(grantsNoLoader), coversVariable)
      : policy.env,
    allowBin: intersect(policy.allowBin, asked.allowBin),
    allowHost: intersect(policy.allowHost, asked.allowHost, coversHost),
  };
}
