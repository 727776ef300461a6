// Which layers of a policy bind the programs that perch starts. Runs and analyses both go by this.
import type { Effect } from "../effect.ts";
import { prefixOf } from "../text.ts";
import { closesPrivateAddresses } from "./http_rules.ts";
import type { PolicyFlags, Restriction } from "./types.ts";
import { switchOf } from "./wording.ts";

export const TRUST_PROGRAMS_VARIABLE = "PERCH_TRUST_PROGRAMS";

/** What a program may read, beyond its roots, where reads are limited. */
export const SYSTEM_DIRECTORIES: readonly string[] =
  "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /nix/store /sys".split(" ");

/** A file without a manifest has declared nothing. */
export const UNDECLARED: Restriction = { source: "manifest", read: [], write: [], hosts: [] };

/** The flags, with what the environment that perch starts with adds to them. */
export function withTrustVariable(flags: PolicyFlags, env: Readonly<Record<string, string | undefined>>): PolicyFlags {
  return env[TRUST_PROGRAMS_VARIABLE] === "1" ? { ...flags, trustPrograms: true } : flags;
}

const deniesNetwork = ({ denies, hosts }: Restriction): boolean => denies?.includes("network") || hosts?.length === 0;
const filtersHosts = ({ hosts, source }: Restriction, flags: PolicyFlags): boolean =>
  hosts !== undefined || (source === "untrusted" && closesPrivateAddresses(flags));

export function limitsWrites({ denies, write }: Restriction): boolean {
  return denies?.includes("write") || write !== undefined;
}

/**
 * The layers that a program is held to, with only their rules on files and the network. With none, it is not confined.
 */
export function programLayers(
  layers: readonly Restriction[],
  manifest: Restriction | undefined,
  flags: PolicyFlags,
): Restriction[] {
  if (flags.trustPrograms) return [];
  return [...(flags.confine ? [manifest ?? UNDECLARED] : []), ...layers]
    .filter(
      (layer) => layer.read !== undefined || limitsWrites(layer) || deniesNetwork(layer) || filtersHosts(layer, flags),
    )
    .map(({ source, denies, hosts, read, write }) => ({
      source,
      denies: denies?.filter((capability) => capability === "network" || capability === "write"),
      hosts,
      read,
      write,
    }));
}

/** How much of the network these layers leave to a program. `proxy` is some hosts, through perch's proxy. */
export function programNetwork(layers: readonly Restriction[], flags: PolicyFlags): "open" | "none" | "proxy" {
  if (layers.some(deniesNetwork)) return "none";
  return layers.some((layer) => filtersHosts(layer, flags)) ? "proxy" : "open";
}

/** Whether a program sends this through the proxy that its variables name. */
export function isHttpRequest(effect: Effect): boolean {
  return effect.kind === "connect" && effect.url !== undefined && /^https?:/i.test(prefixOf(effect.url));
}

interface Denial {
  readonly what: string;
  /** The flag or line. */
  readonly rule: string;
  readonly remedy: string;
}

function denialsOf(layer: Restriction, flags: PolicyFlags): Denial[] {
  const { source, denies = [], hosts, write } = layer;
  if (source === "manifest") {
    const what = `${hosts?.length ? "direct connections" : "the network"} and all that \`requires\` does not declare`;
    return [{ what, rule: "--confine", remedy: "add a `read`, `write` or `host` line to the `requires` block" }];
  }
  const denials = denies.map((capability): Denial => {
    const [rule, remedy] = switchOf(source, capability);
    return { what: capability === "network" ? "the network" : "writes", rule, remedy };
  });
  if (!denies.includes("network") && filtersHosts(layer, flags)) {
    denials.push(
      hosts
        ? { what: "other hosts and direct connections", rule: "--allow-host", remedy: "add the host to --allow-host" }
        : { what: "private addresses and direct connections", rule: "--untrusted", remedy: "add --allow-private-ips" },
    );
  }
  if (source === "test" && write) {
    const [rule, remedy] = switchOf(source, "write");
    denials.push({ what: "writes outside the test's directories", rule, remedy });
  }
  if (source === "untrusted")
    denials.push({ what: "reads outside the project", rule: "--untrusted", remedy: "drop --untrusted" });
  return denials;
}

/** What these layers, from `programLayers`, deny a program, as in `the network by --no-network`, and how to lift each. */
export function programDenials(
  layers: readonly Restriction[],
  flags: PolicyFlags,
): { readonly denied: string; readonly remedies: readonly string[] } {
  const all = layers.flatMap((layer) => denialsOf(layer, flags));
  const byRule = new Map<string, Set<string>>();
  for (const { rule, what } of all) byRule.set(rule, (byRule.get(rule) ?? new Set<string>()).add(what));
  return {
    denied: [...byRule].map(([rule, whats]) => `${[...whats].join(" and ")} by ${rule}`).join(", and "),
    remedies: all.map(({ remedy }) => remedy),
  };
}
