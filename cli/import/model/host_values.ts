// Values that several runners work out alike.
import { posix } from "node:path";
import { choice, equal, type Computed, FACTS, literal, opLike, sole, text, type Value } from "./value.ts";

/** A directory of the project, from that of the imported file, as an absolute path. */
export function projectDirectory(path: string): Value {
  const clean = posix.normalize(path).replace(/\/$/, "");
  return posix.isAbsolute(path) ? text(clean) : text(FACTS.scriptDir, clean === "." ? "" : `/${clean}`);
}

/** The fact, with each of perch's spellings replaced by the runner's. */
export function respelt(fact: Value, spellings: Readonly<Record<string, string>>): Value {
  return Object.entries(spellings).reduceRight((rest, [own, other]) => choice(equal(fact, own), other, rest), fact);
}

/** An op that only cuts or respells its first argument. */
export function reshaped(name: string, subject: Value, ...others: (string | Value)[]): Value {
  return opLike(subject, name, subject, ...others);
}

/** Replaces what a regular expression matches. */
export function rewritten(subject: Value, pattern: string | Value, replacement = ""): Value {
  return opLike(
    text(subject, replacement.replaceAll(/\$\{?\d\}?/g, "")),
    "regex_replace",
    pattern,
    subject,
    replacement,
  );
}

export function replaced(subject: Value, old: Value, replacement: Value): Value {
  const [whole, from, to] = [subject, old, replacement].map(literal);
  if (whole !== undefined && from && to !== undefined) return text(whole.split(from).join(to));
  return opLike(text(subject, replacement), "replace", subject, old, replacement);
}

const quotations = new WeakMap<Computed, Value>();

/** The value as one word of a script. A list gives one word for each item. */
export function shellWord(value: Value): Value {
  const plain = literal(value);
  if (plain !== undefined) return text(/^[\w@%+:,./-]+$/.test(plain) ? plain : `'${plain.replaceAll("'", "'\\''")}'`);
  const part = sole(value);
  if (part?.kind === "fact" && /^(?:os|arch)$/.test(part.name)) return value;
  // The same variable gets the same part, so that it is bound once.
  const quoted = (part && quotations.get(part)) ?? opLike("'", "shell_quote", value);
  if (part) quotations.set(part, quoted);
  return quoted;
}
