// Code that stays shell code. Each `shell` op is a new shell, so it is first given what the script's one shell had.
import { isExportedBinding, isShellOwned, startsWithErrexit, type Usage } from "../../../language/mod.ts";
import { functionsCalled, isInherited, sourceOf } from "./outline.ts";
import { quote, quoteScript, type Segment } from "../quoting.ts";
import { Tallies } from "./tally.ts";
import { ifBound, NOT_GIVEN, type Scope } from "./scope.ts";

export interface ShellCode {
  readonly text: string;
  readonly usage: Usage;
  /** It is one command or pipeline, whose status is all that `set -e` would look at. */
  readonly isSingle?: boolean;
}

/** The lines that run the code. `op` is `shell`, or an assignment from `shell_output`. */
export function shellOp(op: string, { text, usage, isSingle }: ShellCode, scope: Scope): string[] {
  const { outline } = scope;
  const called = functionsCalled(outline, usage);
  const lines: string[] = [];
  const prelude: Segment[][] = [];
  const quoted = (binding: string): Segment => {
    lines.push(`quoted_${binding} = shell_quote "\${${binding}}"`);
    return { binding: `quoted_${binding}` };
  };
  if (outline.errexit && (!isSingle || called.length > 0)) prelude.push(["set -e"]);
  if (outline.pipefail && (text.includes("|") || called.length > 0)) prelude.push(["set -o pipefail"]);

  const mentions = [usage, ...called.map((callee) => callee.usage)].flatMap((each) => each.mentions);
  const own = new Tallies(mentions);
  const names = new Set(own.names);
  const mayBeUnset = (name: string): boolean =>
    /^\d+$/.test(name)
      ? Number(name) > scope.required
      : !isShellOwned(name) && !scope.assigned.has(scope.bindingOf(name));
  if (
    scope.nounset &&
    mentions.some(({ name, kind, isGuarded }) => kind === "read" && !isGuarded && mayBeUnset(name))
  ) {
    scope.strictReads += 1;
    prelude.push(["set -u"]);
  }
  if (names.has("0") || names.has("BASH_SOURCE")) {
    lines.push(`quoted_script = shell_quote ${quote([{ binding: "script_dir" }, `/${outline.path}`])}`);
    prelude.push(["BASH_ARGV0=", { binding: "quoted_script" }]);
  }
  if (
    scope.forwards &&
    (usage.mentions.some(({ name }) => /^[\d@*#]/.test(name)) || /\b(?:shift|getopts)\b/.test(text))
  ) {
    prelude.push(["set -- ", { binding: "proxy_args" }]);
  } else if (usage.mentions.some(({ name }) => Number(name) > 0)) {
    prelude.push(["set --", ...Array.from({ length: scope.arity }, (_, at) => [" ", quoted(`arg${at + 1}`)]).flat()]);
    for (let at = scope.marksOmitted ? scope.arity : 0; at > scope.required; at -= 1) {
      const earlier = Array.from({ length: at - 1 }, (_, index) => ` "\${${index + 1}}"`).join("");
      prelude.push([`[ "\${${at}}" != "${NOT_GIVEN}" ] || set --${earlier}`]);
    }
  }
  for (const name of names) {
    if (isInherited(outline, name) || isShellOwned(name) || /^\d/.test(name)) continue;
    if (own.of(name).read === 0) continue;
    const binding = scope.bindingOf(name);
    const isAssigned = scope.assigned.has(binding);
    if (binding === name && isExportedBinding(name) && (isAssigned || !scope.isLocal(name))) {
      // Programs are given the bindings that start with a capital letter, and a host variable if the manifest lists it.
      if (!isAssigned) scope.mayInherit.add(name);
      continue;
    }
    if (!isAssigned && outline.mentions.of(name).assign <= own.of(name).assign) continue;
    if (isAssigned || scope.isLocal(name) || !outline.mayNounset) {
      prelude.push([`${name}=`, quoted(scope.read(name) ?? binding)]);
    } else {
      const setting = `set_${name}`;
      const attempts = [`quoted_${name} = shell_quote "\${${name}}"`, `${setting} = "${name}=\${quoted_${name}}"`];
      lines.push(...ifBound(`${setting} = ":"`, ...attempts));
      prelude.push([{ binding: setting }]);
    }
  }

  const code = [...called.map(({ definition }) => sourceOf(outline, [definition])), text].join("\n");
  if (!outline.errexit && startsWithErrexit(code)) prelude.unshift(["set +e"]);
  const separator = startsWithErrexit(code) ? "\n" : "; ";
  // perch stops a script of several lines at its first failure.
  if (separator === "\n" && !outline.errexit) prelude.unshift(["set +e"]);
  const body = code.replaceAll(/\$\{BASH_SOURCE(?:\[0\])?\}|\$BASH_SOURCE\b/g, () => "${0}");
  return [...lines, `${op} ${quoteScript([...prelude.flatMap((line) => [...line, separator]), body])}`];
}
