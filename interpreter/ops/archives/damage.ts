import { PerchError } from "../../../language/mod.ts";
import type { OpContext } from "../../handler.ts";
import { chunksOf } from "../disk/mod.ts";

/** How each format's files begin, in hex, and what reads them. */
const FORMATS = [
  { name: "gzip", start: "1f8b", reader: "`ungzip` or `tar_extract`" },
  { name: "zip", start: "504b0304", reader: "`zip_extract`" },
  { name: "xz", start: "fd377a585a00", reader: "a program, as in `exec tar -xJf FILE`" },
  { name: "bzip2", start: "425a68", reader: "a program, as in `exec tar -xjf FILE`" },
  { name: "zstd", start: "28b52ffd", reader: "a program, as in `exec tar --zstd -xf FILE`" },
  { name: "7z", start: "377abcaf271c", reader: "a program, as in `exec 7z x FILE`" },
] as const;

const DECODERS = {
  ungzip: { takes: "a gzip file", format: "gzip" },
  tar_extract: { takes: "a tar archive", format: "gzip" },
  zip_extract: { takes: "a zip archive", format: "zip" },
} as const;

async function formatOf(path: string): Promise<(typeof FORMATS)[number] | undefined> {
  for await (const chunk of chunksOf(path)) {
    const head = Buffer.from(chunk.subarray(0, 8)).toString("hex");
    return FORMATS.find(({ start }) => head.startsWith(start));
  }
  return undefined;
}

/** Makes a bad value of whatever a decoder throws. Errors of the language and of the file system stay as they are. */
export async function reportDamage(
  context: OpContext,
  op: keyof typeof DECODERS,
  from: string,
  work: Promise<void>,
): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (!(error instanceof Error) || error instanceof PerchError || "syscall" in error) throw error;
    const { takes, format } = DECODERS[op];
    const found = await formatOf(context.resolve(from));
    if (found && found.name !== format) {
      const message = `${op}: "${from}" is in the ${found.name} format, which ${op} does not read`;
      throw new PerchError("bad_value", message, { help: `unpack it with ${found.reader}` });
    }
    throw new PerchError("bad_value", `${op}: "${from}" is damaged or is not ${takes} (${error.message})`);
  }
}
