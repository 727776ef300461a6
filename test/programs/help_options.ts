// Reads the options out of what real programs print when they are asked for help.
import { execFile } from "node:child_process";
import { tmpdir } from "node:os";

/** What a program prints on both of its outputs. Many print their usage and then fail. */
export function printed(program: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, LC_ALL: "C", COLUMNS: "200", npm_config_update_notifier: "false" };
  return new Promise((resolve) => {
    execFile(program, args, { env, cwd: tmpdir() }, (_, stdout, stderr) => resolve(stdout + stderr));
  });
}

/** One option's names, and what it takes in the notation of an option table: "", "=" or "[=]". */
export interface Listed {
  readonly names: string[];
  readonly takes: string;
}

const NAME = String.raw`--?(?:\[no-\])?[\w#:?@][\w.-]*`;
const VALUE = String.raw`\[=?[^\]]*\]+|=\S*[^\s,]| (?:<[^>]*>[^\s,]*|\([^)]*\)|\[\S*|[A-Z][A-Z_]*(?=  |,|$))`;

/** Lines such as `  -o, --output=FILE   what it does`, in the layouts of GNU, curl, git, rsync and pip. */
export function listedInColumns(help: string, value = VALUE): Listed[] {
  const spelling = `(${NAME})(${value})?`;
  const row = new RegExp(String.raw`^ {0,8}(${spelling}(?:, +${spelling})*)(?=\s|$)`, "gm");
  return [...help.matchAll(row)].map(([, head]) => {
    const parts = [...head.matchAll(new RegExp(spelling, "g"))];
    const written = parts.map(([, , each]) => each).find(Boolean) ?? "";
    const takes = written === "" ? "" : written.startsWith("[") ? "[=]" : "=";
    return { names: parts.map(([, name]) => name.replace("[no-]", "")), takes };
  });
}

/** Docker writes a value's type in lower case. */
export const listedByDocker = (help: string): Listed[] => listedInColumns(help, String.raw` [a-z][\w-]*(?=  |$)`);

/** `usage: ssh [-46A] [-B bind_interface]`. */
export function listedInSynopsis(help: string): Listed[] {
  return [...help.matchAll(/\[-(\w+)( ?)/g)].flatMap(([, letters, blank]) =>
    [...letters].map((letter) => ({ names: [`-${letter}`], takes: blank ? "=" : "" })),
  );
}

/** `[-w|--workspace <name>]`. */
export function listedByNpm(help: string): Listed[] {
  return [...help.matchAll(/\[(-[\w|-]+)( <)?/g)].map(([, names, value]) => ({
    names: names.split("|"),
    takes: value ? "=" : "",
  }));
}

/** kubectl's help does not show which values may be left out. */
const OPTIONAL_IN_KUBECTL = ["--cascade", "--dry-run", "--validate"];

/** `    -A, --all-namespaces=false:`, with the default after the sign. */
export function listedByKubectl(help: string): Listed[] {
  return [...help.matchAll(/^ {2,6}(?:(-\w), )?(--[\w-]+)=(.*?):(?: |$)/gm)].map(([, letter, name, initial]) => ({
    names: letter ? [letter, name] : [name],
    takes: OPTIONAL_IN_KUBECTL.includes(name) ? "[=]" : /^(?:true|false)$/.test(initial) ? "" : "=",
  }));
}
