// Backslash escapes, as `echo` and `printf` read them.

const CHARACTER_CODE = /\\x([\da-f]{2})|\\0?([0-7]{3})/gi;
const NAMED: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};
const ESCAPES = {
  echo: /\\(?:0[0-7]{0,3}|[1-7][0-7]{0,2}|x[\da-fA-F]{1,2}|[^])/g,
  printf: /\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}|[^])/g,
};

/** Whether text spells out ordinary letters by their codes, which has no use but to hide them. */
export function spellsByCodes(source: string): boolean {
  const isLetter = ([, hex, octal = ""]: RegExpMatchArray): boolean =>
    /\w/.test(String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8)));
  return source.includes("\\") && [...source.matchAll(CHARACTER_CODE)].filter(isLetter).length >= 2;
}

/** What bash prints. It is not exact where another shell prints something else, or where that is no text. */
export function decodeEscapes(source: string, style: "echo" | "printf"): { text: string; isExact: boolean } {
  let isExact = true;
  const text = source.replaceAll(ESCAPES[style], (escape) => {
    const body = escape.slice(1);
    const code = /^x./.test(body)
      ? Number.parseInt(body.slice(1), 16)
      : /^[0-7]/.test(body)
        ? Number.parseInt(body, 8)
        : undefined;
    const differs = /^[xeEcuU"'?]/.test(body) || (style === "echo" && /^[1-7]/.test(body));
    if (differs || (code ?? 0) > 0x7f) isExact = false;
    if (code !== undefined) return String.fromCodePoint(code);
    return NAMED[body] ?? (/^[eE]$/.test(body) ? "\x1b" : escape);
  });
  return { text, isExact };
}

/** What a conversion of `printf` keeps of a text, padding aside. Nothing is known of one that is not for text. */
export function printedPart(conversion: string, text: string): string | undefined {
  const found = /^%-?\d*(?:\.(\d*))?[sb]$/.exec(conversion);
  return found ? text.slice(0, found[1] === undefined ? undefined : Number(found[1])) : undefined;
}
