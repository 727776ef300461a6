import { EditLog, type Run } from "../../../domain/edit_log.ts";
import { KEPT_REGEXES, MAX_REGEX_LENGTH, MAX_REGEX_STEPS } from "../../../solver/limits.ts";
import { RE2JS, RE2JSSyntaxException } from "re2js";
import { ascii, attempt, bounded, giveUp, isAscii } from "./filter.ts";
import { type Dialect, RegexSyntax } from "./regex_syntax.ts";

export interface RegexOptions extends Dialect {
  readonly ignoreCase?: boolean;
}

export interface RegexMatch {
  readonly start: number;
  readonly end: number;
}

const compiled = new Map<string, RE2JS>();

function compile(source: string): RE2JS {
  let regex = compiled.get(source);
  if (regex) return regex;
  try {
    regex = RE2JS.compile(source, RE2JS.LONGEST_MATCH | RE2JS.DOTALL);
  } catch (error) {
    // RE2 refuses nested counts whose product is large.
    if (error instanceof RE2JSSyntaxException) giveUp();
    throw error;
  }
  if (compiled.size >= KEPT_REGEXES) compiled.clear();
  compiled.set(source, regex);
  return regex;
}

/** As much of Perl's syntax as an extended expression shares, with the common escapes. */
export const PERL: Dialect = { extended: true, grepEscapes: true, furtherEscapes: "bdt" };

/** What an expression in Perl's or RE2's syntax looks for, if it is modelled. */
export function runsOfPerlRegex(pattern: string): Run[] | undefined {
  // Whether a group captures, and whether a repeat is lazy, changes no character that is looked for.
  const plain = pattern
    .replace(/^\(\?i\)/, "")
    .replaceAll(
      /\\.|\[\^?\]?[^\]]*\]|(\()\?:|([*+])\?/g,
      (all, open?: string, repeat?: string) => open ?? repeat ?? all,
    );
  if (pattern.length > MAX_REGEX_LENGTH) return undefined;
  return attempt(() => new RegexSyntax(plain, { ...PERL, log: new EditLog() }).runs(pattern.startsWith("(?i)")));
}

/** The basic expression that matches just this text. */
export function quoteBasicRegex(text: string): string {
  return text.replaceAll(/[\\.[*^$]/g, "\\$&");
}

/** A POSIX regular expression, for the length of one call of a filter. It finds the leftmost, longest match. */
export class PosixRegex {
  readonly #syntax: RegexSyntax;
  readonly #flags: string;
  /** Most patterns in scripts are plain words, which need not pay for loading RE2. */
  readonly #plainText: string | undefined;
  readonly #noteSearch: ((text: string) => void) | undefined;
  #steps = 0;

  constructor(pattern: string, options: RegexOptions) {
    if (pattern.length > MAX_REGEX_LENGTH) giveUp();
    // Libraries differ on whether `[[:upper:]]` then matches a small letter.
    if (options.ignoreCase && /\[:(upper|lower):/.test(pattern)) giveUp();
    this.#syntax = new RegexSyntax(options.ignoreCase ? ascii(pattern) : pattern, options);
    this.#flags = options.ignoreCase ? "(?i)" : "";
    // In the C locale a repeat or a set would apply to single bytes of a wider character.
    const isPlain = !/[\\.[*^$+?{(|]/.test(pattern);
    if (!isPlain && /[^\0-\x7f]\\?[*+?{]|\[.*[^\0-\x7f]/s.test(pattern)) giveUp();
    this.#plainText = isPlain && !options.ignoreCase ? pattern : undefined;
    const { log } = options;
    const runs = log && this.#syntax.runs(options.ignoreCase);
    this.#noteSearch = runs && ((text) => log.seeks(text, runs));
  }

  /** Whether Perl, which takes the first match that it finds, may take another than the longest. */
  get hasChoice(): boolean {
    return this.#syntax.hasChoice;
  }

  get groupCount(): number {
    return this.#syntax.groupCount;
  }

  #search(source: string, text: string, from: number): ReturnType<RE2JS["matcher"]> | undefined {
    if (this.#syntax.dependsOnLocale || this.#flags) ascii(text);
    const regex = compile(this.#flags + source);
    this.#steps += (text.length - from + 1) * regex.programSize();
    if (this.#steps > MAX_REGEX_STEPS) giveUp();
    const matcher = regex.matcher(text);
    return matcher.find(from) ? matcher : undefined;
  }

  find(text: string, from = 0): RegexMatch | undefined {
    if (from === 0) this.#noteSearch?.(text);
    if (this.#plainText !== undefined) {
      const start = text.indexOf(this.#plainText, from);
      return start < 0 ? undefined : { start, end: start + this.#plainText.length };
    }
    const matcher = this.#search(this.#syntax.translation.source, text, from);
    return matcher && { start: matcher.start(), end: matcher.end() };
  }

  test(text: string): boolean {
    return this.find(text) !== undefined;
  }

  /** Every match in order, empty ones included. */
  *findAll(text: string): Generator<RegexMatch> {
    for (let from = 0; from <= text.length;) {
      const match = this.find(text, from);
      if (!match) return;
      yield match;
      if (match.end === match.start && !isAscii(text.charAt(match.end))) giveUp();
      from = Math.max(match.end, match.start + 1);
    }
  }

  /** Whether any match, be it the longest or not, has no letter, digit or `_` on either side. */
  hasWordMatch(text: string): boolean {
    this.#noteSearch?.(text);
    return this.#search(`(?:^|\\W)(?:${this.#syntax.translation.source})(?:\\W|$)`, text, 0) !== undefined;
  }

  /** The text of a match and of each group, which is empty if it took no part. */
  groups(text: string, { start, end }: RegexMatch): string[] {
    const { translation, groupCount, hasChoice, hasRepeatedInnerGroup } = this.#syntax;
    if (groupCount === 0) return [text.slice(start, end)];
    if (hasRepeatedInnerGroup) giveUp();
    const groupsBy = (source: string): string[] => {
      const matcher = this.#search(source, text, start);
      return Array.from({ length: groupCount + 1 }, (_, group) => matcher?.group(group) ?? "");
    };
    const groups = groupsBy(translation.source);
    // Libraries divide an ambiguous match among its groups in different ways.
    if (hasChoice && groupsBy(translation.reversed).some((group, at) => group !== groups[at])) giveUp();
    return groups;
  }
}

/**
 * The first match of a POSIX regular expression and its groups, as `[[ text =~ pattern ]]` leaves them.
 * The answer is `null` for no match, and `undefined` if the pattern is not modelled or systems would disagree.
 */
export function matchPosixRegex(
  pattern: string,
  text: string,
  options: RegexOptions,
): readonly string[] | null | undefined {
  return attempt(() => {
    const regex = new PosixRegex(pattern, options);
    const match = regex.find(bounded(text));
    return match ? regex.groups(text, match) : null;
  });
}
