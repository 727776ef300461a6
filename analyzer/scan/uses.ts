// What a fact reaches, in the words of the report.
import {
  type ConnectEffect,
  hasMetachars,
  holesOf,
  isWithin,
  type LocatedEffect,
  originsOf,
  prefixOf,
  show,
  showPlace,
  type Text,
} from "../../language/mod.ts";
import type { Fact } from "../facts.ts";
import { isElevator } from "../models/programs/mod.ts";

export type UseKind =
  | "program"
  | "script-program"
  | "shell"
  | "metachars"
  | "sudo"
  | "forwards"
  | "network"
  | "host"
  | "read"
  | "write"
  | "env"
  | "unknown-reach";

/** A kind and a name in one string, so that a set holds each once. */
export type Use = `${UseKind} ${string}`;

const ANY_HOST_OR_FILE: readonly Use[] = ["network ", "host *", "read *", "write *"];
const ANYTHING: readonly Use[] = ["program *", ...ANY_HOST_OR_FILE, "env *"];

export function splitUse(use: Use): [kind: string, name: string] {
  const blank = use.indexOf(" ");
  return [use.slice(0, blank), use.slice(blank + 1)];
}

/** The host for a reader. In `${base}.json` the known part need not belong to the host at all. */
export function showHost({ host = "", url }: ConnectEffect): string {
  const schemeIsUnknown = url !== undefined && !prefixOf(url).includes("://");
  return schemeIsUnknown && holesOf(host).some((hole) => !isWithin(hole, "name")) ? "*" : show(host);
}

function forwarding(texts: readonly Text[]): Use[] {
  const isForwarded = (text: Text): boolean =>
    typeof text !== "string" && originsOf(text).some(({ source }) => source === "proxy_args" || source === "catch");
  return texts.some(isForwarded) ? ["forwards "] : [];
}

function usesOfEffect(effect: LocatedEffect, { span }: Fact): Use[] {
  switch (effect.kind) {
    case "read":
    case "write":
    case "remove":
      return [
        `${effect.kind === "read" ? "read" : "write"} ${effect.place ? showPlace(effect.place) : show(effect.path)}`,
      ];
    case "temp":
      return ["write ${temp_dir}/*"];
    case "connect":
      return effect.host === undefined ? ["network "] : ["network ", `host ${showHost(effect)}`];
    case "spawn": {
      // A path that starts in a directory of the host is named as other paths are.
      const { place, program } = effect;
      const name = place && holesOf(program).some(({ directory }) => directory) ? showPlace(place) : show(program);
      return [`${effect.inScript ? "script-program" : "program"} ${name}`];
    }
    case "shell": {
      const metachars: Use[] = hasMetachars(effect.script) === "yes" ? ["metachars "] : [];
      return [`shell ${span.start} ${span.file.path}`, ...metachars, ...forwarding([effect.script])];
    }
    case "env":
      return [`env ${show(effect.name)}`];
    case "setenv":
    case "passenv":
      return [];
  }
}

/** Whether the fact is of a program or of code whose hosts and files are not known. */
export function hasUnknownReach({ kind }: Fact): boolean {
  return kind === "unknown-reach" || kind === "opaque";
}

export function usesOf(fact: Fact): readonly Use[] {
  switch (fact.kind) {
    case "effect":
      return usesOfEffect(fact.effect, fact);
    case "start":
      return isElevator(fact.name) ? [...forwarding(fact.argv), "sudo "] : forwarding(fact.argv);
    case "unknown-reach":
      return [`unknown-reach ${fact.name}`, ...ANY_HOST_OR_FILE];
    default:
      if (hasUnknownReach(fact)) return ANY_HOST_OR_FILE;
      return fact.kind === "gap" ? ANYTHING : [];
  }
}
