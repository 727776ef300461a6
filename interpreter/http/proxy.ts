// The proxy variables, read as curl reads them and put in the terms that undici takes.
import { isIPv6 } from "node:net";
import { unescape } from "node:querystring";
import { PerchError, withoutCredentials } from "../../language/mod.ts";
import type { Environment } from "../options.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

function setting(env: Environment, name: string): string {
  return env[name] || env[name.toUpperCase()] || "";
}

/** The proxy for a URL without regard to `NO_PROXY`, or empty text. */
export function proxyFor(url: URL, env: Environment): string {
  // A proxy's loopback is not this machine's.
  if (LOOPBACK.test(url.hostname)) return "";
  const value = setting(env, url.protocol === "https:" ? "https_proxy" : "http_proxy") || setting(env, "all_proxy");
  // The `h` asks that the proxy resolve names, which undici always lets it do.
  const proxy = value === "" || value.includes("://") ? value.replace(/^socks5h:/i, "socks5:") : `http://${value}`;
  if (proxy === "" || (URL.canParse(proxy) && /^(?:https?|socks5?):/i.test(proxy))) return proxy;
  throw new PerchError("http_dns_failed", `Cannot use the proxy "${withoutCredentials(proxy)}": it is no proxy URL`, {
    help: "set HTTP_PROXY and HTTPS_PROXY to an http, https or socks5 URL, such as http://proxy.example:3128",
  });
}

/** The header's value for the user in a URL, with or without a password. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (username === "" && password === "") return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
}

/** By itself, undici drops a user who has no password, and does not decode a SOCKS user or password. */
export function proxyCredentials(proxy: string): { token?: string; username?: string; password?: string } {
  if (proxy === "") return {};
  const url = new URL(proxy);
  return { token: basicAuthorization(url), username: unescape(url.username), password: unescape(url.password) };
}

/** `NO_PROXY`, with each IPv6 address spelled as in a URL. Bare, its last group would pass for a port. */
export function proxyExceptions(env: Environment): string {
  const entries = setting(env, "no_proxy").split(/[,\s]+/);
  if (entries.includes("*")) return "*";
  const spell = (entry: string): string => {
    const [, address = entry, port = ""] = /^\[(.*)\](:\d+)?$/.exec(entry) ?? [];
    const url = `http://[${address}]`;
    return isIPv6(address) && URL.canParse(url) ? new URL(url).hostname + port : entry;
  };
  return entries.map(spell).join(",");
}

/** The proxy for a URL with `NO_PROXY` applied, for a client that does not read that variable itself. */
export function upstreamFor(url: URL, env: Environment): string {
  const ownPort = url.port || (url.protocol === "https:" ? "443" : "80");
  const covers = (entry: string): boolean => {
    const [, name, port = ownPort] = /^\*?\.?(.+?)(?::(\d+))?$/.exec(entry.toLowerCase()) ?? [];
    return entry === "*" || (name !== undefined && port === ownPort && `.${url.hostname}`.endsWith(`.${name}`));
  };
  return proxyExceptions(env).split(",").some(covers) ? "" : proxyFor(url, env);
}
