// What a described host answers when a script asks about it.
import { known, type Text } from "../../../language/mod.ts";
import { DIRECTORY, FILE, LINK } from "../../domain/file_tree.ts";
import { textOf } from "../../domain/values.ts";
import { exists, isKind, locate, nodeAt } from "../../host/files.ts";
import { describedProgram, platformName } from "../../host/host_facts.ts";
import { isFoundOnPath, mayHaveInstalled } from "../../host/installed_programs.ts";
import { unknownText, withAssumptions } from "../../solver/holes.ts";
import { askOnce } from "../answers.ts";
import type { Command } from "../command.ts";
import { callFor } from "../program_start.ts";
import { presenceOf } from "./programs.ts";

const KERNELS: Readonly<Record<string, string>> = {
  linux: "Linux",
  darwin: "Darwin",
  freebsd: "FreeBSD",
  openbsd: "OpenBSD",
  netbsd: "NetBSD",
};
const MACHINES: Readonly<Record<string, string>> = {
  amd64: "x86_64",
  arm64: "aarch64",
  riscv64: "riscv64",
  ppc64le: "ppc64le",
  s390x: "s390x",
};

/** What `uname` prints with these options, if the host says. */
export function describedUname({ current }: Command, options: string): string | undefined {
  if (!/^(?:-s|-m|-sm|-ms|-s -m)?$/.test(options)) return undefined;
  const os = platformName(current, "os");
  const kernel = KERNELS[os];
  if (!options.includes("m") || kernel === undefined) return kernel;
  const arch = platformName(current, "arch");
  const machine =
    os === "linux"
      ? MACHINES[arch]
      : os === "darwin" && arch === "amd64"
        ? "x86_64"
        : arch === "amd64" || arch === "arm64"
          ? arch
          : undefined;
  return machine && (options.includes("s") ? `${kernel} ${machine}` : machine);
}

/** What `id -u` prints. */
export function describedUserId({ analysis: { host }, current }: Command): Text {
  const told = host.oracles.shellOutput.get("id -u")?.trim() ?? (host.variable("USER") === "root" ? "0" : undefined);
  const traits = { id: "user id", alphabet: "number", constant: true } as const;
  return told ?? textOf(withAssumptions(current, unknownText(current, "program", "id -u", traits)));
}

/** Installers look at where their downloader lies, to avoid one from a snap. Every stock host that has one keeps it here. */
export function stockDirectoryOf({ analysis, current }: Command, program: Text): string | undefined {
  const isStock = analysis.host.system && /^(?:curl|wget)$/.test(known(program) ?? "");
  return isStock && (describedProgram(current, program) || !mayHaveInstalled(current, "*")) ? "/usr/bin" : undefined;
}

/** `test -f` and its kin. Permissions are not described, except that of a program to run. */
export function testDescribedFile(command: Command, operator: string, path: Text): boolean {
  const { current, analysis } = command;
  const whole = known(path) ?? "";
  const stock = analysis.host.system?.files[whole];
  if (stock !== undefined) return stock !== false && /^-[efrs]$/.test(operator);
  const call = callFor(command);
  if (call.projectFile(path) && /^-[efrs]$/.test(operator)) return true;
  const isFound = /^-[xef]$/.test(operator) && isProgramPath(command, path);
  if (isFound) return true;
  if (/^-[hL]$/.test(operator)) {
    const place = locate(current, path, { onLink: true });
    return (
      isKind(current, place, LINK) ||
      (exists(current, path) && !isKind(current, place, FILE | DIRECTORY) && current.either())
    );
  }
  if (operator === "-f" || operator === "-d") return exists(current, path, operator === "-f" ? "file" : "directory");
  if (!exists(current, path)) return false;
  const { kinds, contents, foreign, executable } = nodeAt(current, locate(current, path));
  const isOwn = kinds === FILE && !foreign;
  if (operator === "-e" || operator === "-r" || (isOwn && (operator === "-w" || (operator === "-x" && executable))))
    return true;
  const [text] = contents.map(known);
  if (operator === "-s" && isOwn && contents.length === 1 && text !== undefined) return text !== "";
  return askOnce(command, whole === "" ? undefined : `${operator} ${whole}`, [
    { kind: "host", name: `\`test ${operator}\` of a file` },
  ]);
}

/** Whether the path is what `command -v` gave, or that of a stock host's program. */
function isProgramPath(command: Command, path: Text): boolean {
  const { current, analysis } = command;
  if (typeof path !== "string") return isFoundOnPath(path);
  return analysis.host.system !== undefined && /^\/(?:usr\/)?bin\//.test(path) && presenceOf(current, path) === true;
}

/** The variables that a stock host's release file sets. */
export function releaseVariables({ analysis }: Command, path: string): [name: string, value: string][] | undefined {
  const text = analysis.host.system?.files[path];
  if (typeof text !== "string") return undefined;
  return [...text.matchAll(/^(\w+)="?(.*?)"?$/gm)].map(([, name = "", value = ""]) => [name, value]);
}
