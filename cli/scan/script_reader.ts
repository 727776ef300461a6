import { closeSync, constants, fstatSync, openSync, readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../interpreter/mod.ts";

/** A larger script is reported as code that the scan cannot see. */
const SCRIPT_BYTES = 1024 * 1024;

/** Stands for the bytes of an env file. A report gives not even their hash, from which a password could be guessed. */
export const WITHHELD = new Uint8Array();

/**
 * The bytes of a regular file that lies beneath `directory` once links are followed, or `undefined`. The file under
 * review chooses `path`, so a device, a pipe or a link to somewhere else is never opened.
 */
function readBeneath(directory: string, path: string): Uint8Array | undefined {
  let descriptor: number | undefined;
  try {
    const real = realpathSync(resolve(directory, path));
    if (!isInside(realpathSync(directory), real) || !statSync(real).isFile()) return undefined;
    // These flags and the check after them guard against the file being swapped just before it is opened.
    descriptor = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= SCRIPT_BYTES ? readFileSync(descriptor) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A `readScript` for the analyzer. It adds each script that it gives to `inputs`, by absolute path. */
export function createScriptReader(directory: string, inputs: Map<string, Uint8Array>) {
  const texts = new Map<string, string | undefined>();
  return (path: string, options?: { readonly isSecret: boolean }): string | undefined => {
    if (!texts.has(path)) {
      const bytes = readBeneath(directory, path);
      const isText = bytes !== undefined && !bytes.includes(0);
      if (isText) inputs.set(resolve(directory, path), options?.isSecret ? WITHHELD : bytes);
      texts.set(path, isText ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes) : undefined);
    }
    return texts.get(path);
  };
}
