import { concat, joinTexts, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { after, baseName, endsInSlash, isUrl, joinPath, literal } from "../words.ts";
import { contactServer, hostAndPort, remoteHost, splitHost, withoutUser } from "./addresses.ts";
import { reachesAnything, when, withTraits } from "./common.ts";
import { deliver, destinations } from "./file_tools.ts";
import { RSYNC, SCP, SFTP, SSH } from "./options/remote_shells.ts";

/** The values that `-o` gives to the settings of these names, written as a regular expression's alternatives. */
function settings(line: CommandLine, names: string): Text[] {
  const start = new RegExp(`^(?:${names})[= ]+`, "i");
  return line.values("-o").flatMap((setting) => after(setting, start) ?? []);
}

/** Follows what an OpenSSH client does on its way to a host, and gives the host that it really contacts. */
function route(call: Call, line: CommandLine, host: Text): Text {
  for (const command of settings(line, "ProxyCommand|LocalCommand|KnownHostsCommand")) call.shell(command);
  const jumps = [...line.values("-J"), ...settings(line, "ProxyJump")].flatMap((list) => splitText(list, ","));
  for (const jump of jumps) if (jump !== "none") contactServer(call, jump);
  const [real = host] = settings(line, "HostName");
  // Beside an unknown option, only a word that is shaped like a host is taken for one.
  return line.doubtful.length > 0 && !show(real).includes(".") ? call.output() : real;
}

function ssh(call: Call, line: CommandLine): Text | undefined {
  const [login, ...words] = line.operands;
  if (login === undefined || line.has("-G -V -Q")) return undefined;
  const host = route(call, line, isUrl(login) ? hostAndPort(login)[0] : withoutUser(login));
  call.contact(host);
  for (const log of line.values("-E")) call.touch(log);
  const command = joinTexts([...settings(line, "RemoteCommand"), ...words], " ");
  call.send(host, "body", concat(command, call.input ?? ""));
  if (command !== "") call.elsewhere("remote").shell(command, { runner: `the shell on ${show(host)}` });
  else if (!line.has("-N -W")) call.elsewhere("remote").start(["sh"]);
  return call.unknown("network", `ssh://${show(host)}`);
}

interface Transfer {
  /** The host of an operand that is not on this machine. */
  readonly hostOf: (operand: Text) => Text | undefined;
  /** Whether a source stands for what is in it, which then lands straight in the target. */
  readonly spills?: (source: Text) => boolean;
}

/** Copies between this machine and others. */
export function transfer(call: Call, operands: readonly Text[], { hostOf, spills }: Transfer): void {
  const targetHost = hostOf(operands.at(-1) ?? "");
  const paths = operands.map((operand) =>
    hostOf(operand) === undefined || isUrl(operand) ? operand : splitHost(operand)[1] || ".",
  );
  const receiver = targetHost === undefined ? call : call.elsewhere("remote");
  for (const [at, [, to]] of destinations(call, paths).entries()) {
    const from = operands[at] ?? "";
    const host = hostOf(from);
    if (host !== undefined) call.contact(host);
    const content = host === undefined ? call.read(from) : call.receive(from);
    if (targetHost !== undefined) call.send(targetHost, "body", content);
    if (spills?.(from)) deliver(receiver, paths.at(-1) ?? "", content, true);
    else deliver(receiver, to, content, false);
  }
  if (targetHost !== undefined) call.contact(targetHost);
}

function scp(call: Call, line: CommandLine): void {
  for (const program of line.values("-S -D")) call.start([program]);
  const hosts = new Map(line.operands.map((operand) => [operand, remoteHost(operand)]));
  for (const [operand, host] of hosts) if (host !== undefined) hosts.set(operand, route(call, line, host));
  transfer(call, line.operands, { hostOf: (operand) => hosts.get(operand) });
}

function sftp(call: Call, line: CommandLine): Text | undefined {
  const [login] = line.operands;
  if (login === undefined) return undefined;
  const host = route(call, line, isUrl(login) ? hostAndPort(login)[0] : splitHost(login)[0]);
  return call.start(["ftp", host], {}, call.readAll(line.values("-b")));
}

const DELETES = "--delete --delete-before --delete-after --delete-during --delete-delay --delete-excluded";

function rsync(call: Call, line: CommandLine): void {
  for (const command of line.values("--rsh")) call.shell(command, { input: undefined });
  for (const command of line.values("--rsync-path")) call.elsewhere("remote").shell(command, { input: undefined });
  for (const path of line.values("--log-file --write-batch --only-write-batch")) call.touch(path);
  for (const path of line.values("--write-batch --only-write-batch")) call.touch(concat(path, ".sh"));
  const [sources, target = ""] = [line.operands.slice(0, -1), line.operands.at(-1)];
  if (line.has("--dry-run --list-only") || sources.length === 0) {
    for (const host of line.operands.flatMap((operand) => remoteHost(operand) ?? [])) call.contact(host);
    return;
  }
  for (const path of line.values("--files-from --exclude-from --include-from --password-file")) call.read(path);
  for (const path of remoteHost(target) === undefined ? line.values("--backup-dir --partial-dir --temp-dir") : [])
    call.touch(joinPath(target, path));
  transfer(call, line.operands, { hostOf: remoteHost, spills: endsInSlash });
  for (const source of line.has("--remove-source-files") ? sources : []) {
    if (remoteHost(source) !== undefined) call.conduct("changes-remote", `removes what it copies from ${show(source)}`);
    else {
      // A directory is only emptied, which a simulation has to tell apart.
      const isDirectory = endsInSlash(source) || call.files?.isDirectory(call.resolve(source), {});
      if (call.files && isDirectory) call.sweep(source, { takes: "any", keepsDirectories: true });
      else call.remove(source);
      call.wipe(source, "moves away");
    }
  }
  if (!line.has(DELETES)) return;
  if (remoteHost(target) !== undefined)
    return call.conduct("changes-remote", `deletes what its source lacks from ${show(target)}`);
  call.wipe(target, "deletes what its source lacks from");
  const except = line.has("--delete-excluded") ? [] : line.values("--exclude");
  for (const source of sources) {
    const copy = endsInSlash(source) ? target : concat(target, "/", baseName(splitHost(source)[1] ?? source));
    const mirrored = remoteHost(source) === undefined ? call.resolve(source) : undefined;
    call.sweep(copy, { takes: "known", except, mirrored });
  }
}

export const REMOTE_SHELLS: Table = {
  "ssh autossh mosh": withOptions(SSH, ssh),
  scp: withTraits(withOptions(SCP, scp), { needsInput: true }),
  pscp: withOptions(SCP, scp),
  rsync: withTraits(withOptions(RSYNC, rsync), { wantsInput: true, readsLinkItself: true, replacesLinks: true }),
  sftp: withOptions(SFTP, sftp),
  vagrant: (call) => {
    reachesAnything(call);
    const command = call.args.find((_, at) => /^(?:-c|--command)$/.test(literal(call.args[at - 1])));
    return command === undefined ? undefined : call.elsewhere("remote").shell(command);
  },
  "ssh-copy-id": when(/./, "persists", "adds a key to a machine's authorized_keys"),
};
