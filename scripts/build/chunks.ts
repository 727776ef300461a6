import { build, type Plugin } from "esbuild";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { PACK_NAME, packChunks } from "../../cli/chunk_pack.ts";
import { chunkOf, lazyImports, type Libraries } from "./lazy_imports.ts";
import { CHUNKS, DIST, IS_READABLE, LIBRARY_CHUNK, NODE_BUNDLE, OWN_CHUNK } from "./options.ts";
import { plainOps } from "./plain_ops.ts";
import { unpackedParserTables } from "./parser_tables.ts";
import { buildSplitChunk, buildWholeChunk } from "./split_chunk.ts";

/** Tools whose start-up time matters get a chunk with nothing else in it. The rest share `tools`. */
const RUNNING_TOOLS = ["run", "test"];
const ANALYSING_TOOLS = ["check", "scan", "simulate"];
const SEPARATE_TOOLS = [...RUNNING_TOOLS, ...ANALYSING_TOOLS];

const entryOf = (tool: string): string => `export { tool } from "./cli/${tool}/mod.ts";`;

/** A module that maps each specifier to a function that loads it. */
function loaders(specifiers: Iterable<string>, resolveDir: string) {
  const entries = [...specifiers].map((specifier) => `"${specifier}": () => require("${specifier}")`);
  return { contents: `module.exports = { ${entries.join(", ")} };`, resolveDir };
}

/** Turns the tool table's imports into loads of chunks, and notes in `shared` those that `tools` must hold. */
function toolsFromChunks(shared: Set<string>): Plugin {
  function load(path: string): string {
    const own = SEPARATE_TOOLS.find((name) => path === `./${name}/mod.ts`);
    if (own) return `loadChunk("${own}")`;
    shared.add(path);
    return `loadChunk("tools")["${path}"]()`;
  }
  return {
    name: "tools-from-chunks",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\// }, ({ path, kind }) =>
        kind === "dynamic-import" ? { path, namespace: "tool" } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: "tool" }, ({ path }) => ({
        contents: `export const { tool } = ${load(path)};`,
      }));
    },
  };
}

/** Keeps the analyzer out of a run until that has a restricted script to read. */
const gateFromChunk: Plugin = {
  name: "gate-from-chunk",
  setup(bundler) {
    bundler.onResolve({ filter: /\/analyzer\/gate\/mod\.ts$/ }, ({ path, importer }) =>
      importer === "<stdin>" ? undefined : { path, namespace: "gate" },
    );
    bundler.onLoad({ filter: /./, namespace: "gate" }, () => ({
      contents: `export const scriptEffects = (...args) => loadChunk("gate").scriptEffects(...args);`,
    }));
  },
};

/** Builds a bin that runs perch with `words` before its own arguments. */
function buildLauncher(name: string, words: readonly string[]) {
  const argv = `[...${JSON.stringify(words)}, ...process.argv.slice(2)]`;
  const contents = `import { loadChunk } from "./load_chunk.ts"; loadChunk("main").main(${argv});`;
  const banner = { js: "#!/usr/bin/env node" };
  return build({ ...NODE_BUNDLE, stdin: { contents, resolveDir: "cli" }, banner, outfile: `${DIST}/${name}.cjs` });
}

/**
 * Builds the bins and the tools. Each chunk has its own copy of what it needs, so only an argv and a status pass
 * between them.
 */
export async function buildTools(libraries: Libraries): Promise<void> {
  const shared = new Set<string>();
  await Promise.all([
    buildLauncher("perch", []),
    buildLauncher("perch-mcp", ["--mcp"]),
    build({
      ...OWN_CHUNK,
      entryPoints: ["./cli/main.ts"],
      outfile: `${CHUNKS}/main.cjs`,
      plugins: [toolsFromChunks(shared)],
    }),
  ]);
  const options = { ...OWN_CHUNK, plugins: [lazyImports(libraries), unpackedParserTables, plainOps, gateFromChunk] };
  await Promise.all([
    ...RUNNING_TOOLS.map((name) => buildSplitChunk(name, entryOf(name), options)),
    ...ANALYSING_TOOLS.map((name) => buildWholeChunk(name, entryOf(name), options)),
    buildWholeChunk("gate", `export * from "./analyzer/gate/mod.ts";`, options),
    build({ ...options, stdin: loaders([...shared].sort(), "cli"), outfile: `${CHUNKS}/tools.cjs` }),
  ]);
}

/** Builds one chunk for each library. They change only with the lock file, so they are kept between builds. */
export async function buildLibraries(libraries: Libraries): Promise<void> {
  const settings = readFileSync("package-lock.json", "utf8") + JSON.stringify(LIBRARY_CHUNK);
  await Promise.all(
    [...libraries].map(async ([name, specifiers]) => {
      const stdin = loaders([...specifiers].sort(), ".");
      const key = createHash("sha256").update(settings).update(stdin.contents).digest("hex").slice(0, 16);
      const outfile = `.build/libraries/${chunkOf(name)}-${key}.cjs`;
      if (!existsSync(outfile)) await build({ ...LIBRARY_CHUNK, mainFields: ["module", "main"], stdin, outfile });
      copyFileSync(outfile, `${CHUNKS}/${chunkOf(name)}.cjs`);
    }),
  );
}

/** What `cli/load_chunk.ts` gives a chunk. */
const CHUNK_PARAMETERS = "module, exports, require, loadChunk, launcherMeta, __filename, __dirname";

/**
 * Packs every chunk as a function expression in ASCII, which the launcher compiles without decoding or copying it.
 * esbuild escapes other characters itself, except in regexes and tagged templates.
 */
export function finishChunks(): void {
  const sources = new Map<string, string>();
  for (const path of readdirSync(CHUNKS).map((name) => `${CHUNKS}/${name}`)) {
    const source = readFileSync(path, "utf8");
    if (/String\.raw`[^`]*[\u0080-\uffff]|\\[\u0080-\uffff]/.test(source))
      throw new Error(`Cannot escape ${path}: an escape would change the meaning of a character in it`);
    const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const finished = `(function (${CHUNK_PARAMETERS}) {${source.replace(/[\u0080-\uffff]/g, escape)}\n})`;
    sources.set(basename(path, ".cjs"), finished);
    // A profile names the lines of this file.
    if (IS_READABLE) writeFileSync(path, finished);
    else rmSync(path);
  }
  writeFileSync(`${DIST}/${PACK_NAME}`, packChunks(sources));
}
