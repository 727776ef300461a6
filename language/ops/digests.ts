import { createHash } from "node:crypto";
import type { Text } from "../text.ts";
import { encodeText } from "./bytes.ts";
import type { ModelContext } from "./model_context.ts";

export type HashName = "md5" | "sha1" | "sha256";

export function hashText(algorithm: HashName, text: string): string {
  return createHash(algorithm).update(encodeText(text)).digest("hex");
}

/** Models a hash in an analysis. Only SHA-256 is strong enough to count as verifying its content. */
export function hashModel(algorithm: HashName, text: Text, context: ModelContext): Text {
  if (typeof text === "string") return hashText(algorithm, text);
  return context.derive([text], { alphabet: "name", nonEmpty: true, digest: algorithm === "sha256" });
}

/** An expected SHA-256 in lower case without its `sha256:`, or `undefined` if the text cannot be one. */
export function readSha256(text: string): string | undefined {
  return /^(?:sha256:)?([\da-f]{64})$/.exec(text.trim().toLowerCase())?.[1];
}

/** Whether a SHA-256 in hex is the expected one, which may be in upper case or start with `sha256:`. */
export function matchesDigest(hex: string, expected: string): boolean {
  return readSha256(expected) === hex;
}

/** Fewer hex digits of a hash can be matched on purpose. */
export const LEAST_DIGEST_DIGITS = 32;
export const SHA256_DIGITS = 64;

/** Whether the text spells a whole SHA-256 in base64, or so many hex digits in a row. */
export function spellsDigest(text: string, digits = LEAST_DIGEST_DIGITS): boolean {
  return /[A-Za-z\d+/]{43}=/.test(text) || (text.match(/[\da-f]+/gi) ?? []).some(({ length }) => length >= digits);
}
