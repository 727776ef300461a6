import { CAPABILITIES, type PolicyFlags } from "../../language/mod.ts";
import { COMMON_FLAGS, TASK_FLAGS } from "./common_flags.ts";
import { flagValues, type GivenFlag } from "./flags.ts";
import { UsageError } from "./usage_error.ts";

function nameAndValue(text: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name !== undefined && value !== undefined) return [name, value];
  throw new UsageError("--set takes a name, `=` and a value", "write --set NAME=VALUE");
}

/** The operator's policy. A file from standard input is untrusted unless they say otherwise. */
export function policyOf(given: readonly GivenFlag[]): PolicyFlags {
  const flags = flagValues({ ...COMMON_FLAGS, ...TASK_FLAGS }, given);
  if (!Number.isInteger(flags["max-redirects"] ?? 0)) throw new UsageError("--max-redirects takes a whole number");
  const { jobs = 1 } = flags;
  if (!Number.isInteger(jobs) || jobs < 1) throw new UsageError(`--jobs takes a whole number above 0, not ${jobs}`);
  return {
    deny: CAPABILITIES.filter((capability) => flags[`no-${capability}`]),
    allow: CAPABILITIES.filter((capability) => flags[`allow-${capability}`]),
    untrusted: flags.untrusted || (flags.file?.includes("-") && !flags["trust-stdin"]),
    allowBin: flags["allow-bin"],
    allowHost: flags["allow-host"],
    env: flags.env,
    noShellMetachars: flags["no-shell-metachars"],
    maxRuntimeSeconds: flags["max-runtime"],
    graceSeconds: flags.grace,
    maxRedirects: flags["no-redirects"] ? 0 : flags["max-redirects"],
    allowSchemeDowngrade: flags["allow-scheme-downgrade"],
    allowPrivateIps: flags["allow-private-ips"],
    ...(flags.set && { set: Object.fromEntries(flags.set.map(nameAndValue)) }),
    confine: flags.confine,
    trustPrograms: flags["trust-programs"],
    yes: flags.yes,
    force: flags.force,
    jobs: flags.jobs,
  };
}
