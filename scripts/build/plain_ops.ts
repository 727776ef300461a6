import type { Plugin } from "esbuild";
import { readFileSync } from "node:fs";

const NAMESPACE = /^import \* as ops from "\.\/families\/mod\.ts";$/m;

/** Makes `ops` a plain object. esbuild would give it a getter for each op, and define them all at start-up. */
export const plainOps: Plugin = {
  name: "plain-ops",
  setup(build) {
    build.onLoad({ filter: /language[\\/]ops[\\/]catalogue\.ts$/ }, async ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (!NAMESPACE.test(source)) throw new Error(`Cannot make "ops" a plain object: ${path} no longer imports it`);
      const names = Object.keys(await import("../../language/ops/families/mod.ts")).join();
      const plain = `import { ${names} } from "./families/mod.ts"; const ops = { ${names} };`;
      return { contents: source.replace(NAMESPACE, plain), loader: "ts" };
    });
  },
};
