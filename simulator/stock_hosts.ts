// Systems as they come, before anything is installed. `stock_hosts_test.ts` holds the lists of Debian's and BusyBox's
// programs to the real ones.
import type { System } from "../analyzer/mod.ts";
import { nearNames } from "../language/mod.ts";
import { HostError, type HostFile } from "./host_file.ts";

export interface StockHost {
  readonly os: string;
  readonly arch: string;
  readonly bins: readonly string[];
  readonly system: System;
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Debian, BusyBox and macOS all have these. */
const UNIX = `[ awk base64 basename cat chgrp chmod chown chroot cmp cp cut date dd df diff dirname du echo egrep env expand expr
  false fgrep find fold grep groups gunzip gzip head hostname id ln logger ls mkdir mkfifo mktemp more mount mv nl od paste printf
  pwd readlink realpath rm rmdir sed seq sh sleep sort stat stty sync tail tar tee test touch tr true tty umount uname uniq
  unlink wc which whoami xargs yes zcat`;

const DEBIAN_SBIN = `add-shell blkdiscard blkid blockdev chpasswd dpkg-reconfigure e2fsck findfs fsck fstrim groupadd groupdel groupmod
  invoke-rc.d ldconfig losetup mke2fs mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkswap newusers nologin pivot_root remove-shell resize2fs
  runuser service start-stop-daemon swapoff swapon tune2fs update-rc.d useradd userdel usermod wipefs`;

/** Source: the files of Debian 12's packages of priority `required`, which are what its container image holds. */
const DEBIAN = `${UNIX} ${DEBIAN_SBIN} addpart apt apt-cache apt-config apt-get apt-key apt-mark arch b2sum base32 basenc bash chage
  chattr chcon chfn choom chrt chsh cksum clear comm csplit dash deb-systemd-helper deb-systemd-invoke debconf-communicate
  debconf-set-selections debconf-show diff3 dir dircolors dmesg dnsdomainname dpkg dpkg-deb dpkg-divert dpkg-maintscript-helper
  dpkg-query dpkg-statoverride dpkg-trigger factor fallocate findmnt flock fmt getconf getent getopt gpasswd hardlink hostid iconv
  infocmp install ionice ipcrm ipcs ischroot join last ldd link linux32 linux64 locale localedef login logname lsattr lsblk lscpu
  lslocks lsmem lsns mawk mcookie md5sum mesg mknod mountpoint namei newgrp nice nohup nproc nsenter numfmt partx passwd pathchk perl
  pidof pr printenv prlimit ptx renice reset rev rgrep run-parts runcon script sdiff setarch setpriv setsid setterm sg sha1sum
  sha224sum sha256sum sha384sum sha512sum shred shuf split stdbuf su sum tac taskset tempfile tic timeout tput truncate tset tsort
  uncompress unexpand unshare update-alternatives users vdir wall whereis who zcmp zdiff zdump zegrep zfgrep zgrep`;

/** Source: BusyBox's own list of its applets, of which these are in Debian's build too. */
export const BUSYBOX = `${UNIX} arch ash bc bunzip2 busybox bzcat bzip2 cal clear cpio dc dmesg dos2unix factor fallocate free getopt
  hexdump hostid ifconfig ionice ip kill killall last less link login losetup lzcat lzma md5sum mknod nc netstat nproc nsenter
  nslookup pidof ping ps renice reset rev route run-parts setsid sha1sum sha256sum sha512sum shred shuf strings sysctl tac taskset
  time timeout top traceroute truncate unexpand unshare unxz unzip uptime vi watch wget who xxd xzcat`;

/** Source: Alpine's `main/busybox/busyboxconfig` for further applets; the programs of apk-tools and musl-utils are model-labelled. */
const ALPINE = `${BUSYBOX} addgroup adduser apk chpasswd cksum comm crond crontab delgroup deluser flock getconf getent iconv install
  ldconfig ldd lsof mountpoint nice nohup passwd pgrep pkill printenv split su sum`;

/**
 * Source: Apple's shell_cmds 329, text_cmds 199 and file_cmds 457 for the common tools; the rest is model-labelled.
 * `git`, `make`, `cc` and `python3` are left out, since they only offer to install the developer tools.
 */
const MACOS = `${UNIX} arch bash bc bunzip2 bzcat bzip2 caffeinate cal chflags chsh cksum clear codesign col column comm cpio crontab csh
  curl dash dc defaults dig diskutil ditto dscl dseditgroup dsmemberutil ed expect file fmt getconf getopt hdiutil hexdump host iconv
  ifconfig install installer join jq md5sum sha1sum sha256sum sha512sum stdbuf kill killall ksh launchctl less link locale logname lsof man md5 mdfind nano nc netstat networksetup
  nice nohup nslookup open openssl osascript passwd patch pbcopy pbpaste perl pgrep ping pkgutil pkill plutil pmset printenv ps rev
  route rsync ruby say scp screen script scutil security sftp shasum softwareupdate spctl split sqlite3 ssh ssh-add ssh-agent
  ssh-keygen ssh-keyscan su sudo sum sw_vers sysctl system_profiler tcsh time top tput traceroute truncate tsort unexpand unzip uptime
  uuidgen vi vim whereis who xattr xcode-select xcrun xmllint xxd zip zsh`;

/** Windows 11. The list is model-labelled. */
const WINDOWS = `attrib bitsadmin certutil chcp clip cmd cscript curl explorer fc find findstr hostname icacls ipconfig more msiexec net
  netsh netstat notepad nslookup ping powershell reg robocopy rundll32 sc schtasks scp setx sftp shutdown sort ssh ssh-keygen
  systeminfo takeown tar taskkill tasklist timeout tree where whoami winget wsl xcopy`;

/** Each key lists folders, and its value the programs in them. Any other program of `all` is in the `usual` folders. */
function foldersOf(all: string, usual: string, others: Readonly<Record<string, string>>): System["folders"] {
  const lists = [[usual, all] as const, ...Object.entries(others)];
  return new Map(lists.flatMap(([folders, names]) => words(names).map((name) => [name, words(folders)] as const)));
}

/** `/bin` is a link to `/usr/bin` there, and `/sbin` to `/usr/sbin`. */
const DEBIAN_FOLDERS = foldersOf(DEBIAN, "/usr/bin /bin", { "/usr/sbin /sbin": `chroot ${DEBIAN_SBIN}` });

/** Source: where BusyBox installs its applets. The places of the other programs are model-labelled. */
const ALPINE_FOLDERS = foldersOf(ALPINE, "/usr/bin", {
  "/bin": `arch ash base64 busybox cat chgrp chmod chown cp date dd df dmesg echo egrep false fgrep getopt grep gunzip gzip
    hostname ionice kill link ln login ls mkdir mknod mktemp more mount mountpoint mv netstat nice pidof ping printenv ps pwd rev
    rm rmdir sed sh sleep stat stty su sync tar touch true umount uname watch zcat`,
  "/bin /usr/bin": "cpio readlink run-parts vi",
  "/sbin": "apk ifconfig ip ldconfig losetup route sysctl",
  "/usr/sbin": "addgroup adduser chpasswd chroot crond delgroup deluser",
});

/** These places are model-labelled. */
const MACOS_FOLDERS = foldersOf(MACOS, "/usr/bin", {
  "/bin": `[ bash cat chmod cp csh dash date dd df echo ed expr hostname kill ksh launchctl link ln ls mkdir mv ps pwd realpath rm
    rmdir sh sleep stty sync tcsh test unlink zsh`,
  "/sbin": "ifconfig md5 md5sum mount ping route sha1sum sha256sum sha512sum umount",
  "/usr/sbin": `chown chroot diskutil dseditgroup installer lsof netstat networksetup scutil softwareupdate spctl sysctl
    system_profiler traceroute`,
});

const NO_RELEASE = Object.fromEntries(
  words(`/etc/os-release /usr/lib/os-release /etc/lsb-release /etc/debian_version /etc/alpine-release /etc/redhat-release
    /etc/fedora-release /etc/centos-release /etc/arch-release /etc/system-release /etc/SuSE-release`).map((path) => [
    path,
    false,
  ]),
);

const NO_PROC = Object.fromEntries(
  words("/proc/cpuinfo /proc/meminfo /proc/version /proc/mounts /proc/self/exe").map((path) => [path, false]),
);

const release = (text: string) => ({ ...NO_RELEASE, "/etc/os-release": text, "/usr/lib/os-release": text });

const DEBIAN_RELEASE = `PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"
NAME="Debian GNU/Linux"
VERSION_ID="12"
VERSION="12 (bookworm)"
VERSION_CODENAME=bookworm
ID=debian
`;

const ALPINE_RELEASE = `NAME="Alpine Linux"
ID=alpine
VERSION_ID=3.20.0
PRETTY_NAME="Alpine Linux v3.20"
`;

const STOCK_HOSTS: ReadonlyMap<string, StockHost> = new Map<string, StockHost>([
  [
    "debian",
    {
      os: "linux",
      arch: "amd64",
      bins: words(DEBIAN),
      system: {
        sh: "dash",
        bash: "bash",
        tools: "gnu",
        folders: DEBIAN_FOLDERS,
        files: { ...release(DEBIAN_RELEASE), "/etc/debian_version": true },
      },
    },
  ],
  [
    "alpine",
    {
      os: "linux",
      arch: "amd64",
      bins: words(ALPINE),
      system: {
        sh: "busybox",
        bash: "bash",
        tools: "busybox",
        folders: ALPINE_FOLDERS,
        files: { ...release(ALPINE_RELEASE), "/etc/alpine-release": true },
      },
    },
  ],
  [
    "macos",
    {
      os: "darwin",
      arch: "arm64",
      bins: words(MACOS),
      system: {
        sh: "bash3",
        bash: "bash3",
        tools: "bsd",
        folders: MACOS_FOLDERS,
        files: { ...NO_RELEASE, ...NO_PROC },
      },
    },
  ],
  ["windows", { os: "windows", arch: "amd64", bins: words(WINDOWS), system: { bash: "bash", files: NO_RELEASE } }],
]);

export const STOCK_HOST_NAMES: readonly string[] = [...STOCK_HOSTS.keys()];

export function stockHost(name: string): StockHost {
  const host = STOCK_HOSTS.get(name.toLowerCase());
  if (host) return host;
  const [near] = nearNames(name, STOCK_HOST_NAMES);
  const hint = name.endsWith(".json") ? "--sim-file takes a host file; " : near ? `did you mean \`${near}\`? ` : "";
  throw new HostError(`"${name}" is not a stock host`, `${hint}the stock hosts are ${STOCK_HOST_NAMES.join(", ")}`);
}

/** The file laid over its base: its programs are added, and its other values replace the base's. */
export function withBase(file: HostFile): { file: HostFile; system?: System } {
  if (file.base === undefined) return { file };
  const { os, arch, bins, system } = stockHost(file.base);
  const env = os === "windows" ? file.env : { HOME: null, PATH: null, ...file.env };
  return { file: { os, arch, ...file, env, bins: [...bins, ...(file.bins ?? [])] }, system };
}
