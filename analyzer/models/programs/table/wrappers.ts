// Programs that start another program.
import { joinTexts, prefixOf, splitText, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { type OptionTable, ORDERED, table } from "../option_table.ts";
import { asksWith, PASSES_ON } from "../traits.ts";
import { cut, isAmong, literal } from "../words.ts";
import { reachesAnything, withTraits } from "./common.ts";
import { DURATION, requireForm } from "./option_values.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";
import { FLOCK, IONICE, NSENTER, SETSID, SU, SUDO, WATCH } from "./options/wrappers.ts";
import { directly, mayFailWith } from "./started_status.ts";

/** How a wrapper starts its program, which gives the wrapper's output. */
type Start = (call: Call, argv: readonly Text[], line: CommandLine) => Text;

/** The program's status is the wrapper's, but its output is changed, or it runs among other files or programs. */
const forStatus: Start = (call, argv) => {
  const output = call.start(argv);
  mayFailWith(call, argv);
  return output;
};
/** The program's output and status are the wrapper's. After an unknown option, it is not sure which word names it. */
const transparently: Start = (call, argv, line) =>
  line.hasUnknown ? forStatus(call, argv, line) : call.start(argv, directly(call));
/** Nothing of the program's comes back, unless the row has `PASSES_ON`. */
const plainly: Start = (call, argv) => call.start(argv);

/** `own` is how many operands come before the program. `--output` names a file for the wrapper's own report. */
function wrapper(options: OptionTable | string = "", own = 0, start = plainly): Behaviour {
  return withOptions(typeof options === "string" ? table(options, ORDERED) : options, (call, line) => {
    if (call.name !== "stdbuf") for (const path of line.values("--output")) call.write(path, call.output());
    return start(call, line.operands.slice(own), line);
  });
}

const setsid: Start = (call, argv, line) =>
  (line.has("--fork") && !line.has("--wait") ? plainly : transparently)(call, argv, line);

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

function env(call: Call, line: CommandLine): Text {
  const split = line.values("--split-string").flatMap((text) => splitText(text, /\s+/));
  const words = [...split, ...line.operands].filter((word, at) => at > 0 || word !== "-");
  if (words.every(isSetting)) return environment(call);
  return startWithSettings(call.inside(line.value("--chdir")).with(words), words);
}

function sudo(call: Call, line: CommandLine): Text | void {
  call.conduct("elevates", "runs with another user's privileges");
  if (line.has("--list --validate")) return undefined;
  if (line.has("--edit") || call.name === "sudoedit")
    return line.operands.forEach((path) => call.write(path, call.output()));
  if (line.operands.length === 0 && line.has("--shell --login")) return call.start(["sh"]);
  return startWithSettings(call.inside(line.value("--chdir")), line.operands);
}

function su(call: Call, line: CommandLine): Text {
  call.conduct("elevates", "runs with another user's privileges");
  const script = line.value("--command");
  if (script !== undefined) return call.shell(script);
  // The shell gets what follows the user's name.
  return call.start(
    line.has("--user") ? line.operands : ["sh", ...line.operands.filter((word) => word !== "-").slice(1)],
  );
}

function timeout(call: Call, { operands: [duration, ...argv], hasUnknown }: CommandLine): Text {
  // Windows has a program of this name that only waits, as in `timeout /t 5`.
  if (duration !== undefined && !hasUnknown && !/^[/-]/.test(prefixOf(duration))) requireForm(call, duration, DURATION);
  return call.start(argv);
}

function watch(call: Call, line: CommandLine): Text {
  return line.has("--exec") ? call.start(line.operands) : call.shell(joinTexts(line.operands, " "));
}

/** The first operand is the lock: a file, or the number of a descriptor. */
function flock(call: Call, { operands: [lock = "", ...argv], hasUnknown }: CommandLine): Text {
  if (argv.length > 0) call.touch(lock);
  const site = hasUnknown ? {} : directly(call);
  if (!isAmong(literal(argv[0]), "-c --command")) return call.start(argv, site);
  if (!site.isDirect) return call.shell(argv[1] ?? "");
  // The script goes to the user's own shell, which may be either. A script is kept once for each runner.
  const shell = call.context.choose(["sh", "bash"]);
  return call.shell(argv[1] ?? "", { shell, runner: `the ${shell} of ${call.label}` }, site);
}

/** With `-c` the program takes a script. */
function scriptRunner(call: Call): Text {
  reachesAnything(call);
  const script = call.args.find((_, at) => /^(?:-[a-z]*c|--command|--run)$/.test(literal(call.args[at - 1])));
  return script === undefined ? "" : call.shell(script);
}

function tmux(call: Call, { operands: [verb, ...words] }: CommandLine): void {
  if (!isAmong(literal(verb), "new new-session new-window neww split-window splitw send-keys send run-shell run"))
    return call.unknownReach();
  call.shell(
    joinTexts(
      words.filter((word) => word !== "Enter" && word !== "C-m"),
      " ",
    ),
  );
}

/** The items that are added to the command are not followed. */
function parallel(call: Call, { operands }: CommandLine): Text {
  call.unknownReach();
  const end = operands.indexOf(":::");
  const command = end < 0 ? operands : operands.slice(0, end);
  return call.shell(command.length > 0 ? joinTexts(command, " ") : (call.input ?? ""), { form: "stream" });
}

function entersNamespace(options: OptionTable, own: number): Behaviour {
  const start = wrapper(options, own, forStatus);
  return (call) => {
    call.conduct("elevates", "enters another root or namespace, which takes root's privileges");
    return start(call);
  };
}

const SUDOS = "sudo doas";
const LIKE_SUDO = "sudoedit pkexec run0 gsudo gksudo dzdo";
const LIKE_SU = "su runuser";

/** Whether the program runs another as a different user, as `sudo` does. */
export function isElevator(name: string): boolean {
  return isAmong(name, SUDOS) || isAmong(name, LIKE_SUDO) || isAmong(name, LIKE_SU);
}

export const WRAPPERS: Table = {
  [SUDOS]: withTraits(withOptions(SUDO, sudo), { passesOn: true, ...asksWith(/^(?:-\w+ )*-[nvl]/) }),
  [LIKE_SUDO]: withOptions(SUDO, sudo),
  [LIKE_SU]: withOptions(SU, su),
  env: withTraits(withOptions(GNU_TOOLS.env, env), PASSES_ON),
  nohup: withTraits(wrapper(), PASSES_ON),
  torsocks: wrapper("", 0, transparently),
  "busybox toybox unbuffer chronic valgrind winpty proxychains": wrapper("", 0, forStatus),
  setsid: wrapper(SETSID, 0, setsid),
  caffeinate: wrapper("-d -i -m -s -u -t= -w=", 0, transparently),
  "xvfb-run": wrapper("-a|--auto-servernum -n|--server-num= -s|--server-args= -e|--error-file=", 0, transparently),
  wsl: wrapper("-d|--distribution= -u|--user= --cd= -e|--exec", 0, forStatus),
  nice: withTraits(wrapper(GNU_TOOLS.nice), PASSES_ON),
  ionice: withTraits(wrapper(IONICE), PASSES_ON),
  time: withTraits(wrapper("-f|--format= -o|--output= -a|--append -p|--portability -v|--verbose -l"), PASSES_ON),
  stdbuf: withTraits(wrapper(GNU_TOOLS.stdbuf), PASSES_ON),
  "strace ltrace": wrapper("-e= -o|--output= -p= -s= -P= -c -f -q -t -T -y", 0, forStatus),
  sshpass: wrapper("-p= -f= -d= -P= -e -v", 0, transparently),
  screen: wrapper("-S= -c= -t= -d -D -m -L"),
  "timeout gtimeout": withTraits(withOptions(GNU_TOOLS.timeout, timeout), PASSES_ON),
  taskset: wrapper("-c|--cpu-list -a|--all-tasks", 1, transparently),
  chrt: wrapper("-b|--batch -f|--fifo -i|--idle -o|--other -r|--rr", 1, transparently),
  "gosu su-exec": wrapper("", 1, forStatus),
  chroot: entersNamespace(GNU_TOOLS.chroot, 1),
  nsenter: entersNamespace(NSENTER, 0),
  watch: withOptions(WATCH, watch),
  flock: withTraits(withOptions(FLOCK, flock), { needsParent: true }),
  "script nix-shell sg": scriptRunner,
  tmux: withOptions("-s= -t= -n= -c= -L= -S= -f= -x= -y= -d -h -v -A", tmux),
  parallel: withOptions(table("-j|--jobs= -n= -N= --halt= -k|--keep-order --bar", ORDERED), parallel),
};
