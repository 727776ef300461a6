import type { IncomingMessage, ServerResponse } from "node:http";
import { match, P } from "ts-pattern";
import type { WebSocket } from "ws";
import { PerchError } from "../../language/mod.ts";
import { LoadError, UsageError } from "../frame/mod.ts";
import { jsonText, placeText } from "../output/mod.ts";
import type { ErrorReply } from "./api.ts";

export const LARGEST_BODY = 1024 * 1024;

const STATUSES: Readonly<Record<string, number>> = { command_not_found: 404, file_not_found: 422 };

export class HttpError extends Error {
  readonly status: number;
  readonly kind: string;

  constructor(status: number, kind: string, message: string) {
    super(message);
    this.status = status;
    this.kind = kind;
  }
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

export function errorReply(error: unknown): { status: number; reply: ErrorReply } {
  const { status, kind, message } = asHttpError(error);
  return { status, reply: { ok: false, kind, error: message } };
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
  /** Takes a WebSocket that was opened at the same path. */
  readonly connect?: (socket: WebSocket) => void;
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
  return parseJson(await readBody(request));
}

export function parseJson(body: Uint8Array): unknown {
  const text = new TextDecoder().decode(body);
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new HttpError(400, "bad_request", `the body is not JSON: ${error instanceof Error ? error.message : ""}`);
  }
}
