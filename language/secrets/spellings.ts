import { Buffer } from "node:buffer";
import { encodeText, escapeQuery } from "../ops/bytes.ts";
import { shellQuote } from "../value.ts";

/** Masking anything shorter would garble ordinary text and hide nothing. */
export const SHORTEST_SECRET = 4;
/** A shorter run of base64 digits turns up in other text by chance. */
const SHORTEST_ENCODED = 7;

/** Past this, a secret is a whole file, and each further spelling would be a copy of it. */
const LONGEST_RESPELLED = 16 * 1024;

const percentEncoding = (unsafe: RegExp) => (text: string) =>
  text.replaceAll(unsafe, (run) => escapeQuery(run).replaceAll("+", "%20"));

const QUOTINGS: readonly ((text: string) => string)[] = [
  (text) => JSON.stringify(text).slice(1, -1),
  (text) => shellQuote(text).slice(1, -1),
  (text) => text.replaceAll(/["$`\\]/g, "\\$&"),
  (text) => text.replaceAll("'", "''"),
  escapeQuery,
  percentEncoding(/[^\w.~-]+/g),
  // As `encodeURIComponent` does it, and as a URL parser does.
  percentEncoding(/[^\w.~!'()*-]+/g),
  percentEncoding(/[^!-~]+|["'<>]/g),
];

/** The text, and what each way of quoting makes of it. */
function quoted(text: string): string[] {
  return /^[\w.~-]*$/.test(text) ? [text] : [...new Set([text, ...QUOTINGS.map((quote) => quote(text))])];
}

/** Inside longer text, as in a Basic header, base64 has a form for each offset. Its edges depend on the neighbours. */
function inBase64(bytes: Buffer): string[] {
  const inside = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString("base64"), ...inside.filter(({ length }) => length >= SHORTEST_ENCODED)].flatMap((digits) => [
    digits,
    digits.replaceAll("+", "-").replaceAll("/", "_"),
    escapeQuery(digits),
  ]);
}

function respelled(secret: string): string[] {
  const bytes = encodeText(secret.trim());
  const quotedTwice = [...new Set([secret, secret.trim()])].flatMap(quoted).flatMap(quoted);
  return [...quotedTwice, ...inBase64(bytes), bytes.toString("hex")];
}

/** Each way in which a secret may appear: whole or line by line, quoted once or twice, in base64 or in hex. */
export function spellings(secret: string): string[] {
  if (secret.length < SHORTEST_SECRET) return [];
  const lines = secret.split("\n").map((line) => line.trim());
  const all = new Set([secret, ...lines, ...(secret.length > LONGEST_RESPELLED ? [] : respelled(secret))]);
  return [...all].filter(({ length }) => length >= SHORTEST_SECRET);
}
