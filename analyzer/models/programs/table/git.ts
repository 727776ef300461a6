import {
  concat,
  hasWildcard,
  joinTexts,
  loneHole,
  mapLiterals,
  show,
  splitText,
  type Text,
} from "../../../../language/mod.ts";
import { holdsDownload } from "../origins.ts";
import { keyOf } from "../../../domain/identity.ts";
import { remembered } from "../../../domain/remembered.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, type Model, subcommand, withOptions } from "../command_line.ts";
import { ORDERED, table } from "../option_table.ts";
import { asksWith } from "../traits.ts";
import { after, baseName, cut, isAmong, isUrl, joinPath, literal, nonEmpty } from "../words.ts";
import { remoteHost, splitHost } from "./addresses.ts";
import {
  fills,
  harmless,
  harmlessWhen,
  hingesOnOptions,
  reachesAnything,
  vouchForFile,
  when,
  withTraits,
} from "./common.ts";
import { deliver, destinations } from "./file_tools.ts";
import { followTracking, isGiven, operandsOf } from "./git_tracking.ts";
import { GIT_OPTIONS, GIT_SUBCOMMANDS } from "./options/git.ts";

/** Settings whose value git runs as a command. */
const COMMAND_SETTING =
  /^(?:core\.(?:sshcommand|fsmonitor|pager|editor|askpass)|diff\.external|filter\..*\.(?:clean|smudge|process))$/i;
const HOOK_SETTING = /^(?:core\.(?:hookspath|fsmonitor|sshcommand)|init\.templatedir)$/i;
const REPORTS = `status log show diff describe ls-files ls-tree cat-file show-ref rev-list blame grep shortlog merge-base
  for-each-ref name-rev diff-index diff-files diff-tree check-ignore check-attr check-ref-format count-objects var version
  help verify-commit verify-tag whatchanged show-branch cherry fsck`;
const CHANGES_RECORDS = "add commit gc reflog prune repack update-ref update-index notes pack-refs";
const CHANGES_FILES = "checkout switch restore reset merge cherry-pick revert apply am sparse-checkout";
const LISTS = /^(?:-l|--list|--show-current|--points-at|--contains|--merged)(?:=|$)/;

/** Where git keeps its own files, and the files that it tracks. */
interface Repository {
  readonly own: Text;
  readonly workTree: Text;
}

/** Contacts an address, and gives what arrives. A local path gives nothing. */
function contact(call: Call, address: Text): Text | undefined {
  if (isUrl(address) && !show(address).startsWith("file:")) return call.fetch(address);
  const unknownHost = (): Text => (loneHole(address) ? address : call.output());
  const host = show(address).startsWith("*") ? (remoteHost(address) ?? unknownHost()) : remoteHost(address);
  if (host === undefined || isUrl(address)) return undefined;
  call.contact(host);
  return call.receive(address);
}

/** A `new` address replaces each `first` and `new` one. An `extra` one, such as that for pushing, stays. */
type AddressKind = "first" | "new" | "extra";

/** A remote's address is kept where git keeps it, so that a later `git fetch` finds it on every path that set it. */
function recordRemote(call: Call, { own }: Repository, name: Text, address: Text, kind: AddressKind): void {
  call.write(concat(own, "/config"), concat('\n[remote "', name, `"] ${kind} url = `, address, "\n"), { append: true });
}

const remotesIn = remembered((config) => {
  const all = splitText(config, "\n").flatMap((line) => {
    const [, name, kind] = /^\[remote "(.*)"\] (?:(\w+) )?url = /.exec(show(line)) ?? [];
    return name === undefined ? [] : [{ name, kind, address: cut(line, " url = ")[1] ?? "" }];
  });
  const isReplaced = (name: string, at: number): boolean =>
    !name.includes("*") && all.slice(at + 1).some((later) => later.kind === "new" && later.name === name);
  return all.filter(({ name, kind }, at) => kind === "extra" || !isReplaced(name, at));
});

function recordedRemotes(call: Call, { own }: Repository, wanted: string | undefined): Text[] {
  const remotes = call.peek(concat(own, "/config")).flatMap(remotesIn);
  const matching = remotes.filter(({ name }) => wanted === undefined || name === wanted || name.includes("*"));
  return [...new Map(matching.map(({ address }) => [keyOf(address), address])).values()];
}

/** Contacts a remote that is given by its address or its name, and gives what arrives if the run chose that address. */
function contactRemote(call: Call, repository: Repository, line: CommandLine): Text {
  for (const command of line.values("--upload-pack --receive-pack --exec")) call.shell(command);
  const [remote = line.value("--repo") ?? ""] = line.operands;
  const addresses = /[:/]/.test(show(remote))
    ? [remote]
    : recordedRemotes(call, repository, literal(remote) || undefined);
  if (addresses.length === 0) call.goOnline();
  return concat(...addresses.map((address) => contact(call, address) ?? ""));
}

/** Copies a repository into a directory, by default one of its own name. */
export function cloneInto(call: Call, remote: Text, directory?: Text, ending = ""): void {
  const path = isUrl(remote) || remoteHost(remote) === undefined ? remote : (splitHost(remote)[1] ?? remote);
  const named = concat(
    mapLiterals(baseName(path), (piece) => piece.replace(/\.git$/, "")),
    ending,
  );
  call.write(directory ?? named, contact(call, remote) ?? call.read(remote), { beneath: true });
}

function clone(call: Call, line: CommandLine): void {
  const [remote, directory] = line.operands;
  if (remote === undefined || (line.isDoubtful(remote) && remoteHost(directory ?? "") !== undefined)) return;
  runSettings(call, line.values("--config"));
  for (const command of line.values("--upload-pack")) call.shell(command);
  for (const own of line.values("--separate-git-dir")) call.makeDirectory(own);
  for (const bundle of line.values("--bundle-uri")) contact(call, bundle);
  // Submodules come from wherever the repository says.
  if (line.has("--recurse-submodules --recursive")) call.contact(call.output());
  // An unknown word before an address holds options.
  const at = show(remote) === "*" ? line.operands.findIndex((word) => remoteHost(word) !== undefined) : 0;
  const [from = remote, to] = line.operands.slice(Math.max(at, 0));
  cloneInto(call, from, to, line.has("--bare --mirror") ? ".git" : "");
}

function configure(call: Call, line: CommandLine, repository: Repository): void {
  const [verb] = line.operands;
  const [name, value] = isAmong(literal(verb), "get set unset list") ? line.operands.slice(1) : line.operands;
  const unsets = line.has("--unset --unset-all --remove-section --rename-section --edit") || verb === "unset";
  const asks = line.has("--get --get-all --get-regexp --get-urlmatch --get-color --list") || verb === "get";
  if (asks || (value === undefined && !unsets)) return;
  const shared = line.has("--global") ? call.inHome(".gitconfig") : line.has("--system") ? "/etc/gitconfig" : undefined;
  call.touch(line.value("--file") ?? shared ?? concat(repository.own, "/config"));
  if (unsets || value === undefined) return;
  call.hingesOn("setting", name);
  const key = literal(name);
  const remote = /^remote\.(.+)\.(?:push)?url$/.exec(key)?.[1];
  // A third operand is a pattern, which may match no old value.
  const replaces = key.endsWith(".url") && !shared && !line.has("--add --file") && line.operands.at(-1) === value;
  if (remote !== undefined) recordRemote(call, repository, remote, value, replaces ? "new" : "extra");
  // Later commands go to this address in place of the one that they name.
  const standIn = /^url\.(.+)\.(?:push)?insteadof$/i.exec(key)?.[1];
  const standInHost = standIn && remoteHost(standIn);
  if (standInHost) call.contact(standInHost);
  if (HOOK_SETTING.test(key) || (key.startsWith("alias.") && show(value).startsWith("!")))
    call.conduct("persists", `sets ${key}, which later git commands run`);
  if (/sslverify$/i.test(key) && isAmong(literal(value), "false no 0 off"))
    call.conduct("skips-tls", "turns http.sslVerify off");
}

function runSettings(call: Call, settings: readonly Text[]): void {
  for (const setting of settings) {
    const [name, value = ""] = cut(setting, "=");
    call.hingesOn("setting", name);
    const command = COMMAND_SETTING.test(literal(name)) ? value : after(value, /^!/);
    if (command !== undefined) call.shell(command);
    // These send the connection to a host other than the remote's.
    if (/^url\.|proxy$/i.test(show(name))) call.contact(call.output());
  }
}

function remote(call: Call, line: CommandLine, repository: Repository): void {
  const [verb = "get-url", name = "", address] = line.operands;
  if ((verb === "add" || verb === "set-url") && address !== undefined) {
    const isExtra = line.operands.length > 3 || isGiven(call, /^--(?:add|push|delete)/);
    recordRemote(call, repository, name, address, verb === "add" ? "first" : isExtra ? "extra" : "new");
    if (line.has("--fetch")) keepFetched(call, repository, contact(call, address) ?? "");
  } else if (verb !== "get-url" && verb !== "show") call.touch(repository.own);
  if (isAmong(literal(verb), "update prune show")) call.goOnline();
}

/** What was fetched reaches the work tree only with a checkout. */
function keepFetched(call: Call, { own }: Repository, content: Text): void {
  if (content === "") call.touch(own);
  else call.write(concat(own, "/FETCH_HEAD"), content);
}

function changeFiles(call: Call, { own, workTree }: Repository): void {
  const fetched = call.peek(concat(own, "/FETCH_HEAD")).filter(holdsDownload);
  if (fetched.length > 0) call.write(workTree, concat(...fetched), { beneath: true });
  else fills(call, workTree);
  // A commit's id is a hash of all that it holds.
  if (call.args.some((arg) => /^[\da-f]{40,64}$/.test(literal(arg)))) vouchForFile(call, workTree);
}

function stash(call: Call, repository: Repository): void {
  changeFiles(call, repository);
  if (isGiven(call, /^-\w*[ua]|^--(?:include-untracked|all)$/))
    call.sweep(repository.workTree, { takes: "untracked", except: [repository.own] });
}

/** git expands a pattern itself, and then `*` matches slashes too. */
function removeTracked(call: Call, repository: Repository): void {
  call.touch(repository.own);
  if (isGiven(call, /^-\w*n|^--(?:cached|dry-run)$/)) return;
  if (isGiven(call, /^--pathspec-from-file/)) changeFiles(call, repository);
  for (const path of operandsOf(call)) {
    const name = baseName(path);
    call.remove(name === "." ? concat(path, "/*") : path);
    if (hasWildcard(name)) call.sweep(path, { takes: "any", named: show(name), except: [repository.own] });
  }
}

function move(call: Call, { own }: Repository): void {
  call.touch(own);
  if (isGiven(call, /^-\w*n|^--dry-run$/)) return;
  for (const [from, to] of destinations(call, operandsOf(call))) {
    deliver(call, to, call.read(from), false);
    call.files?.changesIndex("may-untrack", call.resolve(from));
    call.files?.changesIndex("stages", call.resolve(to));
    call.remove(from);
  }
}

function push(call: Call, line: CommandLine, repository: Repository): void {
  contactRemote(call, repository, line);
  if (line.has("--dry-run")) return;
  hingesOnOptions(call, line.operands, /^(?:-\w*[df*]|--(?:de|forc|m|pru)|[+:])/);
  const refs = line.operands.slice(1).map(show);
  if (line.has("--delete --prune") || refs.some((ref) => /^:./.test(ref)))
    call.conduct("changes-remote", "deletes a remote branch or tag");
  else if (line.has("--force --force-with-lease --mirror") || refs.some((ref) => ref.startsWith("+")))
    call.conduct("changes-remote", "overwrites a remote's history with a forced push");
}

function submodule(call: Call, line: CommandLine, { workTree }: Repository): Text | undefined {
  const [verb = "status", ...rest] = line.operands;
  if (verb === "foreach") return call.shell(joinTexts(rest, " "));
  if (verb === "add") cloneInto(call, rest[0] ?? "", rest[1]);
  else if (verb !== "status" && verb !== "summary") fills(call, workTree);
  if (verb === "update") call.goOnline();
  return undefined;
}

function clean(call: Call, line: CommandLine, { own }: Repository): void {
  if (line.has("--dry-run")) return;
  for (const path of line.operands.length > 0 ? line.operands : ["."]) {
    // A simulation would take a write to mean that missing files may be back.
    if (!call.files) call.touch(path);
    if (line.has("--force")) call.wipe(path, "removes what is untracked in");
    const keepsDirectories = !line.has("-d") && line.operands.length === 0;
    call.sweep(path, { takes: "untracked", keepsDirectories, except: [own, ...line.values("--exclude")] });
    if (baseName(path) !== ".") call.files?.mayRemove(call.resolve(path));
  }
}

/** The repository's own folder is named, so that a hook that is written there is recognised. */
function revParse(call: Call): Text {
  const option = call.args.indexOf("--git-path");
  const inside = option < 0 ? undefined : call.args[option + 1];
  const root = nonEmpty(call.output());
  if (inside !== undefined) return concat(root, "/.git/", inside);
  return isGiven(call, /--(?:absolute-)?git(?:-common)?-dir\b/) ? concat(root, "/.git") : root;
}

/** The values of an option, in a subcommand whose other words do not matter. */
function valuesOf(call: Call, name: RegExp, attached: RegExp): Text[] {
  return call.args.flatMap((arg, at) => (name.test(literal(call.args[at - 1])) ? arg : (after(arg, attached) ?? [])));
}

function subcommands(repository: Repository): Record<string, Behaviour> {
  const { own, workTree } = repository;
  const inRepository = (
    name: keyof typeof GIT_SUBCOMMANDS,
    model: (call: Call, line: CommandLine, repository: Repository) => ReturnType<Model>,
  ): Behaviour => withOptions(GIT_SUBCOMMANDS[name], (call, line) => model(call, line, repository));
  return {
    [REPORTS]: (call) => {
      // These start a program, or use files outside the repository.
      if (isGiven(call, /^(?:-O.|--open-files-in-pager|--ext-diff$|--no-index$)/)) call.unknownReach();
      if (isGiven(call, /^--output/)) for (const path of valuesOf(call, /^--output$/, /^--output=/)) call.touch(path);
    },
    "tag branch": (call) => (call.args.length === 0 || isGiven(call, LISTS) ? undefined : call.touch(own)),
    [CHANGES_RECORDS]: (call) => call.touch(own),
    [CHANGES_FILES]: (call) => {
      if (isGiven(call, /^--unsafe-paths$/)) call.unknownReach();
      changeFiles(call, repository);
    },
    rm: (call) => removeTracked(call, repository),
    mv: (call) => move(call, repository),
    stash: harmlessWhen(/^(?:list|show)\b/, (call) => stash(call, repository)),
    "symbolic-ref": harmlessWhen(/^(?:-\S+ )*\S+$/, (call) => call.touch(own)),
    init: inRepository("init", (call, line) => {
      const [directory] = line.operands;
      if (directory !== undefined) call.makeDirectory(directory);
      if (!line.has("--bare")) call.makeDirectory(joinPath(directory, own));
      else fills(call, directory ?? ".");
    }),
    clone: inRepository("clone", clone),
    config: inRepository("config", configure),
    remote: inRepository("remote", remote),
    fetch: inRepository("fetch", (call, line) => keepFetched(call, repository, contactRemote(call, repository, line))),
    pull: inRepository("pull", (call, line) => {
      call.write(workTree, contactRemote(call, repository, line) || call.output(), { beneath: true });
    }),
    push: inRepository("push", push),
    "ls-remote": inRepository("ls-remote", (call, line) => contactRemote(call, repository, line) || undefined),
    submodule: inRepository("submodule", submodule),
    clean: inRepository("clean", clean),
    "rev-parse": revParse,
    rebase: (call) => {
      changeFiles(call, repository);
      for (const command of valuesOf(call, /^(?:-x|--exec)$/, /^--exec=/)) call.shell(command);
    },
    bisect: (call) => (call.args[0] === "run" ? call.start(call.args.slice(1)) : fills(call, workTree)),
    credential: (call) => {
      if (call.args[0] !== "fill") return call.unknownReach();
      call.conduct("reads-keys", "asks the credential store for a password");
      return call.secret("git credential fill");
    },
  };
}

const USUAL_REPOSITORY: Repository = { own: ".git", workTree: "." };
let usualSubcommands: Table | undefined;

function git(outer: Call, line: CommandLine): ReturnType<Model> {
  // Each `-C` starts from the one before it.
  const call = outer.inside(line.values("-C").reduce<Text | undefined>(joinPath, undefined));
  runSettings(call, line.values("-c"));
  const own = line.value("--git-dir") ?? call.pathSetByFile("GIT_DIR") ?? USUAL_REPOSITORY.own;
  const workTree = line.value("--work-tree") ?? call.pathSetByFile("GIT_WORK_TREE") ?? USUAL_REPOSITORY.workTree;
  const isUsual = own === USUAL_REPOSITORY.own && workTree === USUAL_REPOSITORY.workTree;
  const behaviours = isUsual ? (usualSubcommands ??= subcommands(USUAL_REPOSITORY)) : subcommands({ own, workTree });
  const output = subcommand(call, line.operands, behaviours);
  if (call.files) followTracking(call.with(line.operands.slice(1)), literal(line.operands[0]), workTree, own);
  return output;
}

const checkOut = withOptions(
  "-r|--rev|--revision= -b|--branch= -u|--updaterev= -q|--quiet --depth= --force --non-interactive --username= --password=",
  (call, { operands: [from = "", to] }) => cloneInto(call, from, to),
);
const installsHooks = when(/^(?:install|init)\b/, "persists", "installs git hooks");

const QUESTIONS =
  /(?:^| )(?:(?:diff\S*|ls-remote) .*--(?:quiet|exit-code)|(?:rev-parse|show-ref) .*(?:--verify|--quiet|--is-|--git-dir)|merge-base --is-ancestor|grep |check-ignore |cat-file -e|config --get|ls-files --error-unmatch)/;

export const GIT: Table = {
  git: withTraits(withOptions(GIT_OPTIONS, git), asksWith(QUESTIONS)),
  "hg svn": withOptions(table("-q|--quiet", ORDERED), (call, line) =>
    subcommand(call, line.operands, { "clone checkout co export": checkOut, "status log diff info id": harmless }),
  ),
  husky: installsHooks,
  "pre-commit lefthook": (call) => (call.args[0] === "install" ? installsHooks : reachesAnything)(call),
};
