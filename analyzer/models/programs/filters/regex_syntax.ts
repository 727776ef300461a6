// Translates POSIX regular expressions to RE2's syntax, and gives up on whatever POSIX leaves undefined.
import type { Accepts, EditLog, Run } from "../../../domain/edit_log.ts";
import { classMembers, rangeMembers } from "./character_classes.ts";
import { giveUp } from "./filter.ts";

export interface Dialect {
  readonly extended: boolean;
  /** Allows `\+`, `\?`, `\|`, `\s` and `\w`, which every grep has and BSD's sed lacks. */
  readonly grepEscapes?: boolean;
  /** Which of `\b`, `\d` and `\t` it has too, by their letters. */
  readonly furtherEscapes?: string | undefined;
  /** Is told of each search. */
  readonly log?: EditLog | undefined;
}

export interface Translation {
  readonly source: string;
  /** The same language with every preference reversed: the shortest repeat and the last alternative come first. */
  readonly reversed: string;
  readonly canBeEmpty: boolean;
}

const MAX_REPEAT = 255;
const GREP_CLASSES = new Map([
  ["s", "[\\t-\\r ]"],
  ["S", "[^\\t-\\r ]"],
  ["w", "\\w"],
  ["W", "\\W"],
]);

function quote(character: string): string {
  return /\w/.test(character) ? character : `\\x{${character.codePointAt(0)?.toString(16)}}`;
}

function atom(source: string, canBeEmpty = false): Translation {
  return { source, reversed: source, canBeEmpty };
}

/** JavaScript reads the translation of one character as RE2 does, but for how it spells a code. */
function testOf(source: string, ignoreCase: boolean): Accepts {
  const regex = new RegExp(source.replaceAll("\\x{", "\\u{"), ignoreCase ? "isu" : "su");
  return (character) => regex.test(character);
}

export class RegexSyntax {
  readonly translation: Translation;
  groupCount = 0;
  /** Has an alternative or a repeated group. Without one, greedy matching gives the groups that POSIX asks for. */
  hasChoice = false;
  /** Has a group inside a repeated group. Libraries differ on what it keeps from earlier rounds. */
  hasRepeatedInnerGroup = false;
  /** Has `.`, a class, a range or a negated set, whose members beyond ASCII depend on the locale. */
  dependsOnLocale = false;

  #rest: string;
  readonly #dialect: Dialect;
  /** The translations of the single characters, in runs. They are kept only for a log. */
  readonly #runs: string[][] | undefined;

  constructor(pattern: string, dialect: Dialect) {
    this.#rest = pattern;
    this.#dialect = dialect;
    this.#runs = dialect.log && [];
    this.translation = this.#alternatives();
    if (this.#rest !== "") giveUp();
  }

  runs(ignoreCase = false): Run[] {
    return (this.#runs ?? []).map((run) => run.map((source) => testOf(source, ignoreCase)));
  }

  #hasEscape(letter: string): boolean {
    return this.#dialect.furtherEscapes?.includes(letter) === true;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.#rest);
    if (match) this.#rest = this.#rest.slice(match[0].length);
    return match;
  }

  /** How this dialect spells an operator, if it comes next. */
  #peekOperator(operator: string): string | undefined {
    const { extended, grepEscapes } = this.#dialect;
    const spelling = extended ? operator : `\\${operator}`;
    if (!this.#rest.startsWith(spelling)) return undefined;
    return extended || grepEscapes || "(){}".includes(operator) ? spelling : giveUp();
  }

  #takeOperator(operator: string): boolean {
    const spelling = this.#peekOperator(operator);
    if (spelling) this.#rest = this.#rest.slice(spelling.length);
    return spelling !== undefined;
  }

  #atBranchEnd(): boolean {
    return this.#rest === "" || (this.#peekOperator("|") ?? this.#peekOperator(")")) !== undefined;
  }

  #alternatives(): Translation {
    const branches = [this.#branch()];
    while (this.#takeOperator("|")) branches.push(this.#branch());
    if (branches.length > 1) this.hasChoice = true;
    return {
      source: branches.map(({ source }) => source).join("|"),
      reversed: branches
        .map(({ reversed }) => reversed)
        .reverse()
        .join("|"),
      canBeEmpty: branches.some(({ canBeEmpty }) => canBeEmpty),
    };
  }

  #branch(): Translation {
    const pieces: Translation[] = [];
    this.#runs?.push([]);
    while (!this.#atBranchEnd()) pieces.push(this.#anchor(pieces.length === 0) ?? this.#piece());
    if (pieces.length === 0) giveUp();
    return {
      source: pieces.map(({ source }) => source).join(""),
      reversed: pieces.map(({ reversed }) => reversed).join(""),
      canBeEmpty: pieces.every(({ canBeEmpty }) => canBeEmpty),
    };
  }

  /** Inside a branch, `^` and `$` are plain characters to a basic expression, and never match in an extended one. */
  #anchor(isFirst: boolean): Translation | undefined {
    if (this.#hasEscape("b") && this.#take(/^\\b/)) return atom("\\b", true);
    const sign = this.#take(/^[$^]/)?.[0];
    if (sign === undefined) return undefined;
    if (sign === "^" ? isFirst : this.#atBranchEnd()) return atom(sign, true);
    this.#runs?.at(-1)?.push(quote(sign));
    return this.#dialect.extended ? giveUp() : atom(quote(sign));
  }

  #piece(): Translation {
    const groupsBefore = this.groupCount;
    const body = this.#atom();
    const bounds = this.#repeat();
    if (this.groupCount > groupsBefore) this.#runs?.push([]);
    else if (bounds) this.#runs?.push([body.source], []);
    else this.#runs?.at(-1)?.push(body.source);
    if (!bounds) return body;
    const [least, most] = bounds;
    if (body.canBeEmpty || least > most || most === 0) giveUp();
    if (this.groupCount > groupsBefore) this.hasChoice = true;
    if (this.groupCount > groupsBefore + 1 && most > 1) this.hasRepeatedInnerGroup = true;
    const count = `{${least},${most === Infinity ? "" : most}}`;
    return { source: body.source + count, reversed: `${body.reversed}${count}?`, canBeEmpty: least === 0 };
  }

  #repeat(): readonly [least: number, most: number] | undefined {
    if (this.#take(/^\*/)) return [0, Infinity];
    if (this.#takeOperator("+")) return [1, Infinity];
    if (this.#takeOperator("?")) return [0, 1];
    if (!this.#takeOperator("{")) return undefined;
    const [, least = "", most = least] = this.#take(/^(\d+)(?:,(\d*))?/) ?? giveUp();
    if (!this.#takeOperator("}") || Math.max(Number(least), Number(most)) > MAX_REPEAT) giveUp();
    return [Number(least), most === "" ? Infinity : Number(most)];
  }

  #atom(): Translation {
    if (this.#takeOperator("(")) {
      this.groupCount += 1;
      const { source, reversed, canBeEmpty } = this.#alternatives();
      if (!this.#takeOperator(")")) giveUp();
      return { source: `(${source})`, reversed: `(${reversed})`, canBeEmpty };
    }
    const [character] = this.#take(/^./su) ?? giveUp();
    if (character === "[") return atom(this.#bracket());
    if (character === "\\") return atom(this.#escape());
    if ((this.#dialect.extended ? "*+?{" : "*").includes(character)) giveUp();
    if (character !== ".") return atom(quote(character));
    this.dependsOnLocale = true;
    return atom(".");
  }

  #escape(): string {
    const [character] = this.#take(/^[ -~]/) ?? giveUp();
    if (character !== "b" && this.#hasEscape(character)) return `\\${character}`;
    const members = this.#dialect.grepEscapes ? GREP_CLASSES.get(character) : undefined;
    if (members) this.dependsOnLocale = true;
    // Back-references and the libraries' own extensions are spelt with these.
    const isSpecial = /[\w<>`']/.test(character) || (!this.#dialect.extended && "{}+?".includes(character));
    return members ?? (isSpecial ? giveUp() : quote(character));
  }

  #bracket(): string {
    // GNU tools refuse `[:space:]` without its outer brackets.
    if (/^\^?:[^\]]*:\]/.test(this.#rest)) giveUp();
    const negation = this.#take(/^\^/) ? "^" : "";
    if (negation) this.dependsOnLocale = true;
    const members: string[] = [];
    while (members.length === 0 || !this.#take(/^\]/)) {
      const [, name, first, last] = this.#take(/^(?:\[:(\w+):\]|([^\]])-([^\]]))/) ?? [];
      if (name ?? first) {
        this.dependsOnLocale = true;
        members.push(...(name ? classMembers(name) : rangeMembers(first ?? "", last ?? "")));
        continue;
      }
      if (this.#hasEscape("t") && this.#take(/^\\t(?!-[^\]])/)) {
        members.push("\t");
        continue;
      }
      // Collating elements, `\n` and `\t`, and a `-` that is neither first nor last are read in several ways.
      if (/^(\[[.=:]|\\\w|\]-[^\]])/.test(this.#rest) || (members.length > 0 && /^-[^\]]/.test(this.#rest))) giveUp();
      members.push((this.#take(/^./su) ?? giveUp())[0]);
    }
    return `[${negation}${members.map(quote).join("")}]`;
  }
}
