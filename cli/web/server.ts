import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { PerchError } from "../../language/mod.ts";
import { admit, type Binding, isEveryAddress, isWebSocket } from "./guard.ts";
import { errorReply, HttpError, LARGEST_BODY, readJson, type Route, sendJson } from "./http.ts";
import { sendRefusalPage } from "./page.ts";

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

type Routes = ReadonlyMap<string, Route>;

export interface Listening {
  /** The page's address, with the token. */
  readonly url: string;
  close(): Promise<void>;
}

function admittedRoute(request: IncomingMessage, binding: Binding, routes: Routes): { route: Route; url: URL } {
  if (!request.url?.startsWith("/")) throw new HttpError(400, "bad_request", "the request's target is not a path");
  const url = new URL(`http://localhost${request.url}`);
  admit(request.headers, url, binding);
  const route = routes.get(url.pathname);
  if (!route) throw new HttpError(404, "not_found", `there is no route ${url.pathname}`);
  return { route, url };
}

async function dispatch(request: IncomingMessage, response: ServerResponse, binding: Binding, routes: Routes) {
  const closed = new AbortController();
  response.on("close", () => closed.abort());
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
  const { route, url } = admittedRoute(request, binding, routes);
  if (!route.methods.some((method) => method === request.method)) {
    response.setHeader("Allow", route.methods.join(", "));
    throw new HttpError(405, "bad_method", `${url.pathname} takes ${route.methods.join(" or ")}`);
  }
  await route.handle({ body: await readJson(request), response, closed: closed.signal });
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const { status, reply } = errorReply(error);
  if (status === 401) response.setHeader("WWW-Authenticate", "Bearer");
  if (response.req.headers.accept?.includes("text/html")) sendRefusalPage(response, status, reply.error);
  else sendJson(response, reply, status);
}

/** Some clients offer an upgrade to HTTP/2 with every request. This replays such a request without the offer. */
function serveWithoutUpgrade(server: Server, request: IncomingMessage, connection: Duplex, head: Buffer): void {
  const fields = Object.entries(request.headers).filter(([name]) => name !== "upgrade");
  const lines = fields.map(([name, value]) => `${name}: ${String(value)}\r\n`).join("");
  const start = Buffer.from(`${request.method} ${request.url} HTTP/1.1\r\n${lines}\r\n`, "latin1");
  connection.unshift(Buffer.concat([start, head]));
  server.emit("connection", connection);
}

function createUpgrader(binding: Binding, routes: Routes) {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LARGEST_BODY });
  return {
    upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): void {
      connection.on("error", () => connection.destroy());
      try {
        const { route, url } = admittedRoute(request, binding, routes);
        if (!route.connect) throw new HttpError(400, "bad_request", `${url.pathname} takes no WebSocket`);
        sockets.handleUpgrade(request, connection, head, route.connect);
      } catch (error) {
        const { status } = errorReply(error);
        const answer = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`;
        connection.end(answer, () => connection.destroy());
      }
    },
    closeAll: () => sockets.clients.forEach((socket) => socket.terminate()),
  };
}

export async function listen(binding: Binding, routes: Routes): Promise<Listening> {
  const server = createServer((request, response) => {
    dispatch(request, response, binding, routes).catch((error: unknown) => refuse(response, error));
  });
  const upgrader = createUpgrader(binding, routes);
  server.on("upgrade", (request, connection, head) => {
    if (isWebSocket(request.headers)) upgrader.upgrade(request, connection, head);
    else serveWithoutUpgrade(server, request, connection, head);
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
      upgrader.closeAll();
      await closed;
    },
  };
}
