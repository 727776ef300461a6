// yazl looks for its next entry from the first one on, which is quadratic. So it is given a few entries at a time, and
// those that it has written are kept out of its list until it needs them for the archive's index.
import { PassThrough } from "node:stream";
import yazl from "yazl";

const MOST_WAITING_ENTRIES = 200;
/** The `state` of an entry that yazl has written whole. */
const WRITTEN = 3;

type Listing = yazl.ZipFile & { entries: { readonly state: number }[] };

/** The bytes of an archive in which `add` has put each item. It reports a failure as the archive's `error` event. */
export async function* zipOf<Item>(
  items: readonly Item[],
  add: (zip: yazl.ZipFile, item: Item) => void,
): AsyncGenerator<Buffer> {
  const zip = new yazl.ZipFile() as Listing;
  const output = zip.outputStream.pipe(new PassThrough());
  zip.on("error", (error: Error) => output.destroy(error));
  const written: Listing["entries"] = [];
  const unadded = items.toReversed();

  /** Hands yazl the next few entries. Returns whether any are left. */
  function addSome(): boolean {
    const waiting = zip.entries.findIndex(({ state }) => state !== WRITTEN);
    written.push(...zip.entries.splice(0, waiting < 0 ? zip.entries.length : waiting));
    const room = MOST_WAITING_ENTRIES - zip.entries.length;
    for (const item of unadded.splice(Math.max(0, unadded.length - room)).toReversed()) add(zip, item);
    if (unadded.length > 0) return true;
    zip.entries = [...written, ...zip.entries];
    zip.end();
    return false;
  }

  let hasMore = addSome();
  for await (const chunk of output as AsyncIterable<Buffer>) {
    yield chunk;
    hasMore &&= addSome();
  }
}
