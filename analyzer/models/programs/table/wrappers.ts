// Programs that start another program.
import { concat, joinTexts, known, mapHoles, prefixOf, splitText, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { cut, isAmong, literal } from "../words.ts";

const ORDERED = { ordered: true };

/** `own` is how many operands come before the program. */
function wrapper(valued = "", own = 0): Behaviour {
  return (call) => call.start(new Options(call.args, valued, ORDERED).operands.slice(own));
}

const isSetting = (word: Text): boolean => /^\w+=/.test(prefixOf(word));

/** Starts what follows any `NAME=value` words, with those variables. */
function startWithSettings(call: Call, words: readonly Text[]): Text {
  const at = words.findIndex((word) => !isSetting(word));
  const settings = words.slice(0, Math.max(at, 0)).map((word) => cut(word, "="));
  return call.withVariables(settings.map(([name, value = ""]) => [name, value])).start(at < 0 ? [] : words.slice(at));
}

/** The whole environment, as `env` prints it. */
export function environment(call: Call): Text {
  return call.isLocal ? call.unknown("env", "*") : call.output();
}

function env(call: Call): Text {
  const options = new Options(call.args, "-u --unset -C --chdir -S --split-string", ORDERED);
  const split = options.values("-S --split-string").flatMap((text) => splitText(text, /\s+/));
  const words = [...split, ...options.operands].filter((word) => word !== "-");
  if (words.every(isSetting)) return environment(call);
  return startWithSettings(call.with(words, options.value("-C --chdir")), words);
}

function sudo(call: Call): Text | undefined {
  call.conduct("elevates", "runs with another user's privileges");
  const options = new Options(call.args, "-u --user -g --group -h --host -p --prompt -C -D -R -T -U -r -t", ORDERED);
  if (options.operands.length === 0 && options.has("-s -i --shell --login")) return call.start(["sh"]);
  return startWithSettings(call, options.operands);
}

function su(call: Call): Text {
  call.conduct("elevates", "runs with another user's privileges");
  const options = new Options(call.args, "-c --command -s --shell -u --user -g --group");
  const script = options.value("-c --command");
  if (script !== undefined) return call.shell(script);
  return call.start(options.has("-u --user") ? options.operands : ["sh"]);
}

function substitute(words: readonly Text[], marker: string, item: Text): Text[] {
  const fill = (part: Text, index: number): Text => (index === 0 ? part : concat(item, part));
  return words.map((word) => concat(...splitText(word, marker).map(fill)));
}

function xargs(call: Call): Text {
  const valued = "-I -J -n -P -L -d -E -s -a --arg-file --max-args --max-procs --delimiter";
  const options = new Options(call.args, valued, ORDERED);
  const data = call.readAll(options.values("-a --arg-file"));
  const command = options.operands.length > 0 ? options.operands : ["echo"];
  const marker = literal(options.value("-I -J --replace")) || (options.has("-i --replace") ? "{}" : "");
  const text = known(data)?.trim();
  if (marker !== "") return call.start(substitute(command, marker, text ?? data), {}, "");
  const lines = splitText(data, "\n").filter((line) => line !== "");
  const items = options.has("-0 -d") ? [data] : text === undefined ? lines : text.split(/\s+/).filter(Boolean);
  return call.start([...command, ...items], {}, "");
}

function find(call: Call): Text {
  const args = call.args.filter((arg) => !isAmong(literal(arg), "-H -L -P"));
  const first = args.findIndex((arg) => /^[-(!]/.test(prefixOf(arg)));
  const named = first < 0 ? args : args.slice(0, first);
  const roots = named.length > 0 ? named : ["."];
  const picks = (arg: Text, at: number): boolean =>
    /^-(?:i?name|i?path|i?regex|[mac](?:time|min)|newer|size|empty|user|perm)$/.test(literal(arg)) &&
    args[at + 1] !== "*";
  const isSelective = args.some(picks);
  const wanted = args.filter((_, at) => isSelective && isAmong(literal(args[at - 1]), "-name -iname"));
  const name = isSelective ? mapHoles(call.output(), (hole) => ({ ...hole, alphabet: "name", not: [""] })) : "*";
  const endings = wanted.length > 0 ? wanted.map((pattern) => concat("/", pattern)) : [""];
  const found = roots.flatMap((root) => endings.map((ending) => concat(root, "/", name, ending)));
  for (const path of args.includes("-delete") ? found : []) {
    call.remove(path);
    call.wipe(path, "removes");
  }
  const commands = args.flatMap((arg, at) => {
    if (!isAmong(literal(arg), "-exec -execdir -ok -okdir")) return [];
    const end = args.findIndex((word, index) => index > at && (word === ";" || word === "+"));
    return found.map((path) => substitute(args.slice(at + 1, end < 0 ? undefined : end), "{}", path));
  });
  const last = commands.pop();
  for (const command of commands) call.start(command);
  return last === undefined ? joinTexts(found, "\n") : call.start(last);
}

/** The program joins its operands and gives them to a shell. */
function shellWrapper(valued: string): Behaviour {
  return (call) => call.shell(joinTexts(new Options(call.args, valued, ORDERED).operands, " "));
}

/** With `-c` the program takes a script; without, a program after one operand of its own. */
function scriptOrProgram(call: Call): Text {
  const at = call.args.findIndex((arg) => /^(?:-[a-z]*c|--command|--run)$/.test(literal(arg)));
  const script = at < 0 ? undefined : call.args[at + 1];
  if (script !== undefined) return call.shell(script);
  return call.name === "flock" ? call.start(new Options(call.args, "-w -E --timeout", ORDERED).operands.slice(1)) : "";
}

function tmux(call: Call): void {
  const [verb, ...words] = new Options(call.args, "-s -t -n -c -L -S -f").operands;
  if (isAmong(literal(verb), "new new-session new-window neww split-window splitw send-keys send run-shell run")) {
    call.shell(
      joinTexts(
        words.filter((word) => word !== "Enter" && word !== "C-m"),
        " ",
      ),
    );
  }
}

function parallel(call: Call): Text {
  const { operands } = new Options(call.args, "-j --jobs -n -N", ORDERED);
  const end = operands.indexOf(":::");
  const command = end < 0 ? operands : operands.slice(0, end);
  return call.shell(command.length > 0 ? joinTexts(command, " ") : (call.input ?? ""), { form: "stream" });
}

function entersNamespace(valued: string, own: number): Behaviour {
  const start = wrapper(valued, own);
  return (call) => {
    call.conduct("elevates", "enters another root or namespace, which takes root's privileges");
    return start(call);
  };
}

const LIKE_SUDO = "sudo sudoedit doas pkexec run0 gsudo gksudo dzdo";
const LIKE_SU = "su runuser";

/** Whether the program is `sudo` or one of its kin. */
export function isElevator(name: string): boolean {
  return isAmong(name, LIKE_SUDO) || isAmong(name, LIKE_SU);
}

export const WRAPPERS: Table = {
  [LIKE_SUDO]: sudo,
  [LIKE_SU]: su,
  env,
  xargs,
  find,
  "nohup setsid busybox toybox unbuffer chronic caffeinate valgrind xvfb-run wsl winpty torsocks proxychains":
    wrapper(),
  "nice ionice": wrapper("-n -c --adjustment"),
  time: wrapper("-f -o --format --output"),
  stdbuf: wrapper("-i -o -e"),
  "strace ltrace": wrapper("-e -o -p -s"),
  sshpass: wrapper("-p -f -d -P"),
  screen: wrapper("-S -c -t"),
  "timeout gtimeout": wrapper("-s --signal -k --kill-after", 1),
  "taskset chrt gosu su-exec": wrapper("", 1),
  chroot: entersNamespace("--userspec --groups", 1),
  nsenter: entersNamespace("-t --target", 0),
  watch: shellWrapper("-n --interval"),
  "flock script nix-shell sg": scriptOrProgram,
  tmux,
  parallel,
};
