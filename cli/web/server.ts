import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { match, P } from "ts-pattern";
import { PerchError } from "../../language/mod.ts";
import { LoadError, UsageError } from "../frame/mod.ts";
import { placeText } from "../output/mod.ts";
import type { ErrorReply } from "./api.ts";
import { admit, type Binding, isEveryAddress } from "./guard.ts";
import { HttpError, readJson, type Route, sendJson } from "./http.ts";

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

const STATUSES: Readonly<Record<string, number>> = { command_not_found: 404, file_not_found: 422 };

export interface Listening {
  /** The page's address, with the token. */
  readonly url: string;
  close(): Promise<void>;
}

function asHttpError(error: unknown): HttpError {
  return match(error)
    .with(P.instanceOf(HttpError), (known) => known)
    .with(P.instanceOf(LoadError), ({ diagnostics }) => {
      const problems = diagnostics.map(({ span, message }) => `${placeText(span)}: ${message}`);
      return new HttpError(422, "not_loaded", ["the file does not load", ...problems].join("\n"));
    })
    .with(P.instanceOf(UsageError), P.instanceOf(PerchError), ({ kind, message, help }) => {
      return new HttpError(STATUSES[kind] ?? 400, kind, help ? `${message} (${help})` : message);
    })
    .otherwise(() => new HttpError(500, "unclassified", error instanceof Error ? error.message : String(error)));
}

async function dispatch(
  request: IncomingMessage,
  response: ServerResponse,
  binding: Binding,
  routes: ReadonlyMap<string, Route>,
) {
  const closed = new AbortController();
  response.on("close", () => closed.abort());
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
  if (!request.url?.startsWith("/")) throw new HttpError(400, "bad_request", "the request's target is not a path");
  const url = new URL(`http://localhost${request.url}`);
  admit(request.headers, url, binding);
  const route = routes.get(url.pathname);
  if (!route) throw new HttpError(404, "not_found", `there is no route ${url.pathname}`);
  if (!route.methods.some((method) => method === request.method)) {
    response.setHeader("Allow", route.methods.join(", "));
    throw new HttpError(405, "bad_method", `${url.pathname} takes ${route.methods.join(" or ")}`);
  }
  await route.handle({ body: await readJson(request), response, closed: closed.signal });
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const { status, kind, message } = asHttpError(error);
  if (status === 401) response.setHeader("WWW-Authenticate", "Bearer");
  sendJson(response, { ok: false, kind, error: message } satisfies ErrorReply, status);
}

export async function listen(binding: Binding, routes: ReadonlyMap<string, Route>): Promise<Listening> {
  const server = createServer((request, response) => {
    dispatch(request, response, binding, routes).catch((error: unknown) => refuse(response, error));
  });
  const { host, port, token } = binding;
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "the port is in use" : error.message;
    const help = "choose another --port (0 picks a free one) or --host";
    throw new PerchError("unclassified", `cannot listen on ${host} port ${port}: ${cause}`, { help });
  });
  const address = server.address();
  const name = isEveryAddress(host) ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${name}:${typeof address === "object" ? address?.port : port}/?token=${encodeURIComponent(token)}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
