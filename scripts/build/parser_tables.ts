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
        contents = contents.replace(
          new RegExp(`^  ${key}: ".*"`, "m"),
          `  ${key}: new ${table.constructor.name}([${table.join()}])`,
        );
      }
      return { contents, loader: "ts" };
    });
  },
};
