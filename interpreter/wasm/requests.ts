import { type Effect, isRefusal, matchesHost, PerchError, show } from "../../language/mod.ts";
import type { OpContext } from "../handler.ts";
import { type HttpScope, readBody, request } from "../http/mod.ts";
import type { Questions } from "./protocol.ts";

function checkGranted(hosts: readonly string[], effect: Effect): void {
  if (effect.kind !== "connect") return;
  const { host = "", port } = effect;
  if (hosts.some((pattern) => matchesHost(pattern, host, port) === "yes")) return;
  throw new PerchError("net_not_permitted", `the block does not grant the host ${show(host)}`, {
    help: `add \`wasm_allow_host "${show(host)}"\` to allow it`,
  });
}

/** A module's GET. Each hop must be among the granted hosts, besides passing all that any request does. */
export async function fetchForModule(
  context: OpContext,
  hosts: readonly string[],
  url: string,
  onRefusal: (refusal: PerchError) => void,
): Promise<ReturnType<Questions["fetch"]>> {
  const { flags, signal, deadline, headers, startEnv } = context;
  const permit: HttpScope["permit"] = (...effects) => {
    for (const effect of effects) checkGranted(hosts, effect);
    context.permit(...effects);
  };
  try {
    return await request({ flags, signal, deadline, headers, startEnv, permit }, { url }, async (response) => ({
      status: response.status,
      // A small buffer is a view of a pool, all of which would be sent along.
      body: new Uint8Array(await readBody(response)),
    }));
  } catch (error) {
    if (signal.aborted || !(error instanceof PerchError)) throw error;
    if (isRefusal(error.kind)) onRefusal(error);
    return undefined;
  }
}
