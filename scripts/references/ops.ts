import { markdownCode, markdownTable } from "../../cli/formats/mod.ts";
import { effectKinds } from "../../cli/help/op_facts.ts";
import { type Op, OPS, opUsage, PACKAGE_MANAGERS } from "../../language/mod.ts";

const INTRODUCTION = `# Ops

<!-- Generated from language/ops/ by \`node --import tsx scripts/generate_references.ts\`. -->

An _op_ is one of perch's built-in operations. You can use it as a statement, capture its value, or test it in a condition:

\`\`\`perch fragment
mkdir "dist"
digest = sha256_file "app.tgz"
if exists "app.conf"
    print digest
end
\`\`\`

\`perch help OP\` shows one op with the errors that it can raise, and \`perch --export\` gives them all as JSON. Blocks such as
\`retry\`, \`pipe\` and \`with_header\` are part of [the language](language.md#blocks). These rules hold for every op:

- Arguments are positional. \`[X]\` is optional and \`X…\` repeats.
- Where an op takes text, any value will do. Where it takes a number, so will text that reads as one.
- A value that an op cannot use raises \`bad_value\`: an invalid regex, damaged JSON, an empty path to write or remove.
- Text is UTF-8. Other bytes pass unchanged through files, bodies, hashes and encodings. Sorting is by code point.
- Regexes have RE2's syntax, run in linear time and match anywhere unless anchored.
- An op that answers yes or no fails on a no when it [stands as a statement](language.md#conditions).
- Relative paths start at the working directory. Only \`expand_path\` expands \`~\`, and only \`glob\` expands \`*\`.

An op's _effects_ say what it does to the machine. The manifest, the policy flags, hooks and every analysis go by them.

| Effect | Needs in \`requires\` | Refused by |
| --- | --- | --- |
| read | a \`read\` or \`write\` root over the path | |
| write, remove | a \`write\` root over the path | \`--no-write\` |
| temp | nothing | \`--no-write\` |
| connect | the \`host\`, or any \`host\` if the op names none | \`--no-network\`, \`--allow-host\` |
| spawn | the \`bin\` | \`--no-subprocess\`, \`--allow-bin\` |
| shell | whatever the script does | \`--no-shell\`, \`--allow-bin\` |
| env, setenv | the \`env\`, unless it is in the baseline | \`--env\` (reads only) |`;

const code = (text: string | undefined): string => (text === undefined ? "" : markdownCode(text));

/** The families in the order of the page, each with what holds for all its ops. */
export const FAMILY_NOTES: Readonly<Record<string, string>> = {
  "Output and stopping": "",
  Programs:
    "A program or script that fails raises `shell_exit_nonzero` with its status in `err.code`, `shell_signal_killed` or `bin_not_found`.",
  Files:
    "Failures raise `file_not_found`, `file_permission_denied` or `file_already_exists`. [Files](files-and-network.md#files) has the rules for paths, removals and modes.",
  Archives:
    "The source stays, TO is overwritten and its parents are created. Damaged input is a `bad_value`. [Archives](files-and-network.md#archives) says what extraction refuses.",
  Paths: "These work on text and never consult the disk. On Windows they know drives, shares and both separators.",
  Text: "",
  Lines:
    "These ops drop the trailing newlines of TEXT and split it into lines, which may end in LF or CRLF. Results have no final newline.",
  Numbers: "Numbers are doubles. Dividing by zero is a `bad_value`.",
  Hashes: "",
  Encodings: "Text that is not in the encoding is a `bad_value`.",
  JSON: "DOC is JSON text, a list or an object. An integer too long for a double keeps its digits.",
  Versions:
    "A version is an optional `v`, dotted numbers, an optional `-prerelease` and an ignored `+build`, ordered as in SemVer; missing numbers are 0. Text that holds no version is a `bad_value`.",
  Assertions: "They work in any command. A failure raises `assert_failed`, and its message shows the values.",
  Time: 'A layout shows how one reference time would be written, so `now "2006-01-02"` gives the date. Other text is copied. The parts are: year `2006` `06`; month `01` `1` `Jan` `January`; day `02` `2` `_2`; weekday `Mon` `Monday`; hour `15` `03` `3` `PM` `pm`; minute `04` `4`; second `05` `5`; fraction `.000`; zone `MST` `-0700` `-07:00` `Z07:00`.',
  "HTTP and the network":
    "If the policy refuses a request, even an op that gives a bool raises an error. [HTTP](files-and-network.md#http) has the rules for statuses, redirects and time limits.",
  Environment: "",
  "Facts about the host":
    "Where a [built-in variable](language.md#built-in-variables) has the same name, it has the same value.",
  Installing: `Package managers are looked for in this order. \`sudo\` is left out when perch runs as root and there is none.

${markdownTable(
  ["Manager", "OS", "Install", "Uninstall", "Query"],
  PACKAGE_MANAGERS.map(({ name, os, install, uninstall, query }) => [
    name,
    os,
    code(install),
    code(uninstall),
    code(query),
  ]),
).trimEnd()}`,
};

function row(op: Op, showsEffects: boolean): string[] {
  const aliases = op.aliases.map((alias) => ` Also spelt \`${alias}\`.`).join("");
  return [
    code(opUsage(op)),
    op.result === "none" ? "" : op.result,
    ...(showsEffects ? [effectKinds(op).join(", ")] : []),
    op.summary + aliases,
  ];
}

function section([family, note]: [string, string]): string[] {
  const ops = OPS.filter((op) => op.family === family);
  const showsEffects = ops.some((op) => effectKinds(op).length > 0);
  const table = markdownTable(
    ["Op", "Gives", ...(showsEffects ? ["Effects"] : []), "What it does"],
    ops.map((op) => row(op, showsEffects)),
  );
  return [
    `## ${family}`,
    note,
    table.trimEnd(),
    ["```perch fragment", ...ops.map(({ example }) => example), "```"].join("\n"),
  ].filter(Boolean);
}

export function opReference(): string {
  return `${[INTRODUCTION, ...Object.entries(FAMILY_NOTES).flatMap(section)].join("\n\n")}\n`;
}
