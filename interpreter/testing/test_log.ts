import { Buffer } from "node:buffer";
import { EventEmitter } from "node:events";
import type { Sink } from "../options.ts";

const KEPT_BYTES = 2 ** 20;

/** Keeps the end of what a test prints. It is no `Writable`, because loading `node:stream` takes as long as 20 small tests. */
export class TestLog extends EventEmitter implements Sink {
  readonly writable = true;
  private chunks: Uint8Array[] = [];
  private size = 0;
  private dropped = 0;

  write(bytes: Uint8Array): boolean {
    this.chunks.push(bytes);
    this.size += bytes.length;
    if (this.size > 2 * KEPT_BYTES) this.trim();
    return true;
  }

  text(): string {
    const kept = this.size === 0 ? "" : this.trim().toString();
    return this.dropped > 0 ? `(${this.dropped} earlier bytes left out)\n${kept}` : kept;
  }

  private trim(): Buffer {
    const kept = Buffer.concat(this.chunks).subarray(-KEPT_BYTES);
    this.chunks = [kept];
    this.dropped += this.size - kept.length;
    this.size = kept.length;
    return kept;
  }
}
