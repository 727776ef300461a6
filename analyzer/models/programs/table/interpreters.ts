import { joinTexts, prefixOf, show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { readForeignCode, runForeignCode } from "../foreign_code.ts";
import { Options } from "../options.ts";
import { isUncheckedDownload } from "../origins.ts";
import { loadFile, loadRecipe, runForeignFile, runShellFile } from "../run_file.ts";
import { isAmong, isUrl, literal } from "../words.ts";

function shell(call: Call): Text | undefined {
  const args = call.args.map((arg) => (/^\+[a-zA-Z]+$/.test(literal(arg)) ? literal(arg).replace(/\+e?/, "-x") : arg));
  const options = new Options(args, "-o -O --rcfile --init-file", { ordered: true });
  if (options.has("--version --help -n")) return undefined;
  for (const file of options.values("--rcfile --init-file")) runShellFile(call, file);
  const errexit = options.has("-e") || options.values("-o").includes("errexit");
  const [first, ...rest] = options.operands;
  if (options.has("-c --command")) return call.shell(first ?? call.input ?? "", { parameters: rest, errexit });
  if (first === undefined || options.has("-s")) {
    return runShellFile(call, "-", { parameters: [call.name, ...options.operands], errexit });
  }
  return runShellFile(call, first, { parameters: options.operands, errexit });
}

function runFileOrUrl(call: Call, target: Text): Text | undefined {
  if (!isUrl(target)) return runForeignFile(call, target);
  call.code(call.fetch(target), "stream");
  return undefined;
}

/** `inline` lists the options that take code, `valued` the others that take a value, and `idle` those that run none. */
function interpreter(inline: string, valued = "", idle = ""): Behaviour {
  const allValued = `${inline} ${valued}`;
  return (call) => {
    const options = new Options(call.args, allValued, { ordered: true });
    for (const library of options.values("-r --require --import --loader")) loadFile(call, library);
    const code = options.values(inline);
    if (code.length > 0) {
      for (const file of options.has("-n -p -i") ? options.operands : []) {
        const content = call.read(file);
        if (options.has("-i")) call.write(file, call.transform(content, ...code));
      }
      return runForeignCode(call, joinTexts(code, "\n"));
    }
    if (options.has("--version --help") || options.has(idle)) return undefined;
    // What follows PHP's `--` belongs to the script on its input.
    const operands =
      call.name.startsWith("php") && call.args.at(-options.operands.length - 1) === "--" ? [] : options.operands;
    const [script = call.input === undefined ? undefined : "-"] = operands;
    return script === undefined ? undefined : runFileOrUrl(call, script);
  };
}

const pythonScript = interpreter("-c", "-W -X", "-V -h");

function python(call: Call): Text | undefined | void {
  const at = call.args.findIndex((arg) => !/^-[^cm]*$/.test(literal(arg)));
  if (literal(call.args[at]) !== "-m") return pythonScript(call);
  const [module = "", ...rest] = call.args.slice(at + 1);
  if (isAmong(literal(module), "pip base64")) return call.start([module, ...rest]);
  if (literal(module) !== "") loadRecipe(call, `${literal(module)}.py`);
  call.code("", "stream", module);
  return call.transform(call.input ?? "");
}

/** Deno and Bun are also package managers and test runners. */
function runtime(call: Call): Text | undefined {
  const options = new Options(call.args, "-e --eval -p --print -c --config");
  const [verb = "", target] = options.operands;
  const code = options.value("-e --eval -p --print") ?? (verb === "eval" ? target : undefined);
  if (code !== undefined) return runForeignCode(call, code);
  const script = isAmong(literal(verb), "run install serve") ? target : verb;
  const isScript = script !== undefined && (isUrl(script) || /^[-*]$|\.[cm]?[jt]sx?$/.test(show(script)));
  return isScript ? runFileOrUrl(call, script) : undefined;
}

function awk(call: Call): Text {
  const options = new Options(call.args, "-F -v -f -e --file --assign");
  const scripts = options.values("-f --file");
  for (const script of scripts) runForeignFile(call, script);
  const program = scripts.length > 0 ? "" : (options.value("-e") ?? options.operands.shift() ?? "");
  const data = call.readAll(options.operands.filter((operand) => !/^\w+=/.test(prefixOf(operand))));
  call.code(program);
  if (/\bsystem\s*\(|\|&?\s*getline|\|\s*"(?:ba)?sh"/.test(show(program))) {
    call.opaque(`the commands that ${call.label} starts`);
    readForeignCode(call, program);
    if (/system\s*\([^)]*\$|\|\s*"(?:ba)?sh"/.test(show(program))) call.code(data, "stream");
  }
  return call.transform(data, ...options.values("-v --assign"));
}

/** A query is code too, and these clients can start programs from one. A fixed query is not worth a finding. */
function database(inline: string, valued: string): Behaviour {
  const allValued = `${inline} ${valued}`;
  return (call) => {
    const options = new Options(call.args, allValued);
    const queries = [...options.values(inline), ...(call.name === "sqlite3" ? options.operands.slice(1) : [])];
    for (const query of queries) call.code(query);
    for (const host of options.values("-h --host")) call.contact(host);
  };
}

function java(call: Call): void {
  const options = new Options(call.args, "-jar -cp -classpath", { ordered: true, longNames: true });
  for (const archive of options.values("-jar -cp -classpath")) loadFile(call, archive);
  loadsOperand(/\.java$/)(call);
}

/** The program runs an operand whose name matches. */
export function loadsOperand(names: RegExp): (call: Call) => void {
  return (call) => {
    for (const path of call.args) if (!isUrl(path) && names.test(show(path))) loadFile(call, path);
  };
}

/** The desktop runs a program, and shows anything else. */
function opener(call: Call): void {
  loadsOperand(/\.(?:exe|bat|cmd|msi|app|pkg|run|command|sh|jar|AppImage)$/i)(call);
  for (const url of call.args.filter(isUrl)) call.fetch(url);
}

function make(call: Call): void {
  const options = new Options(call.args, "-f --file --makefile --justfile -C --directory --eval -I -o -W");
  const inside = call.with(call.args, options.value("-C --directory"));
  for (const code of options.values("--eval")) call.code(code);
  const file = options.value("-f --file --makefile --justfile");
  if (file === undefined) loadRecipe(inside, call.name === "just" ? "justfile" : "Makefile");
  else loadFile(inside, file);
}

/** The scan reads only the file that it is given, and its imports. */
function perch(call: Call): void {
  const options = new Options(call.args, "-f --file", { ordered: true });
  const [first = ""] = options.operands;
  const file = options.value("-f --file") ?? (/\/|\.perch$/.test(show(first)) ? first : undefined);
  if (file !== undefined && !options.has("--check --scan --fmt --help --dry-run") && first !== "simulate")
    runForeignFile(call, file);
}

/** What is built holds whatever its sources do. */
export function compiler(call: Call): void {
  const options = new Options(call.args, "-o -x -I -L -l -D -ldflags -gcflags -tags -C --edition", {
    longNames: call.name === "go",
  });
  const sources = options.operands.filter((path) => /^-$|\.(?:c|cc|cpp|cxx|m|s|o|go|rs|swift)$/.test(show(path)));
  const fetched = sources.map((path) => call.read(path)).filter(isUncheckedDownload);
  const target = options.value("-o") ?? (isAmong(call.name, "go rustc swiftc") ? undefined : "a.out");
  if (target !== undefined && options.operands.length > 0) call.write(target, call.transform(...fetched));
}

export const INTERPRETERS: Table = {
  "sh bash dash zsh ksh ash mksh fish csh tcsh rbash": shell,
  "python pypy py ipython": python,
  "node nodejs tsx ts-node zx": interpreter(
    "-e --eval -p --print",
    "-r --require --import --loader",
    "-v -c --check --test --run",
  ),
  "deno bun": runtime,
  perl: interpreter("-e -E", "-I -M -m", "-v -c"),
  "ruby jruby": interpreter("-e", "-I -r -C", "-c -S"),
  php: interpreter("-r", "-d -c -t", "-v -l -S -m -i"),
  "lua luajit rscript julia osascript groovy elixir tclsh guile racket": interpreter("-e --eval", "-l", "-v"),
  expect: interpreter("-c"),
  "awk gawk mawk nawk": awk,
  psql: database("-c --command", "-h --host -p -U -d -f -v -o"),
  "mysql mariadb": database("-e --execute", "-h --host -P -u -D"),
  "mongo mongosh": database("--eval", "--host --port -u -p"),
  sqlite3: database("", ""),
  java,
  perch,
  "wasmtime wasmer swift kotlin scala dart mono wine": loadsOperand(/\.(?:wasm|swift|kts|jar|scala|dart|exe)$/),
  "open xdg-open start": opener,
  cmake: (call) => loadRecipe(call.with([], new Options(call.args, "-S").value("-S")), "CMakeLists.txt"),
  gradle: (call) => loadRecipe(call, "build.gradle"),
  mvn: (call) => loadRecipe(call, "pom.xml"),
  rake: (call) => loadRecipe(call, "Rakefile"),
  "cc gcc c++ g++ clang clang++ rustc swiftc": compiler,
  "make gmake just": make,
};
