// Compiles the Lezer grammar into the module that `#parser` names, and the trees of common lines into `#common-trees`.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildParserFile } from "@lezer/generator";
import { skeletonOf } from "../language/syntax/skeleton.ts";

const sources = new URL("../language/syntax/", import.meta.url);
const folder = new URL("../.build/generated/", import.meta.url);

const { parser } = buildParserFile(readFileSync(new URL("perch.grammar", sources), "utf8"), {
  fileName: "perch.grammar",
  typeScript: true,
  warn(message) {
    throw new Error(message);
  },
});
const DECLARATION = "export const parser = ";
if (!parser.includes(DECLARATION)) throw new Error("Cannot defer the parser: Lezer no longer declares it as it did");
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("parser.ts", folder), parser.replace(DECLARATION, "export const createParser = () => "));

// This module imports the one that has just been written.
const { packTree, parseLines, PIECE_END } = await import("../language/syntax/line_trees.ts");
const lines = readFileSync(new URL("common_lines.txt", sources), "utf8").trimEnd().split(/\r?\n/);
const skeletons = lines.map((line) => skeletonOf(line + PIECE_END).text);
const trees = parseLines(skeletons.join("")).map(({ node }, at) => [skeletons[at], packTree(node)]);
writeFileSync(
  new URL("common_trees.ts", folder),
  `export const COMMON_TREES: Readonly<Record<string, string>> = ${JSON.stringify(Object.fromEntries(trees), null, 2)};\n`,
);
