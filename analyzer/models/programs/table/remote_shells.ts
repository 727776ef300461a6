import { concat, joinTexts, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, cut, isUrl } from "../words.ts";
import { deliver, destinations } from "./file_tools.ts";

function hostOf(login: Text): Text {
  return splitText(login, "@").at(-1) ?? login;
}

/** The host of `[user@]host:path`. */
export function remoteHost(operand: Text): Text | undefined {
  if (isUrl(operand)) return hostOf(cut(cut(splitText(operand, "/")[2] ?? "", ":")[0], "/")[0]);
  return /^[^/:]{2,}:|^\*:/.test(show(operand)) ? hostOf(cut(operand, ":")[0]) : undefined;
}

function runLocalCommands(call: Call, options: Options): void {
  for (const setting of options.values("-o")) {
    const command = after(setting, /^(?:Proxy|Local)Command[= ]/i);
    if (command !== undefined) call.shell(command);
  }
}

function ssh(call: Call): Text | undefined {
  const valued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
  const before = new Options(call.args, valued, { ordered: true });
  const [login, ...rest] = before.operands;
  if (login === undefined) return undefined;
  const options = new Options(rest, valued, { ordered: true });
  runLocalCommands(call, before);
  runLocalCommands(call, options);
  const host = hostOf(login);
  call.contact(host);
  const command = joinTexts(options.operands, " ");
  call.send(host, "body", concat(command, call.input ?? ""));
  if (command === "") call.elsewhere("remote").start(["sh"]);
  else call.elsewhere("remote").shell(command, { runner: `the shell on ${show(host)}` });
  return call.unknown("network", `ssh://${show(host)}`);
}

/** Copies between this machine and others. `hostOf` tells which operands are elsewhere. */
export function transfer(call: Call, operands: readonly Text[], elsewhere: (operand: Text) => Text | undefined): void {
  const target = operands.at(-1) ?? "";
  const targetHost = elsewhere(target);
  const pathOf = (operand: Text): Text =>
    elsewhere(operand) === undefined || isUrl(operand) ? operand : cut(operand, ":")[1] || ".";
  const there = call.elsewhere("remote");
  for (const [at, [, to]] of destinations(call, operands.map(pathOf)).entries()) {
    const from = operands[at] ?? "";
    const host = elsewhere(from);
    if (host !== undefined) call.contact(host);
    const content = host === undefined ? call.read(from) : call.receive(show(from));
    if (targetHost !== undefined) call.send(targetHost, "body", content);
    deliver(targetHost === undefined ? call : there, to, content, false);
  }
  if (targetHost !== undefined) call.contact(targetHost);
}

function scp(call: Call): void {
  const options = new Options(call.args, "-c -F -i -J -l -o -P -S -b");
  runLocalCommands(call, options);
  transfer(call, options.operands, remoteHost);
}

function rsync(call: Call): void {
  const valued =
    "-e --rsh --exclude --include --exclude-from --files-from --filter -f --rsync-path --port --chmod --chown";
  const options = new Options(call.args, valued);
  for (const command of options.values("-e --rsh")) call.shell(command, { input: undefined });
  if (options.has("-n --dry-run")) return;
  transfer(call, options.operands, remoteHost);
  const target = options.operands.at(-1) ?? "";
  if (options.has("--delete --delete-before --delete-after --delete-during") && remoteHost(target) === undefined) {
    call.wipe(target, "deletes what its source lacks from");
  }
}

export const REMOTE_SHELLS: Table = {
  "ssh autossh mosh": ssh,
  "scp pscp": scp,
  rsync,
  sftp: (call) => {
    const [login] = new Options(call.args, "-b -i -o -P -F").operands;
    if (login !== undefined) call.start(["ftp", hostOf(cut(login, ":")[0])]);
  },
  vagrant: (call) => {
    for (const command of new Options(call.args, "-c --command").values("-c --command"))
      call.elsewhere("remote").shell(command);
  },
  "ssh-copy-id": (call) => call.conduct("persists", "adds a key to a machine's authorized_keys"),
};
