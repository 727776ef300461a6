// npm, pnpm, Yarn and Bun.
import { joinTexts, show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { runForeignCode } from "../foreign_code.ts";
import { loadFile } from "../run_file.ts";
import { type ProgramTraits, unless } from "../traits.ts";
import { isAmong, isUrl, literal } from "../words.ts";
import { runFileOrUrl } from "./interpreters.ts";
import { EDITS_PROFILE, withTraits } from "./common.ts";
import { BUN, NPM, NPX, PNPM, YARN } from "./options/package_managers.ts";
import { runLifecycle, runPackageScript } from "./package_scripts.ts";
import { contactRegistries, installPackages, loadPackage, packageName } from "./package_sources.ts";

const INSTALLS = "install i in ci clean-install add update up upgrade";
const ON_INSTALL = "preinstall install postinstall prepublish preprepare prepare postprepare";
const LIFECYCLES: ReadonlyMap<string, string> = new Map([
  ["pack", "prepack prepare postpack"],
  ["publish", "prepublishOnly prepack prepare postpack publish postpublish"],
  ["version", "preversion version postversion"],
]);
const REPORTS = "ls list ll why explain root prefix bin help get";
const ASKS_REGISTRY = "view info show search outdated ping whoami";
const CHANGES_REGISTRY = "publish unpublish deprecate dist-tag owner access login adduser logout token audit";
const OTHER_COMMANDS = "remove rm uninstall link unlink init create cache store prune dedupe rebuild set workspaces";

/** Fetches a package if need be, and starts its program. */
export function runPackage(call: Call, line: CommandLine, argv: readonly Text[] = line.operands): Text {
  // The network is needed only if the package is not there yet.
  if (!line.has("--no --no-install")) call.unknownReach();
  for (const registry of line.values("--registry --index-url --index").filter(isUrl)) call.fetch(registry);
  const named = line.values("--package --from --spec");
  for (const source of [...named, ...line.values("--with"), ...argv.slice(0, 1)]) loadPackage(call, source);
  const script = line.has("--shell-mode") ? joinTexts(argv, " ") : line.value("--call");
  if (script !== undefined) return call.shell(script);
  const [program] = argv;
  if (program === undefined || isUrl(program)) return call.unknownReach() ?? "";
  const name = packageName(program);
  call.installs(name);
  return call.start([name, ...argv.slice(1)]);
}

function configure(call: Call, line: CommandLine): void {
  const [, verb, name, value] = line.operands.map(show);
  if (isAmong(verb ?? "list", "get list ls")) return;
  call.touch(line.value("--userconfig") ?? call.inHome(call.name === "yarn" ? ".yarnrc" : ".npmrc"));
  call.hingesOn("setting", line.operands[2]);
  if (/^strict-ssl[= ]false/.test(`${name} ${value}`)) call.conduct("skips-tls", "turns certificate checks off");
}

function install(call: Call, line: CommandLine, sources: readonly Text[], isGlobal: boolean): void {
  contactRegistries(call, line);
  installPackages(call, sources);
  if (isGlobal) return;
  call.makeDirectory("node_modules");
  if (sources.length === 0 && !line.has("--ignore-scripts")) runLifecycle(call, ON_INSTALL);
}

function runScript(call: Call, line: CommandLine, [name, ...args]: readonly Text[]): Text | void {
  if (name === undefined) return undefined;
  // A workspace is found if it is given by its path. By its name it may be any folder.
  const workspaces = line.values("--workspace --filter");
  const isEverywhere = line.has("--workspaces --recursive");
  const places = workspaces.length > 0 ? workspaces.map((path) => call.with([], path)) : [call];
  const outputs = places.map((place) => {
    const isThere = place === call || place.projectFile("package.json") !== undefined;
    return isThere ? runPackageScript(place, name, args, !line.has("--ignore-scripts")) : undefined;
  });
  if (isEverywhere || outputs.includes(undefined)) call.unknownReach();
  return outputs[0];
}

function manage(outer: Call, line: CommandLine): ReturnType<Behaviour> {
  const call = outer.with(outer.args, line.value("--prefix --dir --cwd"));
  const isGlobal = line.has("--global") || line.value("--location") === "global" || line.operands[0] === "global";
  const words = line.operands.slice(line.operands[0] === "global" ? 1 : 0);
  const [first = call.name === "yarn" ? "install" : "help", ...rest] = words;
  call.hingesOn("subcommand", first);
  const verb = literal(first);
  if (isAmong(verb, INSTALLS)) return install(call, line, rest, isGlobal);
  if (isAmong(verb, "run run-script rum urn")) return runScript(call, line, rest);
  if (isAmong(verb, "test t tst start stop restart"))
    return runScript(call, line, [verb[0] === "t" ? "test" : verb, ...rest]);
  if (isAmong(verb, "dlx x") || (verb === "exec" && call.name === "npm")) return runPackage(call, line, rest);
  if (verb === "exec") return line.has("--shell-mode") ? call.shell(joinTexts(rest, " ")) : call.start(rest);
  if (verb === "config") return configure(call, line);
  if (isAmong(verb, REPORTS)) return undefined;
  if (isAmong(verb, ASKS_REGISTRY) || isAmong(verb, CHANGES_REGISTRY)) contactRegistries(call, line);
  if (isAmong(verb, ASKS_REGISTRY)) return undefined;
  if (verb === "unpublish" && !line.has("--dry-run"))
    call.conduct("changes-remote", "removes a package from its registry");
  if (verb === "setup" && call.name === "pnpm") call.conduct("persists", EDITS_PROFILE);
  const lifecycle = LIFECYCLES.get(verb);
  if (lifecycle !== undefined && !line.has("--ignore-scripts")) runLifecycle(call, lifecycle);
  const isCommand = lifecycle !== undefined || isAmong(verb, CHANGES_REGISTRY) || isAmong(verb, OTHER_COMMANDS);
  for (const url of rest.filter(isUrl)) if (isCommand) call.fetch(url);
  // All but npm take any other word for the name of a script.
  return isCommand || call.name === "npm" ? call.unknownReach() : runScript(call, line, words);
}

/** Bun also runs files. */
function bun(call: Call, line: CommandLine): ReturnType<Behaviour> {
  for (const library of line.values("--preload")) loadFile(call, library);
  const code = line.value("--eval --print");
  if (code !== undefined) return runForeignCode(call, code);
  const script = line.operands[line.operands[0] === "run" ? 1 : 0] ?? "";
  if (isUrl(script) || /^[-*]$|\.[cm]?[jt]sx?$/.test(show(script))) return runFileOrUrl(call, script);
  return isAmong(literal(line.operands[0]), "test build") ? call.unknownReach() : manage(call, line);
}

const LOCAL: ProgramTraits = { installsInProject: unless(/^(?:-g|--global|global)$/) };

export const NODE_PACKAGES: Table = {
  npm: withTraits(withOptions(NPM, manage), LOCAL),
  pnpm: withTraits(withOptions(PNPM, manage), LOCAL),
  yarn: withTraits(withOptions(YARN, manage), LOCAL),
  bun: withTraits(withOptions(BUN, bun), LOCAL),
  "npx bunx pnpx": withTraits(withOptions(NPX, runPackage), LOCAL),
};
