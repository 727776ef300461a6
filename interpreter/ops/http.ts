// Ops that take a URL.
import {
  type ArgumentsOf,
  decodeBytes,
  encodeText,
  ops,
  PerchError,
  PUBLIC_IP_URL,
  writesInto,
} from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { expectSuccess, type HttpRequest, readBody, request, REQUEST_SECONDS, withProgress } from "../http/mod.ts";
import { streamAtomic } from "./disk/mod.ts";
import { poll } from "./poll.ts";

function fetchText(context: OpContext, details: HttpRequest): Promise<string> {
  return request(context, details, async (response) => {
    expectSuccess(response);
    return decodeBytes(await readBody(response));
  });
}

function sending(method: HttpRequest["method"]) {
  return ({ url, body = "" }: ArgumentsOf<typeof ops.httpPost>, context: OpContext) =>
    fetchText(context, { url, method, body: encodeText(body) });
}

function download({ url, to }: ArgumentsOf<typeof ops.download>, context: OpContext): Promise<void> {
  const target = context.resolve(to);
  return request(context, { url, limitsSilence: true }, async (response) => {
    expectSuccess(response);
    if (response.isUnchanged) return;
    // The disk may have changed while the server took its time.
    context.permit(...writesInto(target, context.host));
    await streamAtomic(context.resolve(target), withProgress(response, context.stderr), { signal: context.signal });
  });
}

/** The status, or 0 after a failure that `tolerates` accepts. */
async function statusOf(
  context: OpContext,
  details: HttpRequest,
  tolerates: (error: PerchError) => boolean,
): Promise<number> {
  try {
    return await request(context, details, ({ status }) => status);
  } catch (error) {
    if (error instanceof PerchError && tolerates(error)) return 0;
    throw error;
  }
}

const isRefusedOrSilent = ({ kind, detail }: PerchError): boolean =>
  kind === "http_timeout" || detail === "ECONNREFUSED";
const isUnanswered = ({ kind }: PerchError): boolean => kind === "http_timeout" || kind === "http_dns_failed";

function waitForUrl({ url, seconds: limit }: ArgumentsOf<typeof ops.waitForUrl>, context: OpContext): Promise<boolean> {
  return poll({ limit, everySeconds: 0.5, signal: context.signal }, async (left) => {
    const status = await statusOf(context, { url, seconds: Math.min(left, REQUEST_SECONDS) }, isUnanswered);
    return status >= 200 && status < 300;
  });
}

export const HTTP_HANDLERS: readonly Implementation[] = [
  implement(ops.httpGet, ({ url }, context) => fetchText(context, { url })),
  implement(ops.httpPost, sending("POST")),
  implement(ops.httpPut, sending("PUT")),
  implement(ops.httpDelete, sending("DELETE")),
  implement(ops.download, download),
  implement(ops.httpStatus, ({ url }, context) => statusOf(context, { url }, isRefusedOrSilent)),
  implement(ops.waitForUrl, waitForUrl),
  implement(ops.publicIp, async (_, context) => (await fetchText(context, { url: PUBLIC_IP_URL, seconds: 5 })).trim()),
];
