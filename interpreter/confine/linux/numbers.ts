// The numbers by which the kernel knows its system calls.

/** Each call's number on x64 and on arm64. arm64 lacks the calls that a newer one has replaced. */
const NUMBERS = {
  capget: [125, 90],
  capset: [126, 91],
  chmod: [90],
  chown: [92],
  close: [3, 57],
  connect: [42, 203],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  fchown: [93, 55],
  fchownat: [260, 54],
  fcntl: [72, 25],
  file_setattr: [469, 469],
  fremovexattr: [199, 16],
  fsetxattr: [190, 7],
  futimesat: [261],
  getsockopt: [55, 209],
  io_uring_setup: [425, 425],
  ioctl: [16, 29],
  landlock_add_rule: [445, 445],
  landlock_create_ruleset: [444, 444],
  landlock_restrict_self: [446, 446],
  lchown: [94],
  listen: [50, 201],
  lremovexattr: [198, 15],
  lsetxattr: [189, 6],
  open: [2],
  openat: [257, 56],
  openat2: [437, 437],
  pidfd_getfd: [438, 438],
  pidfd_open: [434, 434],
  ppoll: [271, 73],
  prctl: [157, 167],
  removexattr: [197, 14],
  removexattrat: [466, 466],
  seccomp: [317, 277],
  sendmmsg: [307, 269],
  sendmsg: [46, 211],
  sendto: [44, 206],
  setfsuid: [122, 151],
  setxattr: [188, 5],
  setxattrat: [463, 463],
  socket: [41, 198],
  socketpair: [53, 199],
  truncate: [76, 45],
  utime: [132],
  utimensat: [280, 88],
  utimes: [235],
} as const satisfies Record<string, readonly [x64: number, arm64?: number]>;

export type SystemCall = keyof typeof NUMBERS;

export const ARCHITECTURES: readonly string[] = ["x64", "arm64"];

export function numberOf(call: SystemCall): number | undefined {
  return (NUMBERS[call] as readonly number[])[ARCHITECTURES.indexOf(process.arch)];
}

export const AF_UNIX = 1;
export const AF_INET = 2;
export const AF_INET6 = 10;
export const AF_NETLINK = 16;
export const SOCK_STREAM = 1;
export const SOCK_DGRAM = 2;
export const SOCK_SEQPACKET = 5;
export const O_CLOEXEC = 0o2000000;
/** Opens a name without opening what it names. */
export const O_PATH = 0o10000000;
