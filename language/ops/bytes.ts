// Text is a JavaScript string. A byte that is not part of valid UTF-8 is held in it as the lone surrogate
// U+DC00 + byte, which no valid input can give, so any bytes survive the trip to text and back.
import { Buffer, isUtf8 } from "node:buffer";

const RAW_BYTE = /([\udc80-\udcff])/u;
const RAW_BASE = 0xdc00;

function sequenceLength(lead: number): number {
  return lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
}

/** The length of the valid sequence that starts at `at`, or 0. */
function validLength(bytes: Buffer, at: number): number {
  const lead = bytes[at] ?? 0;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || ((bytes[at + 1] ?? 0) & 0xc0) !== 0x80) return 0;
  const length = sequenceLength(lead);
  return isUtf8(bytes.subarray(at, at + length)) ? length : 0;
}

/** Bytes as text, with nothing lost. */
export function decodeBytes(input: Uint8Array): string {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.byteLength);
  if (isUtf8(bytes)) return bytes.toString();
  const units = Buffer.allocUnsafe(bytes.length * 2);
  let size = 0;
  for (let at = 0; at < bytes.length;) {
    const length = validLength(bytes, at);
    if (length > 1) size += units.write(bytes.toString("utf8", at, at + length), size, "utf16le");
    else size = units.writeUInt16LE((bytes[at] ?? 0) + (length === 0 ? RAW_BASE : 0), size);
    at += length || 1;
  }
  return units.toString("utf16le", 0, size);
}

/** Whether the text holds bytes that are not UTF-8. */
function hasRawBytes(text: string): boolean {
  return RAW_BYTE.test(text);
}

/** The bytes that a text stands for. */
export function encodeText(text: string): Buffer {
  if (!hasRawBytes(text)) return Buffer.from(text);
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(text));
  let size = 0;
  for (const character of text) {
    const code = character.charCodeAt(0);
    if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) bytes[size++] = code & 0xff;
    else size += bytes.write(character, size);
  }
  return bytes.subarray(0, size);
}

export function byteLength(text: string): number {
  return hasRawBytes(text) ? encodeText(text).length : Buffer.byteLength(text);
}

/** Orders texts by code point, whatever the locale. `<` would put an emoji before U+FF21. */
export function byCodePoint(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let at = 0; at < shared; at += 1) {
    if (left.charCodeAt(at) !== right.charCodeAt(at)) return (left.codePointAt(at) ?? 0) - (right.codePointAt(at) ?? 0);
  }
  return left.length - right.length;
}

/** The text as a value in a URL's query. */
export function escapeQuery(text: string): string {
  const escape = (byte: string): string =>
    byte === " " ? "+" : `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return encodeText(text)
    .toString("latin1")
    .replaceAll(/[^\w.~-]/g, escape);
}
