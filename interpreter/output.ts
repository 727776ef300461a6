// Where a run's output goes: the process's own descriptors, a caller's writable, or a capture.
import { Buffer } from "node:buffer";
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { decodeBytes, encodeText, PerchError } from "../language/mod.ts";
import { CLOSED_PIPE_STATUS, errorCode, Exit } from "./errors.ts";
import type { Output } from "./handler.ts";
import type { Sink, Streams } from "./options.ts";

const CAPTURE_LIMIT_MIB = 256;

export interface Channel extends Output {
  /** Programs write straight to this descriptor. */
  readonly fd?: number;
  /** It collects output, which is complete only when every process that writes to it has closed it. */
  readonly isCapture?: boolean;
}

const bytesOf = (data: string | Uint8Array): Uint8Array => (typeof data === "string" ? encodeText(data) : data);

export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Writes all of the bytes before it returns, so that they keep their order with what programs print. */
export function writeAll(fd: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      // Another process has made the shared descriptor non-blocking.
      sleepSync(1);
    }
  }
}

/** Only the first write after the reader has gone ends the run, so that `finally` gets past its own `print`. */
function descriptorChannel(fd: number): Channel {
  let closed = false;
  return {
    fd,
    get isTerminal() {
      return isatty(fd);
    },
    write(data) {
      try {
        if (!closed) writeAll(fd, bytesOf(data));
      } catch (error) {
        closed = ["EPIPE", "ECONNRESET", "EIO"].includes(errorCode(error) ?? "");
        throw closed ? new Exit(CLOSED_PIPE_STATUS) : error;
      }
    },
  };
}

function writableChannel(stream: Sink): Channel {
  let closed = false;
  let drained: Promise<void> | undefined;
  const untilDrained = (resolve: () => void): void => {
    const done = (): void => {
      stream.off("drain", done).off("close", done);
      drained = undefined;
      resolve();
    };
    stream.on("drain", done).on("close", done);
  };
  return {
    isTerminal: false,
    write(data) {
      if (closed) return undefined;
      closed = !stream.writable;
      if (closed) throw new Exit(CLOSED_PIPE_STATUS);
      return stream.write(bytesOf(data)) ? undefined : (drained ??= new Promise(untilDrained));
    },
  };
}

export function openChannels(streams: Streams): { stdout: Channel; stderr: Channel } {
  if (streams === "inherit") return { stdout: descriptorChannel(1), stderr: descriptorChannel(2) };
  const stdout = writableChannel(streams.stdout);
  return { stdout, stderr: streams.stderr === streams.stdout ? stdout : writableChannel(streams.stderr) };
}

/** A channel that collects. Its `text` has no trailing newlines. */
export function createCapture(): Channel & { text(): string } {
  const chunks: Uint8Array[] = [];
  let size = 0;
  return {
    isTerminal: false,
    isCapture: true,
    write(data) {
      const bytes = bytesOf(data);
      size += bytes.length;
      if (size > CAPTURE_LIMIT_MIB * 2 ** 20) {
        throw new PerchError("bad_value", `the captured output is over the limit of ${CAPTURE_LIMIT_MIB} MiB`, {
          help: "send it to a file, or through a `pipe`",
        });
      }
      chunks.push(bytes);
    },
    text() {
      const bytes = Buffer.concat(chunks);
      let end = bytes.length;
      while (bytes[end - 1] === 0x0a) end -= bytes[end - 2] === 0x0d ? 2 : 1;
      return decodeBytes(bytes.subarray(0, end));
    },
  };
}
