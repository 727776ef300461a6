// Ops that take a URL.
import { decodeBytes, encodeText, PerchError, writes } from "../../language/mod.ts";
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

function download(context: OpContext, url: string, to: string): Promise<void> {
  const target = context.resolve(to);
  return request(context, { url }, (response) => {
    expectSuccess(response);
    // The disk may have changed while the server took its time.
    context.permit(writes(target));
    return streamAtomic(context.resolve(target), withProgress(response, context.stderr), { signal: context.signal });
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

function waitForUrl(context: OpContext, url: string, limit?: string): Promise<boolean> {
  return poll({ limit, everySeconds: 0.5, signal: context.signal }, async (left) => {
    const status = await statusOf(context, { url, seconds: Math.min(left, REQUEST_SECONDS) }, isUnanswered);
    return status >= 200 && status < 300;
  });
}

export const HTTP_HANDLERS: readonly Implementation[] = [
  implement("http_get", (context, url) => fetchText(context, { url })),
  ...(["POST", "PUT", "DELETE"] as const).map((method) =>
    implement(`http_${method.toLowerCase()}`, (context, url, body = "") =>
      fetchText(context, { url, method, body: encodeText(body) }),
    ),
  ),
  implement("download", download),
  implement("http_status", (context, url) => statusOf(context, { url }, isRefusedOrSilent)),
  implement("wait_for_url", waitForUrl),
  implement("public_ip", async (context) =>
    (await fetchText(context, { url: "https://api.ipify.org", seconds: 5 })).trim(),
  ),
];
