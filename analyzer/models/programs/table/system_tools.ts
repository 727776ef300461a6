// Schedulers, services, accounts and disks, and the programs that ask about the host.
import { isSameText, mapHoles, prefixOf, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { ASKS, asksWith, UNLESS_VERBOSE } from "../traits.ts";
import { isAmong, literal } from "../words.ts";
import { withoutUser } from "./addresses.ts";
import { argumentText, harmless, harmlessWhen, reachesAnything, when, withTraits } from "./common.ts";
import { DURATION, requireForm } from "./option_values.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";
import { CHSH, SYSTEMCTL, SYSTEMD_RUN, USERADD, USERMOD } from "./options/system_tools.ts";
import { unknownProgram } from "./unknown_program.ts";

const UNLESS_ASKING = /^(?!(?:-h|-V)$)./;
const ADMINISTRATORS = "sudo wheel admin root docker";
const MAKES_ADMINISTRATOR = "gives an account administrator's rights";

function crontab(call: Call, line: CommandLine): Text | undefined {
  if (line.has("-l -T")) return undefined;
  call.conduct("persists", line.has("-r") ? "removes every scheduled job" : "installs scheduled jobs");
  call.code(call.readAll(line.operands), "stream");
  call.unknownReach();
  return "";
}

function at(call: Call, line: CommandLine): void {
  if (line.has("-l -c -r -d")) return;
  call.conduct("persists", "schedules a job");
  call.shell(call.readAll(line.values("-f")), { form: "stream" });
}

function systemdRun(call: Call, line: CommandLine): Text {
  if (line.given.some(({ names }) => names[0]?.startsWith("--on-"))) call.conduct("persists", "sets a timer");
  return call.start(line.operands);
}

/** A service that starts may do anything. */
function systemctl(call: Call, line: CommandLine): void {
  for (const host of line.values("--host")) call.contact(withoutUser(host));
  call.hingesOn("subcommand", line.operands[0]);
  const verb = show(line.operands[0] ?? "status");
  if (/^(?:status|show|cat|help|get-default|daemon-reload|(?:is|list|show)-.*)$/.test(verb)) return;
  if (isAmong(verb, "enable reenable link edit add-wants add-requires preset set-default"))
    call.conduct("persists", "makes a service start by itself");
  call.unknownReach();
}

function changeAccount(call: Call, line: CommandLine): void {
  const groups = line.values("--groups --gid").flatMap((list) => splitText(list, ","));
  call.hingesOn("group", ...groups);
  const joins = groups.some((group) => isAmong(literal(group), ADMINISTRATORS) || group === "0");
  if ((joins && !line.has("--remove")) || line.value("--uid") === "0") call.conduct("elevates", MAKES_ADMINISTRATOR);
  if (call.name === "usermod" && line.has("--shell")) call.conduct("persists", "changes the login shell");
  for (const path of ["/etc/passwd", "/etc/group"]) call.touch(path);
  if (line.has("--create-home --move-home")) call.touch(line.value("--home --home-dir") ?? "/home");
}

function chsh(call: Call, line: CommandLine): void {
  if (line.has("--list-shells")) return;
  call.conduct("persists", "changes the login shell");
  call.touch("/etc/passwd");
}

/** A file system in an image file harms nothing. */
function formatsDevice(call: Call): void {
  const has = (words: string): boolean => call.args.some((arg) => isAmong(show(arg), words));
  if (has("-l --list --print --dump --no-act print") || (call.name === "sgdisk" && /^-p \S+$/.test(argumentText(call))))
    return;
  if (call.name === "wipefs" && !/(?:^| )(?:-[a-z]*[ao]|--all|--offset)/.test(argumentText(call))) return;
  const isValue = (index: number): boolean => isAmong(literal(call.args[index - 1]), "-t -L -n -b -U");
  const device = call.args.find(
    (arg, index) => show(arg).startsWith("/dev/") || (show(arg) === "*" && !isValue(index)),
  );
  if (device !== undefined) call.conduct("destroys", `erases or repartitions ${show(device)}`);
  reachesAnything(call);
}

/**
 * For a program that reports a fact about the host. It is sure to print something only if each of its words is `usual`, since it
 * may refuse any other.
 */
function tellsOfHost(call: Call, usual?: RegExp): Text {
  const isUsual = call.args.every((arg) => usual?.test(show(arg)));
  return isUsual ? mapHoles(call.output(), (hole) => ({ ...hole, not: [""] })) : call.output();
}

/** UTC, a standard format, or one that has a number or a name in it. */
const USUAL_FOR_DATE =
  /^-u$|^--utc$|^-u?(?:R|I(?:date|hours|minutes|seconds)?)$|^\+(?:[^%*]|%%)*%[-_]?[aAbBcdDeFHIjmMsSTyYzZ]/;

function date(call: Call, line: CommandLine): Text | void {
  if (line.has("--set")) return call.unknownReach();
  // It refuses a second format.
  const formats = call.args.filter((arg) => arg !== "-u" && arg !== "--utc");
  return formats.length > 1 ? call.output() : tellsOfHost(call, USUAL_FOR_DATE);
}

/** Unlike the shell's own `pwd`, the program resolves links by default. Some BSD versions do not. */
function pwd(call: Call, line: CommandLine): Text {
  const { files, site } = call;
  if (!files) return call.directory("cwd");
  const real = files.realPath(call.resolve("."));
  const last = line.given.at(-1)?.names[0];
  if (last === "-P" || site.directory !== undefined) return real;
  const entered = files.enteredName();
  if (last === "-L" || isSameText(entered, real)) return entered;
  return files.isBsd() ? call.context.choose([entered, real]) : real;
}

/** A program that reports on its operands. `valued` matches the options that take the next word in some system's version. */
function inspector(valued: RegExp): Behaviour {
  return (call) => {
    const words = call.files ? call.args : [];
    const onLink = !words.some((word) => /^-\w*[LH]|^--deref/.test(literal(word)));
    for (const [at, word] of words.entries())
      if (!prefixOf(word).startsWith("-") && !valued.test(literal(words[at - 1]))) call.needs(word, { onLink });
  };
}

function sleep(call: Call): void {
  if (!call.files || call.args.some((arg) => prefixOf(arg).startsWith("-"))) return;
  if (call.args.length === 0) call.refuses("lacks an operand");
  for (const arg of call.args) requireForm(call, arg, DURATION);
}

const REPORTERS = `true false yes seq file free uptime ps lsof groups logname who tput stty clear locale getconf lsb_release
  sw_vers ldd lscpu lsblk lshw lsmod lspci whereis sync cal dsmemberutil systemd-detect-virt isainfo getenforce selinuxenabled`;

const id: Behaviour = (call) =>
  /^(?:-[ugG]n?|-n[ugG]|-[ugG] -n|)$/.test(argumentText(call)) ? tellsOfHost(call, /^-\w+$/) : call.output();

const HOST_REPORTERS: Table = {
  "whoami uuidgen": (call) => tellsOfHost(call),
  id: withTraits(id, asksWith(/(?:^| )[^- ]/)),
  uname: (call) => tellsOfHost(call, /^-[amnprsv]+$/),
  nproc: (call) => tellsOfHost(call, /^--all$/),
  date: withOptions(GNU_TOOLS.date, date),
  hostname: (call) => (/^(?:-\S+ ?)*$/.test(argumentText(call)) ? tellsOfHost(call, /^-s$/) : call.unknownReach()),
  pwd: withOptions("-L|--logical -P|--physical", pwd),
};

export const SYSTEM_TOOLS: Table = {
  crontab: withOptions("-u= -l -r -e -i -T -V|--version", crontab),
  "at batch": withOptions("-f= -q= -t= -l -c -r -d -m -M -v -V|--version", at),
  "systemd-run": withOptions(SYSTEMD_RUN, systemdRun),
  systemctl: withTraits(withOptions(SYSTEMCTL, systemctl), asksWith(/\b(?:is-[a-z-]+|status)\b/)),
  launchctl: harmlessWhen(
    /^(?:list|print[\w-]*|getenv|version|help)\b/,
    when(/^(?:load|bootstrap|enable|submit) /, "persists", "registers a launch agent or daemon"),
  ),
  "service rc-service": harmlessWhen(
    /\bstatus(?:-all)?$/,
    when(/ enable$/, "persists", "makes a service start at boot"),
  ),
  "update-rc.d chkconfig rc-update": when(
    /\b(?:defaults|enable|on|add)\b/,
    "persists",
    "makes a service start at boot",
  ),
  "sysrc rcctl": when(/_enable="?yes|^enable /i, "persists", "makes a service start at boot"),
  loginctl: when(/^enable-linger/, "persists", "keeps a user's services running after logout"),
  pm2: when(/^startup/, "persists", "makes its processes start at boot"),
  defaults: harmlessWhen(
    /^read\b/,
    when(/^write .*(?:LoginHook|LogoutHook|AutoLaunched)/, "persists", "sets a program to run at login"),
  ),
  chsh: withOptions(CHSH, chsh),
  usermod: withOptions(USERMOD, changeAccount),
  useradd: withOptions(USERADD, changeAccount),
  "groupadd addgroup groupdel": (call) => call.touch("/etc/group"),
  "adduser gpasswd dseditgroup dscl": harmlessWhen(
    /(?:^| )-(?:read|list|o checkmember)\b/,
    when(/(?:^|[ ,/])(?:sudo|wheel|admin|root|docker)(?:[ ,]|$)|(?:-u|--uid)[ =]?0\b/, "elevates", MAKES_ADMINISTRATOR),
  ),
  "visudo chpasswd": when(/^(?!-c)/, "elevates", "changes who may become another user"),
  "machinectl setpriv": when(/^(?:shell|login) |--re?uid/, "elevates", "runs with another user's privileges"),
  "telnetd utelnetd": when(/(?:^| )-l ?\S*sh\b/, "serves-shell", "gives a shell to whoever connects"),
  setcap: when(/cap_\w+.*[+=]|all[+=]/i, "elevates", "gives a file some of root's capabilities"),
  "insmod modprobe kextload": when(UNLESS_ASKING, "elevates", "loads code into the kernel"),
  "mkfs newfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk gdisk sgdisk parted": formatsDevice,
  diskutil: when(
    /\b(?:erase\w+|zeroDisk|randomDisk|secureErase|partitionDisk|reformat|deleteContainer)\b/i,
    "destroys",
    "erases a disk",
  ),
  cryptsetup: when(/\b(?:luksFormat|erase|luksErase)\b.*\/dev\//, "destroys", "erases an encrypted disk"),
  "zpool zfs": when(/^destroy (?!.*@)/, "destroys", "destroys a pool or file system"),
  "lvremove vgremove pvremove": when(UNLESS_ASKING, "destroys", "removes a volume"),
  nvme: when(/^(?:format|sanitize) /, "destroys", "erases a disk"),
  [REPORTERS.replaceAll(/\s+/g, " ")]: harmless,
  "test [ expr pgrep pidof tty mountpoint": withTraits(harmless, ASKS),
  pkill: withTraits(unknownProgram, ASKS),
  kill: withTraits(unknownProgram, asksWith(/^-0 /)),
  sleep: withTraits(sleep, { isSilent: UNLESS_VERBOSE }),
  ls: inspector(/^-\w*[ITwD]$|^--(?:block-size|format|hide|ignore|\w+-style|sort|tabsize|time|width)$/),
  stat: inspector(/^-\w*[cft]$|^--(?:format|printf|cached)$/),
  "du df": inspector(/^-\w*[BdtXIx]$|^--(?:block-size|max-depth|threshold|exclude\S*|time-style|type|files0-from)$/),
  ...Object.fromEntries(
    Object.entries(HOST_REPORTERS).map(([names, row]) => [names, withTraits(row, { alwaysPrints: true })]),
  ),
  // With a program after it, macOS's `arch` starts that program.
  arch: (call) => (call.args.length > 1 ? call.start(call.args.slice(1)) : tellsOfHost(call)),
  sysctl: harmlessWhen(/^(?!.*(?:=|(?:^| )(?:-\w*[pwf]|--system|--load)))/),
  "xcode-select": withTraits(harmlessWhen(/^(?:-p|--print-path)$/), asksWith(/^-p/)),
  mount: harmlessWhen(/^$/),
};
