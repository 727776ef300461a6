import { Buffer } from "node:buffer";
import { type Alphabet, isLoose, mapHoles, mapLiterals, mayBeEmpty, Pattern, type Text } from "../../text.ts";
import { badValue } from "../bad_value.ts";
import { decodeBytes, encodeText, escapeQuery } from "../bytes.ts";
import { opFamily } from "../define_op.ts";
import type { ModelContext } from "../model_context.ts";

const defineOp = opFamily("Encodings");

const encoded = (text: Text, alphabet: Alphabet, context: ModelContext): Text =>
  context.derive([text], { alphabet, nonEmpty: !mayBeEmpty(text) });

/** `read` gives nothing for text that is not in the encoding. */
function decoder(
  name: string,
  summary: string,
  sample: string,
  problem: string,
  read: (text: string) => Buffer | undefined,
) {
  return defineOp(name, () => ({
    summary,
    example: `text = ${name} "${sample}"`,
    params: { text: "text" },
    result: "text",
    raises: ["bad_value"],
    decodes: true,
    evaluate({ text }) {
      const bytes = read(text);
      if (!bytes) throw badValue(name, text, problem);
      return decodeBytes(bytes);
    },
  }));
}

export const base64Encode = defineOp("base64_encode", () => ({
  summary: "Encode as standard base64, padded and never wrapped.",
  example: `token = base64_encode "ada:pass"`,
  params: { text: "text" },
  result: "text",
  encodes: true,
  evaluate: ({ text }) => encodeText(text).toString("base64"),
  model: ({ text }, context) => encoded(text, "word", context),
}));

export const base64Decode = decoder(
  "base64_decode",
  "Decode standard, padded base64. Line ends are skipped.",
  "aGVsbG8=",
  "is not padded base64",
  (text) => {
    const joined = text.replaceAll(/[\r\n]/g, "");
    return joined.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(joined.replace(/==?$/, ""))
      ? Buffer.from(joined, "base64")
      : undefined;
  },
);

export const hexEncode = defineOp("hex_encode", () => ({
  summary: "Encode as lower-case hex.",
  example: `digits = hex_encode "hello"`,
  params: { text: "text" },
  result: "text",
  encodes: true,
  evaluate: ({ text }) => encodeText(text).toString("hex"),
  model: ({ text }, context) => encoded(text, "name", context),
}));

export const hexDecode = decoder(
  "hex_decode",
  "Decode hex in either case.",
  "68656C6C6F",
  "is not pairs of hex digits",
  (text) => (text.length % 2 === 0 && !/[^\da-f]/i.test(text) ? Buffer.from(text, "hex") : undefined),
);

export const urlEncode = defineOp("url_encode", () => ({
  summary: "Encode for a URL's query: a space is `+`, and all but `A-Z a-z 0-9 - _ . ~` is `%XX`.",
  example: `query = url_encode "a b&c"`,
  params: { text: "text" },
  result: "text",
  evaluate: ({ text }) => escapeQuery(text),
  model: ({ text }, context) =>
    isLoose(text)
      ? encoded(text, "word", context)
      : mapHoles(mapLiterals(text, escapeQuery), (hole) => encoded(new Pattern([hole]), "word", context)),
}));

export const urlDecode = decoder(
  "url_decode",
  "Decode a URL's query text: `+` is a space and `%XX` a byte.",
  "a+b%26c",
  "has a broken % escape",
  (text) => {
    if (/%(?![\da-f]{2})/i.test(text)) return undefined;
    const unescape = (escape: string): string =>
      escape === "+" ? " " : String.fromCharCode(Number.parseInt(escape.slice(1), 16));
    return Buffer.from(
      encodeText(text)
        .toString("latin1")
        .replaceAll(/\+|%../g, unescape),
      "latin1",
    );
  },
);
