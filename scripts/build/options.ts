import type { BuildOptions } from "esbuild";

export const DIST = ".build/dist";
export const CHUNKS = `${DIST}/chunks`;
export const IS_READABLE = process.argv.includes("--readable");

/** Every chunk is built as CommonJS, which Node starts several milliseconds sooner than a module. */
export const NODE_BUNDLE = {
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  // Chunks are compiled with `vm`, where `import()` is not available.
  supported: { "dynamic-import": false },
  minifyWhitespace: !IS_READABLE,
  minifySyntax: true,
  // Shorter names start sooner. A profile needs the real ones.
  minifyIdentifiers: !IS_READABLE,
  legalComments: "none",
  logLevel: "warning",
} as const satisfies BuildOptions;

export const LIBRARY_CHUNK = { ...NODE_BUNDLE, define: { "import.meta.url": "launcherMeta.url" } };

/** Our modules are strict, and esbuild says so in its output only where the entry point is a file. */
export const OWN_CHUNK = { ...LIBRARY_CHUNK, banner: { js: '"use strict";' } };
