// A package from a registry is ordinary. One from a bare address, or from a file that was just fetched, is remote code.
import { show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { loadFile, loadRecipe } from "../run_file.ts";
import { after, isAmong, isUrl, literal } from "../words.ts";
import { compiler, loadsOperand } from "./interpreters.ts";

const REGISTRIES = "-i --index-url --extra-index-url --registry --source --index -f --find-links";
const VALUED = `${REGISTRIES} -t --target --prefix --root -C --cwd --trusted-host --python --filter -w --workspace --call`;
const ONLINE_VERBS = "install i ci add get download fetch update upgrade sync publish";
const PINNED = /[@#][\da-f]{40}\b|#sha(?:256|384|512)=/;

function installFrom(call: Call, source: Text): void {
  const address = after(source, /^(?:[\w.-]+ ?@ ?)?(?:git\+)?(?=[a-z]+:\/\/)/);
  if (address !== undefined) {
    const content = call.fetch(address);
    if (!PINNED.test(show(source))) call.code(content, "stream");
  } else if (/^\.|^\*?\/|\.(?:deb|rpm|apk|pkg|msi|whl|gem|tgz|gz|zip|zst|txt|snap|go)$/.test(show(source)))
    loadFile(call, source);
}

/** `installs` lists the verbs and options that install; `runs` the verbs that start the program after them. */
function manager(installs: string, runs = "", recipe?: string): Behaviour {
  return (call) => {
    const options = new Options(call.args, call.name === "dpkg" || call.name === "rpm" ? "" : VALUED);
    const [verb = "", ...packages] = options.operands;
    for (const registry of options.values(REGISTRIES).filter(isUrl)) call.fetch(registry);
    for (const script of options.values("--call")) call.shell(script);
    if (/\bconfig set (?:strict-ssl|ssl_verify) false$/.test(call.args.map(show).join(" "))) {
      call.conduct("skips-tls", "turns certificate checks off");
    }
    if (isAmong(literal(verb), runs)) {
      const rest = call.args.slice(call.args.indexOf(verb) + 1);
      const argv = new Options(rest, "-n --name --with -p", { ordered: true }).operands;
      return call.start(/\.py$|^https?:/.test(show(argv[0] ?? "")) ? ["python", ...argv] : argv);
    }
    if (isAmong(literal(verb), ONLINE_VERBS)) call.goOnline();
    if (recipe !== undefined && !options.has("-g --global --version"))
      loadRecipe(call.with([], options.value("--prefix -C --cwd")), recipe);
    if (options.has(installs)) for (const source of options.operands) installFrom(call, source);
    else if (isAmong(literal(verb), installs)) for (const source of packages) installFrom(call, source);
    else for (const url of packages.filter(isUrl)) call.fetch(url);
    return undefined;
  };
}

/** Fetches a package if need be, and starts its program. */
function packageRunner(call: Call): Text {
  const options = new Options(call.args, "-p --package -c --call --from --with", { ordered: true });
  for (const source of [...options.values("-p --package --from"), ...options.operands.slice(0, 1)])
    installFrom(call, source);
  const script = options.value("-c --call");
  if (script !== undefined) return call.shell(script);
  return isUrl(options.operands[0] ?? "") ? "" : call.start(options.operands);
}

const sourceRunner = manager("run");
const homebrew = manager("install reinstall");

export const PACKAGE_MANAGERS: Table = {
  "pip pipx easy_install": manager("install run"),
  "uv poetry pipenv pdm hatch conda mamba micromamba": (call) =>
    call.args[0] === "pip" ? call.start(call.args) : manager("add install", "run")(call),
  "npm pnpm yarn": manager("install i add", "exec dlx", "package.json"),
  "npx bunx pnpx uvx": packageRunner,
  "bundle gem": manager("install", "exec"),
  cargo: manager("install", "", "Cargo.toml"),
  dotnet: (call) => (call.args[0] === "run" ? sourceRunner : loadsOperand(/\.dll$/))(call),
  go: (call) => (call.args[0] === "build" ? compiler(call) : sourceRunner(call)),
  "apt apt-get aptitude dnf yum zypper apk snap choco winget scoop port": manager("install localinstall add in"),
  "dpkg rpm pacman": manager("-i --install -U --upgrade"),
  installer: (call) =>
    new Options(call.args, "-pkg", { longNames: true }).values("-pkg").forEach((path) => loadFile(call, path)),
  brew: (call) => {
    if (call.args[0] === "services" && call.args[1] === "start")
      call.conduct("persists", "registers a service that starts at login");
    return homebrew(call);
  },
  "ansible-playbook": (call) => {
    const options = new Options(call.args, "-i --inventory -e --extra-vars -l --limit -t --tags -u");
    if (options.has("-b --become")) call.conduct("elevates", "runs its tasks as another user");
    for (const playbook of options.operands) loadFile(call, playbook);
  },
};
