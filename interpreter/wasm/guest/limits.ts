// Caps what a module can allocate. A worker's resource limits do not cover WebAssembly's memories and tables; only the
// maximum that the module itself declares does. So that maximum is rewritten in the binary before it is compiled.

const MEMORY_LIMIT_MIB = 512;

/** The module is valid, but wants more than it may have. */
export class Denial extends Error {}

interface Cap {
  readonly what: string;
  /** How many it may declare. */
  readonly count: number;
  /** In pages of 64 KiB, or in entries. */
  readonly size: number;
  readonly shown: string;
  /** The bytes that may stand before an entry's limits. */
  readonly types?: readonly number[];
}

const HEADER_BYTES = 8;
const [HAS_MAXIMUM, SHARED] = [1, 2];
const [FUNCREF, EXTERNREF] = [0x70, 0x6f];

/** By section id. */
const CAPS: Readonly<Record<number, Cap>> = {
  4: { what: "table", count: 4, size: 1_000_000, shown: "1,000,000 entries", types: [FUNCREF, EXTERNREF] },
  5: { what: "memory", count: 1, size: MEMORY_LIMIT_MIB * 16, shown: `${MEMORY_LIMIT_MIB} MiB` },
};

class Reader {
  readonly #bytes: Uint8Array;
  offset: number;

  constructor(bytes: Uint8Array, offset = 0) {
    this.#bytes = bytes;
    this.offset = offset;
  }

  byte(): number {
    const byte = this.#bytes[this.offset++];
    if (byte === undefined) throw new Error("it ends too early");
    return byte;
  }

  /** An unsigned LEB128 number. */
  number(): number {
    for (let [value, scale] = [0, 1]; ; scale *= 128) {
      const byte = this.byte();
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  }
}

function encodeNumber(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...encodeNumber(Math.floor(value / 128))];
}

function cappedEntry(reader: Reader, cap: Cap): number[] {
  const type = cap.types ? [reader.byte()] : [];
  const flags = reader.byte();
  if (flags > (HAS_MAXIMUM | SHARED) || type.some((byte) => !cap.types?.includes(byte))) {
    throw new Denial(`it declares a ${cap.what} of a kind that cannot be limited`);
  }
  const minimum = reader.number();
  const maximum = flags & HAS_MAXIMUM ? reader.number() : Infinity;
  if (minimum > cap.size) throw new Denial(`its ${cap.what} starts larger than the limit of ${cap.shown}`);
  return [...type, flags | HAS_MAXIMUM, ...encodeNumber(minimum), ...encodeNumber(Math.min(maximum, cap.size))];
}

function cappedSection(id: number, reader: Reader, cap: Cap): Uint8Array {
  const count = reader.number();
  if (count > cap.count)
    throw new Denial(`it declares ${count} of the kind "${cap.what}", and the limit is ${cap.count}`);
  const body = [count, ...Array.from({ length: count }, () => cappedEntry(reader, cap)).flat()];
  return Uint8Array.from([id, ...encodeNumber(body.length), ...body]);
}

/** A valid module again, with a maximum on its memory and its tables. Throws a `Denial` if it starts above one. */
export function withLimits(module: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let copied = 0;
  for (const reader = new Reader(module, HEADER_BYTES); reader.offset < module.length;) {
    const start = reader.offset;
    const id = reader.byte();
    const end = reader.number() + reader.offset;
    const cap = CAPS[id];
    if (cap) {
      parts.push(module.subarray(copied, start), cappedSection(id, reader, cap));
      copied = end;
    }
    reader.offset = end;
  }
  return Buffer.concat([...parts, module.subarray(copied)]);
}
