// The package managers of languages and of systems.
import { concat, show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, type Model, withOptions } from "../command_line.ts";
import { type OptionTable, table } from "../option_table.ts";
import { loadFile, loadRecipe } from "../run_file.ts";
import { ASKS, asksWith } from "../traits.ts";
import { isAmong, isUrl, literal } from "../words.ts";
import { fileNameIn } from "./addresses.ts";
import { argumentText, EDITS_PROFILE, fills, harmless, harmlessWhen, someName, withTraits } from "./common.ts";
import { compile, loadsOperand } from "./interpreters.ts";
import { runPackage } from "./node_packages.ts";
import * as options from "./options/package_managers.ts";
import {
  contactRegistries,
  contactRepositories,
  installPackages,
  isPackageFile,
  loadPackage,
} from "./package_sources.ts";

/** A manager's subcommands by what they do, with blanks between those of one kind. Any other has unknown reach. */
interface Verbs {
  readonly install?: string;
  /** They use the network, and change files that the manager chooses. */
  readonly online?: string;
  /** They name a further source, which later installs and upgrades trust. */
  readonly addsSource?: string;
  /** They add the manager to the user's shell start-up files. */
  readonly setsUpShell?: string;
  /** They start the program that follows them. */
  readonly run?: string;
  /** They change nothing. */
  readonly report?: string;
}

const ADDS_SOURCE = "adds a source of packages";
const REPORTS = "list show info help version";

function follow(call: Call, line: CommandLine, verbs: Verbs, words = line.operands): ReturnType<Model> {
  const [first = "help", ...rest] = words;
  call.hingesOn("subcommand", first);
  const is = (names = ""): boolean => first !== "" && isAmong(show(first), names);
  if (/\bconfig (?:--)?set ssl_verify false$/i.test(argumentText(call)))
    call.conduct("skips-tls", "turns certificate checks off");
  if (is(REPORTS) || is(verbs.report)) return undefined;
  if (is(verbs.run)) return call.start(/\.py$|^https?:/.test(show(rest[0] ?? "")) ? ["python", ...rest] : rest);
  if (is(verbs.addsSource) && rest.length > 0) call.conduct("persists", ADDS_SOURCE);
  if (is(verbs.setsUpShell) && !call.args.includes("--dry-run")) call.conduct("persists", EDITS_PROFILE);
  if (is("yank")) call.conduct("changes-remote", "withdraws a package from its registry");
  if (is(verbs.install) || is(verbs.online) || is(verbs.addsSource)) contactRegistries(call, line);
  if (is(verbs.install)) return installPackages(call, rest);
  for (const url of rest.filter(isUrl)) call.fetch(url);
  return call.unknownReach();
}

function manager(listed: OptionTable, verbs: Verbs): Behaviour {
  return withOptions(listed, (call, line) => follow(call, line, verbs));
}

function pip(call: Call, line: CommandLine): ReturnType<Model> {
  const [verb, ...sources] = line.operands;
  for (const path of line.values("--log --report")) call.write(path, call.output());
  // To learn what a source package needs, `download` and `wheel` run its code too.
  if (!isAmong(literal(verb), "install download wheel sync"))
    return follow(call, line, { online: "index compile", report: "freeze check" });
  if (!line.has("--no-index")) contactRegistries(call, line);
  for (const list of line.values("--requirement --constraint")) {
    if (!isUrl(list)) call.read(list);
    if (isUrl(list) || isPackageFile(list)) loadPackage(call, list);
    else loadFile(call, list);
    call.installs(call.output());
  }
  for (const directory of line.values("--target --prefix --root --dest --wheel-dir")) fills(call, directory);
  return installPackages(call, [...sources, ...line.values("--editable")]);
}

const uvx = withOptions(options.UVX, runPackage);
const uvProject = withOptions(options.UV, (call, line) => {
  for (const source of line.values("--with --from")) loadPackage(call, source);
  const words = line.operands.slice(isAmong(literal(line.operands[0]), "tool python") ? 1 : 0);
  const verbs = {
    install: "add install sync",
    online: "lock publish upgrade",
    run: "run",
    report: "tree dir find",
    setsUpShell: "update-shell",
  };
  const started = line.has("--module") ? words.toSpliced(1, 0, "python", "-m") : words;
  return follow(call.with(call.args, line.value("--directory")), line, verbs, started);
});

function uv(call: Call): ReturnType<Behaviour> {
  const [verb, next] = call.args;
  if (verb === "pip")
    return withOptions(table(`${options.PIP.listing} --system -p|--python=`), pip)(call.with(call.args.slice(1)));
  return verb === "tool" && next === "run" ? uvx(call.with(call.args.slice(2))) : uvProject(call);
}

function cargo(call: Call, line: CommandLine): ReturnType<Model> {
  const words = line.operands.filter((word) => !show(word).startsWith("+"));
  loadRecipe(call, "Cargo.toml");
  for (const address of line.values("--git")) {
    loadPackage(call, line.has("--rev") ? concat(address, "#", line.value("--rev") ?? "") : address);
  }
  const online = "add fetch update publish search yank";
  return follow(call, line, { install: "install binstall", online, report: "tree metadata" }, words);
}

function go(call: Call, line: CommandLine): ReturnType<Model> {
  const [verb, ...rest] = line.operands;
  for (const command of line.values("-exec -toolexec")) call.shell(command);
  if (verb === "build") return compile(call, rest, line.value("-o"));
  if (verb === "env" && !line.has("-w -u")) return undefined;
  if (verb !== "run") return follow(call, line, { install: "install get", online: "mod", report: "doc" });
  if (show(rest[0] ?? "").includes("@")) call.goOnline();
  for (const source of rest) loadPackage(call, source);
  return call.unknownReach();
}

/** Adds a repository, given by its own address or by that of a file that describes it. */
function addRepositories(call: Call, directory: string, addresses: readonly Text[]): void {
  for (const address of addresses) {
    const content = isUrl(address) ? call.fetch(address) : call.output();
    const isFile = show(address).endsWith(".repo");
    call.write(concat(directory, "/", isFile ? fileNameIn(address) : concat(someName(call), ".repo")), content);
  }
}

function dnf(call: Call, line: CommandLine): ReturnType<Model> {
  if (call.name === "yum-config-manager" || line.operands[0] === "config-manager") {
    const addresses = line.values("--add-repo --from-repofile");
    return addresses.length > 0 ? addRepositories(call, "/etc/yum.repos.d", addresses) : call.touch("/etc/yum.repos.d");
  }
  const verbs = {
    install: "install localinstall reinstall groupinstall in",
    online: "update upgrade downgrade makecache check-update group",
    report: "search provides repolist repoquery",
  };
  return follow(call, line, verbs);
}

function zypper(call: Call, line: CommandLine): ReturnType<Model> {
  if (!isAmong(literal(line.operands[0]), "addrepo ar"))
    return follow(call, line, {
      install: "install in",
      online: "refresh ref update up dup patch",
      report: "search se repos lr",
    });
  return addRepositories(call, "/etc/zypp/repos.d", [line.value("--repo") ?? line.operands[1] ?? ""]);
}

function apt(call: Call, line: CommandLine): ReturnType<Model> {
  // Such a setting is a command that apt runs around its work.
  for (const setting of line.values("--option").map(show)) {
    const command = /Invoke[\w-]*(?:::)?=(.*)/is.exec(setting)?.[1];
    if (command !== undefined) call.shell(command);
  }
  if (line.has("--simulate")) return undefined;
  if (line.operands[0] === "update") {
    contactRepositories(call);
    return call.touch("/var/lib/apt/lists");
  }
  const online = "upgrade dist-upgrade full-upgrade build-dep download source";
  return follow(call, line, { install: "install reinstall", online, report: "search policy depends check" });
}

/** An option says what the manager does, and its operands are packages. */
function byOptions(install: string, report: string, online = ""): Model {
  return (call, line) => {
    if (line.has(report)) return undefined;
    if (line.has(online)) call.goOnline();
    if (line.has(install)) return installPackages(call, line.operands);
    for (const url of line.operands.filter(isUrl)) call.fetch(url);
    return call.unknownReach();
  };
}

const DPKG_REPORTS = `--list --listfiles --status --search --info --contents --get-selections --print-architecture
  --print-foreign-architectures --compare-versions`;

function installsOperands(call: Call, line: CommandLine): void {
  contactRegistries(call, line);
  installPackages(call, line.operands);
}

function brew(call: Call, line: CommandLine): ReturnType<Model> {
  const [verb, action] = line.operands;
  if (verb === "services" && action === "start") call.conduct("persists", "registers a service that starts at login");
  const verbs = {
    install: "install reinstall",
    online: "update upgrade fetch bundle search",
    addsSource: "tap",
    report: "shellenv config doctor deps leaves",
  };
  return line.has("--prefix --cellar --repository --cache") ? undefined : follow(call, line, verbs);
}

function aptKey(call: Call, line: CommandLine): void {
  const [verb, file = "-"] = line.operands;
  if (isAmong(literal(verb), "list finger fingerprint export exportall")) return;
  for (const address of line.values("--keyserver --fetch-keys"))
    call.fetch(isUrl(address) ? address : concat("hkp://", address));
  call.write(line.value("--keyring") ?? "/etc/apt/trusted.gpg", verb === "add" ? call.read(file) : call.output(), {
    append: true,
  });
}

function rpm(call: Call, line: CommandLine): ReturnType<Model> {
  if (!line.has("--import"))
    return byOptions("--install --upgrade --freshen", "--query --verify --checksig --eval")(call, line);
  call.conduct("persists", "trusts a key for packages");
  for (const key of line.operands)
    call.write("/var/lib/rpm", isUrl(key) ? call.fetch(key) : call.read(key), { beneath: true });
  return undefined;
}

export const PACKAGE_MANAGERS: Table = {
  "pip pip3": withTraits(withOptions(options.PIP, pip), asksWith(/^show /)),
  easy_install: withOptions(options.PIP, installsOperands),
  pipx: withOptions(options.PIPX, (call, line) =>
    line.operands[0] === "run"
      ? runPackage(call, line, line.operands.slice(1))
      : follow(call, line, { install: "install inject", online: "upgrade upgrade-all", setsUpShell: "ensurepath" }),
  ),
  uv,
  uvx,
  "poetry pipenv pdm hatch": manager(options.POETRY, {
    install: "add install sync",
    online: "lock update publish",
    run: "run",
    report: "check",
  }),
  "conda mamba micromamba": manager(options.CONDA, {
    install: "install create",
    online: "update env search",
    setsUpShell: "init",
    run: "run",
  }),
  "gem bundle": manager(options.GEM, {
    install: "install add",
    online: "update fetch push yank",
    run: "exec",
    report: "env check",
  }),
  cargo: withOptions(options.CARGO, cargo),
  go: withOptions(options.GO, go),
  dotnet: (call) => {
    if (isAmong(literal(call.args[0]), "restore add tool nuget")) call.goOnline();
    loadsOperand(/\.(?:dll|cs)$|^\.\//)(call);
  },
  "apt apt-get aptitude": withOptions(options.APT, apt),
  "apt-cache": harmless,
  "dpkg-query": withTraits(harmless, ASKS),
  "apt-key": withOptions("--keyring= --keyserver= --fetch-keys= --recv-keys|--recv", aptKey),
  "add-apt-repository apt-add-repository": (call) => {
    call.goOnline();
    for (const [url] of argumentText(call).matchAll(/\bhttps?:\/\/\S+/g)) call.fetch(url);
    call.touch("/etc/apt/sources.list.d");
    if (!/(?:^| )(?:-[rLh]|--remove|--list|--help)(?: |$)/.test(argumentText(call)))
      call.conduct("persists", ADDS_SOURCE);
  },
  "dnf yum tdnf microdnf yum-config-manager": withOptions(options.DNF, dnf),
  zypper: withOptions(options.ZYPPER, zypper),
  apk: withTraits(
    manager(options.APK, { install: "add", online: "update upgrade fetch", report: "search policy" }),
    asksWith(/^info -e/),
  ),
  "pkg port opkg": manager(options.PKG, {
    install: "install add",
    online: "update upgrade selfupdate",
    report: "search query",
  }),
  "snap flatpak": manager(options.SNAP, {
    install: "install",
    online: "refresh update find",
    addsSource: "remote-add",
  }),
  "winget choco scoop": manager(options.WINGET, { install: "install add", online: "upgrade update search" }),
  "xbps-install pkg_add": withOptions(options.XBPS, installsOperands),
  emerge: withOptions(options.EMERGE, installsOperands),
  dpkg: withTraits(
    withOptions(options.DPKG, byOptions("--install --unpack", DPKG_REPORTS)),
    asksWith(/^(?:-[slLS]|--status|--list|--compare-versions) /),
  ),
  rpm: withTraits(withOptions(options.RPM, rpm), asksWith(/^-q/)),
  pacman: withOptions(options.PACMAN, byOptions("--sync --upgrade", "--query --deptest", "--sync")),
  installer: withOptions(
    table("-pkg|-package= -target= -verbose -allowuntrusted", { longNames: true }),
    (call, line) => {
      call.unknownReach();
      for (const path of line.values("-pkg")) loadFile(call, path);
    },
  ),
  softwareupdate: (call) => {
    call.goOnline();
    return harmlessWhen(/^(?:-l|--list)$/)(call);
  },
  brew: withTraits(withOptions(options.BREW, brew), asksWith(/^(?:list|ls) ./)),
};
