// Compiles the Lezer grammar into the module that `#parser` names.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildParserFile } from "@lezer/generator";

const grammar = new URL("../language/syntax/perch.grammar", import.meta.url);
const folder = new URL("../.build/generated/", import.meta.url);

const { parser } = buildParserFile(readFileSync(grammar, "utf8"), {
  fileName: "perch.grammar",
  typeScript: true,
  warn(message) {
    throw new Error(message);
  },
});
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("parser.ts", folder), parser);
