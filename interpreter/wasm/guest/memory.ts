/** A module's memory. Ask for a view at each use: growing replaces the buffer. */
export class Memory {
  readonly #buffer: () => ArrayBuffer;

  constructor(buffer: () => ArrayBuffer) {
    this.#buffer = buffer;
  }

  view(): DataView {
    return new DataView(this.#buffer());
  }

  /** Throws a `RangeError` unless all of it is in bounds. */
  bytes(pointer: number, length: number): Buffer {
    return Buffer.from(this.#buffer(), pointer >>> 0, length >>> 0);
  }

  text(pointer: number, length: number): string {
    return this.bytes(pointer, length).toString();
  }
}
