// The proof as one script, which runs faster than its sources do, and in which a fault can be planted.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface Fault {
  readonly file: string;
  readonly from: string;
  readonly to: string;
}

function planting({ file, from, to }: Fault): Plugin {
  const path = join(ROOT, file);
  const source = readFileSync(path, "utf8");
  if (!source.includes(from)) throw new Error(`cannot plant a fault in ${file}: it no longer holds ${from}`);
  const contents = source.replace(from, () => to);
  return {
    name: "fault",
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, (loaded) => (loaded.path === path ? { contents, loader: "ts" } : undefined)),
  };
}

/** Gives the path of the script. */
export async function bundleProof(name: string, fault?: Fault, entry = "test/proof/shard.ts"): Promise<string> {
  const outfile = join(ROOT, ".build/proof", `${name}.mjs`);
  await build({
    entryPoints: [join(ROOT, entry)],
    absWorkingDir: ROOT,
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    alias: { "#parser": "./.build/generated/parser.ts", "#common-trees": "./.build/generated/common_trees.ts" },
    plugins: fault ? [planting(fault)] : [],
    logLevel: "error",
  });
  return outfile;
}
