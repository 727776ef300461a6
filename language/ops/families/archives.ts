import { reads, TEMP, writes } from "../../effect.ts";
import { loneHole, mapHoles, type Text } from "../../text.ts";
import { opFamily } from "../define_op.ts";
import { COPY_ERRORS, fileContent, READ_ERRORS } from "../file_models.ts";
import type { ModelContext } from "../model_context.ts";

const defineOp = opFamily("Archives");

export const gzip = defineOp("gzip", () => ({
  summary: "Compress one file. The source stays, and the result is as private as it is.",
  example: `gzip "notes.txt" "dist/notes.txt.gz"`,
  params: { from: "path", to: "target" },
  raises: COPY_ERRORS,
  effects: ({ from, to }) => [writes(to), reads(from)],
  model: ({ from, to }, context) => context.writeFile(to, packed("gzip", fileContent(from, context), context)),
}));

export const ungzip = defineOp("ungzip", () => ({
  summary: "Decompress one file, reading every member of a concatenated one.",
  example: `ungzip "notes.txt.gz" "out/notes.txt"`,
  params: { from: "path", to: "target" },
  raises: COPY_ERRORS,
  effects: ({ from, to }) => [writes(to), reads(from)],
  model: ({ from, to }, context) => context.writeFile(to, unpacked("gzip", fileContent(from, context), context)),
}));

type Format = "gzip" | "tar" | "zip";

/** Marks an archive that the run made, so that the analysis knows that unpacking it again succeeds. */
function packed(format: Format, content: Text, context: ModelContext): Text {
  return mapHoles(context.derive([content], { nonEmpty: true }), (hole) => ({
    ...hole,
    id: `${format} of ${hole.id}`,
  }));
}

function unpacked(format: Format, archive: Text, context: ModelContext): Text {
  if (!loneHole(archive)?.id.startsWith(`${format} of `)) {
    context.mayFail("bad_value", `the file may not be a sound ${format} archive`);
    if (format !== "gzip") context.mayFail("file_path_disallowed", "an entry may lead outside the destination");
  } else if (format !== "gzip") context.mayFail("file_path_disallowed", "a link may lead outside the destination");
  return context.derive([archive]);
}

function creator(format: Format, summary: string, archive: string) {
  return defineOp(`${format}_create`, () => ({
    summary,
    example: `${format}_create "site" "dist/${archive}"`,
    params: { dir: "path", to: "target" },
    raises: COPY_ERRORS,
    effects: ({ dir, to }) => [writes(to), reads(dir)],
    model({ dir, to }, context) {
      context.expect(dir, "directory", "bad_value");
      context.writeFile(to, packed(format, context.content(dir), context));
    },
  }));
}

function extractor(format: Format, summary: string, archive: string) {
  return defineOp(`${format}_extract`, () => ({
    summary: `${summary} into DIR. An entry or link that leads outside DIR is refused.`,
    example: `${format}_extract "${archive}" "out"`,
    params: { from: "path", dir: "target" },
    raises: [...COPY_ERRORS, "file_path_disallowed"],
    effects: ({ from, dir }) => [writes(dir), reads(from)],
    model: ({ from, dir }, context) =>
      context.makeDirectory(dir, unpacked(format, fileContent(from, context), context)),
  }));
}

export const tarCreate = creator(
  "tar",
  "Pack DIR's contents as a gzipped tar, with permission bits and with links as links.",
  "site.tar.gz",
);
export const zipCreate = creator(
  "zip",
  "Pack DIR's contents as a zip, with permission bits and with links as links.",
  "site.zip",
);
export const tarExtract = extractor("tar", "Merge a tar, gzipped or plain,", "site.tar.gz");
export const zipExtract = extractor("zip", "Merge a zip", "site.zip");

/** The content of each of the bundle's sources. */
function bundleContents(context: ModelContext): Text[] {
  const sources = context.bundleSources();
  if (sources.length === 0 && !context.isBuilt()) context.fail("file_not_found", "this file has no bundle block");
  for (const source of sources) context.expect(source);
  const linked = sources.flatMap((source) => context.followLinks(source));
  if (linked.length > 0) context.mayFail("bad_value", "a link in the bundle may lead to no file");
  return [...sources, ...linked].map((source) => context.content(source));
}

export const bundleDir = defineOp("bundle_dir", () => ({
  summary: "Give the directory that holds the bundle: the file's own or, in a built program, one unpacked for the run.",
  example: `assets = bundle_dir`,
  params: {},
  result: "text",
  effects: (_, host) => (host.isBuilt() ? [TEMP] : []),
  model: (_, context) => context.fact("bundle_dir"),
}));

export const bundleExtract = defineOp("bundle_extract", () => ({
  summary: "Put the bundle's files in DIR, at their paths relative to the file, and give DIR.",
  example: `bundle_extract "out"`,
  params: { dir: "target" },
  result: "text",
  raises: COPY_ERRORS,
  effects: ({ dir }, host) => [writes(dir), ...host.bundleSources().map(reads)],
  model({ dir }, context) {
    context.makeDirectory(dir, context.derive(bundleContents(context)));
    return dir;
  },
}));

export const bundleHash = defineOp("bundle_hash", () => ({
  summary: "Give a SHA-256 in hex that changes only when the bundle does.",
  example: `stamp = bundle_hash`,
  params: {},
  result: "text",
  raises: READ_ERRORS,
  effects: (_, host) => host.bundleSources().map(reads),
  model: (_, context) => context.derive(bundleContents(context), { alphabet: "name", nonEmpty: true, digest: true }),
}));
