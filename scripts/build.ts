// Builds .build/dist: two small launchers, and the chunks that they load on demand.
import { mkdirSync, rmSync } from "node:fs";
import { generateEmbedded } from "./build/embedded.ts";
import { buildLibraries, buildTools, finishChunks } from "./build/chunks.ts";
import { writeCodeCache } from "./build/code_cache.ts";
import type { Libraries } from "./build/lazy_imports.ts";
import { buildApi, writeDeclarations } from "./build/library.ts";
import { writeLicences } from "./build/licences.ts";
import { CHUNKS, DIST } from "./build/options.ts";

await import("./generate_parser.ts");
await generateEmbedded();
if (!process.argv.includes("--generate-only")) {
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(CHUNKS, { recursive: true });
  const libraries: Libraries = new Map();
  await Promise.all([buildTools(libraries), buildApi(libraries), writeLicences()]);
  await buildLibraries(libraries);
  finishChunks();
  writeCodeCache();
  if (process.argv.includes("--types")) writeDeclarations();
}
