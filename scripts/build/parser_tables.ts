import type { Plugin } from "esbuild";
import { readFileSync } from "node:fs";

type Table = Uint16Array | Uint32Array;

/** Where an `LRParser` keeps its tables. Lezer takes them in this form too, in place of their packed text. */
interface Tables {
  readonly states: Table;
  readonly data: Table;
  readonly goto: Table;
  readonly tokenizers: readonly [{ readonly data: Table }];
}

/** Unpacks the parser's tables now. At start-up that loop costs more than loading all other modules together. */
export const unpackedParserTables: Plugin = {
  name: "unpacked-parser-tables",
  setup(build) {
    build.onLoad({ filter: /generated[\\/]parser\.ts$/ }, async ({ path }) => {
      const { states, data, goto, tokenizers } = (await import("#parser")).parser as unknown as Tables;
      let contents = readFileSync(path, "utf8");
      for (const [key, table] of Object.entries({ states, stateData: data, goto, tokenData: tokenizers[0].data })) {
        const packed = new RegExp(`^  ${key}: ".*"`, "m");
        if (!packed.test(contents) || !(table instanceof Uint16Array || table instanceof Uint32Array))
          throw new Error(`Cannot unpack the parser's table "${key}": Lezer no longer keeps it where it did`);
        contents = contents.replace(packed, `  ${key}: new ${table.constructor.name}([${table.join()}])`);
      }
      return { contents, loader: "ts" };
    });
  },
};
