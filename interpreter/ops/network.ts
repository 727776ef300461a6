// Network ops beneath HTTP: ports, names and this machine's interfaces.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { type NetworkInterfaceInfo, networkInterfaces } from "node:os";
import { isRefusal, ops, PerchError } from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { checkAddresses, type NetworkScope, pinnedLookup, resolveHost } from "../http/mod.ts";
import { poll } from "./poll.ts";

const CONNECT_SECONDS = 2;
const NO_MAC = "00:00:00:00:00:00";

async function isOpen(context: NetworkScope, host: string, port: number, seconds = CONNECT_SECONDS): Promise<boolean> {
  const limit = new AbortController();
  const { signal } = limit;
  const stop = (): void => limit.abort();
  const timer = setTimeout(stop, Math.min(seconds, CONNECT_SECONDS) * 1000);
  context.signal.addEventListener("abort", stop);
  try {
    const addresses = await resolveHost({ flags: context.flags, resolver: context.resolver, signal }, host);
    checkAddresses(context.flags, host, addresses);
    // The name only makes the socket ask `lookup`, which has the checked addresses.
    const socket = connect({ host: "pinned.invalid", port, lookup: pinnedLookup(addresses), autoSelectFamily: true });
    await once(socket, "connect", { signal }).finally(() => socket.destroy());
    return true;
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof PerchError && isRefusal(error.kind)) throw error;
    return false;
  } finally {
    clearTimeout(timer);
    context.signal.removeEventListener("abort", stop);
  }
}

/** Listens on a port for a moment, and returns the port that it got. */
async function tryListening(port: number, host?: string): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen({ port, host, exclusive: true });
  await once(server, "listening");
  const address = server.address();
  await once(server.close(), "close");
  return typeof address === "object" && address ? address.port : port;
}

async function isFree(context: OpContext, port: number): Promise<boolean> {
  // Outside Linux, listening on all addresses succeeds beside a listener on loopback.
  for (const host of ["127.0.0.1", "::1", "0.0.0.0", "::"]) {
    try {
      await tryListening(port, host);
    } catch (error) {
      if (errorCode(error) === "EADDRINUSE") return false;
      // Only root may listen on a low port, so there the question is whether anything answers.
      if (errorCode(error) === "EACCES" && (await answersOnLoopback(context, port))) return false;
    }
  }
  return true;
}

async function answersOnLoopback({ signal }: OpContext, port: number): Promise<boolean> {
  const socket = connect({ host: "localhost", port, autoSelectFamily: true });
  return once(socket, "connect", { signal })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

function outwardAddresses(): NetworkInterfaceInfo[] {
  return Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.filter(({ internal }) => !internal));
}

export const NETWORK_HANDLERS: readonly Implementation[] = [
  implement(ops.portCheck, ({ host, port }, context) => isOpen(context, host, port)),
  implement(ops.waitForPort, ({ host, port, seconds }, context) =>
    poll({ limit: seconds, everySeconds: 0.25, signal: context.signal }, (left) => isOpen(context, host, port, left)),
  ),
  implement(ops.portFree, ({ port }, context) => isFree(context, port)),
  implement(ops.findFreePort, () => tryListening(0)),
  implement(ops.dnsLookup, ({ host }, context) => resolveHost(context, host)),
  implement(ops.localIp, () => outwardAddresses().find(({ family }) => family === "IPv4")?.address ?? ""),
  implement(ops.macAddress, () => outwardAddresses().find(({ mac }) => mac !== NO_MAC)?.mac ?? ""),
  implement(ops.interfaces, () => Object.keys(networkInterfaces())),
];
