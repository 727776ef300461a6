// One HTTP request with its redirects. Every hop passes the redirect rules, the gate and the address rules.
import { setMaxListeners } from "node:events";
import { STATUS_CODES } from "node:http";
import { unescape } from "node:querystring";
import type { Dispatcher } from "undici";
import { connectsTo, isHttpUrl, PerchError, redirectRefusal, withoutCredentials } from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import type { OpContext } from "../handler.ts";
import { checkValueSize, collect } from "../ops/disk/mod.ts";
import type { NetworkScope } from "./addresses.ts";
import { openRoute } from "./route.ts";

export const REQUEST_SECONDS = 30;

export type HttpScope = NetworkScope & Pick<OpContext, "deadline" | "headers" | "permit" | "startEnv">;

export interface HttpRequest {
  readonly url: string;
  readonly method?: "GET" | "POST" | "PUT" | "DELETE";
  readonly body?: Uint8Array;
  /** By default 30, or what an enclosing time limit allows. */
  readonly seconds?: number;
}

export interface HttpResponse {
  /** Where the redirects ended, without credentials. */
  readonly url: string;
  readonly status: number;
  /** The size that the server announced. */
  readonly size: number | undefined;
  readonly body: AsyncIterable<Buffer>;
}

interface Hop extends Pick<HttpRequest, "body"> {
  readonly url: URL;
  readonly method: NonNullable<HttpRequest["method"]>;
  readonly headers: ReadonlyMap<string, string>;
}

const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && isHttpUrl(url)) return url;
  throw new PerchError("bad_value", `"${withoutCredentials(text)}" is not an http or https URL`);
}

function headersOf({ url, body, headers }: Hop): Record<string, string> {
  const all = new Map([
    ["user-agent", "perch"],
    ["accept", "*/*"],
  ]);
  if (body) all.set("content-type", "application/json");
  if (url.username !== "" || url.password !== "") {
    all.set("authorization", `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64")}`);
  }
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
  return new PerchError(kind, `The request to ${withoutCredentials(url)} failed: ${reason}`, { detail: code });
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

function responseOf(url: URL, { statusCode, headers, body }: Dispatcher.ResponseData): HttpResponse {
  async function* chunks(): AsyncGenerator<Buffer> {
    // Not `yield*`, which would take the reader's own failures for those of the connection.
    const reader: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
    const read = (): Promise<IteratorResult<Buffer>> =>
      reader.next().catch((error: unknown) => Promise.reject(noAnswer(url, error)));
    for (let next = await read(); !next.done; next = await read()) yield next.value;
  }
  const size = Number(headers["content-length"]);
  return { url: withoutCredentials(url), status: statusCode, size: size >= 0 ? size : undefined, body: chunks() };
}

function nextHop(scope: HttpScope, hop: Hop, status: number, location: string, count: number): Hop {
  const written = Buffer.from(location, "latin1").toString();
  if (!URL.canParse(written, hop.url.href)) {
    const message = `Cannot follow the redirect to "${withoutCredentials(written)}": it is not a URL`;
    throw new PerchError("http_redirect_refused", message);
  }
  const url = new URL(written, hop.url);
  const refusal = redirectRefusal(scope.flags, { from: hop.url, to: url, count });
  if (refusal) throw refusal;
  const headers = new Map(url.origin === hop.url.origin ? hop.headers : []);
  if (status === 307 || status === 308) return { ...hop, url, headers };
  if (hop.body) for (const name of ["content-type", "content-length"]) headers.delete(name);
  return { url, method: "GET", headers };
}

async function follow<T>(scope: HttpScope, first: Hop, use: (response: HttpResponse) => T | Promise<T>): Promise<T> {
  let [hop, fromPublic] = [first, false];
  for (let count = 0; ; count += 1) {
    // The first URL too: the gate then judges it as parsed here, whatever its spelling was.
    scope.permit({ ...connectsTo(withoutCredentials(hop.url)), hop: count > 0 });
    const { dispatcher, isPublic } = await openRoute(scope, hop.url, { fromPublic });
    const close = (): void => void dispatcher.destroy();
    scope.signal.addEventListener("abort", close);
    try {
      const answer = await send(dispatcher, hop, scope.signal);
      const [location] = [answer.headers.location].flat();
      if (!REDIRECTS.has(answer.statusCode) || !location) return await use(responseOf(hop.url, answer));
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
    const message = `The request to ${withoutCredentials(url)} took more than ${seconds} s`;
    limit.abort(new PerchError("http_timeout", message, { help: "an enclosing `timeout` block sets another limit" }));
  };
  scope.signal.throwIfAborted();
  scope.signal.addEventListener("abort", interrupt);
  const timer = seconds === undefined ? undefined : setTimeout(expire, seconds * 1000);
  const permit: HttpScope["permit"] = (...effects) => scope.permit(...effects);
  try {
    const limited = { flags, headers, startEnv, resolver, deadline, permit, signal: limit.signal };
    return await follow(limited, { url, method, body, headers }, use);
  } catch (error) {
    throw limit.signal.aborted ? limit.signal.reason : error;
  } finally {
    clearTimeout(timer);
    scope.signal.removeEventListener("abort", interrupt);
  }
}

/** Raises `http_4xx` or `http_5xx` for such a status. */
export function expectSuccess({ url, status }: HttpResponse): void {
  if (status < 400) return;
  const message = `${url} answered ${status} ${STATUS_CODES[status] ?? ""}`.trimEnd();
  throw new PerchError(status < 500 ? "http_4xx" : "http_5xx", message, { code: status });
}

/** The whole body, unless it is too large to hold. */
export function readBody({ url, size, body }: HttpResponse): Promise<Buffer> {
  const [what, help] = [`the answer of ${url}`, "`download` streams it to a file"];
  checkValueSize(size ?? 0, what, help);
  return collect(body, what, help);
}
