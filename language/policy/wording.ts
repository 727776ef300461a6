// How a refusal reads: which rule refused, and which line or flag would allow it.
import type { RefusalKind } from "../error.ts";
import { escapeString } from "../syntax/escape_string.ts";
import { isProgramPath } from "./programs.ts";
import type { Capability, Need, Restriction } from "./types.ts";

type Source = Restriction["source"];
export type Listed = Exclude<Need["kind"], "capability" | "metachars">;

export interface Wording {
  readonly kind: RefusalKind;
  readonly message: string;
  readonly help: string;
}

const LISTS: Readonly<Record<Listed, { action: string; undeclared: RefusalKind; other: RefusalKind; flag: string }>> = {
  bin: { action: "starting", undeclared: "bin_not_declared", other: "shell_bin_not_allowed", flag: "--allow-bin" },
  host: { action: "contacting", undeclared: "host_not_declared", other: "net_not_permitted", flag: "--allow-host" },
  env: { action: "using the variable", undeclared: "env_not_declared", other: "env_not_permitted", flag: "--env" },
  read: { action: "reading", undeclared: "read_not_declared", other: "read_not_permitted", flag: "" },
  write: { action: "writing", undeclared: "write_not_declared", other: "write_not_permitted", flag: "" },
};

/** The line of `requires` that admits this name, as `show` and `showPlace` write one. */
function entryFor(list: Listed, name: string): string {
  // The preflight fails for a required variable that is unset, or a required program that the command has yet to build.
  if (list === "env") return `env "${escapeString(name)}" optional`;
  if (list === "host") return `host "${name.includes(":") ? `[${name}]` : name}"`;
  const [, directory = "", rest = ""] = /^(~(?=\/|$)|\$\{\w+\})?(.*)$/s.exec(name) ?? [];
  const start = directory === "~" ? "${home_dir}" : directory;
  if (list === "bin") return `bin "${start}${escapeString(rest)}"${isProgramPath(name) ? " optional" : ""}`;
  // A root is taken literally, so it ends before the first unknown name.
  return `${list} "${start + escapeString(rest.replace(/\/[^/]*\*.*$/s, "")) || "/"}"`;
}

function ruleAndRemedy(source: Source, list: Listed, name: string): [rule: string, remedy: string] {
  const addToFlag = `add ${name} to ${LISTS[list].flag}`;
  switch (source) {
    case "manifest":
      return ["is not declared in `requires`", `add \`${entryFor(list, name)}\` to the \`requires\` block`];
    case "flag":
      return [`is not allowed by ${LISTS[list].flag}`, addToFlag];
    case "untrusted":
      return list === "env"
        ? ["is refused by --untrusted", addToFlag]
        : ["is refused by --untrusted", "move it beneath the working directory or the file's own, or drop --untrusted"];
    case "test":
      return ["is outside the test's own directories", "add `test_allow_write` to the test"];
    case "sandbox":
    case "host":
      return [
        "is not permitted on this host",
        `allow ${list === "read" || list === "write" ? `${LISTS[list].action} ` : ""}${name}`,
      ];
  }
}

/** An effect that a list leaves out. */
export function unlisted(source: Source, list: Listed, name: string): Wording {
  const { action, undeclared, other } = LISTS[list];
  const [rule, help] = ruleAndRemedy(source, list, name);
  return { kind: source === "manifest" ? undeclared : other, message: `${action} "${name}" ${rule}`, help };
}

/** The flag or line that switches a capability off, and how to switch it on. */
export function switchOf(source: Source, capability: Capability): readonly [rule: string, remedy: string] {
  const switches = {
    manifest: ["the `requires` block", "change the `requires` block"],
    flag: [`--no-${capability}`, `run without --no-${capability}`],
    untrusted: ["--untrusted", `add --allow-${capability}`],
    sandbox: [`\`sandbox "no_${capability}"\``, `move it out of the \`sandbox\` block, or drop no_${capability} there`],
    test: ["the test sandbox", `add \`test_allow_${capability}\` to the test`],
    host: [`the host's no_${capability}`, `lift no_${capability}`],
  } as const;
  return switches[source];
}

/** An effect of a kind that is switched off. */
export function switchedOff(source: Source, capability: Capability, action: string): Wording {
  const [rule, help] = switchOf(source, capability);
  return { kind: `cap_${capability}_denied`, message: `${action} is refused by ${rule}`, help };
}

export const METACHARS: Wording = {
  kind: "shell_metachars_denied",
  message: "the script holds one of | & ; < > ` $( or a line break, which --no-shell-metachars refuses",
  help: "call the program directly, or run without --no-shell-metachars",
};
