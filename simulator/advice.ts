// What a user can do about a verdict: settle an unknown, or remove a refusal.
import { match } from "ts-pattern";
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

export function openQuestion({ kind, name }: Unknown): OpenQuestion {
  const [what, settle] = match(kind)
    .returnType<readonly [string, string | undefined]>()
    .with("argument", () => [`the argument ${name}`, `-${name}=VALUE after the command's name`])
    .with("env", () => [`the variable ${name}`, `--sim-env ${name}=VALUE`])
    .with("os", () => ["the operating system", "--sim-os"])
    .with("arch", () => ["the architecture", "--sim-arch"])
    .with("directory", () => [`where \${${name}} lies`, DIRECTORY_SETTINGS.get(name)])
    .with("file", () => [`the file ${name}`, "the file_exists oracle for that path"])
    .with("program", () => [`whether ${name} is installed`, "--sim-have-bin or the has_bin oracle"])
    .with("output", () => [`the result of \`${name}\``, "the shell_output or exit_code oracle for that line"])
    .with("http", () => [`the answer from ${name}`, "the http oracle for that URL"])
    .with("host", () => [`${name}, which only a real run knows`, undefined])
    .with("system", () => [`which ${name} the host has`, "--sim-host"])
    .with("answer", () => [`the answer to "${name}"`, "--yes or --sim-no-terminal"])
    .with("skip", () => [`whether ${name} is up to date`, "--force"])
    .with("precision", () => [`a part that the simulation does not follow (${name})`, undefined])
    .exhaustive();
  return { kind, name, what, ...(settle !== undefined && { settle }) };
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
