// Compression and archives. Everything streams, so memory stays flat whatever the size.
import { ops } from "../../../language/mod.ts";
import { implement, type Implementation } from "../../handler.ts";
import { reportDamage } from "./damage.ts";
import { gzip, ungzip } from "./gzip.ts";
import { createTar, extractTar } from "./tar.ts";
import { createZip, extractZip } from "./zip.ts";

export { extractInto } from "./destination.ts";

export const ARCHIVE_HANDLERS: readonly Implementation[] = [
  implement(ops.gzip, ({ from, to }, context) => gzip(context, from, to)),
  implement(ops.ungzip, ({ from, to }, context) => reportDamage(context, "ungzip", from, ungzip(context, from, to))),
  implement(ops.tarCreate, ({ dir, to }, context) => createTar(context, dir, to)),
  implement(ops.tarExtract, ({ from, dir }, context) =>
    reportDamage(context, "tar_extract", from, extractTar(context, from, dir)),
  ),
  implement(ops.zipCreate, ({ dir, to }, context) => createZip(context, dir, to)),
  implement(ops.zipExtract, ({ from, dir }, context) =>
    reportDamage(context, "zip_extract", from, extractZip(context, from, dir)),
  ),
];
