import type { IncomingMessage, ServerResponse } from "node:http";
import { jsonText } from "../output/mod.ts";

const LARGEST_BODY = 1024 * 1024;

export class HttpError extends Error {
  readonly status: number;
  readonly kind: string;

  constructor(status: number, kind: string, message: string) {
    super(message);
    this.status = status;
    this.kind = kind;
  }
}

export interface Exchange {
  /** The parsed JSON body, or `{}`. */
  readonly body: unknown;
  readonly response: ServerResponse;
  /** Aborts when the client goes away. */
  readonly closed: AbortSignal;
}

export interface Route {
  readonly methods: readonly ("GET" | "POST")[];
  handle(exchange: Exchange): void | Promise<void>;
}

export function send(response: ServerResponse, status: number, type: string, text: string): void {
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8`, "Content-Length": Buffer.byteLength(text) });
  response.end(text);
}

export function sendJson(response: ServerResponse, value: object, status = 200): void {
  send(response, status, "application/json", `${jsonText(value)}\n`);
}

/** The rest of a body that is too large is dropped as it comes, so that the client gets to read the refusal. */
function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void => reject(new HttpError(413, "too_large", "the body is over the limit of 1 MiB"));
    if (Number(request.headers["content-length"]) > LARGEST_BODY) refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > LARGEST_BODY) refuse();
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const text = new TextDecoder().decode(await readBody(request));
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new HttpError(400, "bad_request", `the body is not JSON: ${error instanceof Error ? error.message : ""}`);
  }
}
