/** Offsets into one statement's text, so that equal lines can share their tokens. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Slot extends Range {
  readonly name: string;
}

/** Text that stands outside quotes. */
export interface Bare {
  readonly bare: string;
  readonly start: number;
}

export type Piece = string | Slot | Bare;

export function isBare(piece: Piece): piece is Bare {
  return typeof piece === "object" && "bare" in piece;
}

/** One word of a statement. */
export interface Token extends Range {
  /** Text, with quotes and escapes resolved, and placeholders. No two texts are neighbours, and none is empty. */
  readonly parts: readonly (string | Slot)[];
  /** Its text, if it holds no placeholder. */
  readonly text: string | undefined;
  /** Its text, if it also has no quote or escape. Only such a word can be a keyword, operator, number or name. */
  readonly bare: string | undefined;
  /** The bare text that it starts with. */
  readonly lead: string;
  readonly quoted: boolean;
  /** Its parts with the bare text told from the rest, where it has both and the bare text holds a sign. */
  readonly pieces?: readonly Piece[];
}

const SIGN = /[*$<>|&]/;

export function piecesOf({ pieces, bare, lead, start, parts }: Token): readonly Piece[] {
  if (pieces || lead === "") return pieces ?? parts;
  const [first] = parts;
  const afterIt = bare === undefined && typeof first === "string" ? first.slice(lead.length) : "";
  return [{ bare: lead, start }, ...(afterIt === "" ? [] : [afterIt]), ...parts.slice(1)];
}

/** Joins neighbouring bare pieces, because the grammar gives a `$` and the name after it as two. */
function withBareJoined(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (last && isBare(last) && isBare(piece)) joined[joined.length - 1] = { ...last, bare: last.bare + piece.bare };
    else joined.push(piece);
  }
  return joined;
}

/** A token made of these parts, tidied. `plain` says that nothing but `lead` is in it. */
export function makeToken(
  { start, end }: Range,
  pieces: readonly Piece[],
  form: { readonly lead: string; readonly plain: boolean; readonly quoted: boolean },
): Token {
  const parts: (string | Slot)[] = [];
  let text = "";
  pieces.forEach((piece) => {
    if (typeof piece === "string") text += piece;
    else if (isBare(piece)) text += piece.bare;
    else {
      if (text !== "") parts.push(text);
      parts.push(piece);
      text = "";
    }
  });
  const literal = parts.length === 0;
  if (text !== "") parts.push(text);
  const { lead, quoted } = form;
  const token = {
    start,
    end,
    parts,
    text: literal ? text : undefined,
    bare: form.plain ? text : undefined,
    lead,
    quoted,
  };
  const hasSign = !form.plain && pieces.some((piece) => isBare(piece) && SIGN.test(piece.bare));
  return hasSign ? { ...token, pieces: withBareJoined(pieces) } : token;
}

export function bareToken(text: string, start: number, end = start + text.length): Token {
  return { start, end, parts: [text], text, bare: text, lead: text, quoted: false };
}

/** The words as blanks alone divide them: `n`, `>` and `3` become `n>3` again where they touch. */
export function joinTouching(tokens: readonly Token[]): Token[] {
  const words: Token[] = [];
  for (const token of tokens) {
    const last = words.at(-1);
    if (last?.end !== token.start) words.push(token);
    else {
      words[words.length - 1] = makeToken(
        { start: last.start, end: token.end },
        [...piecesOf(last), ...piecesOf(token)],
        {
          lead: last.bare === undefined ? last.lead : last.bare + token.lead,
          plain: last.bare !== undefined && token.bare !== undefined,
          quoted: last.quoted || token.quoted,
        },
      );
    }
  }
  return words;
}

/** What follows the first `length` characters of a token's lead: the value of `key=value`. */
export function afterLead(token: Token, length: number): Token {
  const parts = [{ bare: token.lead.slice(length), start: token.start + length }, ...piecesOf(token).slice(1)];
  const form = { lead: token.lead.slice(length), plain: token.bare !== undefined, quoted: token.quoted };
  return makeToken({ start: token.start + length, end: token.end }, parts, form);
}
