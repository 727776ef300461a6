// The proxy on loopback through which a confined program reaches its permitted hosts.
import { once } from "node:events";
import { Agent } from "node:http";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { type PrepareRequestFunctionOpts, type PrepareRequestFunctionResult, RequestError, Server } from "proxy-chain";
import { connectsTo, decide, PerchError, type Restriction } from "../../language/mod.ts";
import { toPerchError } from "../errors.ts";
import type { NetworkScope } from "../http/addresses.ts";
import { upstreamFor } from "../http/proxy.ts";
import { checkedWay } from "../http/route.ts";
import type { Contact } from "../observer.ts";
import type { Environment } from "../options.ts";

export interface ProxyOptions extends NetworkScope {
  readonly layers: readonly Restriction[];
  /** The environment that perch started with, which names the operator's own proxy if there is one. */
  readonly startEnv: Environment;
  onContact(contact: Contact): void;
}

export interface Proxy {
  readonly port: number;
  close(): void;
}

const [FORBIDDEN, BAD_GATEWAY] = [403, 502];

async function routeOf(
  options: ProxyOptions,
  { hostname, port, isHttp }: PrepareRequestFunctionOpts,
): Promise<PrepareRequestFunctionResult> {
  const url = new URL(`${isHttp ? "http" : "https"}://${hostname}:${port}`);
  const [objection] = decide({ layers: options.layers, windows: false }, [connectsTo(url.href)]);
  if (objection) throw new PerchError(objection.kind, objection.message, { help: objection.help });
  const { lookup } = await checkedWay(options, url, { fromPublic: false });
  const upstreamProxyUrl = upstreamFor(url, options.startEnv).replace(/^socks5?:/i, "socks5h:");
  // A pooled connection would outlast the check of its address, and the run.
  const httpAgent = new Agent();
  return upstreamProxyUrl
    ? { upstreamProxyUrl, httpAgent }
    : { dnsLookup: lookup as PrepareRequestFunctionResult["dnsLookup"], httpAgent };
}

function createRelay(options: ProxyOptions): Server {
  return new Server({
    authRealm: "perch",
    async prepareRequestFunction(request) {
      const contact = { host: request.hostname, port: request.port };
      try {
        const route = await routeOf(options, request);
        options.onContact(contact);
        return route;
      } catch (error) {
        const refusal = toPerchError(error);
        options.onContact({ ...contact, refusal });
        throw new RequestError(
          `perch: ${refusal.message}\n`,
          refusal.kind === "http_dns_failed" ? BAD_GATEWAY : FORBIDDEN,
        );
      }
    },
  });
}

export async function startProxy(options: ProxyOptions): Promise<Proxy> {
  let relay: Server | undefined;
  // Many programs never connect, so the library loads only for the first that does.
  const accept = (socket: Socket): void => void (relay ??= createRelay(options)).server.emit("connection", socket);
  const server = createServer({ allowHalfOpen: true, noDelay: true }, accept).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      relay?.closeConnections();
    },
  };
}

/** The variables that send the usual programs through the proxy, whatever their own settings say. */
export function proxyVariables(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  const inBothCases = (names: readonly string[], value: string) =>
    names.flatMap((name) => [name, name.toUpperCase()].map((spelling) => [spelling, value] as const));
  return Object.fromEntries([
    ...inBothCases(["http_proxy", "https_proxy", "all_proxy", "npm_config_proxy", "npm_config_https_proxy"], url),
    ...inBothCases(["no_proxy", "npm_config_noproxy"], ""),
    ["NODE_USE_ENV_PROXY", "1"],
  ]);
}
