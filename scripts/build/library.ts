import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { lazyImports, type Libraries } from "./lazy_imports.ts";
import { DIST, NODE_BUNDLE } from "./options.ts";

/** What CommonJS would give `cli/load_chunk.ts`. */
const PRELUDE = `import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
const __filename = require("node:url").fileURLToPath(import.meta.url);
const __dirname = require("node:path").dirname(__filename);`;

/** Builds the module that `import "perch"` gives. It shares the libraries' chunks with the bins. */
export async function buildApi(libraries: Libraries): Promise<void> {
  await build({
    ...NODE_BUNDLE,
    format: "esm",
    entryPoints: ["./mod.ts"],
    outfile: `${DIST}/mod.js`,
    banner: { js: PRELUDE },
    inject: ["./cli/load_chunk.ts"],
    plugins: [lazyImports(libraries)],
  });
}

export function writeDeclarations(): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "scripts/build/tsconfig.types.json"], {
    stdio: "inherit",
  });
}
