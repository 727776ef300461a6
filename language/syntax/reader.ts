/**
 * How the loader reaches files. A method refuses by throwing an error whose message gives the reason; for an import
 * that becomes an `import` diagnostic, and for the invoked file it reaches the caller.
 */
export interface SourceReader {
  /** The absolute path with links resolved: two paths to one file give one text. Throws if nothing is there. */
  canonical(path: string): string;
  /** The size in bytes. It is asked first, so that a file past the limit is never read. */
  size(path: string): number;
  read(path: string): Uint8Array;
  /** One of `IMPORT_FACTS`, or `exe_ext`. */
  fact(name: string): string | undefined;
  /** A host variable in an import's path, if it is set. Throws if the operator's policy withholds it. */
  variable(name: string): string | undefined;
  /** Throws if this canonical path may not be imported, as when it lies outside the permitted read roots. */
  admit?(path: string): void;
}

/** The auto-bound variables that an import's path may hold, besides the importing file's directory. */
export const IMPORT_FACTS: readonly string[] = [
  "home",
  "home_dir",
  "cache_dir",
  "config_dir",
  "data_dir",
  "temp_dir",
  "exe_dir",
  "user",
];

/** A reader over files held in memory, keyed by absolute path. Facts and host variables come from `variables`. */
export function memoryReader(
  files: Readonly<Record<string, string | Uint8Array>>,
  variables: Readonly<Record<string, string>> = {},
): SourceReader {
  const read = (path: string): Uint8Array => {
    const content = Object.hasOwn(files, path) ? files[path] : undefined;
    if (content === undefined) throw new Error("there is no such file");
    return typeof content === "string" ? new TextEncoder().encode(content) : content;
  };
  const variable = (name: string) => (Object.hasOwn(variables, name) ? variables[name] : undefined);
  return {
    canonical(path) {
      read(path);
      return path;
    },
    size: (path) => read(path).length,
    read,
    fact: variable,
    variable,
  };
}
