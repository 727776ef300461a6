import type { Plugin } from "esbuild";
import { isBuiltin } from "node:module";

/** Small, and needed by nearly every run. */
const EAGER_PACKAGES = /^ts-pattern$/;
/**
 * Synchronous code calls these, and only in some runs, so each is loaded at its first use. Any other package is loaded
 * where the source says: by an `import()`, or along with the module that imports it.
 */
const FIRST_USE_PACKAGES =
  /^(@lezer\/lr|cac|cross-spawn|diff|dotenv|fastest-levenshtein|ipaddr\.js|kleur|picomatch|proxy-chain|re2js|unbash|valibot)$/;
/** Node has loaded these before any script starts, or the launcher has. */
const EAGER_BUILTINS = /^node:(fs|path|process|url|buffer|events|util|timers|vm)$/;

/** For each package, the specifiers by which it is imported. */
export type Libraries = Map<string, Set<string>>;

export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

export function chunkOf(packageName: string): string {
  return `lib-${packageName.replace("@", "").replace("/", "-")}`;
}

/**
 * A stand-in for one of those packages or for a built-in module, where `import()` cannot serve. It loads the module at
 * the first use of an export. esbuild copies a module's own properties and keeps its prototype, so the exports are
 * served from the prototype.
 */
const LAZY = `
module.exports = (load) => {
  let loaded;
  const whole = () => (loaded ??= load());
  const main = () => (typeof whole() === "function" ? whole() : (whole().default ?? whole()));
  const get = (_, key) => (key === "__esModule" ? undefined : (whole()[key] ?? main()[key]));
  const exported = new Proxy({}, { get });
  return new Proxy(function () {}.bind(), {
    get,
    ownKeys: () => [],
    getPrototypeOf: () => exported,
    apply: (_, self, args) => Reflect.apply(main(), self, args),
    construct: (_, args) => Reflect.construct(main(), args),
  });
};`;

/** The same for a built-in module. Only their named exports are used, so it need not be callable. */
const LAZY_BUILTIN = `
module.exports = (load) => {
  let loaded;
  return Object.create(new Proxy({}, { get: (_, key) => (key === "__esModule" ? undefined : (loaded ??= load())[key]) }));
};`;

const HELPERS: Readonly<Record<string, string>> = { lazy: LAZY, "lazy-builtin": LAZY_BUILTIN };

/** Puts each library in a chunk of its own, so that a run pays only for those that it uses. */
export function lazyImports(libraries: Libraries): Plugin {
  function standIn(specifier: string): string {
    if (isBuiltin(specifier)) return `module.exports = require("lazy-builtin")(() => require("${specifier}"));`;
    const name = packageOf(specifier);
    libraries.set(name, (libraries.get(name) ?? new Set<string>()).add(specifier));
    const load = `loadChunk("${chunkOf(name)}")["${specifier}"]()`;
    return `module.exports = ${FIRST_USE_PACKAGES.test(name) ? `require("lazy")(() => ${load})` : load};`;
  }

  return {
    name: "lazy-imports",
    setup(build) {
      build.onResolve({ filter: /^[@a-z]/ }, ({ path, namespace, importer, kind }) => {
        if (namespace === "lazy") return path in HELPERS ? { path, namespace } : { path, external: true };
        if (kind === "entry-point" || importer.includes("node_modules")) return undefined;
        return EAGER_BUILTINS.test(path) || EAGER_PACKAGES.test(packageOf(path))
          ? undefined
          : { path, namespace: "lazy" };
      });
      build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
        contents: HELPERS[path] ?? standIn(path),
      }));
    },
  };
}
