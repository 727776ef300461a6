// Compression and archives. Everything streams, so memory stays flat whatever the size.
import { implement, type Implementation } from "../../handler.ts";
import { reportingDamage } from "./damage.ts";
import { gzip, ungzip } from "./gzip.ts";
import { createTar, extractTar } from "./tar.ts";
import { createZip, extractZip } from "./zip.ts";

export { extractInto } from "./destination.ts";

export const ARCHIVE_HANDLERS: readonly Implementation[] = [
  implement("gzip", gzip),
  implement("ungzip", reportingDamage("ungzip", "a gzip file", ungzip)),
  implement("tar_create", createTar),
  implement("tar_extract", reportingDamage("tar_extract", "a tar archive", extractTar)),
  implement("zip_create", createZip),
  implement("zip_extract", reportingDamage("zip_extract", "a zip archive", extractZip)),
];
