// Schedulers, services, accounts and disks.
import { show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import type { Conduct } from "../program_fact.ts";

/** The program does this when its arguments, joined by blanks, match. */
export function when(pattern: RegExp, conduct: Conduct, what: string): Behaviour {
  return (call) => {
    if (pattern.test(call.args.map(show).join(" "))) call.conduct(conduct, what);
  };
}

const UNLESS_ASKING = /^(?!(?:--help|-h|--version|-V)$)./;

function crontab(call: Call): Text | undefined {
  const options = new Options(call.args, "-u");
  if (options.has("-l -V -T --help")) return undefined;
  call.conduct("persists", options.has("-r") ? "removes every scheduled job" : "installs scheduled jobs");
  call.code(call.readAll(options.operands), "stream");
  return "";
}

function at(call: Call): void {
  const options = new Options(call.args, "-f -q -t");
  if (options.has("-l -c -r -d -V")) return;
  call.conduct("persists", "schedules a job");
  call.shell(call.readAll(options.values("-f")), { form: "stream" });
}

function systemdRun(call: Call): Text {
  const options = new Options(call.args, "-u --unit -p --property -E --on-calendar --on-boot --on-active --uid", {
    ordered: true,
  });
  if (options.given.some(({ name }) => name.startsWith("--on-"))) call.conduct("persists", "sets a timer");
  return call.start(options.operands);
}

/** A file system in an image file harms nothing. */
function formatsDevice(call: Call): void {
  const options = new Options(call.args, "-t -L -n -b -o");
  const device = options.operands.find((operand) => /^\/dev\/|^\*$/.test(show(operand)));
  const onlyLooks = options.has("-l --list -p --print --dump --no-act") || options.operands.includes("print");
  const onlyLists = call.name === "wipefs" && !options.has("-a --all -o");
  if (device !== undefined && !onlyLooks && !onlyLists)
    call.conduct("destroys", `erases or repartitions ${show(device)}`);
}

export const SYSTEM_TOOLS: Table = {
  crontab,
  "at batch": at,
  "systemd-run": systemdRun,
  systemctl: when(
    /(?:^| )(?:enable|reenable|link|edit|add-wants|set-default)(?: |$)/,
    "persists",
    "makes a service start by itself",
  ),
  launchctl: when(/^(?:load|bootstrap|enable|submit) /, "persists", "registers a launch agent or daemon"),
  "update-rc.d chkconfig rc-update": when(
    /\b(?:defaults|enable|on|add)\b/,
    "persists",
    "makes a service start at boot",
  ),
  loginctl: when(/^enable-linger/, "persists", "keeps a user's services running after logout"),
  pm2: when(/^startup/, "persists", "makes its processes start at boot"),
  defaults: when(/^write .*(?:LoginHook|LogoutHook|AutoLaunched)/, "persists", "sets a program to run at login"),
  chsh: when(/(?:^| )(?:-s|--shell)/, "persists", "changes the login shell"),
  "usermod useradd adduser gpasswd dseditgroup dscl": when(
    /(?:^|[ ,/])(?:sudo|wheel|admin|root|docker)(?:[ ,]|$)|(?:-u|--uid)[ =]?0\b/,
    "elevates",
    "gives an account administrator's rights",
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
};
