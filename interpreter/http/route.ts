// How one hop travels: to checked addresses, or through the proxy that the environment names.
import type { LookupFunction } from "node:net";
import type { Dispatcher } from "undici";
import { closesPrivateAddresses, PerchError } from "../../language/mod.ts";
import type { Environment } from "../options.ts";
import { checkAddresses, mayBePublic, type NetworkScope, pinnedLookup, resolveHost } from "./addresses.ts";
import { proxyCredentials, proxyExceptions, proxyFor } from "./proxy.ts";

export interface Route {
  /** Serves this hop only. Destroy it afterwards. */
  readonly dispatcher: Dispatcher;
  readonly isPublic: boolean;
}

/** Applies the address rules to a URL's host, proxied or not. A direct connection must use the `lookup` that it gives. */
export async function checkedWay(
  scope: NetworkScope & { readonly startEnv: Environment },
  url: URL,
  options: { readonly fromPublic: boolean },
): Promise<{ readonly lookup: LookupFunction; readonly isPublic: boolean }> {
  const proxy = proxyFor(url, scope.startEnv);
  let addresses: readonly string[] = [];
  let failure: PerchError | undefined;
  checkAddresses(scope.flags, url.hostname, [], options);
  try {
    addresses = await resolveHost(scope, url.hostname);
  } catch (error) {
    // On some networks only the proxy can resolve outside names. It could then lead anywhere, so that is not enough
    // where private addresses are closed.
    if (proxy === "" || closesPrivateAddresses(scope.flags) || !(error instanceof PerchError)) throw error;
    scope.signal.throwIfAborted();
    failure = error;
  }
  checkAddresses(scope.flags, url.hostname, addresses, options);
  return { lookup: pinnedLookup(addresses, failure), isPublic: mayBePublic(addresses) };
}

/** Checks a URL's host, and prepares the way there. */
export async function openRoute(...[scope, url, options]: Parameters<typeof checkedWay>): Promise<Route> {
  const { lookup, isPublic } = await checkedWay(scope, url, options);
  const proxy = proxyFor(url, scope.startEnv);
  const { EnvHttpProxyAgent } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy: proxyExceptions(scope.startEnv),
    ...proxyCredentials(proxy),
    // Many proxies allow CONNECT to port 443 only.
    proxyTunnel: false,
    // The request's own time limit is the only one.
    connect: { lookup, autoSelectFamily: true, timeout: 0, signal: scope.signal },
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return { dispatcher, isPublic };
}
