// The one expander of words, with entry points for fields, for a single text and for a pattern.
import {
  concat,
  concatAll,
  holesOf,
  known,
  mapHoles,
  type ShellPart,
  type ShellWord,
  show,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { isSpread } from "../domain/word_lists.ts";
import { hostFact } from "../host/host_facts.ts";
import { spellsByCodes } from "../models/programs/escapes.ts";
import { derive, markDecoded } from "../solver/holes.ts";
import { BREADTH_OF_LONG_WORD, MAX_EXPANSIONS } from "../solver/limits.ts";
import { calculate } from "./arithmetic.ts";
import { expandBraces, isBraces } from "./braces.ts";
import type { Command } from "./command.ts";
import { maySplit, type ShellPattern } from "./comparisons.ts";
import { BREAK, type Field, type Segment, separatorsOf, splitFields, USUAL_SEPARATORS, withColumns } from "./fields.ts";
import { escapeGlob, parseGlob } from "../domain/globs.ts";
import { expandParameter } from "./parameters.ts";
import { substitute } from "./substitutions.ts";
import { limited, readVariable } from "./variables.ts";

/** On Windows the script is cmd.exe's, where a backslash is no escape. */
const WINDOWS_PATH = /^(?:[A-Za-z]:|%\w+%|HK[A-Z_]+|\.(?=.*\.(?:exe|bat|cmd|ps1)$))\\[^\ue000-\uffff]*$/;

function homeOf(command: Command, user: string): Text {
  if (user === "") return readVariable(command, "HOME").value ?? hostFact(command.current, "home_dir");
  if (user === "+" || user === "-") return readVariable(command, user === "+" ? "PWD" : "OLDPWD").value ?? "";
  return user === "root" ? "/root" : `/home/${user}`;
}

function segmentsOfPattern(command: Command, part: ShellPart & { kind: "pattern" }): Segment[] {
  const hasExpansions = /[$`"'\ue000-\uffff]/.test(part.text);
  if (!hasExpansions) return [{ kind: isBraces(part) ? "plain" : "glob", text: part.text }];
  const [open = "", close = ""] = [/^.?[[({]/.exec(part.text)?.[0], part.text.at(-1)];
  const text = concat(open, expandText(command, part.inner), close);
  return [{ kind: isBraces(part) ? "plain" : "expanded", text }];
}

/** A checksum line that stands in code without quotes, as in `eval "set -- $sum"`, is one word for each column. */
function segmentsOfChecksum(checksum: Text): Segment[] {
  const columns = withColumns(checksum, USUAL_SEPARATORS);
  if (maySplit(columns)) return [{ kind: "code", text: columns }];
  return splitText(columns, /\s+/)
    .flatMap((text): Segment[] => [BREAK, { kind: "plain", text }])
    .slice(1);
}

function segmentsOfPart(command: Command, part: ShellPart, isOperand: boolean): Segment[] {
  switch (part.kind) {
    case "literal":
      // In an operand such as that of `${a:-b c}`, separators split.
      return [{ kind: isOperand && !part.quoted && /\W/.test(part.text) ? "expanded" : "plain", text: part.text }];
    case "hole": {
      if (part.quoting === "none" && part.hole.digestOf) return segmentsOfChecksum(concat(part.hole));
      if (part.quoting === "none" && maySplit(concat(part.hole))) return [{ kind: "code", text: concat(part.hole) }];
      // The shell takes the quotes off, so what it passes on is unprotected again.
      const isUnquoted = part.quoting === "sealed" && part.hole.quotes !== undefined;
      return [
        { kind: "plain", text: concat(isUnquoted ? { ...part.hole, quotes: undefined, alphabet: "any" } : part.hole) },
      ];
    }
    case "variable":
      return expandParameter(command, part);
    case "substitution": {
      const isPath = part.form === "input" || part.form === "output";
      return [{ kind: part.quoted || isPath ? "plain" : "expanded", text: substitute(command, part) }];
    }
    case "arithmetic":
      return [{ kind: "plain", text: calculate(command, expandText(command, part.parts)) }];
    case "tilde":
      return [{ kind: "plain", text: homeOf(command, part.user) }];
    case "pattern":
      return segmentsOfPattern(command, part);
  }
}

export function segmentsOf(command: Command, parts: readonly ShellPart[], isOperand = false): Segment[] {
  const { current } = command;
  const { readsPart } = current;
  current.readsPart ||=
    parts.length > 1 && (!current.isTest || parts.filter(({ kind }) => kind !== "literal").length > 1);
  if (parts.length > MAX_EXPANSIONS && parts.filter(({ kind }) => kind !== "literal").length > MAX_EXPANSIONS)
    current.maxBreadth = Math.min(current.maxBreadth, BREADTH_OF_LONG_WORD);
  const segments: Segment[] = [];
  for (const part of parts) for (const segment of segmentsOfPart(command, part, isOperand)) segments.push(segment);
  current.readsPart = readsPart;
  return segments;
}

export function textOfSegments(segments: readonly Segment[], joiner: Text = " "): Text {
  const texts = segments.map(({ kind, text }) => (kind === "break" ? joiner : text));
  // A value that passes unchanged keeps its object, and so all that has been worked out about it.
  return texts.length === 1 ? (texts[0] ?? "") : concatAll(texts);
}

const isWithinOneWord = ({ kind, text }: Segment): boolean => kind !== "break" && !isSpread(text);
const isQuotedText = (segment: Segment): boolean => segment.kind === "plain" && isWithinOneWord(segment);

/** Where nothing is split, `$*` is joined as in quotes. */
const asJoined = (part: ShellPart): ShellPart =>
  part.kind === "variable" && (part.name === "*" || part.index === "*") ? { ...part, quoted: true } : part;

/** The parts as one text, as in an assignment. */
export function expandText(command: Command, parts: readonly ShellPart[]): Text {
  const segments = segmentsOf(command, parts.map(asJoined));
  if (segments.every(isWithinOneWord)) return limited(command, textOfSegments(segments));
  // Inside a text, a spread word is no longer a list of its own. If it stands for no word, it takes a blank with it.
  const loose = segments.some(({ kind }) => kind === "break");
  const single = segments.map(({ kind, text }) => ({
    kind,
    text: isSpread(text) ? mapHoles(derive(command.current, [text]), (hole) => ({ ...hole, loose })) : text,
  }));
  return limited(command, textOfSegments(single, loose ? joinerOfWords(command) : " "));
}

/** Where `$@` gives one text, bash joins its words with a blank, and dash with the first character of `IFS`. */
function joinerOfWords(command: Command): Text {
  const first = command.shell.dialect === "bash" ? " " : separatorsOf(command)?.slice(0, 1);
  return first === " " || command.isBash() ? " " : (first ?? command.unknown("IFS"));
}

export function expandPattern(command: Command, parts: readonly ShellPart[]): ShellPattern {
  const segments = segmentsOf(command, parts);
  const isActive = ({ kind, text }: Segment): boolean =>
    kind === "glob" ||
    kind === "code" ||
    (kind === "expanded" && /[*?[\\(]/.test(show(text)) && (known(text) !== undefined || mayHoldWildcards(text)));
  if (!segments.some(isActive)) return { text: textOfSegments(segments) };
  const sources = segments.map((segment) => {
    const text = segment.kind === "break" ? " " : known(segment.text);
    return text === undefined || isActive(segment) ? text : escapeGlob(text);
  });
  const glob = sources.includes(undefined) ? undefined : parseGlob(sources.join(""));
  return glob && { glob };
}

/** A checksum that is written without quotes is still meant as text. */
function mayHoldWildcards(text: Text): boolean {
  return (
    !holesOf(text).every(({ alphabet, digestOf }) => digestOf ?? alphabet !== "any") ||
    /[*?[]/.test(show(text).replaceAll("*", ""))
  );
}

/** `$'\x63\x75…'` hides its letters. */
function withDisguise({ current }: Command, source: string, text: Text): Text {
  return source.includes("$'") && spellsByCodes(source) ? concat(markDecoded(current, ""), text) : text;
}

const sourceOf = ({ shell }: Command, { start, end }: ShellWord): string => shell.code.script.source.slice(start, end);

export function expandWord(command: Command, word: ShellWord): Text {
  const source = sourceOf(command, word);
  return WINDOWS_PATH.test(source)
    ? source.replaceAll("\\", "/")
    : withDisguise(command, source, expandText(command, word.parts));
}

function fieldsOf(command: Command, parts: readonly ShellPart[]): Field[] {
  const segments = segmentsOf(command, parts);
  const isOneField = segments.length > 0 && segments.every(isQuotedText);
  return isOneField ? [{ text: textOfSegments(segments) }] : splitFields(command, segments);
}

function fieldsOfBraces(command: Command, word: ShellWord): Field[] {
  const words = expandBraces(word.parts);
  if (words) return words.flatMap((parts) => fieldsOf(command, parts));
  const around = word.parts.map((part) =>
    isBraces(part) ? command.unknown("brace expansion") : expandText(command, [part]),
  );
  if (/[$`,]/.test(sourceOf(command, word))) command.current.emit({ kind: "gap", why: "braces give too many words" });
  return [{ text: concatAll(around), splits: true }];
}

/** The arguments that a word becomes. */
export function expandFields(command: Command, word: ShellWord): Field[] {
  const { parts, text } = word;
  const source = sourceOf(command, word);
  // Most words are plain text.
  if (typeof text === "string" && !source.includes("\\")) return [{ text }];
  if (word.assignment || WINDOWS_PATH.test(source)) return [{ text: expandWord(command, word) }];
  const fields = parts.some(isBraces) && command.isBash() ? fieldsOfBraces(command, word) : fieldsOf(command, parts);
  return source.includes("$'")
    ? fields.map((field) => ({ ...field, text: withDisguise(command, source, field.text) }))
    : fields;
}
