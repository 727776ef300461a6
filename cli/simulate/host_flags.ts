import { existsSync, statSync } from "node:fs";
import { readAtMost } from "../../interpreter/mod.ts";
import { LIMITS } from "../../language/mod.ts";
import { checkHostFile, type HostChoice, HostError, type HostFile, STOCK_HOST_NAMES } from "../../simulator/mod.ts";
import { findFlag, type Flags, flagValues, type FlagValues, takeFlag, UsageError } from "../frame/mod.ts";

export const HOST_FLAGS = {
  "sim-host": { kind: "list", value: "LIST", summary: "Stock systems, one run each: debian, alpine, macos, windows" },
  "sim-os": { kind: "list", value: "LIST", summary: "The operating system; several give one run each" },
  "sim-arch": { kind: "list", value: "LIST", summary: "The architecture; several give one run each" },
  "sim-env": {
    kind: "repeated",
    value: "K=V,…",
    summary: "Variables and their values; a name alone is set to something unknown",
  },
  "sim-env-only": { kind: "switch", summary: "Every other variable is unset" },
  "sim-fs-read": {
    kind: "list",
    value: "LIST",
    summary: "Only these paths can be read, and those that can be written",
  },
  "sim-fs-write": { kind: "list", value: "LIST", summary: "Only these paths can be written" },
  "sim-have-bin": { kind: "list", value: "LIST", summary: "Only these programs are installed" },
  "sim-allow-host": { kind: "list", value: "LIST", summary: "Only these hosts can be reached" },
  "sim-no-shell": { kind: "switch", summary: "The host refuses the shell ops" },
  "sim-no-subprocess": { kind: "switch", summary: "The host refuses to start programs" },
  "sim-no-network": { kind: "switch", summary: "The host has no network" },
  "sim-no-write": { kind: "switch", summary: "The host refuses every write" },
  "sim-no-terminal": { kind: "switch", summary: "Nobody is there to answer `confirm`" },
  "sim-file": { kind: "repeated", value: "HOST.json", summary: "A host file; several give one run each" },
} as const satisfies Flags;

function withLine(message: string, text: string): string {
  const line = (_: string, offset: string): string => `on line ${text.slice(0, Number(offset)).split("\n").length}`;
  return message.replace(/\s+/g, " ").replace(/at position (\d+).*/, line);
}

function readHostFile(path: string): HostFile {
  const problem = (what: string) => new HostError(`cannot use the host file ${path}: ${what}`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new UsageError(
      `cannot find the host file ${path}`,
      `\`perch --capture-host -o FILE\` writes one, and --sim-host names a stock host: ${STOCK_HOST_NAMES.join(", ")}`,
      "file_not_found",
    );
  if (stats.isDirectory()) throw problem("it is a directory");
  let [json, text]: [unknown, string] = [undefined, ""];
  try {
    const bytes = readAtMost(path, LIMITS.sourceBytes + 1);
    if (bytes.length > LIMITS.sourceBytes)
      throw new Error(`it is over the limit of ${LIMITS.sourceBytes / 2 ** 20} MiB`);
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    json = JSON.parse(text);
  } catch (error) {
    if (error instanceof TypeError) throw problem("it is not UTF-8 text");
    if (!(error instanceof Error)) throw error;
    throw problem(error instanceof SyntaxError ? `it is not JSON (${withLine(error.message, text)})` : error.message);
  }
  return checkHostFile(json, path);
}

/** A comma starts the next setting only before `NAME=`, so a value may hold commas. */
function variablesOf(settings: readonly string[]): Record<string, string | null> {
  const pairs = settings
    .flatMap((text) => text.split(/,(?=\s*[A-Za-z_][\w()]*=)/))
    .flatMap((text) => (/^[^=]*,/.test(text) ? text.split(",") : [text]))
    .filter((text) => text !== "")
    .map((text) => {
      const [, name, value] = /^\s*([A-Za-z_][\w()]*)(?:=(.*))?$/s.exec(text) ?? [];
      if (name === undefined) throw new UsageError(`--sim-env takes NAME=value, not "${text}"`);
      return [name, value ?? null] as const;
    });
  return Object.fromEntries(pairs);
}

export function hostFilePaths(flags: FlagValues<typeof HOST_FLAGS>): string[] {
  return (flags["sim-file"] ?? []).flatMap((text) => (existsSync(text) ? text : text.split(",")));
}

export function hostChoiceOf(flags: FlagValues<typeof HOST_FLAGS>): HostChoice {
  // An empty variable in a CI job would otherwise pass on a host that lacks nothing.
  if (flags["sim-host"]?.length === 0)
    throw new UsageError("--sim-host names no host", `the stock hosts are ${STOCK_HOST_NAMES.join(", ")}`);
  return {
    files: [
      ...[...new Set(flags["sim-host"])].map((name) => ({ name, file: { base: name } })),
      ...hostFilePaths(flags).map((name) => ({ name, file: readHostFile(name) })),
    ],
    os: flags["sim-os"],
    arch: flags["sim-arch"],
    extra: {
      env: variablesOf(flags["sim-env"] ?? []),
      env_only: flags["sim-env-only"],
      fs_read: flags["sim-fs-read"]?.slice(),
      fs_write: flags["sim-fs-write"]?.slice(),
      bins: flags["sim-have-bin"]?.slice(),
      network: flags["sim-allow-host"]?.slice(),
      no_shell: flags["sim-no-shell"],
      no_subprocess: flags["sim-no-subprocess"],
      no_network: flags["sim-no-network"],
      no_write: flags["sim-no-write"],
      no_terminal: flags["sim-no-terminal"],
    },
  };
}

/** Reads a client's flags, each with its value attached. It cannot name a file for the server to read. */
export function hostChoiceOfWords(words: readonly string[]): HostChoice {
  const given = words.map((word) => {
    const found = findFlag(HOST_FLAGS, word);
    if (!found || found.name === "sim-file") throw new UsageError(`"${word}" is not a flag that a request can give`);
    return takeFlag(found, word, []);
  });
  return hostChoiceOf(flagValues(HOST_FLAGS, given));
}
