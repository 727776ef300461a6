// The system calls that a confined program is refused, and those that perch decides one by one.
import { constants as files } from "node:fs";
import { constants } from "node:os";
import type { Condition, Rule, Verdict } from "./bpf.ts";
import { ATTRIBUTE_CALLS } from "./attributes.ts";
import { AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, SOCK_SEQPACKET, SOCK_STREAM, type SystemCall } from "./numbers.ts";

export type NetworkMode = "open" | "none" | "proxy";

const [TIOCSTI, TIOCLINUX] = [0x5412, 0x541c];
/** `FS_IOC_SETFLAGS`, `FS_IOC_FSSETXATTR` and `FS_IOC_ENABLE_VERITY` change a file that is open for reading. */
const FILE_FLAG_REQUESTS = [0x4008_6602, 0x401c_5820, 0x4080_6685];
const MSG_FASTOPEN = 0x2000_0000;
const [NETLINK_ROUTE, IPPROTO_TCP] = [0, 6];

const equals = (argument: number, is: number): Condition => ({ argument, is });
const hasFlag = (argument: number, flag: number): Condition => ({ argument, mask: flag, is: flag });
const isNull = (argument: number): Condition[] => [equals(argument, 0), { argument, is: 0, high: true }];
const ofType = (type: number): Condition => ({ argument: 1, mask: 0xf, is: type });
const each = (calls: readonly SystemCall[], verdict: Verdict): Rule[] => calls.map((call) => ({ call, verdict }));
const refusedRequests = (requests: readonly number[]): Rule[] =>
  requests.map((request) => ({ call: "ioctl", when: [equals(1, request)], verdict: constants.errno.EPERM }));

/** A program must not type into its terminal, and so into the user's shell. What goes through io_uring passes no filter. */
export function baseRules(): Rule[] {
  return [...refusedRequests([TIOCSTI, TIOCLINUX]), { call: "io_uring_setup", verdict: constants.errno.ENOSYS }];
}

/** Only sockets that need `connect` to reach anyone can be made. A datagram socket can send to any address without it. */
export function networkRules(mode: NetworkMode): Rule[] {
  if (mode === "open") return [];
  const { EACCES, EOPNOTSUPP } = constants.errno;
  const local = [SOCK_STREAM, SOCK_SEQPACKET].map((type) => [equals(0, AF_UNIX), ofType(type)]);
  // The C library lists the machine's own interfaces this way.
  const routing = [equals(0, AF_NETLINK), equals(2, NETLINK_ROUTE)];
  const tcp = [AF_INET, AF_INET6].flatMap((family) =>
    [0, IPPROTO_TCP].map((protocol) => [equals(0, family), ofType(SOCK_STREAM), equals(2, protocol)]),
  );
  const allow = (call: SystemCall) => (when: Condition[]) => ({ call, when, verdict: "allow" }) as const;
  const sockets: Rule[] = [
    ...[...local, routing, ...(mode === "proxy" ? tcp : [])].map(allow("socket")),
    ...local.map(allow("socketpair")),
    ...each(["socket", "socketpair"], EACCES),
  ];
  if (mode === "none") return [...sockets, { call: "connect", verdict: EACCES }];
  return [
    ...sockets,
    ...each(["connect", "listen"], "supervise"),
    // TCP Fast Open connects as it sends.
    { call: "sendto", when: [hasFlag(3, MSG_FASTOPEN)], verdict: EOPNOTSUPP },
    { call: "sendmsg", when: [hasFlag(2, MSG_FASTOPEN)], verdict: EOPNOTSUPP },
    { call: "sendmmsg", when: [hasFlag(3, MSG_FASTOPEN)], verdict: EOPNOTSUPP },
  ];
}

/** Landlock knows nothing of a file's mode, owner, times and extended attributes. */
export function attributeRules(isSupervised: boolean): Rule[] {
  const { ENOTSUP, EPERM } = constants.errno;
  // Without this, `touch` could not finish a file that it has made.
  const touch: Rule = { call: "utimensat", when: [...isNull(1), ...isNull(2)], verdict: "allow" };
  return [
    ...(isSupervised ? [] : [touch]),
    ...each([...ATTRIBUTE_CALLS.keys()], isSupervised ? "supervise" : EPERM),
    // Programs take this error to mean that the file system has no extended attributes, and carry on.
    ...each(["setxattr", "lsetxattr", "fsetxattr", "setxattrat", "file_setattr"], ENOTSUP),
    ...each(["removexattr", "lremovexattr", "fremovexattr", "removexattrat"], ENOTSUP),
    ...refusedRequests(FILE_FLAG_REQUESTS),
  ];
}

/** An old Landlock does not cover truncation, so these rules allow it only on a file that is open for writing. */
export function truncationRules(): Rule[] {
  const { EACCES, ENOSYS } = constants.errno;
  const { O_TRUNC, O_WRONLY, O_RDWR } = files;
  const truncatesUnwritten = (call: SystemCall, argument: number): Rule[] =>
    [0, O_WRONLY | O_RDWR].map((access) => ({
      call,
      when: [{ argument, mask: O_TRUNC | O_WRONLY | O_RDWR, is: O_TRUNC | access }],
      verdict: EACCES,
    }));
  return [
    { call: "truncate", verdict: EACCES },
    ...truncatesUnwritten("open", 1),
    ...truncatesUnwritten("openat", 2),
    // The flags of `openat2` lie in memory, which a filter cannot read.
    { call: "openat2", verdict: ENOSYS },
  ];
}
