import { crc32 as checksum } from "node:zlib";
import { reads } from "../../effect.ts";
import { known } from "../../text.ts";
import { encodeText } from "../bytes.ts";
import { opFamily } from "../define_op.ts";
import { hashModel, type HashName, hashText, readSha256 } from "../digests.ts";
import { READ_ERRORS } from "../file_models.ts";

const defineOp = opFamily("Hashes");

const TITLES = { md5: "MD5", sha1: "SHA-1", sha256: "SHA-256" } as const;

function ofText(algorithm: HashName) {
  return defineOp(algorithm, () => ({
    summary: `Give a text's ${TITLES[algorithm]} in lower-case hex.`,
    example: `hash = ${algorithm} "hello"`,
    params: { text: "text" },
    result: "text",
    evaluate: ({ text }) => hashText(algorithm, text),
    model: ({ text }, context) => hashModel(algorithm, text, context),
  }));
}

function ofFile(algorithm: HashName) {
  return defineOp(`${algorithm}_file`, () => ({
    summary: `Give a file's ${TITLES[algorithm]} in lower-case hex.`,
    example: `hash = ${algorithm}_file "notes.txt"`,
    params: { path: "path" },
    result: "text",
    raises: READ_ERRORS,
    effects: ({ path }) => [reads(path)],
    model({ path }, context) {
      context.expect(path, "file", "bad_value");
      return hashModel(algorithm, context.contentToHash(path), context);
    },
  }));
}

export const md5 = ofText("md5");
export const sha1 = ofText("sha1");
export const sha256 = ofText("sha256");
export const md5File = ofFile("md5");
export const sha1File = ofFile("sha1");
export const sha256File = ofFile("sha256");

export const crc32 = defineOp("crc32", () => ({
  summary: "Give the CRC that gzip uses, as 8 hex digits.",
  example: `sum = crc32 "hello"`,
  params: { text: "text" },
  result: "text",
  evaluate: ({ text }) => checksum(encodeText(text)).toString(16).padStart(8, "0"),
  model: ({ text }, context) => context.derive([text], { alphabet: "name", nonEmpty: true }),
}));

export const verifySha256 = defineOp("verify_sha256", () => ({
  summary: "Whether a file has this SHA-256. A missing file has not. As a statement it fails unless the file has.",
  example: `intact = verify_sha256 "notes.txt" "sha256:${"0123456789abcdef".repeat(4)}"`,
  params: { path: "path", hash: "text" },
  result: "bool",
  raises: ["file_permission_denied"],
  effects: ({ path }) => [reads(path)],
  model({ path, hash }, context) {
    const spelling = known(hash);
    // The hash may be spelt in several ways, so a match says nothing about its own text.
    const expected = spelling === undefined ? context.derive([hash], { alphabet: "name" }) : readSha256(spelling);
    if (expected === undefined || !context.exists(path, "file")) return false;
    return context.equals(hashModel("sha256", context.contentToHash(path), context), expected);
  },
}));
