import type { Plugin } from "esbuild";
import { readFileSync } from "node:fs";
import { endianness } from "node:os";

type Table = Uint16Array | Uint32Array;

/** Where an `LRParser` keeps its tables. Lezer takes them in this form too, in place of their packed text. */
interface Tables {
  readonly states: Table;
  readonly data: Table;
  readonly goto: Table;
  readonly tokenizers: readonly [{ readonly data: Table }];
}

/** An expression for the table's memory, in the byte order of the machine that runs it. A list of numbers loads slower. */
function bytesOf(table: Table): string {
  const swap = `swap${table.BYTES_PER_ELEMENT * 8}` as "swap16" | "swap32";
  const bytes = Buffer.from(table.slice().buffer);
  const text = (endianness() === "LE" ? bytes : bytes[swap]()).toString("base64");
  return `memoryOf("${text}", "${swap}")`;
}

const MEMORY_OF = `
function memoryOf(text, swap) {
  const bytes = Buffer.from(text, "base64");
  const isLittleEndian = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
  return new Uint8Array(isLittleEndian ? bytes : bytes[swap]()).buffer;
}`;

/** Unpacks the parser's tables now. At start-up that loop costs more than loading all other modules together. */
export const unpackedParserTables: Plugin = {
  name: "unpacked-parser-tables",
  setup(build) {
    build.onLoad({ filter: /generated[\\/]parser\.ts$/ }, async ({ path }) => {
      const { states, data, goto, tokenizers } = (await import("#parser")).createParser() as unknown as Tables;
      let contents = readFileSync(path, "utf8");
      for (const [key, table] of Object.entries({ states, stateData: data, goto, tokenData: tokenizers[0].data })) {
        const packed = new RegExp(`^  ${key}: ".*"`, "m");
        if (!packed.test(contents) || !(table instanceof Uint16Array || table instanceof Uint32Array))
          throw new Error(`Cannot unpack the parser's table "${key}": Lezer no longer keeps it where it did`);
        contents = contents.replace(packed, `  ${key}: new ${table.constructor.name}(${bytesOf(table)})`);
      }
      return { contents: contents + MEMORY_OF, loader: "ts" };
    });
  },
};
