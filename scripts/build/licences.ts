import { build } from "esbuild";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { embeddedFiles } from "./embedded.ts";
import { packageOf } from "./lazy_imports.ts";
import { DIST, NODE_BUNDLE } from "./options.ts";

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
  readonly dependencies?: Readonly<Record<string, string>>;
}

/** The packages that the project's own shipped code imports. */
async function importedPackages(): Promise<Set<string>> {
  const entryPoints = ["cli/main.ts", ...embeddedFiles().filter((path) => path.endsWith(".ts"))];
  const settings = { packages: "external", outdir: DIST, write: false, metafile: true, logLevel: "error" } as const;
  const { metafile } = await build({ ...NODE_BUNDLE, ...settings, entryPoints });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  return new Set(imports.filter(({ path }) => !isBuiltin(path)).map(({ path }) => packageOf(path)));
}

function installedAt(name: string, from: string): string {
  const directory = join(from, "node_modules", name);
  return existsSync(directory) || from === "." ? directory : installedAt(name, dirname(from));
}

/** Writes the licence of each bundled package. Some arrive with their dependencies bundled, so those count too. */
export async function writeLicences(): Promise<void> {
  // A built program carries koffi's native module, which no import names.
  const directories = new Set([...(await importedPackages()), "koffi"].map((name) => installedAt(name, ".")));
  const notices: string[] = [];
  for (const directory of directories) {
    const manifest = JSON.parse(readFileSync(join(directory, "package.json"), "utf8")) as Manifest;
    for (const name of Object.keys(manifest.dependencies ?? {})) directories.add(installedAt(name, directory));
    const files = readdirSync(directory).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    const texts = files.map((name) => readFileSync(join(directory, name), "utf8").trim());
    notices.push([`${manifest.name} ${manifest.version} (${manifest.license})`, ...texts].join("\n\n"));
  }
  const text = ["perch includes these packages.", ...notices.sort()].join(`\n\n${"=".repeat(80)}\n`);
  writeFileSync(`${DIST}/THIRD_PARTY_LICENSES.txt`, `${text}\n`);
}
