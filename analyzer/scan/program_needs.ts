// What the programs that a file starts need of the network and the disk, which a restriction would take from them.
import { ANY_NETWORK, isHttpRequest, type LocatedEffect, TEMP } from "../../language/mod.ts";
import type { Fact } from "../facts.ts";
import type { EffectFact } from "../intended_effects.ts";

export interface ProgramNeeds {
  readonly effects: readonly LocatedEffect[];
  /** Every connection is an HTTP request, which a program sends through the proxy that `--allow-host` gives it. */
  readonly proxySuffices: boolean;
}

const CONFINED_KINDS = ["write", "remove", "temp", "connect"];
/** Even to list things, these talk to a service over a Unix socket, or keep locks of their own. */
const SERVICE_CLIENTS = /^(docker(-compose)?|podman|nerdctl|buildah|systemctl|service|launchctl|snap|gpg2?)$/;

function hasUnknownNeeds(fact: Fact): boolean {
  switch (fact.kind) {
    case "unknown-reach":
    case "opaque":
      return true;
    case "start":
      return fact.name === "" || SERVICE_CLIENTS.test(fact.name);
    // A confined program cannot gain rights, and the others ask a service, which may be behind a Unix socket.
    case "conduct":
      return fact.conduct !== "skips-tls";
    // Shell code is read, and its commands are facts of their own.
    case "code":
      return fact.liveHoles === undefined;
    default:
      return false;
  }
}

/** `gated` are the effects that the gate sees, a script's redirections among them. */
export function programNeeds(facts: readonly Fact[], gated: readonly EffectFact[]): ProgramNeeds {
  const starts = gated.filter(({ effect }) => effect.kind === "spawn" || effect.kind === "shell");
  const starting = new Set(starts.map(({ span }) => span));
  const own = facts.filter(({ span }) => starting.has(span));
  if (own.some(hasUnknownNeeds)) return { effects: [ANY_NETWORK, TEMP], proxySuffices: false };
  const effects = [
    ...own.flatMap((fact) => (fact.kind === "chmod" || (fact.kind === "effect" && fact.ungated) ? [fact.effect] : [])),
    ...gated.flatMap(({ effect }) => (effect.inScript ? [effect] : [])),
  ].filter(({ kind }) => CONFINED_KINDS.includes(kind));
  return { effects, proxySuffices: effects.every((effect) => effect.kind !== "connect" || isHttpRequest(effect)) };
}
