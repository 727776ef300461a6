import { concat, holesOf, show, type Span } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { flow, plain } from "./_traces.ts";
import { firstDecoded, holesInCode, marksOf } from "./_uncontrolled.ts";
import type { Hit, Rule } from "./rule.ts";

const NOT_PLAIN_ASCII = /[^\t\n -~]/;
const JOINER = /[\u200c-\u200f\u061c]|\ufe0e|\ufe0f/;
/** Emoji, and scripts other than Latin, need joiners, variation selectors and direction marks. */
const takesJoiner = (before: string): boolean =>
  /(?:[^\p{ASCII}\p{Script=Latin}\p{Default_Ignorable_Code_Point}]\ufe0f?)$/u.test(before);
const KEYCAP = "\ufe0f\u20e3";

function* hiddenCharacters(file: Span["file"]): Iterable<Hit & { readonly span: Span }> {
  // Most files are spared the loading of Unicode's tables.
  if (!NOT_PLAIN_ASCII.test(file.text)) return;
  const hidden = /[\p{Default_Ignorable_Code_Point}\u2028\u2029\0-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)/gu;
  let lineEnd = -1;
  for (const { 0: character, index } of file.text.matchAll(hidden)) {
    if (index < lineEnd || file.text.startsWith(KEYCAP, index)) continue;
    if (JOINER.test(character) && takesJoiner(file.text.slice(Math.max(0, index - 3), index))) continue;
    // A colour code hides nothing.
    if (/^\x1b\[[\d;]*m/.test(file.text.slice(index, index + 24))) continue;
    lineEnd = file.text.indexOf("\n", index) >>> 0;
    const code = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
    yield {
      span: { file, start: index, end: index + character.length },
      message: `the invisible character ${code} makes this line read differently from how it runs`,
      subject: code,
      fix: "remove the character",
    };
  }
}

const DECODE = 'text = base64_decode "ZWNobyBoZWxsbw=="';

export const obfuscation: Rule = {
  id: "obfuscation",
  severity: "high",
  summary: "Decoded text is run or contacted, or invisible characters hide source.",
  explanation:
    "A reviewer cannot approve what they cannot read. This covers text that comes out of a decoder (base64, hex, " +
    "character codes, `rev`, PowerShell's `-EncodedCommand`) and then becomes code, a program's name or a host; and " +
    "bidirectional, zero-width and control characters anywhere in the source. Decoding data is no finding, nor are " +
    "the joiners inside emoji and non-Latin words.",
  fix: "write the command or the address in plain text",
  flagged: example(`${DECODE}\nshell "\${text}"`),
  safe: example(`${DECODE}\nprint "\${text}"`),
  judgeFact: {
    gap: ({ why, isDisguised }) => (isDisguised ? plain(why, "save the file with LF line ends and no BOM") : undefined),
    start: (fact) => flow(firstDecoded(fact.argv[0] ?? ""), "is decoded and started as a program"),
    effect({ effect, span }) {
      if (effect.kind !== "connect") return undefined;
      const { url = "", host = "" } = effect;
      // Where the address stands in plain text, only its query was decoded, and that is data.
      const [address = ""] = show(url).split("?");
      const mark = [...marksOf(host), ...marksOf(url)].find(({ decoded }) => decoded);
      const isHidden = mark !== undefined && !span.file.text.includes(`${address}?`);
      return flow(isHidden ? mark : firstDecoded(concat(...holesOf(host))), "is decoded and contacted");
    },
    code(fact) {
      const origins = [...marksOf(fact.code), ...holesInCode(fact).flatMap((hole) => hole.origins)];
      return flow(
        origins.find(({ decoded, verified }) => decoded && !verified),
        `is decoded and run by ${fact.runner}`,
      );
    },
  },
  judgeText: hiddenCharacters,
};
