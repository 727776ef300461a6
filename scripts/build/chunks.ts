import { build, type Plugin } from "esbuild";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { chunkOf, lazyImports, type Libraries } from "./lazy_imports.ts";
import { CHUNKS, DIST, NODE_BUNDLE } from "./options.ts";

/** The tools that live in the `main` chunk, because their start-up time matters most. */
const MAIN_TOOLS: ReadonlySet<string> = new Set(["./run/mod.ts", "./test/mod.ts"]);

const OWN_CHUNK = { ...NODE_BUNDLE, define: { "import.meta.url": "launcherUrl" } };

/** A module that maps each specifier to a function that loads it. */
function loaders(specifiers: Iterable<string>, resolveDir: string) {
  const entries = [...specifiers].map((specifier) => `"${specifier}": () => require("${specifier}")`);
  return { contents: `module.exports = { ${entries.join(", ")} };`, resolveDir };
}

/** Sends the tool table's imports to the `tools` chunk, and notes them in `moved`. */
function moveTools(moved: Set<string>): Plugin {
  return {
    name: "move-tools",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\// }, ({ path, importer, kind }) =>
        kind === "dynamic-import" && /cli[\\/]tools\.ts$/.test(importer) && !MAIN_TOOLS.has(path)
          ? { path, namespace: "tool" }
          : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: "tool" }, ({ path }) => {
        moved.add(path);
        return { contents: `module.exports = loadChunk("tools")["${path}"]();` };
      });
    },
  };
}

/** Builds `main` and `tools`. Each has its own copy of what it needs: only an argv and a status pass between them. */
export async function buildOwnChunks(): Promise<Libraries> {
  const libraries: Libraries = new Map();
  const moved = new Set<string>();
  const plugins = [moveTools(moved), lazyImports(libraries)];
  await build({ ...OWN_CHUNK, entryPoints: ["./cli/main.ts"], outfile: `${CHUNKS}/main.cjs`, plugins });
  await build({
    ...OWN_CHUNK,
    stdin: loaders([...moved].sort(), "cli"),
    outfile: `${CHUNKS}/tools.cjs`,
    plugins: [lazyImports(libraries)],
  });
  return libraries;
}

/** Builds one chunk for each library. They change only with the lock file, so they are kept between builds. */
export async function buildLibraries(libraries: Libraries): Promise<void> {
  const settings = readFileSync("package-lock.json", "utf8") + JSON.stringify(NODE_BUNDLE);
  await Promise.all(
    [...libraries].map(async ([name, specifiers]) => {
      const stdin = loaders([...specifiers].sort(), ".");
      const key = createHash("sha256").update(settings).update(stdin.contents).digest("hex").slice(0, 16);
      const outfile = `.build/libraries/${chunkOf(name)}-${key}.cjs`;
      if (!existsSync(outfile)) await build({ ...OWN_CHUNK, mainFields: ["module", "main"], stdin, outfile });
      copyFileSync(outfile, `${CHUNKS}/${chunkOf(name)}.cjs`);
    }),
  );
}

export async function buildLaunchers(): Promise<void> {
  const launchers = { perch: [], "perch-mcp": ["--mcp"] };
  await Promise.all(
    Object.entries(launchers).map(([name, words]) =>
      build({
        ...NODE_BUNDLE,
        stdin: {
          contents: `import { launch } from "./launcher.ts"; launch(${JSON.stringify(words)});`,
          resolveDir: "cli",
        },
        banner: { js: "#!/usr/bin/env node" },
        outfile: `${DIST}/${name}.cjs`,
      }),
    ),
  );
}
