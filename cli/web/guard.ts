// Who may use the server. Any web page can make a browser send requests to loopback, and with DNS rebinding read the
// answers, so being local is not enough.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { normalHost } from "../../language/mod.ts";
import { HttpError } from "./http.ts";

export interface Binding {
  readonly host: string;
  readonly port: number;
  readonly token: string;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/.test(normalHost(host));
}

export function isEveryAddress(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/** The port is not compared, so that a forwarded one works. An address, unlike a name, cannot be rebound. */
function isOwnHost(header: string, bound: string): boolean {
  const name = normalHost(/^(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?$/i.exec(header)?.[1] ?? "");
  return isLoopback(name) || name === normalHost(bound) || (isEveryAddress(bound) && isIP(name) !== 0);
}

function isSameToken(given: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}

export function isWebSocket({ upgrade }: IncomingHttpHeaders): boolean {
  return upgrade?.toLowerCase() === "websocket";
}

/** Throws unless the request is addressed to this server, comes from its own page or none, and holds the token. */
export function admit(headers: IncomingHttpHeaders, url: URL, binding: Binding): void {
  const { host = "", origin, authorization = "" } = headers;
  if (!isOwnHost(host, binding.host))
    throw new HttpError(403, "forbidden", "the Host header does not name this server");
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HttpError(403, "forbidden", "requests from another origin are refused");
  }
  // A browser cannot add a header to the address that it opens, or to a WebSocket.
  const inAddress = url.pathname === "/" || isWebSocket(headers) ? url.searchParams.get("token") : null;
  const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? inAddress ?? "";
  if (!isSameToken(given, binding.token)) {
    const advice = "open the address that perch printed, or send its token as `Authorization: Bearer TOKEN`";
    throw new HttpError(401, "unauthorized", `the token is missing or wrong: ${advice}`);
  }
}
