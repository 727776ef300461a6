import { build } from "esbuild";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { NODE_BUNDLE } from "./options.ts";

const EMBEDDED = /\.(worker\.ts|browser\.ts|css|html|svg|bash|zsh|fish)$/;

export function embeddedFiles(): string[] {
  return ["cli", "interpreter"]
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
    .filter((path) => EMBEDDED.test(path));
}

async function textOf(path: string): Promise<string> {
  if (!path.endsWith(".ts")) return readFileSync(path, "utf8");
  const options = path.endsWith(".worker.ts") ? NODE_BUNDLE : { bundle: true, format: "iife" as const, minify: true };
  const { outputFiles } = await build({ ...options, entryPoints: [path], write: false });
  return outputFiles.map((file) => file.text).join("");
}

/**
 * Turns what runs elsewhere (a worker, a page, a shell) into text that `import text from "#embedded/PATH"` gives.
 * A single executable has no files beside it, so nothing can be read from disk later.
 */
export async function generateEmbedded(): Promise<void> {
  await Promise.all(
    embeddedFiles().map(async (path) => {
      const target = `.build/generated/embedded/${path}.text.ts`;
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, `const text: string = ${JSON.stringify(await textOf(path))};\nexport default text;\n`);
    }),
  );
}
