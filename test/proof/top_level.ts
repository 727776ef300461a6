// The parts of a trial that lie around its bodies: defaults, computed values, env files, sub-projects and own blocks.
import fc from "fast-check";
import { indented } from "./statements.ts";
import { anyOf, commandLine, type Gen, line, type Lines, one, pick, sometimes } from "./words.ts";

/** What each env file of a machine holds. */
export const ENV_FILES: Readonly<Record<string, string>> = {
  "x.env": 'REGION=prod\nexport STAGE="a b"\n',
  "d1/x.env": "STAGE=one\nu=prod\n",
  "loader.env": "BASH_ENV=/dev/null\nPATH=/nowhere\n",
};

const computed = anyOf(
  commandLine,
  line`${commandLine} | beta`,
  line`${commandLine} || gamma get`,
  pick('read_file "a.txt"', 'shell_output "alpha get"', 'get_env "STAGE"', 'http_get "http://127.0.0.1:@PORT@/ok"'),
);

/** A lone word would be text. */
const call = computed.map((words) => (words.includes(" ") ? words : `exec ${words}`));

/** Lines that take the place of the top-level binding of their name, or add one. */
const binding = anyOf(
  line`${pick("s", "u", "Shared", "REGION")} ${pick("=", "?=")} ${call}`,
  line`${pick("STAGE", "REGION", "s")} ?= ${pick('"one"', '"prod"', '"%{API_TOKEN}"')}`,
  pick('u = "%{s}"', "u = upper s", 'OUT = "%{s}"', 'p = path_abs "a.txt"'),
  pick('items = list "one" "%{s}"', "items = list u s", 'items = list "%{STAGE}" "a b"'),
);

const envFile = line`env_file "${pick("x.env", "x.env", "d1/x.env", "loader.env")}"${pick("", " optional")}`;

const ownBlock = fc
  .subarray([
    'bin "alpha"',
    'bin "beta" optional',
    'env "STAGE"',
    'env "REG*"',
    'read "."',
    'write "d1"',
    'write "%{p}"',
    'host "127.0.0.1"',
    'path "d1"',
  ])
  .map((entries) => ["requires", ...indented(entries), "end"]);

const some = (percent: number, lines: Gen<Lines>): Gen<Lines> => sometimes(percent, lines, []);

/** Further modifiers of a command. */
export const surroundingModifiers: Gen<Lines> = fc
  .tuple(some(3, one(envFile)), some(6, ownBlock))
  .map((all) => all.flat());

export const topLevel = fc.record({
  bindings: some(25, fc.array(binding, { minLength: 1, maxLength: 3 })),
  envFiles: some(3, one(envFile)),
  set: sometimes<Record<string, string> | undefined>(
    6,
    pick<Record<string, string>>({ s: "prod" }, { u: "" }, { OUT: "d1" }),
    undefined,
  ),
  /** The helper binds its names with `local`. */
  hasLocals: sometimes(20, pick(true), false),
  /** What follows the alias of an import. */
  project: pick("", "", ' dir "d1"'),
});

const nameOf = (text: string): string => text.split(" ")[0] ?? "";

/** A value sees only the bindings above it, so the others follow the plain ones. */
export function withBindings(plain: Lines, others: Lines): Lines {
  const last = new Map(others.map((text) => [nameOf(text), text]));
  return [...plain.filter((text) => !last.has(nameOf(text))), ...last.values()];
}

export function withLocals(lines: Lines): Lines {
  return lines.map((text) => text.replace(/^( +)([su] = )/, "$1local $2"));
}
