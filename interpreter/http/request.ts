// One HTTP request with its redirects. Every hop passes the redirect rules, the gate and the address rules.
import { setMaxListeners } from "node:events";
import type { Dispatcher } from "undici";
import {
  connectsTo,
  type HttpMethod,
  isConditionHeader,
  isHttpUrl,
  methodAfter,
  PerchError,
  redirectRefusal,
  withoutCredentials,
} from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import type { OpContext } from "../handler.ts";
import type { NetworkScope } from "./addresses.ts";
import { basicAuthorization } from "./proxy.ts";
import type { HttpResponse } from "./response.ts";
import { openRoute } from "./route.ts";

export const REQUEST_SECONDS = 30;

export type HttpScope = NetworkScope & Pick<OpContext, "deadline" | "headers" | "permit" | "startEnv">;

export interface HttpRequest {
  readonly url: string;
  readonly method?: HttpMethod;
  readonly body?: Uint8Array;
  /** By default 30, or what an enclosing time limit allows. */
  readonly seconds?: number;
  /** The limit applies to each wait for the server, so a transfer may last for as long as data arrives. */
  readonly limitsSilence?: boolean;
}

interface Hop extends Pick<HttpRequest, "body"> {
  readonly url: URL;
  readonly method: HttpMethod;
  readonly headers: ReadonlyMap<string, string>;
}

const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

/** OpenSSL's codes for a certificate whose issuer is not trusted. */
const UNKNOWN_ISSUER = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)|^CERT_UNTRUSTED$/;
const TRUST_ADVICE = "to trust a private authority, start perch with NODE_EXTRA_CA_CERTS set to its PEM file";

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && isHttpUrl(url)) return url;
  throw new PerchError("bad_value", `"${withoutCredentials(text)}" is not an http or https URL`);
}

function headersOf({ url, body, headers }: Hop): Record<string, string> {
  const all = new Map([
    ["user-agent", "perch"],
    ["accept", "*/*"],
    // Without this a server may choose any coding, and `download` keeps the bytes as they are sent.
    ["accept-encoding", "identity"],
  ]);
  if (body) all.set("content-type", "application/json");
  const authorization = basicAuthorization(url);
  if (authorization) all.set("authorization", authorization);
  // Header text goes out one byte for each character.
  for (const [name, value] of headers) all.set(name, Buffer.from(value).toString("latin1"));
  return Object.fromEntries(all);
}

function noAnswer(url: URL, error: unknown): PerchError {
  // With several addresses, each has failed in its own way.
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
  if (cause instanceof PerchError) return cause;
  const code = errorCode(cause);
  const reason = cause instanceof Error ? cause.message.trim() : String(cause);
  const isBadHeader = code === "UND_ERR_INVALID_ARG" && !reason.includes("407");
  const kind = isBadHeader ? "bad_value" : code === "ETIMEDOUT" ? "http_timeout" : "http_dns_failed";
  const help = UNKNOWN_ISSUER.test(code ?? "") ? TRUST_ADVICE : undefined;
  return new PerchError(kind, `The request to ${withoutCredentials(url)} failed: ${reason}`, { detail: code, help });
}

async function send(dispatcher: Dispatcher, hop: Hop, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
  const { url, method, body } = hop;
  try {
    const path = url.pathname + url.search;
    const answer = await dispatcher.request({
      origin: url.origin,
      path,
      method,
      body,
      headers: headersOf(hop),
      signal,
    });
    // A body that nobody reads fails when its connection is closed.
    answer.body.on("error", () => {});
    return answer;
  } catch (error) {
    throw noAnswer(url, error);
  }
}

function responseOf(hop: Hop, { statusCode, headers, body }: Dispatcher.ResponseData): HttpResponse {
  const { url } = hop;
  async function* chunks(): AsyncGenerator<Buffer> {
    // Not `yield*`, which would take the reader's own failures for those of the connection.
    const reader: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
    const read = (): Promise<IteratorResult<Buffer>> =>
      reader.next().catch((error: unknown) => Promise.reject(noAnswer(url, error)));
    for (let next = await read(); !next.done; next = await read()) yield next.value;
  }
  const size = Number(headers["content-length"]);
  const codings =
    String(headers["content-encoding"] ?? "")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return {
    url: withoutCredentials(url),
    status: statusCode,
    isUnchanged: statusCode === 304 && hop.method === "GET" && [...hop.headers.keys()].some(isConditionHeader),
    size: size >= 0 ? size : undefined,
    codings: codings.filter((coding) => coding !== "identity"),
    body: chunks(),
  };
}

function nextHop(scope: HttpScope, hop: Hop, status: number, location: string, count: number): Hop {
  const written = Buffer.from(location, "latin1").toString();
  if (!URL.canParse(written, hop.url.href)) {
    const message = `Cannot follow the redirect to "${withoutCredentials(written)}": it is not a URL`;
    throw new PerchError("http_redirect_refused", message, { code: status });
  }
  const url = new URL(written, hop.url);
  const redirect = { from: hop.url, to: url, count, status, method: hop.method };
  const refusal = redirectRefusal(scope.flags, redirect);
  if (refusal) throw refusal;
  const headers = new Map(url.origin === hop.url.origin ? hop.headers : []);
  if (methodAfter(redirect) === hop.method) return { ...hop, url, headers };
  for (const name of ["content-type", "content-length"]) headers.delete(name);
  return { url, method: "GET", headers };
}

async function follow<T>(scope: HttpScope, first: Hop, use: (response: HttpResponse) => T | Promise<T>): Promise<T> {
  let [hop, fromPublic] = [first, false];
  for (let count = 0; ; count += 1) {
    // The first URL is checked here too, so that the gate judges it as it was parsed and not as it was spelt.
    scope.permit({ ...connectsTo(withoutCredentials(hop.url)), hop: count > 0 });
    const { dispatcher, isPublic } = await openRoute(scope, hop.url, { fromPublic });
    const close = (): void => void dispatcher.destroy();
    scope.signal.addEventListener("abort", close);
    try {
      const answer = await send(dispatcher, hop, scope.signal);
      const [location] = [answer.headers.location].flat();
      if (!REDIRECTS.has(answer.statusCode) || !location) return await use(responseOf(hop, answer));
      hop = nextHop(scope, hop, answer.statusCode, location, count + 1);
      fromPublic ||= isPublic;
    } finally {
      scope.signal.removeEventListener("abort", close);
      close();
    }
  }
}

/** Sends a request and hands the last response to `use`. The time limit and the connection last until that is done. */
export async function request<T>(
  scope: HttpScope,
  {
    url: text,
    method = "GET",
    body,
    seconds = scope.deadline === undefined ? REQUEST_SECONDS : undefined,
    limitsSilence = false,
  }: HttpRequest,
  use: (response: HttpResponse) => T | Promise<T>,
): Promise<T> {
  const url = parseUrl(text);
  const { flags, headers, startEnv, resolver, deadline } = scope;
  const limit = new AbortController();
  // Each hop's socket listens to the end, and Node would warn of a leak after a few redirects.
  setMaxListeners(0, limit.signal);
  const interrupt = (): void => limit.abort(scope.signal.reason);
  const expire = (): void => {
    const problem = limitsSilence ? "got nothing for" : "took more than";
    const message = `The request to ${withoutCredentials(url)} ${problem} ${seconds} s`;
    limit.abort(new PerchError("http_timeout", message, { help: "an enclosing `timeout` block sets another limit" }));
  };
  scope.signal.throwIfAborted();
  scope.signal.addEventListener("abort", interrupt);
  const startTimer = (): NodeJS.Timeout | undefined =>
    seconds === undefined ? undefined : setTimeout(expire, seconds * 1000);
  let timer = startTimer();
  // Times only the waits for the server, so that a slow disk does not count as its silence.
  async function* timingEachWait(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    timer = startTimer();
    for await (const chunk of chunks) {
      clearTimeout(timer);
      yield chunk;
      timer = startTimer();
    }
    clearTimeout(timer);
  }
  function useAnswer(response: HttpResponse): T | Promise<T> {
    if (!limitsSilence) return use(response);
    clearTimeout(timer);
    return use({ ...response, body: timingEachWait(response.body) });
  }
  const permit: HttpScope["permit"] = (...effects) => scope.permit(...effects);
  try {
    const limited = { flags, headers, startEnv, resolver, deadline, permit, signal: limit.signal };
    return await follow(limited, { url, method, body, headers }, useAnswer);
  } catch (error) {
    throw limit.signal.aborted ? limit.signal.reason : error;
  } finally {
    clearTimeout(timer);
    scope.signal.removeEventListener("abort", interrupt);
  }
}
