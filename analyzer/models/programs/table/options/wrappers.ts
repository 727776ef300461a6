// The options of programs that start another program.
import { gnu, ORDERED } from "../../option_table.ts";

export const SUDO = gnu(
  `-A|--askpass -b|--background -B|--bell -C|--close-from= -D|--chdir= -E --preserve-env[=] -e|--edit -g|--group=
  -H|--set-home -h|--host= -i|--login -K|--remove-timestamp -k|--reset-timestamp -l|--list -n|--non-interactive
  -P|--preserve-groups -p|--prompt= -R|--chroot= -r|--role= -S|--stdin -s|--shell -t|--type= -T|--command-timeout=
  -U|--other-user= -u|--user= -V|--version -v|--validate`,
  ORDERED,
);

export const SU = gnu(`-u|--user= -m|-p|--preserve-environment -w|--whitelist-environment= -g|--group= -G|--supp-group=
  -l|--login -c|--command|--session-command= -f|--fast -s|--shell= -P|--pty -h|--help -V|--version`);

export const FLOCK = gnu(
  `-s|--shared -x|-e|--exclusive -u|--unlock -n|--nonblock -w|--timeout|--wait= -E|--conflict-exit-code= -o|--close
  -c|--command= -F|--no-fork --verbose -h|--help -V|--version`,
  ORDERED,
);

export const NSENTER = gnu(
  `-a|--all -t|--target= -m|--mount[=] -u|--uts[=] -i|--ipc[=] -n|--net[=] -p|--pid[=] -C|--cgroup[=] -U|--user[=]
  -T|--time[=] -S|--setuid= -G|--setgid= --preserve-credentials -r|--root[=] -w|--wd[=] -W|--wdns= -F|--no-fork
  -Z|--follow-context -h|--help -V|--version`,
  ORDERED,
);

export const IONICE = gnu(
  "-c|--class= -n|--classdata= -p|--pid= -P|--pgid= -t|--ignore -u|--uid= -h|--help -V|--version",
  ORDERED,
);

export const SETSID = gnu("-c|--ctty -f|--fork -w|--wait -h|--help -V|--version", ORDERED);

export const WATCH = gnu(
  `-b|--beep -c|--color -d|--differences[=] -e|--errexit -g|--chgexit -q|--equexit= -n|--interval= -p|--precise
  -t|--no-title -w|--no-wrap -x|--exec -h|--help -v|--version`,
  ORDERED,
);
