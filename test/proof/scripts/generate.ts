// Generates a script, and machines to run it on. Commands and the files that they change come from fixed lists,
// so a script stays in its folder whatever its variables hold.
import { createRandom } from "../../fuzz/mutate.ts";
import { INHERITED, OWN, VALUES, Words } from "./words.ts";

/** Text with blocks in it. Without any one statement, or with a block in its statement's place, a script still parses. */
export type Statement = readonly (string | Block)[];
export type Block = readonly Statement[];

export interface Machine {
  readonly shell: "bash" | "dash";
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly files: Readonly<Record<string, string>>;
  /** Decides the status and the output of each `ask`. */
  readonly answers: number;
}

export interface Trial {
  readonly isBash: boolean;
  readonly body: Block;
  readonly machines: readonly Machine[];
  /** Its findings are also compared with those of rewritten copies. That takes four more scans, so few trials do it. */
  readonly isRewritten?: boolean;
}

interface Scope {
  readonly depth: number;
  readonly loops: number;
  readonly inFunction: boolean;
}

const textOf = (block: Block): string =>
  block
    .map((parts) => parts.map((part) => (typeof part === "string" ? part : `\n${textOf(part)}\n`)).join(""))
    .join("\n") || ":";

export const sourceOf = ({ isBash, body }: Trial): string => `#!/bin/${isBash ? "bash" : "sh"}\n${textOf(body)}\n`;

/** A script may source or start this one. */
export const LIBRARY = 'probe t0 "$x" "$ONE" "$@"\ny=b\n[ "$x" = a ] && return 1\nz="$z$1"\n';

export const readScript = (path: string): string | undefined => (path === "library.sh" ? LIBRARY : undefined);

const quoted = (code: string): string => `'${code.replaceAll("'", "'\\''")}'`;

class Statements extends Words {
  probe(): string {
    return `probe t${this.tag()} ${this.pick(this.words(2), `"$${this.own()}"`, '"$x" "$y" "$z"', '"$?"', '"$@"')}`;
  }

  assignment(): string {
    return this.choose(
      [
        [12, () => `${this.own()}=${this.word()}`],
        [2, () => `n=$((${this.arithmetic()}))`],
        [1, () => `${this.pick("export", "export", "unset")} ${this.pick(...OWN, ...INHERITED)}`],
        [
          1,
          () => `${this.pick("export ", "export ", "", "", "readonly ")}${this.pick("z", ...INHERITED)}=${this.word()}`,
        ],
        [2, () => this.pick(`set -- ${this.words(3)}`, `set -- "$@" ${this.word()}`, "shift", "shift", "shift 2")],
        [1, () => this.pick("IFS=:", "IFS=", "IFS=' :'", "unset IFS", "IFS=/")],
        [2, () => `${this.pick("", "", "IFS=: ", "IFS= ")}read ${this.pick("-r x", "-r x y", "y z")} ${this.input()}`],
      ],
      [
        [3, () => `list${this.pick("=", "=", "+=")}(${this.pick(this.words(3), this.words(3), "")})`],
        [1, () => `list[${this.pick("0", "1", "3", "n")}]=${this.word()}`],
        [1, () => this.pick("unset 'list[0]'", "unset list", `ref=${this.own()}`, "let n++", "declare -i n")],
        [1, () => `${this.own()}+=${this.word()}`],
        [1, () => `${this.pick("read -ra list", "mapfile -t list", "read -r -d : x", "read -n 1 x")} ${this.input()}`],
        [1, () => `printf -v ${this.own()} %s ${this.words(2)}`],
        [
          1,
          () => this.pick(`declare -A map=([a]=${this.word()})`, `map[b]=${this.word()}`, `declare x=${this.word()}`),
        ],
      ],
    );
  }

  /** A redirection of the standard input. It must end its line. */
  input(): string {
    return this.choose(
      [
        [3, () => `<<${this.pick("END", "END", "'END'")}\n${this.pick("a b", "a:b:", "")}${this.expansion(1)}\nb\nEND`],
        [1, () => `< ${this.pick("in.txt", "f1")}`],
      ],
      [
        [3, () => `<<< ${this.word()}`],
        [1, () => `< <(${this.printer(0)})`],
      ],
    );
  }

  effect(): string {
    const file = this.pick("f1", "f2", "d1/f1", '"$HOME/f1"', '"$place/f2"', '"out-$n"');
    return this.choose([
      [4, () => `${this.printer(0)} ${this.pick(">", ">", ">>")} ${file}`],
      [
        2,
        () => this.pick(`rm -f ${file}`, `touch ${file}`, "mkdir d1", `cp in.txt ${file}`, `mv f1 ${file}`, ": > f1"),
      ],
      [2, () => this.pick("cd d1", "cd d1 || exit", 'cd "$place"', "cd", "cd - >/dev/null")],
      [1, () => `place=${this.pick("d1", ".", '"$HOME"', '"$PWD"')}`],
      [1, () => `host=${this.pick("a.example", "b.example", '"${MIRROR:-c.example}"', '"www.$host"')}`],
      [1, () => `curl -fsS "https://$host/t${this.tag()}"`],
    ]);
  }

  jump({ loops, inFunction }: Scope): string {
    return this.choose([
      [1, () => this.pick("exit", "exit 0", "exit 3", "false", `exec ${this.ask()}`)],
      [loops > 0 ? 4 : 0, () => `${this.pick("break", "continue")}${this.pick("", "", " 2")}`],
      [inFunction ? 4 : 0, () => `return${this.pick("", " 0", " 1", " $?", ' "$n"')}`],
    ]);
  }

  /** Code on one line, for `eval`, `trap` and `sh -c`. */
  inline(): string {
    return this.pick(this.probe(), `${this.own()}=${this.word(0)}; ${this.probe()}`, `${this.ask()} || exit 2`);
  }

  indirect(): string {
    return this.choose(
      [
        [2, () => `eval ${quoted(this.inline())}`],
        [1, () => `eval "${this.own()}=\\$${this.name()}"`],
        [2, () => `${this.pick("", "", "x=b ")}sh -${this.pick("c", "ec")} ${quoted(this.inline())} sh ${this.word()}`],
        [1, () => this.pick(". ./library.sh", `sh library.sh ${this.word()}`)],
        [2, () => `trap ${this.pick(quoted(this.inline()), quoted(this.inline()), "f", "-")} EXIT`],
        [1, () => `run=${this.pick("probe", "g", "'command probe'", ":")}`],
        [2, () => `$run t${this.tag()} ${this.word()}`],
        [1, () => `${this.own()}=${this.word()} ${this.pick(this.probe(), this.callee(), ":")}`],
      ],
      [[1, () => `trap ${quoted(this.inline())} ERR`]],
    );
  }

  simple(scope: Scope): string {
    const local = (): string => `local ${this.own()}${this.pick("", `=${this.word()}`, `=${this.word()}`)}`;
    return this.choose(
      [
        [20, () => this.probe()],
        [22, () => this.assignment()],
        [5, () => this.effect()],
        [5, () => this.indirect()],
        [6, () => `${this.callee()} ${this.pick("", this.words(2), this.words(3))}`],
        [2, () => this.printer(1)],
        [4, () => `${this.condition()} ${this.pick("&&", "||")} ${this.pick(this.jump(scope), this.probe())}`],
        [2, () => `${this.condition()} ${this.pick("&&", "||")} ${this.own()}=${this.literal()}`],
        [1, () => this.jump(scope)],
        [2, () => this.condition()],
        [2, () => `set ${this.pick("-e", "-e", "+e", "-u", "+u", "-f", "-a")}`],
        [scope.inFunction ? 6 : 0, local],
      ],
      [[1, () => this.pick("set -o pipefail", "shopt -s nullglob", "shopt -s lastpipe", "shopt -s inherit_errexit")]],
    );
  }

  block(scope: Scope, most = 3): Block {
    return Array.from({ length: 1 + this.random.below(most) }, () => this.statement(scope));
  }

  loop(scope: Scope): Statement {
    const body = this.block({ ...scope, depth: scope.depth - 1, loops: scope.loops + 1 });
    const rounds = `rounds${this.tag()}`;
    const counted = (head: string, first = ""): Statement => [
      `${rounds}=; ${head}; do ${rounds}=.$${rounds}; [ "$${rounds}" = ..... ] && break; ${first}`,
      body,
      "done",
    ];
    return this.choose<Statement>(
      [
        [
          5,
          () => [`for ${this.own()}${this.pick(` in ${this.words(3)}`, ` in ${this.words(2)}`, "")}; do`, body, "done"],
        ],
        [2, () => counted(`${this.pick("while", "until")} ${this.condition()}`)],
        [1, () => counted("while [ $# -gt 0 ]", "x=$1; shift")],
        [1, () => counted(`while getopts ${this.pick("xy:", ":x:y", "yx")} x`, 'y="${OPTARG-}"')],
        [1, () => [`${this.printer(1)} | while read -r ${this.pick("x", "x y")}; do`, body, "done"]],
        [1, () => [...counted(`while ${this.pick("", "IFS= ")}read -r x`), ` ${this.input()}`]],
      ],
      [[1, () => [`for ((${rounds} = 0; ${rounds} < 2; ${rounds}++)); do`, body, "done"]]],
    );
  }

  statement(scope: Scope): Statement {
    if (scope.depth <= 0 || this.random.below(100) < 66) return [this.simple(scope)];
    const inner = (): Block => this.block({ ...scope, depth: scope.depth - 1 });
    const arm = (): Statement => [
      `\n${this.pattern()}${this.pick("", "", `|${this.literal()}`)})`,
      inner(),
      this.isBash ? this.pick(";;", ";;", ";;", ";;", ";&", ";;&") : ";;",
    ];
    return this.choose<Statement>([
      [4, () => [`if ${this.condition()}; then`, inner(), "fi"]],
      [5, () => [`if ${this.condition()}; then`, inner(), "else", inner(), "fi"]],
      [1, () => ["if", inner(), "then", inner(), `elif ${this.condition()}; then`, inner(), "fi"]],
      [4, () => [`case ${this.word()} in`, ...arm(), ...arm(), ...this.pick([], arm()), "\nesac"]],
      [6, () => this.loop(scope)],
      [1, () => ["(", inner(), this.pick(")", `) || ${this.probe()}`, ") & wait")]],
      [1, () => ["{", inner(), this.pick("}", "} > f2", `} && ${this.probe()}`, "} | cat", "} >&2")]],
      [1, () => [`${this.own()}=$(`, [...inner(), [this.printer(0)]], ")"]],
      [scope.inFunction ? 0 : 1, () => this.definition(this.pick("f", "g"))],
    ]);
  }

  /** Calls nest only so deep. */
  definition(name: string): Statement {
    const { callees } = this;
    // A recursion takes long to analyse, so few scripts have one.
    if (this.random.below(40) > 0) this.callees = [name === "f" ? "g" : "echo"];
    const body = this.block({ depth: 1, loops: 0, inFunction: true }, 4);
    this.callees = callees;
    return [`${name}() { [ "$calls" = .. ] && return; local calls=".$calls"`, body, "}"];
  }

  script(): Block {
    const start = [
      ["calls= n=0 place=. host=a.example run=probe"],
      ...OWN.flatMap((name) => this.pick([], [[`${name}=${this.literal()}`]], [[`${name}=${this.word()}`]])),
      ...this.pick([], [], [[`set -- ${this.literal()} ${this.literal()}`]]),
      ...this.pick([], [], [], [["set -e"]]),
    ];
    const scope = { depth: 2, loops: 0, inFunction: false };
    return [
      ...start,
      this.definition("f"),
      this.pick(['g() { echo "$1"; }'], ['g() { [ "$1" = a ]; }'], ['g() { y=$2; probe t0 "$@"; }']),
      ...this.block(scope, 4),
      ...this.block(scope, 4),
      [`probe t${this.tag()} "$?" "\${x-}" "\${y-}" "\${z-}"`],
    ];
  }

  machine(shell: Machine["shell"]): Machine {
    const value = (): string => this.random.pick(VALUES);
    const some = (names: readonly string[], make: () => string): Record<string, string> =>
      Object.fromEntries(names.filter(() => this.random.below(3) > 0).map((name) => [name, make()]));
    return {
      shell,
      args: Array.from({ length: this.random.below(4) }, value),
      env: { ...some(INHERITED, value), ...some(["MIRROR"], () => "m.example") },
      files: some(["f1", "f2", "d1/f1", "in.txt"], () => value() + this.pick("\n", "\n", "")),
      answers: this.random.below(2 ** 20),
    };
  }
}

/** The same number gives the same trial everywhere. A `#!/bin/sh` script is run by dash and by bash. */
export function trialOf(seed: number): Trial {
  const isBash = seed % 2 === 0;
  const statements = new Statements(createRandom(0, seed), isBash);
  const shells = isBash ? (["bash", "bash"] as const) : (["dash", "bash"] as const);
  const body = statements.script();
  return { isBash, body, machines: shells.map((shell) => statements.machine(shell)), isRewritten: seed % 20 < 2 };
}
