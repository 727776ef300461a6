// The one way that entries of an archive or a bundle reach the disk. Each is placed by where its path really leads at
// that moment, so neither `..`, nor a link of the archive, nor a link that was there before takes it outside.
import { chmodSync, closeSync, linkSync, openSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import { onLink, type PathStyle, PerchError, reads, writes } from "../../../language/mod.ts";
import type { OpContext } from "../../handler.ts";
import {
  asPrivateAs,
  draftPath,
  FILE_MODE,
  isInside,
  makeAsPrivateAs,
  makeDirectory,
  PERMISSION_BITS,
  placeLink,
  refuseDirectory,
  renamePatiently,
  statOf,
} from "../disk/mod.ts";

interface Attributes {
  readonly mode?: number;
  readonly modified?: Date;
}

/** A file that appears under its name only when it is finished. */
interface FileWriter {
  write(bytes: Uint8Array): void;
  finish(): void;
}

export interface Destination {
  directory(name: string, attributes: Attributes): void;
  file(name: string, attributes: Attributes): FileWriter;
  symlink(name: string, target: string): void;
  /** `target` is the name of an earlier entry. */
  hardLink(name: string, target: string): void;
}

const WINDOWS_SPECIAL_NAME = /:|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** The names along an entry's path, or `undefined` if its spelling alone leads outside the destination. */
export function entrySegments(name: string, style: PathStyle): string[] | undefined {
  const segments: string[] = [];
  for (const segment of name.split(style === "windows" ? /[\\/]/ : "/")) {
    if (segment === "" || segment === ".") continue;
    // On Windows a colon names a drive or a hidden stream, and some names are devices in every directory.
    if (segment.includes("\0") || (style === "windows" && WINDOWS_SPECIAL_NAME.test(segment))) return undefined;
    if (segment !== "..") segments.push(segment);
    else if (segments.pop() === undefined) return undefined;
  }
  return segments;
}

class Extraction implements Destination {
  readonly #context: OpContext;
  readonly #root: string;
  readonly #links = new Map<string, { readonly name: string; readonly target: string }>();
  readonly #directoryModes = new Map<string, number>();
  readonly #madeDirectories = new Set<string>();
  /** The files and links placed so far, by their paths with letter case and Unicode normalisation ignored. */
  readonly #claims = new Map<string, { readonly name: string; readonly path: string }>();
  // oxlint-disable-next-line typescript/no-deprecated -- Node has no other way to read it
  readonly #umask = process.umask();
  #draft: { readonly path: string; readonly file: number } | undefined;

  constructor(context: OpContext, root: string) {
    this.#context = context;
    this.#root = root;
  }

  #outside(name: string, target?: string): PerchError {
    const what = target === undefined ? `"${name}"` : `the link "${name}" to "${target}"`;
    return new PerchError("file_path_disallowed", `Cannot extract ${what}: it leads outside "${this.#root}"`);
  }

  #locate(name: string, options: { readonly onLink: boolean }): string {
    // The readers put this character for every byte that they cannot decode.
    if (name.includes("\uFFFD")) throw new PerchError("bad_value", `Cannot extract "${name}": its name is not UTF-8`);
    const segments = entrySegments(name, this.#context.host.pathStyle());
    const path = segments && this.#context.resolve(join(this.#root, segments.join(sep)), options);
    if (path === undefined || !isInside(this.#root, path)) throw this.#outside(name);
    return path;
  }

  /** The place for a file or link, with its parents made. */
  #claim(name: string): string {
    const path = this.#locate(name, { onLink: true });
    this.#context.permit(onLink(writes(path)));
    this.#makeDirectory(path === this.#root ? path : dirname(path));
    const old = statOf(path, { onLink: true });
    refuseDirectory(path, old);
    const key = path.normalize().toLowerCase();
    const earlier = this.#claims.get(key);
    const cleaned = entrySegments(name, this.#context.host.pathStyle())?.join("/") ?? name;
    // An archive may hold a later version of a file under the same name.
    if (old && earlier && earlier.name !== cleaned && statOf(earlier.path, { onLink: true })?.ino === old.ino) {
      throw new PerchError("bad_value", `Cannot extract both "${earlier.name}" and "${name}": here they are one file`);
    }
    this.#claims.set(key, { name: cleaned, path });
    return path;
  }

  #makeDirectory(path: string): void {
    for (const made of makeDirectory(path)) this.#madeDirectories.add(made);
  }

  directory(name: string, { mode }: Attributes): void {
    const path = this.#locate(name, { onLink: false });
    this.#context.permit(writes(path));
    this.#makeDirectory(path);
    if (mode === undefined || path === this.#root) return;
    makeAsPrivateAs(path, mode);
    if (this.#madeDirectories.has(path)) this.#directoryModes.set(path, mode & ~this.#umask);
  }

  file(name: string, { mode, modified }: Attributes): FileWriter {
    const path = this.#claim(name);
    const old = statOf(path, { onLink: true });
    const oldMode = old?.isFile() ? old.mode : undefined;
    const finalMode = mode === undefined ? (oldMode ?? FILE_MODE & ~this.#umask) : mode & ~this.#umask;
    const draft = draftPath(path);
    const file = openSync(draft, "wx", 0o600);
    this.#draft = { path: draft, file };
    return {
      write: (bytes) => writeFileSync(file, bytes),
      finish: () => {
        chmodSync(draft, asPrivateAs(finalMode, oldMode));
        if (modified && modified.getTime() >= 0) utimesSync(draft, modified, modified);
        renamePatiently(draft, path);
        closeSync(file);
        this.#draft = undefined;
      },
    };
  }

  symlink(name: string, target: string): void {
    const path = this.#claim(name);
    // Not joined: cleaning `link/..` as text would hide where it leads.
    const end = isAbsolute(target) ? target : dirname(path) + sep + target;
    if (target.includes("\0") || !isInside(this.#root, this.#context.resolve(end))) throw this.#outside(name, target);
    placeLink(target, path);
    this.#links.set(path, { name, target });
  }

  hardLink(name: string, target: string): void {
    const original = this.#locate(target, { onLink: false });
    this.#context.permit(reads(original));
    if (!statOf(original)?.isFile()) {
      throw new PerchError("bad_value", `Cannot extract the link "${name}": the archive has no file "${target}"`);
    }
    const path = this.#claim(name);
    if (path === original) return;
    rmSync(path, { force: true });
    linkSync(original, path);
  }

  /** A later link can change where an earlier one leads. Removes those that now lead outside, and names the first. */
  removeStrayLinks(): PerchError | undefined {
    const strays = [...this.#links].filter(([path]) => !isInside(this.#root, this.#context.resolve(path)));
    for (const [path] of strays) {
      rmSync(path, { force: true });
      this.#links.delete(path);
    }
    const first = strays[0]?.[1];
    if (!first) return undefined;
    this.removeStrayLinks();
    return this.#outside(first.name, first.target);
  }

  discardDraft(): void {
    if (!this.#draft) return;
    closeSync(this.#draft.file);
    rmSync(this.#draft.path, { force: true });
  }

  /** Sets the modes at the end, innermost first, because a directory may be read-only. */
  setDirectoryModes(): void {
    const deepestFirst = [...this.#directoryModes].sort(([left], [right]) => right.length - left.length);
    for (const [path, mode] of deepestFirst) chmodSync(path, mode & PERMISSION_BITS);
  }
}

/** Merges the entries that `fill` gives, one after another, into a directory. */
export async function extractInto(
  context: OpContext,
  directory: string,
  fill: (destination: Destination) => void | Promise<void>,
): Promise<void> {
  const root = context.resolve(directory);
  const extraction = new Extraction(context, root);
  let strayLink: PerchError | undefined;
  try {
    await fill(extraction);
  } finally {
    extraction.discardDraft();
    strayLink = extraction.removeStrayLinks();
  }
  if (strayLink) throw strayLink;
  makeDirectory(root);
  extraction.setDirectoryModes();
}
