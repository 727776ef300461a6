// What a user can do about a verdict: settle an unknown, or remove a refusal.
import type { Failure, Unknown } from "../analyzer/mod.ts";
import type { Changes, Obstacle, OpenQuestion, SimulatedRun } from "./report.ts";

const DIRECTORY_SETTINGS: ReadonlyMap<string, string> = new Map([
  ["cwd", '"cwd" in a host file'],
  ["script_dir", '"cwd" in a host file'],
  ["home_dir", "--sim-os and --sim-env HOME=PATH (on Windows, USERPROFILE)"],
  ["config_dir", "--sim-os, --sim-env-only and --sim-env HOME=PATH (on Windows, APPDATA)"],
  ["cache_dir", "--sim-os, --sim-env-only and --sim-env HOME=PATH (on Windows, LOCALAPPDATA)"],
  ["data_dir", "--sim-os, --sim-env-only and --sim-env HOME=PATH (on Windows, APPDATA)"],
  ["temp_dir", "--sim-os and --sim-env TMPDIR=PATH (on Windows, TEMP)"],
]);

/** For each kind of unknown: what it is, and what would settle it. */
const QUESTIONS: Readonly<Record<Unknown["kind"], (name: string) => Pick<OpenQuestion, "what" | "settle">>> = {
  argument: (name) => ({ what: `the argument ${name}`, settle: `-${name}=VALUE after the command's name` }),
  env: (name) => ({ what: `the variable ${name}`, settle: `--sim-env ${name}=VALUE` }),
  os: () => ({ what: "the operating system", settle: "--sim-os" }),
  arch: () => ({ what: "the architecture", settle: "--sim-arch" }),
  directory: (name) => ({ what: `where \${${name}} lies`, settle: DIRECTORY_SETTINGS.get(name) }),
  file: (name) => ({ what: `the file ${name}`, settle: "the file_exists oracle for that path" }),
  program: (name) => ({ what: `whether ${name} is installed`, settle: "--sim-have-bin or the has_bin oracle" }),
  output: (name) => ({
    what: `the result of \`${name}\``,
    settle: "the shell_output or exit_code oracle for that line",
  }),
  http: (name) => ({ what: `the answer from ${name}`, settle: "the http oracle for that URL" }),
  host: (name) => ({ what: `${name}, which only a real run knows` }),
  system: (name) => ({ what: `which ${name} the host has`, settle: "--sim-host" }),
  answer: (name) => ({ what: `the answer to "${name}"`, settle: "--yes or --sim-no-terminal" }),
  skip: (name) => ({ what: `whether ${name} is up to date`, settle: "--force" }),
  precision: (name) => ({ what: `a part that the simulation does not follow (${name})` }),
};

export function openQuestion({ kind, name }: Unknown): OpenQuestion {
  const { what, settle } = QUESTIONS[kind](name);
  return settle === undefined ? { kind, name, what } : { kind, name, what, settle };
}

export function fixOf({ source, need, help }: NonNullable<Failure["obstacle"]>): string {
  if (source === "host" && need.kind === "bin") return `install ${need.name}`;
  return source === "host" && need.kind === "env" ? `set ${need.name}` : help;
}

/** Whether permitting another of these paths permits this one too. Who may write may also read. */
function isCovered({ need }: Obstacle, granted: Readonly<Record<"read" | "write", ReadonlySet<string>>>): boolean {
  if (need.kind !== "read" && need.kind !== "write") return false;
  if (need.kind === "read" && granted.write.has(need.name)) return true;
  for (let end = need.name.lastIndexOf("/"); end > 0; end = need.name.lastIndexOf("/", end - 1)) {
    const parent = need.name.slice(0, end);
    if (granted.write.has(parent) || granted[need.kind].has(parent)) return true;
  }
  return false;
}

/** What removes every obstacle of these runs, each change once. */
export function leastChanges(runs: readonly SimulatedRun[]): Changes {
  const obstacles = runs.flatMap((run) => run.obstacles);
  const ofHost = obstacles.filter(({ source }) => source === "host");
  const paths = (kind: string) => new Set(ofHost.filter(({ need }) => need.kind === kind).map(({ need }) => need.name));
  const granted = { read: paths("read"), write: paths("write") };
  return {
    host: [...new Set(ofHost.filter((obstacle) => !isCovered(obstacle, granted)).map(({ fix }) => fix))],
    other: [...new Set(obstacles.filter(({ source }) => source !== "host").map(({ fix }) => fix))],
  };
}
