import type { ConnectEffect } from "../effect.ts";
import { memoised } from "../memoised.ts";
import type { Answer } from "../place.ts";
import {
  concat,
  dropPrefix,
  holesOf,
  isSameText,
  isWithin,
  joinTexts,
  known,
  mapLiterals,
  mayBe,
  prefixOf,
  splitText,
  suffixOf,
  type Text,
} from "../text.ts";

const DEFAULT_PORTS: Readonly<Record<string, string>> = { http: "80", https: "443" };
const SCHEME = /^\s*([a-z][a-z0-9+.-]*):\/\//i;

interface Address {
  readonly host: Text;
  readonly port?: Text;
}

/** Lower case, with no brackets and no final dot. */
export function normalHost(host: string): string {
  return host
    .toLowerCase()
    .replace(/^\[(.*)\]$/, "$1")
    .replace(/\.$/, "");
}

function splitPort(authority: Text): Address {
  const whole = known(authority);
  const bracketed = whole === undefined ? null : /^(\[.*\])(?::(\d+))?$/.exec(whole);
  if (bracketed) return { host: normalHost(bracketed[1] ?? ""), port: bracketed[2] };
  const parts = splitText(authority, ":");
  const [host = "", port] = parts.length === 2 ? parts : [authority];
  const name = known(host);
  return { host: name === undefined ? mapLiterals(host, (piece) => piece.toLowerCase()) : normalHost(name), port };
}

/** The effect of contacting a host, as `port_check` does. */
export function connectsToHost(host: Text, port?: Text): ConnectEffect {
  return { kind: "connect", host: known(host) === undefined ? host : mapLiterals(host, normalHost), port };
}

const knownAddress = memoised(splitPort);

/** A known URL is read by the parser that the request itself uses. */
const addressOf = memoised((url): Address | false => {
  if (!SCHEME.test(url) || !URL.canParse(url)) return false;
  const { hostname, port, protocol } = new URL(url);
  return { host: normalHost(hostname), port: port || DEFAULT_PORTS[protocol.slice(0, -1)] };
});

/** The effect of a request. */
export function connectsTo(url: Text): ConnectEffect {
  const whole = known(url);
  const address = whole !== undefined && addressOf(whole);
  if (address) return { kind: "connect", url, host: address.host, port: address.port };
  const scheme = SCHEME.exec(prefixOf(url));
  const afterScheme = scheme ? dropPrefix(url, scheme[0].length) : url;
  const [beforeSlashes = "", ...afterSlashes] = splitText(afterScheme, "://");
  const schemeIsUnknown = !scheme && afterSlashes.length > 0 && splitText(beforeSlashes, /[/?#]/).length === 1;
  const [authority = ""] = splitText(schemeIsUnknown ? joinTexts(afterSlashes, "://") : afterScheme, /[/?#\\]/);
  const { host, port } = splitPort(splitText(authority, "@").at(-1) ?? "");
  const usualPort = DEFAULT_PORTS[scheme?.[1]?.toLowerCase() ?? ""];
  return {
    kind: "connect",
    url,
    host,
    port: port ?? usualPort ?? (whole === undefined ? concat(...holesOf(url)) : undefined),
  };
}

function matchesName(pattern: string, host: Text): Answer {
  if (pattern === "*") return "yes";
  const below = pattern.startsWith("*.") ? pattern.slice(1) : undefined;
  const name = known(host);
  if (name !== undefined) return (below ? name.endsWith(below) : name === pattern) ? "yes" : "no";
  // A hole that can hold `/` or `@` can move the host anywhere.
  if (!holesOf(host).every((hole) => isWithin(hole, "name"))) return "maybe";
  if (!below) return mayBe(host, pattern) ? "maybe" : "no";
  if (suffixOf(host).endsWith(below)) return "yes";
  return below.endsWith(suffixOf(host)) ? "maybe" : "no";
}

/** Whether a `host` pattern admits a connection. A pattern without a port admits any. */
export function matchesHost(pattern: Text, host: Text, port?: Text): Answer {
  const wanted = typeof pattern === "string" ? knownAddress(pattern) : splitPort(pattern);
  const name = known(wanted.host);
  const byName = name !== undefined ? matchesName(name, host) : isSameText(wanted.host, host) ? "yes" : "maybe";
  if (byName === "no" || wanted.port === undefined || port === undefined || isSameText(wanted.port, port))
    return byName;
  return known(wanted.port) !== undefined && known(port) !== undefined ? "no" : "maybe";
}
