// Seeded mutations of source text. They keep most of a file, so that many mutants load and reach the analyzer.
import { AUTO_BOUND, FORMS, OPS } from "../../language/mod.ts";

export interface Random {
  /** A whole number below `bound`. */
  below(bound: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** A generator that depends on the two numbers alone, so that any one input can be made again. */
export function createRandom(seed: number, index: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b9) ^ Math.imul(index + 1, 0x85ebca6b);
  const below = (bound: number) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % Math.max(bound, 1);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

const MARKS = [
  ..."\"'`\\$#{}()[]<>|&;=!*?~%/.-,: \t\n\r\0\u001b\u202e\uffffé😀",
  "${",
  "$(",
  "$((",
  "<<E\n",
  "&&",
  "||",
  "\\\n",
  "==",
  "../",
  "2>&1",
];
const VALUES = [
  ...[
    '""',
    "0",
    "-1",
    "1.10",
    "1e9",
    "99999999999999999999",
    "true",
    "/",
    ".",
    "..",
    "*",
    "~",
    "-",
    "--",
    "-x=",
    "%s%d",
    '"(a*)*"',
    '"["',
  ],
  ...[
    "__proto__",
    "constructor",
    "toString",
    "${proxy_args}",
    "${HOME}",
    "${SECRET_TOKEN}",
    "${err.kind}",
    "${}",
    "err.code",
  ],
  ...[
    "https://a.example/x",
    "http://[::1]:0/",
    "https://${target}/",
    "'{\"a\":[1,null]}'",
    "no_write",
    "0ms",
    "A=1",
    "exec",
    "not",
    "end",
  ],
  ...[...AUTO_BOUND.keys()].map((name) => `\${${name}}`),
];
const PROGRAMS = "curl wget sudo env xargs sh bash python3 node docker git tar tee dd rm cp ssh find".split(" ");
const LEADS = [...PROGRAMS, ...PROGRAMS, ...Object.values(FORMS).flatMap((forms) => [...forms.keys()])];
const BLOCKS = [
  ["if ${HOME}"],
  ["if not exists x", "else"],
  ["for_each ${PATH} item"],
  ["try", "rescue"],
  ["try", "finally"],
  ["parallel"],
  ["retry 2"],
  ["timeout 1s"],
  ["with_cwd ${item}"],
  ['with_env "A=${HOME}"'],
  ["sandbox no_write,no_network"],
  ["cache key"],
  ["os windows"],
];

/** What a mutation can draw on. */
export interface Material {
  /** Lines of the corpus, by their indentation. */
  readonly lines: ReadonlyMap<number, readonly string[]>;
  readonly words: readonly string[];
}

const indentOf = (line: string) => line.length - line.trimStart().length;

export function gatherMaterial(texts: readonly string[]): Material {
  const all = [...new Set(texts.flatMap((text) => text.split("\n")))];
  const lines = new Map<number, string[]>();
  for (const line of all) lines.set(indentOf(line), [...(lines.get(indentOf(line)) ?? []), line]);
  return { lines, words: [...new Set(all.flatMap((line) => line.match(/"[^"]*"|\S+/g) ?? []))] };
}

/** Inserts, removes or repeats a few characters, or cuts the text short. */
export function mutateCharacters(text: string, random: Random): string {
  const at = random.below(text.length + 1);
  const [head, tail] = [text.slice(0, at), text.slice(at)];
  const length = 1 + random.below(8);
  return random.pick([
    () => head + random.pick(MARKS) + tail,
    () => head + random.pick(MARKS) + tail.slice(1),
    () => head + random.pick(MARKS).repeat(random.below(300)) + tail,
    () => head + tail.slice(length),
    () => head + tail.slice(0, length).repeat(1 + random.below(60)) + tail,
    () => head,
  ])();
}

function mutateLines(text: string, random: Random, material: Material): string {
  const lines = text.split("\n");
  const deep = lines.flatMap((line, index) => (indentOf(line) >= 8 && line.trim() !== "end" ? index : []));
  const at = deep.length > 0 && random.below(8) > 0 ? random.pick(deep) : random.below(lines.length);
  const line = lines[at];
  const ownWords = text.match(/[A-Za-z_]\w*/g) ?? ["x"];
  const word = () =>
    random.pick([
      random.pick(VALUES),
      random.pick(material.words),
      random.pick(ownWords),
      `"\${${random.pick(ownWords)}}"`,
    ]);
  const call = () => {
    const op = random.pick(OPS);
    const [lead, count] = random.below(4) > 0 ? [op.name, op.params.length] : [random.pick(LEADS), random.below(4)];
    return [lead, ...Array.from({ length: count }, word)].join(" ");
  };
  const words = line.match(/"[^"]*"|\S+/g) ?? [];
  const [opener, arm] = random.pick(BLOCKS);
  const replacement = random.pick([
    () => [],
    () => [line, random.pick(lines)],
    () => [random.pick(material.lines.get(indentOf(line)) ?? lines), line],
    () => [random.pick(material.lines.get(8) ?? lines), line],
    () => [words.toSpliced(1 + random.below(words.length), random.below(2), word()).join(" ")],
    () => [words.toSpliced(random.below(words.length), 1, word()).join(" ")],
    () => [call(), line],
    () => [random.pick(OPS).example, line],
    () => [`if ${random.pick([call(), `${word()} ${random.pick(["==", "<", ">="])} ${word()}`])}`, line, "end"],
    () => [`${random.pick(ownWords)} = ${call()}`, line],
    () => [opener, line, ...(arm ? [arm, call()] : []), "end"],
    () => [mutateCharacters(line, random)],
  ])();
  return lines.toSpliced(at, 1, ...replacement).join("\n");
}

export function mutate(text: string, random: Random, material: Material): string {
  let mutant = text;
  for (let rounds = 1 + random.below(4); rounds > 0; rounds--) {
    mutant = random.below(10) === 0 ? mutateCharacters(mutant, random) : mutateLines(mutant, random, material);
  }
  return mutant;
}
