// Which addresses a request may reach, which redirects it may follow and which answers are a success. Runs and
// simulations both go by these.
import ipaddr from "ipaddr.js";
import { PerchError } from "../error.ts";
import type { PolicyFlags } from "./types.ts";

const DEFAULT_MAX_REDIRECTS = 5;

/** `private` is all that is not on the internet: loopback, private, shared, multicast and reserved ranges. */
export type AddressClass = "public" | "private" | "link-local";

/** The IPv4 address that an IPv6 address carries, since a connection may end up there. */
function embeddedIPv4(address: ipaddr.IPv6): ipaddr.IPv4 | undefined {
  const bytes = address.toByteArray();
  const range = address.range();
  if (range === "6to4") return new ipaddr.IPv4(bytes.slice(2, 6));
  const isCompatible = bytes.slice(0, 12).every((byte) => byte === 0);
  const isAtEnd = isCompatible || range === "ipv4Mapped" || range === "rfc6052" || range === "rfc6145";
  return isAtEnd ? new ipaddr.IPv4(bytes.slice(12)) : undefined;
}

/** The class of an IP address in any spelling, or `undefined` for text that is not one. */
export function addressClass(text: string): AddressClass | undefined {
  const bare = text.replace(/^\[(.*)\]$/, "$1");
  // The library rejects a name by throwing and catching, which is slow.
  if (!/^\d|:/.test(bare) || !ipaddr.isValid(bare)) return undefined;
  const address = ipaddr.parse(bare);
  const range = (address instanceof ipaddr.IPv6 ? (embeddedIPv4(address) ?? address) : address).range();
  if (range === "linkLocal") return "link-local";
  return range === "unicast" ? "public" : "private";
}

/** The class of a host where its spelling tells: an IP address or `localhost`. Any other name needs a resolver. */
export function hostClass(host: string): AddressClass | undefined {
  return /(^|\.)localhost\.?$/i.test(host) ? "private" : addressClass(host);
}

/** Whether loopback and private addresses are closed even to a first request. */
export function closesPrivateAddresses(flags: PolicyFlags): boolean {
  return !flags.allowPrivateIps && (flags.untrusted === true || flags.blockPrivateIps === true);
}

export interface Destination {
  /** For the message. */
  readonly host: string;
  readonly class: AddressClass;
  /** A redirect from a public host leads here. */
  readonly fromPublic?: boolean;
}

function addressProblem(flags: PolicyFlags, destination: Destination): string | undefined {
  if (flags.allowPrivateIps || destination.class === "public") return undefined;
  if (destination.class === "link-local") return "a link-local address";
  if (destination.fromPublic) return "a loopback or private address, and a public host redirected to it";
  if (!closesPrivateAddresses(flags)) return undefined;
  return `a loopback or private address, which ${flags.untrusted ? "--untrusted" : "this server"} closes`;
}

/** The `http_ssrf_blocked` error for an address that may not be contacted. */
export function addressRefusal(flags: PolicyFlags, destination: Destination): PerchError | undefined {
  const problem = addressProblem(flags, destination);
  if (problem === undefined) return undefined;
  return new PerchError("http_ssrf_blocked", `Cannot contact ${destination.host}: it is ${problem}`, {
    help: "pass --allow-private-ips to allow it",
  });
}

/** A URL for a message, without its user name and password. It need not be a valid one. */
export function withoutCredentials(url: string | URL): string {
  if (!String(url).includes("@")) return String(url);
  // In a broken URL a password may hold `/`, `?` or `#`, so all before the last `@` goes.
  if (!URL.canParse(String(url))) return String(url).replace(/^([^:/]*:[/\\]+)?.*@/s, "$1");
  const bare = new URL(url);
  if (bare.host === "") return String(url).replace(/^.*@/s, "");
  if (bare.username === "" && bare.password === "") return String(url);
  bare.username = "";
  bare.password = "";
  return bare.href;
}

export function isHttpUrl(url: URL): boolean {
  return url.protocol === "http:" || url.protocol === "https:";
}

export type HttpMethod = "GET" | "POST" | "PUT" | "DELETE";

export interface Redirect {
  readonly from: URL;
  readonly to: URL;
  /** 1 for the first redirect of a request. */
  readonly count: number;
  readonly status: number;
  /** The method of the request that was redirected. */
  readonly method: HttpMethod;
}

/** The `http_redirect_refused` error for a redirect that may not be followed, whatever its host. */
export function redirectRefusal(flags: PolicyFlags, redirect: Redirect): PerchError | undefined {
  const { from, to, count, status, method } = redirect;
  const refuse = (reason: string, help?: string): PerchError =>
    new PerchError("http_redirect_refused", `Cannot follow the redirect to ${withoutCredentials(to)}: ${reason}`, {
      help,
      code: status,
    });
  const limit = flags.maxRedirects ?? DEFAULT_MAX_REDIRECTS;
  if (count > limit) {
    const reason = limit === 0 ? "redirects are turned off" : `a request may be redirected at most ${limit} times`;
    return refuse(reason, `pass --max-redirects ${count} or more to follow it`);
  }
  if (!isHttpUrl(to)) return refuse("it is neither http nor https");
  if (from.protocol === "https:" && to.protocol === "http:" && !flags.allowSchemeDowngrade) {
    return refuse("it leads from https to http", "pass --allow-scheme-downgrade to follow it");
  }
  // Repeating the method would act on another resource, and a GET's success would say nothing about this request.
  if (status === 303 && (method === "PUT" || method === "DELETE")) {
    const help = "the server may have done what was asked: match `err.code` 303 in a `rescue` to accept that";
    return refuse(`a 303 would turn the ${method} into a GET`, help);
  }
  return undefined;
}

/** The method of the request that follows a redirect. A GET carries no body. */
export function methodAfter({ status, method }: Redirect): HttpMethod {
  return method === "POST" && status !== 307 && status !== 308 ? "GET" : method;
}

/** Whether a header, in any case, asks for a 304 if the content is as the client has it. */
export function isConditionHeader(name: string): boolean {
  return /^if-(?:none-match|modified-since)$/i.test(name);
}

export interface HttpOutcome {
  /** Where the redirects ended, without credentials. */
  readonly url: string;
  readonly status: number;
  /** A 304 to a conditional GET: what the client has is current. */
  readonly isUnchanged: boolean;
}

/** The error for a request's last answer, unless that is a success. */
export function statusFailure({ url, status, isUnchanged }: HttpOutcome, phrase = ""): PerchError | undefined {
  if (isUnchanged || (status >= 200 && status < 300)) return undefined;
  const answered = `${url} answered ${status} ${phrase}`.trimEnd();
  if (status >= 400) return new PerchError(status < 500 ? "http_4xx" : "http_5xx", answered, { code: status });
  const reason = status === 304 ? "though the request set no condition" : "and named no place to go on to";
  return new PerchError("http_redirect_refused", `${answered}, ${reason}`, { code: status });
}
