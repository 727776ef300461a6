// From a host's name to the addresses that a connection may use. The name is looked up once and the connection is
// pinned to that answer, so a resolver cannot show one address to the check and another to the socket.
import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { addressClass, addressRefusal, hostClass, PerchError, type PolicyFlags } from "../../language/mod.ts";
import { errorCode } from "../errors.ts";

/** Gives a name's IP addresses, or throws. */
type Resolver = (host: string) => Promise<readonly string[]>;

export interface NetworkScope {
  readonly flags: PolicyFlags;
  readonly signal: AbortSignal;
  /** The system's, by default. */
  readonly resolver?: Resolver;
}

async function systemResolver(host: string): Promise<string[]> {
  return (await lookup(host, { all: true })).map(({ address }) => address);
}

/** Stops waiting for work that cannot itself be stopped. */
function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    if (signal.aborted) abort();
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A host's addresses, each once. Raises `http_dns_failed`. */
export async function resolveHost(
  { resolver = systemResolver, signal }: NetworkScope,
  host: string,
): Promise<string[]> {
  const name = host.replace(/^\[(.*)\]$/, "$1");
  if (isIP(name)) return [name];
  try {
    const addresses = name === "" ? [] : await abortable(resolver(name), signal);
    if (addresses.length === 0) throw new Error("it has no address");
    return [...new Set(addresses)];
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof Error ? error.message : String(error);
    throw new PerchError("http_dns_failed", `Cannot find the host "${host}": ${cause}`, { detail: errorCode(error) });
  }
}

/** Raises `http_ssrf_blocked` if the rules close the host, or any one of its addresses. */
export function checkAddresses(
  flags: PolicyFlags,
  host: string,
  addresses: readonly string[],
  options: { readonly fromPublic?: boolean } = {},
): void {
  for (const address of [host, ...addresses]) {
    const shown = host.includes(address) ? host : `${host} (${address})`;
    const refusal = addressRefusal(flags, { ...options, host: shown, class: hostClass(address) ?? "public" });
    if (refusal) throw refusal;
  }
}

/** A host that is not known to be private counts as public, which is the stricter of the two for what follows. */
export function mayBePublic(addresses: readonly string[]): boolean {
  return addresses.length === 0 || addresses.some((address) => addressClass(address) === "public");
}

/** A `lookup` function for a socket. It gives the addresses that were checked, or fails as the real lookup did. */
export function pinnedLookup(addresses: readonly string[], failure?: Error): LookupFunction {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return (host, options, answer) => {
    const [first] = answers;
    // A socket does not expect its answer in the same turn.
    setImmediate(() => {
      if (!first) answer(failure ?? new Error(`${host} has no address`), []);
      else if (options.all) answer(null, answers);
      else answer(null, first.address, first.family);
    });
  };
}
