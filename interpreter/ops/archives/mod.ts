// Compression and archives. Everything streams, so memory stays flat whatever the size.
import { ops } from "../../../language/mod.ts";
import { implement, type Implementation } from "../../handler.ts";
import { reportDamage } from "./damage.ts";
import { gzip, ungzip } from "./gzip.ts";

export { extractInto } from "./destination.ts";

// Each of these brings a library, which a run loads only if it uses the format.
const tar = () => import("./tar.ts");
const zip = () => import("./zip.ts");

export const ARCHIVE_HANDLERS: readonly Implementation[] = [
  implement(ops.gzip, ({ from, to }, context) => gzip(context, from, to)),
  implement(ops.ungzip, ({ from, to }, context) => reportDamage(context, "ungzip", from, ungzip(context, from, to))),
  implement(ops.tarCreate, async ({ dir, to }, context) => (await tar()).createTar(context, dir, to)),
  implement(ops.tarExtract, async ({ from, dir }, context) =>
    reportDamage(context, "tar_extract", from, (await tar()).extractTar(context, from, dir)),
  ),
  implement(ops.zipCreate, async ({ dir, to }, context) => (await zip()).createZip(context, dir, to)),
  implement(ops.zipExtract, async ({ from, dir }, context) =>
    reportDamage(context, "zip_extract", from, (await zip()).extractZip(context, from, dir)),
  ),
];
