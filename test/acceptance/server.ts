import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

function respond({ url = "/", method, headers }: IncomingMessage, body: string, response: ServerResponse): void {
  const { pathname, searchParams } = new URL(url, "http://localhost");
  if (pathname === "/hang") return;
  if (pathname === "/ok") response.end("ok");
  else if (pathname === "/json") response.end('{"name":"demo","stars":42,"tags":["a","b"]}');
  else if (pathname === "/echo") response.end(JSON.stringify({ method, headers, body }));
  else if (pathname === "/redirect") response.writeHead(302, { location: searchParams.get("to") ?? "" }).end();
  else response.writeHead(Number(/^\/status\/(\d{3})$/.exec(pathname)?.[1] ?? 404)).end("status");
}

/** Starts the loopback server that cases know as `{{http}}`. */
export async function startServer(): Promise<{ port: number; close(): void }> {
  const server = createServer((request, response) => {
    text(request).then(
      (body) => respond(request, body, response),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
