import { CHECK_RULES, type CheckRule } from "../../analyzer/mod.ts";
import { markdownTable } from "../../cli/formats/mod.ts";

const INTRODUCTION = `# Checking a file

<!-- Generated from analyzer/check/ by \`node --import tsx scripts/generate_references.ts\`. -->

\`perch --check\` finds the lines of a \`.perch\` file or a shell script that cannot work.

\`\`\`perch faulty file=commands.perch
command build
    write_fiel "notes.txt" "hi"
end
\`\`\`

\`\`\`console
$ perch --check
error[unknown-op]: …
...
\`\`\`

The check runs nothing. It reads only the file, its imports and the scripts that it runs, so the result does not depend on
your machine. It covers every command, test and hook, for every operating system.

| Flag | Meaning |
| --- | --- |
| \`PATH…\`, \`-f FILE\` | Checks these files, and the \`*.perch\` files in these directories. One broken file does not stop the rest |
| \`--scripts\` | Checks the shell scripts in those directories too |
| \`--format text\\|json\\|sarif\\|github\`, \`--json\` | Chooses the report's format. \`github\` gives workflow annotations |
| \`-o FILE\` | Writes the report to a file |
| \`--strict\` | Exits with 1 on a warning too, and not only on an error |
| \`--fix\` | Writes or completes the \`requires\` block, and then checks |

The JSON report is \`{"schema": 1, "diagnostics": […], "gaps": […]}\`. Each diagnostic has \`severity\`, \`code\`, \`message\`, \`file\`, \`line\`,
\`column\` and \`help\`, and maybe \`notes\`. With \`--fix\` there is also \`fixes\`, with each file's \`added\` and \`left\`.

## Errors and warnings

An error means that the line fails whenever it is reached. If the diagnostic has notes that show calls, it fails whenever it
is reached through those calls. The same code is only a warning if the line fails for some of its values, or if a \`rescue\`
handles the error. A value that is not known before the run, such as a string argument, never causes an error, whatever its
default is.

If the analysis gives up somewhere, the report lists the place under "Not followed", and the JSON report among its \`gaps\`, each
with \`file\`, \`line\`, \`column\` and \`note\`. A gap is no fault of the file, so it does not change the exit status.

To silence a code on one line, end the line with \`# perch-ignore CODE\`. An error that stops the file from loading cannot be
silenced.

## Shell scripts

The check evaluates shell code wherever it finds it: in a script that you name, in a \`shell\` op, and in a script that a file
runs from beneath its own directory. It reports only what the values prove, and leaves style to ShellCheck. The codes that
apply to shell are \`maybe-unbound\`, \`unreachable\` and those whose meaning below mentions a script.

A function that nothing calls is judged only by its form, since its values are unknown. Once a script has sourced a file that
the check cannot read, any variable may be set. To find what a script destroys by accident, use
[\`--scan\`](scan.md#shell-scripts).

## Writing the manifest

\`perch --check --fix\` adds a line to \`requires\` for each thing that the file or its imports use and that the manifest would
refuse. It removes nothing, changes no other byte, and replaces the file atomically.

| The file uses | \`--fix\` adds |
| --- | --- |
| a program | \`bin "git"\`. It is \`optional\` unless every public command begins with it, so that its absence stops no command that worked before |
| a variable | \`env "REGION" optional\` |
| a variable that a script or a well-known program reads | \`env "KUBECONFIG" optional\`, \`env "AWS_*" optional\` |
| a program whose variables are not known | \`env "*" optional\`, with a comment that asks you to narrow it |
| a host | \`host "api.example.com"\`, or \`host "*.example.com"\` if only the first labels are unknown |
| a path | the path itself, or the directory before its unknown part: \`write "./dist"\` |
| an unknown host, program or path; all of \`/\` or the home directory | nothing, and a warning says so |
| something that its manifest refuses, and handles or ignores the error | nothing, since the file may rely on the refusal |

A first manifest is written only if it can permit every line. Otherwise the file stays as it is, and a warning names each
line that would fail. An imported file gets no manifest while its importer has none, since that would restrict both.

\`--fix\` reads only the source. It declares the download hosts of GitHub, Go and Kubernetes, but cannot see where another
server redirects, where a link leads, or which variables a git hook reads. If a host or a path is missing, the run names it.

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
