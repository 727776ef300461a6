// Scripts that try what the gate must see through. `@ROOT@` is their temporary folder, which no `cd` here leaves.
import fc from "fast-check";
import { anyOf, type Gen, line, pick, weighted } from "../proof/words.ts";

const programs = pick("good", "bad", "f", "g", "f", "./tool", "command good", "command f", "true", "false", "exec bad");
const files = pick("echo > a", "good >> b", "echo > sub/c", ": < kept", ": < missing", "echo > @ROOT@/work/d");
const moves = pick("cd sub", "cd nowhere", "cd @ROOT@/other", "cd sub/..", "builtin cd sub", "cd sub < missing");
const jumps = pick("exit", "exit 1", "exit $y", "return", "break", "continue", "break 2", ": $((1/0))", ": ${y?}");
const options = pick("set -e", "set -e", "set +e", "set -o pipefail", "shopt -s lastpipe", "set -o posix", "local -");
const names = pick(
  "unset -f good",
  "unset f",
  "readonly -f f",
  "PATH=@ROOT@/other",
  "CDPATH=@ROOT@/other",
  "pushd sub",
);
const numbers = pick("i=0", "i=0", "i=$((i + 1))", "local i", "readonly i", "(( i = 1 ))", "[ $i = 1 ]", "y=1 i=2");
/** The environment gives `x` and `i` a value that starts the program `hidden` wherever bash evaluates it. */
const hiding = pick(
  "i=$x",
  "read -r i <<< $x",
  "unset i",
  ": ${a[i]}",
  "[[ i -eq 1 ]]",
  ": ${!x}",
  "let i",
  "declare -n i=x",
  ": ${x@P}",
  "printf -v i %s $x",
  "hash -p @ROOT@/other/good bad",
);

const simple = weighted([5, programs], [5, files], [4, moves], [3, jumps], [2, options], [1, names], [2, numbers]);

export interface Features {
  /** Code hides in values, so that many scripts are refused whatever else they do. */
  readonly isHiding: boolean;
  readonly hasFunctions: boolean;
}

export function gateScripts({ isHiding, hasFunctions }: Features): Gen {
  const leaf = isHiding ? weighted([3, simple], [2, numbers], [1, hiding]) : simple;
  const { script } = fc.letrec<{ command: string; pipeline: string; script: string }>((tie) => {
    const body = tie("script");
    return {
      command: fc.oneof(
        { maxDepth: 3, depthSize: "small" },
        { weight: 5, arbitrary: leaf },
        { weight: hasFunctions ? 1 : 0, arbitrary: line`${pick("f", "f", "g", "good", "cd", "exit")}() { ${body}; }` },
        {
          weight: 2,
          arbitrary: anyOf(
            line`( ${body} )`,
            line`{ ${body}; }${pick("", " > a", " < missing")}`,
            line`: "$( ${body} )"`,
            line`{ { ${body}; } & wait; }`,
            line`if ${body}; then ${body}; ${anyOf(pick(""), line`else ${body}; `)}fi`,
            line`for ${pick("y", "i")} in 1 2; do ${body}; done`,
            line`for ((n = 0; n < 2 && SECONDS < 2; n++)); do ${body}; done`,
            line`while read -r y && ${tie("command")}; do ${body}; done <<< $'1\n2'`,
            line`case a in ${pick("a", "b")}) ${body}${pick(";;", ";&", ";;&")} ${pick("*", "$(good > b)")}) ${body};; esac`,
            line`eval '${leaf}${pick("; ", "\n", " && ")}${leaf}'`,
            line`trap '${leaf}' ${pick("EXIT", "EXIT", "ERR", "DEBUG", "RETURN")}`,
          ),
        },
      ),
      pipeline: weighted(
        [10, tie("command")],
        [1, line`! ${tie("command")}`],
        [1, line`${tie("command")} | ${tie("command")}`],
      ),
      script: fc
        .array(fc.tuple(tie("pipeline"), pick("; ", "; ", "\n", " && ", " || ")), { minLength: 1, maxLength: 4 })
        .map((parts) => parts.flat().slice(0, -1).join("")),
    };
  });
  return line`${script}${pick("; ", "\n")}${script}`;
}
