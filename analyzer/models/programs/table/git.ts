import { concat, joinTexts, mapLiterals, show, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, baseName, cut, isAmong, isUrl, literal, nonEmpty } from "../words.ts";
import { remoteHost } from "./remote_shells.ts";

/** Settings whose value git runs as a command. */
const COMMAND_SETTING =
  /^(?:core\.(?:sshcommand|fsmonitor|pager|editor|askpass)|diff\.external|filter\..*\.(?:clean|smudge|process))$/i;
const HOOK_SETTING = /^(?:core\.(?:hookspath|fsmonitor|sshcommand)|init\.templatedir)$/i;

function contactRemote(call: Call, remote: Text): boolean {
  const host = remoteHost(remote);
  if (isUrl(remote)) call.fetch(remote);
  else if (host !== undefined) call.contact(host);
  return host !== undefined;
}

export function clone(call: Call, args: readonly Text[]): void {
  const options = new Options(
    args,
    "-b --branch --depth -o --origin -c --config --reference --filter -j --revision -r",
  );
  const [remote = "", directory = mapLiterals(baseName(remote), (piece) => piece.replace(/\.git$/, ""))] =
    options.operands;
  const isRemote = contactRemote(call, remote) || show(remote).startsWith("*");
  const content = isRemote ? call.receive(show(remote)) : call.read(remote);
  call.write(directory, content, { beneath: true });
}

function configure(call: Call, args: readonly Text[]): void {
  const [name, value] = new Options(args, "-f --file").operands.filter((word) => word !== "set");
  if (value === undefined) return;
  const key = literal(name);
  if (HOOK_SETTING.test(key) || (key.startsWith("alias.") && show(value).startsWith("!"))) {
    call.conduct("persists", `sets ${key}, which later git commands run`);
  }
  if (/sslverify$/i.test(key) && isAmong(literal(value), "false no 0 off"))
    call.conduct("skips-tls", "turns http.sslVerify off");
}

function runSettings(call: Call, settings: readonly Text[]): void {
  for (const setting of settings) {
    const [name, value = ""] = cut(setting, "=");
    const command = COMMAND_SETTING.test(literal(name)) ? value : after(value, /^!/);
    if (command !== undefined) call.shell(command);
  }
}

/** The repository's own folder is named, so that a hook that is written there is recognised. */
function revParse(call: Call): Text {
  const options = new Options(call.args, "--git-path");
  const inside = options.value("--git-path");
  const root = nonEmpty(call.output());
  if (inside !== undefined) return concat(root, "/.git/", inside);
  return options.has("--git-dir --git-common-dir --absolute-git-dir") ? concat(root, "/.git") : root;
}

function git(outer: Call): Text | undefined {
  const global = new Options(outer.args, "-C -c --git-dir --work-tree", { ordered: true });
  const [first, ...args] = global.operands;
  const call = outer.with(args, global.value("-C"));
  const verb = literal(first);
  runSettings(call, global.values("-c"));
  if (verb === "clone") clone(call, args);
  else if (verb === "config") configure(call, args);
  else if (isAmong(verb, "fetch pull push ls-remote")) {
    const [remote = ""] = new Options(args, "--depth -o").operands;
    if (/:\/\/|@/.test(show(remote))) contactRemote(call, remote);
    else call.goOnline();
  } else if (isAmong(verb, "checkout reset switch") && args.some((arg) => /^[\da-f]{40,64}$/.test(literal(arg)))) {
    // A commit's id is a hash of all that it holds.
    call.peek(".").forEach((content) => call.vouch(content));
  } else if (verb === "clean" && new Options(args, "-e").has("-f --force")) {
    const { operands } = new Options(args, "-e");
    for (const path of operands.length > 0 ? operands : ["."]) call.wipe(path, "removes what is untracked in");
  } else if (verb === "rebase")
    for (const command of new Options(args, "-x --exec").values("-x --exec")) call.shell(command);
  else if (verb === "submodule" && args[0] === "foreach")
    call.shell(joinTexts(new Options(args.slice(1), "", { ordered: true }).operands, " "));
  else if (verb === "bisect" && args[0] === "run") call.start(args.slice(1));
  else if (verb === "credential" && args[0] === "fill") {
    call.conduct("reads-keys", "asks the credential store for a password");
    return call.secret("git credential fill");
  } else if (verb === "rev-parse") return revParse(call);
  return undefined;
}

export const GIT: Table = {
  git,
  "hg svn": (call) => {
    if (isAmong(literal(call.args[0]), "clone checkout co export")) clone(call, call.args.slice(1));
  },
  "pre-commit lefthook husky": (call) => {
    if (call.args[0] === "install" || (call.name === "husky" && call.args[0] === "init"))
      call.conduct("persists", "installs git hooks");
  },
};
