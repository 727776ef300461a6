// The five kinds of use outside the manifest. They differ only in their words.
import { findOp } from "../../../language/mod.ts";
import { definiteProblems, type Incident } from "../evidence.ts";
import { createSpeller } from "../misspelling.ts";
import { type CheckRule, inCommand } from "../rule.ts";

/**
 * An op such as `pkg_install` picks its program by the host. Declaring one of them says which host is meant, and
 * lacking them all is one fault.
 */
function isForAnotherHost({ failure, visit }: Incident): boolean {
  const takesProgram = findOp(failure.op)?.params.some(({ name, type }) => name === "bin" || type === "script") ?? true;
  if (failure.kind !== "bin_not_declared" || takesProgram || !visit) return false;
  return visit.succeeds || failure !== visit.own.find(({ kind }) => kind === failure.kind);
}

function notDeclared(entry: string, summary: string, detail: string, line: string): CheckRule {
  const code = `${entry}_not_declared`;
  return {
    code,
    severity: "error",
    summary,
    explanation: `${detail} Values are followed through bindings, templates and calls; one that is unknown is left to the run, which refuses it there.`,
    help: `add ${entry === "env" ? "an" : "a"} \`${entry}\` entry to \`requires\`, or run \`perch --check --fix\``,
    example: `requires\nend\n\n${inCommand(line)}`,
    check(evidence) {
      const intended = createSpeller(evidence.program);
      return definiteProblems(
        { ...evidence, incidents: evidence.incidents.filter((incident) => !isForAnotherHost(incident)) },
        ({ kind, obstacle }) => kind === code && obstacle?.source === "manifest",
        ({ failure: { obstacle, op }, activation }) => {
          const meant =
            obstacle?.need.kind === "bin" && op === "exec"
              ? intended(obstacle.need.name, activation.callee)
              : undefined;
          return meant === undefined ? undefined : `did you mean \`${meant}\`? If not, ${obstacle?.help}`;
        },
      );
    },
  };
}

export const binNotDeclared = notDeclared(
  "bin",
  "A program is not in the manifest.",
  'Every program counts, also each one in a `shell` script. `bin "git"` admits `git` on the PATH, not the same name at another path.',
  "docker ps",
);
export const hostNotDeclared = notDeclared(
  "host",
  "A host is not in the manifest.",
  "`*.example.com` covers the names below `example.com`, not that name itself.",
  'http_get "https://api.example.com/"',
);
export const envNotDeclared = notDeclared(
  "env",
  "A host variable is not in the manifest.",
  "`${NAME}` reads the host's variable as `get_env` does, and `export` and `unset` need an entry too. `PATH`, `HOME` and the rest of the baseline need none.",
  'print "${REGION}"',
);
export const readNotDeclared = notDeclared(
  "read",
  "A path is read outside the manifest's roots.",
  "A `read` or `write` root must cover the path once `..` is resolved.",
  'read_file "notes.txt"',
);
export const writeNotDeclared = notDeclared(
  "write",
  "A path is written or removed outside the manifest's roots.",
  "A `write` root must cover the path once `..` is resolved. A script's redirections count, and so does the source of `mv`.",
  'mkdir "dist"',
);
