import { giveUp } from "./filter.ts";

const CLASSES = new Map([
  ["alnum", /[0-9A-Za-z]/],
  ["alpha", /[A-Za-z]/],
  ["blank", /[ \t]/],
  ["cntrl", /[^ -~]/],
  ["digit", /[0-9]/],
  ["graph", /[!-~]/],
  ["lower", /[a-z]/],
  ["print", /[ -~]/],
  ["punct", /[!-/:-@[-`{-~]/],
  ["space", /[ \t-\r]/],
  ["upper", /[A-Z]/],
  ["xdigit", /[0-9A-Fa-f]/],
]);

export const ASCII_CHARACTERS = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));

/** The ASCII members of `[:name:]`, in order. */
export function classMembers(name: string): string[] {
  const pattern = CLASSES.get(name) ?? giveUp();
  return ASCII_CHARACTERS.filter((character) => pattern.test(character));
}

/** The members of `first-last`. Only a range of digits, or of letters in one case, means the same in every locale. */
export function rangeMembers(first: string, last: string): string[] {
  if (first > last || !/^(\d\d|[a-z]{2}|[A-Z]{2})$/.test(first + last)) giveUp();
  return ASCII_CHARACTERS.slice(first.charCodeAt(0), last.charCodeAt(0) + 1);
}
