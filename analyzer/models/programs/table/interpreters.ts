// Shells, interpreters and build tools.
import { concat, joinTexts, mapLiterals, show, type Text } from "../../../../language/mod.ts";
import { type Behaviour, Call, type Table } from "../call.ts";
import { CommandLine, withOptions } from "../command_line.ts";
import { runForeignCode } from "../foreign_code.ts";
import { type OptionTable, ORDERED, table } from "../option_table.ts";
import { isUncheckedDownload } from "../origins.ts";
import { loadFile, loadRecipe, OPTION_LETTERS, optionsIn, runForeignFile, runShellFile } from "../run_file.ts";
import { PASSES_ON } from "../traits.ts";
import { isAmong, isUrl, joinPath, literal, nonEmpty } from "../words.ts";
import { fills, reachesAnything, withTraits } from "./common.ts";
import { ANSIBLE, DENO, MAKE, NODE, PERL, PHP, PYTHON, RUBY, SHELL } from "./options/interpreters.ts";
import { runPackageScript } from "./package_scripts.ts";

const shell = withOptions(SHELL, (call, line) => {
  if (line.has("-n")) return undefined;
  for (const file of line.values("--rcfile")) runShellFile(call, file);
  const letters = Object.keys(OPTION_LETTERS)
    .filter((letter) => line.has(`-${letter}`))
    .join("");
  const started = { shell: call.name, options: [...optionsIn(letters), ...line.values("-o").map(literal)] };
  const [first, ...rest] = line.operands;
  if (line.has("-c")) return call.shell(first ?? call.input ?? "", { parameters: rest, ...started });
  if (first === undefined || line.has("-s"))
    return runShellFile(call, "-", { parameters: [call.name, ...line.operands], ...started });
  return runShellFile(call, first, { parameters: line.operands, ...started });
});

/** `+o name` and `+e` turn settings off. They are read as options that change nothing here. */
function withoutPlusOptions(args: readonly Text[]): Text[] {
  const end = args.findIndex((arg, at) => !/^[-+]/.test(literal(arg)) && !/^[-+]\w*o$/i.test(literal(args[at - 1])));
  const isOff = (arg: Text, at: number): boolean => (end < 0 || at < end) && /^\+[a-z]+$/i.test(literal(arg));
  return args.map((arg, at) => (isOff(arg, at) ? (/o$/i.test(literal(arg)) ? "-O" : "-x") : arg));
}

const posixShell: Behaviour = (call) => shell(call.with(withoutPlusOptions(call.args)));

/** A universal variable, a path that is added to one, and a saved function all outlast the shell. */
const FISH_SAVES = /(?:^|[\s;])(?:set(?: -\S+)* (?:-[a-z]*U|--universal)|fish_add_path(?! -g| --global)|funcsave)/;

/** Plain commands and pipes read the same in fish, once the words that join them are gone. */
function fish(call: Call): ReturnType<Behaviour> {
  if ([...call.args, call.input ?? ""].some((code) => FISH_SAVES.test(show(code))))
    call.conduct("persists", "saves a setting for every later session");
  const plain = (code: Text): Text =>
    mapLiterals(code, (piece) => piece.replaceAll(/(?<=[;\n]\s*)(?:and|or|not) /g, ""));
  return posixShell(new Call(call.name, call.args.map(plain), call.input && plain(call.input), call.site));
}

export function runFileOrUrl(call: Call, target: Text): Text | undefined {
  // These look for no other file than the one that is named.
  if (isAmong(call.name.replace(/[\d.]+$/, ""), "python perl ruby php") && !isUrl(target)) call.needs(target);
  if (!isUrl(target)) return runForeignFile(call, target);
  call.code(call.fetch(target), "stream");
  return undefined;
}

/** `inline` lists the options that take code, and `idle` those with which no script is run. */
function interpret(call: Call, line: CommandLine, inline: string, idle = ""): Text | void {
  for (const library of line.values("--require --import --loader")) loadFile(call, library);
  const code = line.values(inline);
  if (code.length > 0) {
    for (const file of isAmong(call.name, "perl ruby") && line.has("-n -p -i") ? line.operands : []) {
      const content = call.read(file);
      if (line.has("-i")) call.write(file, call.transform(content, ...code));
    }
    return runForeignCode(call, joinTexts(code, "\n"));
  }
  if (line.has(idle)) return undefined;
  const [script = call.input === undefined ? undefined : "-"] = line.operands;
  return script === undefined ? reachesAnything(call) : runFileOrUrl(call, script);
}

function interpreter(options: OptionTable, inline: string, idle?: string): Behaviour {
  return withOptions(options, (call, line) => interpret(call, line, inline, idle));
}

const otherShell = interpreter(table("-c|--commands= -l|--login -n|--no-config-file", ORDERED), "-c");

/** What nushell prints for the constants that locate its start-up files, beneath its own directory. */
const NU_PATHS: readonly (readonly [question: RegExp, path: string])[] = [
  [/^\$nu\.(?:user|vendor)-autoload-dirs\b/, "/autoload"],
  [/^\$nu\.config-path$/, "/config.nu"],
  [/^\$nu\.env-path$/, "/env.nu"],
  [/^\$nu\.(?:default-config|data)-dir$/, ""],
];

function nu(call: Call): ReturnType<Behaviour> {
  const printed = otherShell(call);
  const code = literal(call.args.at(-1)).replace(/^(?:echo|print) /, "");
  const path = NU_PATHS.find(([question]) => question.test(code))?.[1];
  return path === undefined ? printed : concat(nonEmpty(call.output()), "/nushell", path);
}

function python(call: Call, line: CommandLine): Text | void {
  const module = line.value("-m");
  if (module === undefined) return interpret(call, line, "-c");
  if (isAmong(literal(module), "pip pipx base64")) return call.start([module, ...line.operands]);
  if (literal(module) !== "") loadRecipe(call, `${literal(module)}.py`);
  call.code("", "stream", module);
  call.unknownReach();
  if (module === "venv")
    for (const path of new CommandLine(line.operands, table("--prompt=")).operands) fills(call, path);
  return call.transform(call.input ?? "");
}

function node(call: Call, line: CommandLine): Text | void {
  const script = line.value("--run");
  if (script !== undefined) return runPackageScript(call, script, line.operands, false) ?? call.unknownReach();
  if (line.has("--test")) return call.unknownReach();
  // `-p` takes code too, unless `-e` does.
  const [code] = line.operands;
  if (line.has("--print") && !line.has("--eval") && code !== undefined) return runForeignCode(call, code);
  return interpret(call, line, "--eval", "--check");
}

function php(call: Call, line: CommandLine): Text | void {
  if (line.has("-S")) return call.unknownReach();
  // What follows `--` belongs to the script on the standard input.
  const isPiped = call.args.at(-line.operands.length - 1) === "--" && !line.has("-r");
  const script = isPiped ? "-" : line.value("-f");
  return script === undefined ? interpret(call, line, "-r", "-l -m -i") : runFileOrUrl(call, script);
}

function deno(call: Call, line: CommandLine): Text | void {
  const [verb = "", target] = line.operands;
  if (verb === "eval" && target !== undefined) return runForeignCode(call, target);
  const script = isAmong(literal(verb), "run install serve") ? target : verb;
  const isScript = script !== undefined && (isUrl(script) || /^[-*]$|\.[cm]?[jt]sx?$/.test(show(script)));
  return isScript ? runFileOrUrl(call, script) : call.unknownReach();
}

/** The words that follow these options, in a program whose other options do not matter. */
function valuesAfter({ args }: Call, names: string): Text[] {
  return args.filter((_, at) => isAmong(show(args[at - 1] ?? "*"), names));
}

function java(call: Call): void {
  for (const archive of valuesAfter(call, "-jar -cp -classpath")) loadFile(call, archive);
  loadsOperand(/\.java$/)(call);
}

/** The model of a program that loads as code each operand whose name matches. */
export function loadsOperand(names: RegExp): (call: Call) => void {
  return (call) => {
    reachesAnything(call);
    for (const path of call.args) if (!isUrl(path) && names.test(show(path))) loadFile(call, path);
  };
}

/** The desktop runs a program, and shows anything else. */
function opener(call: Call): void {
  loadsOperand(/\.(?:exe|bat|cmd|msi|app|pkg|run|command|sh|jar|AppImage)$/i)(call);
  for (const url of call.args.filter(isUrl)) call.fetch(url);
}

/** A build that ends with such a target may take away what the run has made. */
function cleanIfAsked(call: Call, targets: readonly Text[]): void {
  if (/^(?:\w*clean|clobber|mrproper)$/.test(literal(targets.findLast((word) => !/^-|=/.test(show(word))))))
    call.sweep(".", { takes: "known", except: [".git"] });
}

/** The tool does whatever the file of this name says. */
function builder(recipe: string, directoryOption = ""): Behaviour {
  return (call) => {
    const inside = call.inside(directoryOption ? valuesAfter(call, directoryOption).at(-1) : undefined);
    reachesAnything(call);
    loadRecipe(inside, recipe);
    cleanIfAsked(inside, call.args);
  };
}

function make(call: Call, line: CommandLine): void {
  const inside = call.inside(line.values("--directory").reduce<Text | undefined>(joinPath, undefined));
  for (const file of line.values("--file")) inside.needs(file);
  call.unknownReach();
  cleanIfAsked(inside, line.operands);
  for (const code of line.values("--eval")) call.code(code);
  for (const file of line.values("--file")) loadFile(inside, file);
  if (!line.has("--file")) loadRecipe(inside, call.name === "just" ? "justfile" : "Makefile");
}

/** The scan reads only the file that it is given, and its imports. */
function perch(call: Call): void {
  reachesAnything(call);
  const line = new CommandLine(call.args, table("-f|--file= --check --scan --fmt --dry-run", ORDERED));
  const [first = ""] = line.operands;
  const file = line.value("--file") ?? (/\/|\.perch$/.test(show(first)) ? first : undefined);
  if (file !== undefined && !line.has("--check --scan --fmt --help --dry-run") && first !== "simulate")
    runForeignFile(call, file);
}

/** What is built holds whatever its sources do. The sources name further files to read. */
export function compile(call: Call, operands: readonly Text[], target: Text | undefined): void {
  const sources = operands.filter((path) => /^-$|\.(?:c|cc|cpp|cxx|m|s|o|go|rs|swift)$/.test(show(path)));
  const fetched = sources.map((path) => call.read(path)).filter(isUncheckedDownload);
  call.unknownReach();
  if (target !== undefined) call.write(target, call.transform(...fetched));
}

/** A compiler has too many options to list, and its sources are told by their endings. */
function compiler(call: Call): void {
  const target = valuesAfter(call, "-o").at(-1);
  const operands = call.args.filter((arg) => arg !== target && !/^-./.test(show(arg)));
  const isLinked = !isAmong(call.name, "rustc swiftc") && !call.args.some((arg) => isAmong(literal(arg), "-c -S -E"));
  if (operands.length === 0) reachesAnything(call);
  else compile(call, operands, target ?? (isLinked ? "a.out" : undefined));
}

export const INTERPRETERS: Table = {
  "sh bash dash zsh ksh ash": withTraits(posixShell, PASSES_ON),
  "mksh csh tcsh rbash": posixShell,
  fish,
  "elvish xonsh": otherShell,
  nu,
  "python pypy py ipython": withOptions(PYTHON, python),
  "node nodejs tsx ts-node zx": withOptions(NODE, node),
  deno: withOptions(DENO, deno),
  perl: interpreter(PERL, "-e", "-c -V"),
  "ruby jruby": withOptions(RUBY, (call, line) =>
    line.has("-S") ? call.start(line.operands) : interpret(call, line, "-e", "-c"),
  ),
  php: withOptions(PHP, php),
  "lua luajit rscript julia osascript groovy elixir tclsh guile racket": interpreter(
    table("-e|--eval= -l= -v", ORDERED),
    "-e",
    "-v",
  ),
  expect: interpreter(table("-c= -f -d", ORDERED), "-c"),
  java,
  perch,
  "wasmtime wasmer swift kotlin scala dart mono wine": loadsOperand(/\.(?:wasm|swift|kts|jar|scala|dart|exe)$/),
  "open xdg-open start": opener,
  cmake: builder("CMakeLists.txt", "-S"),
  gradle: builder("build.gradle"),
  mvn: builder("pom.xml"),
  rake: builder("Rakefile"),
  makepkg: (call) => {
    if (call.args.some((arg) => /^(?:-[a-z]*[si]|--install$|--syncdeps$)/i.test(literal(arg))))
      call.conduct("elevates", "runs pacman as root");
    return builder("PKGBUILD")(call);
  },
  "cc gcc c++ g++ clang clang++ rustc swiftc": compiler,
  "make gmake just": withOptions(MAKE, make),
  "ansible-playbook": withOptions(ANSIBLE, (call, line) => {
    call.unknownReach();
    if (line.has("--become")) call.conduct("elevates", "runs its tasks as another user");
    for (const playbook of line.operands) loadFile(call, playbook);
  }),
};
