// How one hop travels: to checked addresses, or through the proxy that the environment names.
import { type Dispatcher, EnvHttpProxyAgent } from "undici";
import { closesPrivateAddresses, PerchError, withoutCredentials } from "../../language/mod.ts";
import type { Environment } from "../options.ts";
import { checkAddresses, mayBePublic, type NetworkScope, pinnedLookup, resolveHost } from "./addresses.ts";

export interface Route {
  /** Serves this hop only. Destroy it afterwards. */
  readonly dispatcher: Dispatcher;
  readonly isPublic: boolean;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

function setting(env: Environment, name: string): string {
  return env[name] || env[name.toUpperCase()] || "";
}

/** The proxy for a URL, before `NO_PROXY` has its say, or empty text. */
export function proxyFor(url: URL, env: Environment): string {
  // A proxy's loopback is not this machine's.
  if (LOOPBACK.test(url.hostname)) return "";
  const value = setting(env, url.protocol === "https:" ? "https_proxy" : "http_proxy") || setting(env, "all_proxy");
  const proxy = value === "" || value.includes("://") ? value : `http://${value}`;
  if (proxy === "" || (URL.canParse(proxy) && /^(?:https?|socks5?):/i.test(proxy))) return proxy;
  throw new PerchError("http_dns_failed", `Cannot use the proxy "${withoutCredentials(proxy)}": it is no proxy URL`, {
    help: "set HTTP_PROXY and HTTPS_PROXY to a URL such as http://proxy.example:3128",
  });
}

/** Applies the address rules to a URL's host, proxied or not, and prepares the way there. */
export async function openRoute(
  scope: NetworkScope & { readonly startEnv: Environment },
  url: URL,
  options: { readonly fromPublic: boolean },
): Promise<Route> {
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
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy: setting(scope.startEnv, "no_proxy"),
    // Many proxies allow CONNECT to port 443 only.
    proxyTunnel: false,
    // The request's own time limit is the only one.
    connect: { lookup: pinnedLookup(addresses, failure), autoSelectFamily: true, timeout: 0, signal: scope.signal },
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return { dispatcher, isPublic: mayBePublic(addresses) };
}
