import { wasi } from "@bjorn3/browser_wasi_shim";

/** An error that the module sees as this errno, by its POSIX name. */
export function systemError(code: string): Error {
  return Object.assign(new Error(code), { code });
}

/** The errno for a failed call, or `undefined` for what must end the module. */
export function errnoOf(error: unknown): number | undefined {
  const code = error instanceof Error && "code" in error ? error.code : undefined;
  // A pointer beyond the module's memory.
  if (error instanceof RangeError && code !== "ERR_OUT_OF_RANGE") return wasi.ERRNO_FAULT;
  if (typeof code !== "string") return undefined;
  const errno: unknown = Reflect.get(wasi, `ERRNO_${code.slice(1)}`);
  return typeof errno === "number" ? errno : code.startsWith("ERR_") ? wasi.ERRNO_INVAL : wasi.ERRNO_IO;
}
