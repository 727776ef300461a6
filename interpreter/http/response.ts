// The last answer of a request: whether it is a success, and its content.
import { STATUS_CODES } from "node:http";
import { Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { type HttpOutcome, PerchError, statusFailure } from "../../language/mod.ts";
import { checkValueSize, collect } from "../ops/disk/mod.ts";

export interface HttpResponse extends HttpOutcome {
  /** The size that the server announced. */
  readonly size: number | undefined;
  /** The content codings, in the order in which the server applied them. */
  readonly codings: readonly string[];
  /** The bytes as they were sent. */
  readonly body: AsyncIterable<Buffer>;
}

const TOO_LARGE_HELP = "`download` streams it to a file";

export function expectSuccess(response: HttpResponse): void {
  const failure = statusFailure(response, STATUS_CODES[response.status]);
  if (failure) throw failure;
}

async function decode(bytes: Buffer, coding: string, what: string): Promise<Buffer> {
  const cannotDecode = (reason: string): PerchError =>
    new PerchError("bad_value", `Cannot decode ${what} as "${coding}": ${reason}`, {
      help: "`download` keeps the bytes as they were sent",
    });
  if (!/^(?:gzip|x-gzip|deflate|br)$/.test(coding)) throw cannotDecode("perch reads gzip, deflate and br");
  const decoder = coding === "br" ? createBrotliDecompress() : createUnzip();
  try {
    return await collect(Readable.from([bytes]).pipe(decoder), what, TOO_LARGE_HELP);
  } catch (error) {
    throw error instanceof Error && !(error instanceof PerchError) ? cannotDecode(error.message) : error;
  }
}

/** The whole content with its codings undone, unless it is too large to hold. */
export async function readBody({ url, status, size, codings, body }: HttpResponse): Promise<Buffer> {
  // The headers of a 304 describe content that it does not carry.
  if (status === 304) return Buffer.alloc(0);
  const what = `the answer of ${url}`;
  checkValueSize(size ?? 0, what, TOO_LARGE_HELP);
  let bytes = await collect(body, what, TOO_LARGE_HELP);
  for (const coding of codings.toReversed()) if (bytes.length > 0) bytes = await decode(bytes, coding, what);
  return bytes;
}
