import type { Effect } from "../effect.ts";
import type { RefusalKind } from "../error.ts";
import type { AnchorHints, Place } from "../place.ts";
import type { Text } from "../text.ts";

export const CAPABILITIES = ["shell", "subprocess", "network", "write"] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** A program that may start: a name on the PATH that perch started with, or the file at a place. */
export type BinRule = string | Place;

/** One layer of a policy. A list that is absent restricts nothing; an empty one permits nothing. */
export interface Restriction {
  /** Decides the error kind and the wording of a refusal. `host` is a simulated one. */
  readonly source: "manifest" | "flag" | "untrusted" | "sandbox" | "test" | "host";
  readonly denies?: readonly Capability[];
  readonly noMetachars?: boolean;
  readonly bins?: readonly BinRule[];
  readonly hosts?: readonly Text[];
  readonly env?: readonly string[];
  /** When this is present, the `write` roots may be read too. */
  readonly read?: readonly Place[];
  readonly write?: readonly Place[];
}

/** An effect must pass every layer. */
export interface Policy {
  readonly layers: readonly Restriction[];
  /** Programs and variables have Windows names: any letter case, and `.exe` optional. */
  readonly windows: boolean;
  readonly hints?: AnchorHints;
  /** Programs are held to the layers' rules on files and the network, as they are without `--trust-programs`. */
  readonly confinesPrograms?: boolean;
}

/** An effect with its path, or its program's path, made absolute. A real run has followed links by then. */
export type LocatedEffect = Effect & {
  readonly place?: Place;
  /** The place is, or lies in, what `mktemp_dir` or `mktemp_file` made in this run. It needs no manifest entry. */
  readonly temporary?: boolean;
  /** A test or a `path` entry has put the displaced program on the PATH. The manifest takes it for the declared one. */
  readonly fake?: boolean;
};

/** What would have to be added for a refusal to go away. */
export interface Need {
  readonly kind: "bin" | "host" | "env" | "read" | "write" | "capability" | "metachars";
  /** The program, host, variable, path or capability, with `*` for what is unknown. */
  readonly name: string;
}

export interface Objection {
  /** `undecided` only where the effect is partly unknown. */
  readonly verdict: "refused" | "undecided";
  readonly kind: RefusalKind;
  /** Names the effect and the rule that refuses it. */
  readonly message: string;
  /** Names the line or flag that would allow it. */
  readonly help: string;
  readonly source: Restriction["source"];
  readonly need: Need;
  readonly effect: LocatedEffect;
}

/** The operator's policy flags, as parsed. */
export interface PolicyFlags {
  /** The capabilities of `--no-shell`, `--no-network` and so on. */
  readonly deny?: readonly Capability[];
  /** The capabilities of `--allow-shell`, `--allow-network` and so on. They loosen only `untrusted`. */
  readonly allow?: readonly Capability[];
  readonly untrusted?: boolean;
  readonly allowBin?: readonly string[];
  readonly allowHost?: readonly string[];
  readonly env?: readonly string[];
  readonly noShellMetachars?: boolean;
  readonly maxRuntimeSeconds?: number;
  /** How long programs, and then clean-up code, have after an interruption. */
  readonly graceSeconds?: number;
  /** `--no-redirects` is 0. */
  readonly maxRedirects?: number;
  readonly allowSchemeDowngrade?: boolean;
  readonly allowPrivateIps?: boolean;
  /** Loopback and private addresses are closed, as under `untrusted`. `perch-mcp` sets it. */
  readonly blockPrivateIps?: boolean;
  /** `--set`: values for top-level bindings, by name. */
  readonly set?: Readonly<Record<string, string>>;
  /** Programs are held to the manifest too. */
  readonly confine?: boolean;
  /** Restrictions bind only perch's own ops. */
  readonly trustPrograms?: boolean;
  /** Each `confirm` is answered with yes. */
  readonly yes?: boolean;
  /** No command is skipped for being up to date. */
  readonly force?: boolean;
  /** How many dependencies, or turns of a `parallel for_each`, may run at once. */
  readonly jobs?: number;
}
