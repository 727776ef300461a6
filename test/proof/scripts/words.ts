// The words and conditions of generated scripts. Any of them may hold any text, so none names a command or a file to change.
import type { Random } from "../../fuzz/mutate.ts";

/** Ways to make something, each with its weight. */
export type Choices<Item> = readonly (readonly [weight: number, make: () => Item])[];

/** What variables, arguments and the output of stubs hold. They are few, so that comparisons often hold. */
export const VALUES = [
  "",
  "a",
  "a",
  "b",
  "ab",
  "a b",
  " a  b ",
  "0",
  "1",
  "2",
  "a:b",
  "p/q.r",
  "-x",
  "-yb",
  "*",
  "a\nb",
];
export const INHERITED = ["ONE", "TWO"];
export const OWN = ["x", "y", "z"];

const BARE = ["a", "b", "ab", "0", "1", "2", "a:b", "p/q.r", "-x", "a\\ b", "''", '""'];
const PATTERNS = [
  "a",
  "b",
  "a*",
  "*b",
  "*",
  "?",
  "?*",
  "[ab]",
  "[!a]*",
  "*:*",
  "*/",
  "/*",
  ".*",
  "*' '*",
  "-*",
  "[0-9]",
];
const FILES = ["f1", "f2", "d1", "d1/f1", "in.txt"];
const FILTERS = [
  "tr a b",
  "tr -d ' '",
  "tr '[:lower:]' '[:upper:]'",
  "cut -d: -f1",
  "cut -c2-",
  "cut -d' ' -f2",
  "sed s/a/b/",
  "sed 's/[ab]*$//'",
  "sed -n 2p",
  "head -n 1",
  "tail -n 1",
  "grep a",
  "grep -v b",
  "sort",
  "wc -l",
  "cat",
];

export class Words {
  readonly random: Random;
  /** Whether bash's own syntax may be used. */
  readonly isBash: boolean;
  /** The functions that may be called here. */
  callees = ["f", "g"];
  private tags = 0;

  constructor(random: Random, isBash: boolean) {
    this.random = random;
    this.isBash = isBash;
  }

  pick<Item>(...items: readonly Item[]): Item {
    return this.random.pick(items);
  }

  choose<Item>(everywhere: Choices<Item>, inBash: Choices<Item> = []): Item {
    const choices = this.isBash ? [...everywhere, ...inBash] : everywhere;
    let left = this.random.below(choices.reduce((sum, [weight]) => sum + weight, 0));
    return (choices.find(([weight]) => (left -= weight) < 0) ?? choices[0])[1]();
  }

  /** A number that stands once in the script, and so tells which line a stub was started from. */
  tag(): number {
    return (this.tags += 1);
  }

  callee = (): string => this.random.pick(this.callees);
  own = (): string => this.random.pick(OWN);
  file = (): string => this.random.pick(FILES);
  filter = (): string => this.random.pick(FILTERS);
  ask = (): string => `ask t${this.tag()}`;
  literal = (): string => this.pick(this.random.pick(BARE), `'${this.random.pick(VALUES)}'`);
  name = (): string => this.pick(this.own(), this.own(), this.own(), this.pick(...INHERITED), this.pick("1", "1", "2"));

  pattern(): string {
    return this.choose([
      [8, () => this.random.pick(PATTERNS)],
      [1, () => this.pick(`$${this.name()}`, `"$${this.name()}"`, `"$${this.name()}"*`, "''")],
    ]);
  }

  arithmetic(depth = 1): string {
    const operand = (): string =>
      depth > 0 ? this.pick(`(${this.arithmetic(0)})`, "n", "2") : this.pick("n", "$#", "1");
    return this.choose(
      [
        [3, () => this.pick("n", "n + 1", "$# - 1", `\${#${this.name()}}`, "$?", "010", "-1")],
        [4, () => `${operand()} ${this.pick(..."+ - * / % < >= == != && || & <<".split(" "))} ${operand()}`],
        [1, () => `n ${this.pick("=", "+=", "*=")} ${operand()}`],
        [1, () => `${operand()} ? ${operand()} : 0`],
        [1, () => this.pick(this.own(), `$${this.name()}`, `!${operand()}`)],
      ],
      [[2, () => this.pick("n++", "--n", "2 ** n", "${#list[@]}", "n = 1, n + 1")]],
    );
  }

  /** A command that prints. */
  printer(depth: number): string {
    const word = (): string => this.word(depth);
    return this.choose(
      [
        [4, () => `echo ${word()}`],
        [1, () => `echo ${word()} ${word()}`],
        [2, () => `printf ${this.pick("%s", "'%s\\n'", "'%s:%s'", "'<%s>'", "%d", "%b", "%3s")} ${word()} ${word()}`],
        [3, this.ask],
        [3, () => `${this.printer(0)} | ${this.filter()}`],
        [1, () => `${this.pick("basename", "dirname")} ${word()}`],
        [1, () => `cat ${this.file()}`],
        [1, () => `${this.ask()} ${this.pick("&&", "||", ";")} echo ${word()}`],
        [1, () => `${this.callee()} ${word()}`],
      ],
      [[1, () => `${this.filter()} <<< ${word()}`]],
    );
  }

  expansion(depth: number): string {
    const name = this.name();
    const operand = (): string => (depth > 0 ? this.word(depth - 1) : this.pick("a", "b", "", "a b"));
    return this.choose(
      [
        [16, () => `\${${name}}`],
        [4, () => `\${${name}${this.pick(":-", ":-", "-", ":+", "+")}${operand()}}`],
        [1, () => `\${${this.pick(this.own(), ...INHERITED)}${this.pick(":=", "=", ":=", ":?")}${operand()}}`],
        [4, () => `\${${name}${this.pick("#", "##", "%", "%%")}${this.pattern()}}`],
        [3, () => this.pick("$@", "$@", "$*", "$#", "$?", "$n", `\${#${name}}`, '${1+"$@"}', "${*:-a}")],
        [1, () => `$((${this.arithmetic()}))`],
        [depth > 0 ? 4 : 0, () => `$(${this.printer(depth - 1)})`],
        [depth > 0 ? 1 : 0, () => `\`echo $${name}\``],
      ],
      [
        [
          2,
          () =>
            `\${${name}${this.pick("/", "//", "/#", "/%")}${this.pick("a", "b", "?", " ", "a*", "ab")}/${operand()}}`,
        ],
        [2, () => `\${${name}${this.pick(":1", ":0:1", ": -1", ":1:-1", ":n", "^^", "^", ",,")}}`],
        [3, () => `\${list[${this.pick("@", "@", "*", "0", "1", "-1", "n")}]}`],
        [1, () => this.pick("${#list[@]}", "${!list[@]}", "${list[@]:1}", "${list[@]#a}", "$list", "${list[@]:-a}")],
        [1, () => this.pick("${@:2}", "${@:1:1}", "${@: -1}", "${!#}", "${!ref}", "${map[a]}", "${map[@]}")],
      ],
    );
  }

  word(depth = 1): string {
    return this.choose(
      [
        [6, this.literal],
        [10, () => `"${this.expansion(depth)}"`],
        [3, () => this.expansion(depth)],
        [
          2,
          () => `"${this.pick("a", "a ", "p/", "")}${this.expansion(depth)}${this.pick("b", ":b", `$${this.own()}`)}"`,
        ],
        [1, () => `${this.literal()}${this.expansion(depth)}`],
        [1, () => this.pick("f*", "d1/*", "no*", "f[12]", "~")],
      ],
      [[1, () => this.pick("{a,b}", "a{1..2}", "$'a\\tb'", "{$x,b}")]],
    );
  }

  words(most: number): string {
    return Array.from({ length: 1 + this.random.below(most) }, () => this.word()).join(" ");
  }

  test(): string {
    const subject = (): string => this.pick(`"$${this.name()}"`, `"$${this.name()}"`, this.word());
    const number = (): string => this.pick('"$n"', "$#", "$?", subject());
    return this.choose([
      [4, () => `${this.pick("-n", "-z", "-n", "-z", "!", "")} ${subject()}`],
      [5, () => `${subject()} ${this.pick("=", "!=")} ${this.pick(this.literal(), this.literal(), subject())}`],
      [2, () => `${number()} ${this.pick("-eq", "-ne", "-lt", "-gt", "-ge")} ${this.pick("0", "1", "2")}`],
      [2, () => `${this.pick("-e", "-f", "-d", "-s", "! -e")} ${this.file()}`],
    ]);
  }

  condition(): string {
    return this.choose(
      [
        [10, () => `[ ${this.test()} ]`],
        [1, () => `test ${this.test()} ${this.pick("-a", "-o")} ${this.test()}`],
        [4, this.ask],
        [2, () => `${this.condition()} ${this.pick("&&", "||")} ${this.condition()}`],
        [1, () => `! ${this.pick(this.ask(), `[ ${this.test()} ]`)}`],
        [2, () => `${this.callee()} ${this.words(2)}`],
        [1, () => `${this.printer(0)} | grep -q ${this.pick("a", "'^b'", "-x a")}`],
        [1, () => `${this.own()}=$(${this.printer(0)})`],
        [1, () => `command -v ${this.pick("ask", "absent", "f")} >/dev/null`],
        [1, () => this.pick("true", "false")],
      ],
      [
        [2, () => `[[ ${this.test()} ${this.pick("&&", "||")} ${this.test()} ]]`],
        [3, () => `[[ ${this.expansion(0)} ${this.pick("==", "!=")} ${this.pattern()} ]]`],
        [1, () => `[[ $${this.name()} =~ ${this.pick("^a", "^[a-z]+$", "(a|b)$", "^[0-9]*$")} ]]`],
        [1, () => `[[ -v ${this.pick(this.own(), "ONE", "list")} ]]`],
        [1, () => `(( ${this.arithmetic()} ))`],
      ],
    );
  }
}
