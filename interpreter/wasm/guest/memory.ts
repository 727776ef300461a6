/** A module's memory. Ask for a view at each use: growing replaces the buffer. */
export class Memory {
  /** The instance's exports, once there is an instance. */
  exports: { readonly memory?: { readonly buffer?: ArrayBuffer } } | undefined;

  get buffer(): ArrayBuffer {
    if (!this.exports) throw new Error("it made a system call from its start section, before _start");
    const buffer = this.exports.memory?.buffer;
    if (!buffer) throw new Error('it made a system call, but does not export its memory as "memory"');
    return buffer;
  }

  view(): DataView {
    return new DataView(this.buffer);
  }

  /** Throws a `RangeError` unless all of it is in bounds. */
  bytes(pointer: number, length: number): Buffer {
    return Buffer.from(this.buffer, pointer >>> 0, length >>> 0);
  }

  text(pointer: number, length: number): string {
    return this.bytes(pointer, length).toString();
  }
}
