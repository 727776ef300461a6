// esbuild splits code only between ES modules, and a chunk is CommonJS. So a tool is split first and converted afterwards.
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { basename } from "node:path";
import { CHUNKS, OWN_CHUNK } from "./options.ts";

type Outputs = Metafile["outputs"];

const nameOf = (path: string): string => basename(path, ".js");

/** Leaves each `import()` of a matching specifier as it is. */
function importsKept(filter: RegExp): Plugin {
  return {
    name: "imports-kept",
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path, kind }) =>
        kind === "dynamic-import" ? { path, external: true } : undefined,
      );
    },
  };
}

/** An output and all that it needs before it can start. */
function loadedWith(path: string, outputs: Outputs, found = new Set<string>()): Set<string> {
  found.add(path);
  for (const { kind, external, path: next } of outputs[path]?.imports ?? [])
    if (kind === "import-statement" && !external) loadedWith(next, outputs, found);
  return found;
}

/**
 * The tool's own exports, and `shared`, by which its parts reach the code that they have in common with it. The exports of
 * a shared module are served from a prototype, since esbuild would make a getter for each own property.
 */
function mainModule(name: string, shared: readonly string[], outputs: Outputs): string {
  const exportsOf = (path: string, at: number) => (outputs[path]?.exports ?? []).map((key) => [key, `${key}_${at}`]);
  const imports = shared.map((path, at) => {
    const names = exportsOf(path, at).map((pair) => pair.join(" as "));
    return `import { ${names.join()} } from "./${basename(path)}";`;
  });
  const cases = shared.map((path, at) => {
    const fields = exportsOf(path, at).map((pair) => pair.join(": "));
    return `"${nameOf(path)}": () => Object.create({ ${fields.join()} })`;
  });
  const lookUp = `const made = {}; export const shared = (name) => (made[name] ??= { ${cases.join()} }[name]());`;
  return `${imports.join("\n")} export * from "./${name}.js"; ${lookUp}`;
}

/** Serves the modules of the first pass. One for which `load` gives an expression stays outside, and is loaded by that. */
function fromMemory(texts: ReadonlyMap<string, string>, load: (name: string) => string | undefined): Plugin {
  return {
    name: "from-memory",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\// }, ({ path }) => ({ path: nameOf(path), namespace: "output" }));
      bundler.onLoad({ filter: /./, namespace: "output" }, ({ path }) => {
        const loaded = load(path);
        return { contents: loaded === undefined ? texts.get(path) : `module.exports = ${loaded};` };
      });
    },
  };
}

/**
 * Builds the chunk `name`, and a further chunk `name-…` for each part of it that only an `import()` reaches. They share
 * one copy of each module.
 */
export async function buildSplitChunk(name: string, contents: string, options: BuildOptions): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...options,
    stdin: { contents, resolveDir: "." },
    format: "esm",
    supported: {},
    splitting: true,
    // A library is CommonJS and has a chunk already. As a part, it would keep only a default export.
    plugins: [importsKept(/^[^.]/), ...(options.plugins ?? [])],
    entryNames: name,
    chunkNames: `${name}-[name]-[hash]`,
    outdir: CHUNKS,
    metafile: true,
    write: false,
  });
  const texts = new Map(outputFiles.map(({ path, text }) => [nameOf(path), text]));
  const [, ...shared] = loadedWith(`${CHUNKS}/${name}.js`, metafile.outputs);
  const inMain = new Set([name, ...shared.map(nameOf)]);

  const convert = (chunk: string, source: string, load: (other: string) => string | undefined) =>
    build({
      ...OWN_CHUNK,
      stdin: { contents: source },
      outfile: `${CHUNKS}/${chunk}.cjs`,
      plugins: [fromMemory(texts, load), ...(options.plugins ?? [])],
    });
  const load = (other: string) =>
    inMain.has(other) ? `loadChunk("${name}").shared("${other}")` : `loadChunk("${other}")`;
  await Promise.all([
    convert(name, mainModule(name, shared, metafile.outputs), (other) => (inMain.has(other) ? undefined : load(other))),
    ...[...texts].filter(([part]) => !inMain.has(part)).map(([part, text]) => convert(part, text, load)),
  ]);
}

/** Builds a chunk that has no parts. */
export async function buildWholeChunk(name: string, contents: string, options: BuildOptions): Promise<void> {
  const outfile = `${CHUNKS}/${name}.cjs`;
  // Even an `import()` that is never reached would make esbuild wrap each module beneath it, to be initialised later.
  const plugins = [importsKept(/^\./), ...(options.plugins ?? [])];
  const { metafile } = await build({
    ...options,
    stdin: { contents, resolveDir: "." },
    outfile,
    plugins,
    metafile: true,
  });
  const part = metafile.outputs[outfile]?.imports.find(({ path }) => path.startsWith("."));
  if (part) throw new Error(`Cannot build the chunk "${name}" whole: it loads ${part.path} with import()`);
}
