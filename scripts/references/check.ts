import { CHECK_RULES, type CheckRule } from "../../analyzer/mod.ts";
import { markdownTable } from "../../cli/formats/mod.ts";

const INTRODUCTION = `# Checking a file

<!-- Generated from analyzer/check/ by \`node --import tsx scripts/generate_references.ts\`. -->

\`perch --check\` finds the lines that cannot work. It runs nothing and looks at no program, variable or file of this
machine but the source, its imports and the scripts that it runs. It covers every command, test and hook, on every OS.

\`\`\`sh
perch --check
perch --check --strict tasks/ deploy.perch
perch --check --format sarif -o check.sarif .
perch --check --fix
\`\`\`

| Flag | Meaning |
| --- | --- |
| \`-f FILE\`, or any files and directories | What to check. A directory is searched for \`*.perch\`; one broken file does not stop the rest |
| \`--format text\\|json\\|sarif\\|github\`, \`--json\` | The report's form. \`github\` gives workflow annotations |
| \`-o FILE\` | Write the report there |
| \`--strict\` | Exit 1 on warnings too. Otherwise only an error does |
| \`--fix\` | Write or complete the \`requires\` block, then check |

The JSON report is \`{"schema": 1, "diagnostics": […]}\`. Each diagnostic has \`severity\`, \`code\`, \`message\`, \`file\`, \`line\`,
\`column\` and \`help\`, and maybe \`notes\`. With \`--fix\` there is also \`fixes\`, with each file's \`added\` and \`left\`.

## Errors and warnings

An error means that the line fails whenever it is reached, or whenever it is reached by the calls that its notes show.
The same code is a warning if the line fails for only some of its values, or if a \`rescue\` handles the error. A value
that is not known before the run, such as a string argument, is never an error, whatever its default: the run judges it.

A trailing \`# perch-ignore CODE\` silences that code on its line. What stops a file from loading cannot be silenced.

## Shell scripts

\`\`\`sh
perch --check install.sh
perch --check --scripts .
\`\`\`

The check evaluates a script, each \`shell\` op and each script that a file runs from beneath its own directory. It reports
what values prove and leaves style to ShellCheck: \`maybe-unbound\`, \`unreachable\`, and the codes from \`path-state\` to
\`not-portable\` that speak of a script. A function that nothing calls is judged only by its form. After a file is sourced that the check
cannot read, any variable may be set. What a script destroys by accident is in \`--scan\`, as \`destructive\` and \`data-loss\`.

## Writing the manifest

\`--fix\` adds a line to \`requires\` for each use that the manifest would refuse, in the file and its imports. It removes
nothing and changes no other byte, and it replaces the file atomically.

| Use | Entry |
| --- | --- |
| a program | \`bin "git"\`; \`optional\` unless every public command begins with it, so that preflight stops no command that worked |
| a variable | \`env "REGION" optional\` |
| a variable that a script or a well-known program reads | \`env "KUBECONFIG" optional\`, \`env "AWS_*" optional\` |
| a program whose variables are not known | \`env "*" optional\`, with a comment that asks you to narrow it |
| a host | \`host "api.example.com"\`, or \`host "*.example.com"\` if only the first labels are unknown |
| a path | the path itself, or the directory before its unknown part: \`write "./dist"\` |
| an unknown host, program or path; all of \`/\` or the home directory | none, and a warning says so |
| a refusal that a file with a manifest handles or ignores | none, since the file may rely on it |

A file without a manifest gets one only if every line can have its entries. Otherwise the file stays as it is, and a
warning names each line that would fail. A file that is imported by one without a manifest gets none either, since it would
restrict both.

\`--fix\` reads only the source. It declares the download hosts of GitHub, Go and Kubernetes, but cannot see where another
server redirects, where a link leads, or which variables a git hook reads. The run names a host or path that is missing.

## Codes

\`perch help CODE\` shows each of these.`;

function section({ code, summary, explanation, example, help }: CheckRule): string[] {
  const block = example === undefined ? [] : [`\`\`\`perch faulty\n${example}\`\`\``];
  return [`### ${code}`, `${summary} ${explanation}`, ...block, `Next step: ${help}.`];
}

export function checkReference(): string {
  const rows = CHECK_RULES.map(({ code, severity, summary }) => [`[\`${code}\`](#${code})`, severity, summary]);
  return `${[INTRODUCTION, markdownTable(["Code", "Severity", "Meaning"], rows).trimEnd(), ...CHECK_RULES.flatMap(section)].join("\n\n")}\n`;
}
