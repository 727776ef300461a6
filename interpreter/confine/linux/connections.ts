// Connections to perch's proxy and to nothing else. perch connects the socket itself, from its own copy of the address:
// if it let the program's own call go on, another thread could swap the address in between.
import { Buffer } from "node:buffer";
import { constants as files } from "node:fs";
import { constants } from "node:os";
import { bytesArgument, type Caller, intArgument, procField } from "./caller.ts";
import type { Kernel } from "./kernel.ts";
import { AF_INET, AF_INET6, AF_UNIX, O_CLOEXEC, SOCK_STREAM } from "./numbers.ts";

const [SOL_SOCKET, SO_DOMAIN, F_SETFL] = [1, 39, 4];
const IPV6_ADDRESS_BYTES = 28;
/** 127.0.0.1 in each family's socket address. Java reaches it through an IPv6 socket. */
const LOOPBACK = new Map([
  [AF_INET, { at: 4, hex: "7f000001" }],
  [AF_INET6, { at: 8, hex: "00000000000000000000ffff7f000001" }],
]);

function isProxy(address: Buffer, port: number): boolean {
  const loopback = LOOPBACK.get(address.readUInt16LE(0));
  return (
    loopback !== undefined &&
    address.readUInt16BE(2) === port &&
    address.toString("hex", loopback.at).startsWith(loopback.hex)
  );
}

function using<T>(kernel: Kernel, fd: number, use: (fd: number) => T): T {
  try {
    return use(fd);
  } finally {
    kernel.attempt("close", fd);
  }
}

/**
 * Calls `act` on the caller's own socket. Returns nothing where the system does not let perch borrow it, as in Docker.
 */
function onBorrowedSocket(kernel: Kernel, caller: Caller, act: (socket: number) => number): number | undefined {
  const owner = kernel.attempt("pidfd_open", Number(procField(caller, "status", "Tgid")));
  const socket =
    owner < 0 ? owner : using(kernel, owner, () => kernel.attempt("pidfd_getfd", owner, intArgument(caller, 0)));
  if (socket < 0) return undefined;
  return using(kernel, socket, () => {
    caller.checkWaiting();
    return act(socket);
  });
}

/** Puts a connected socket in the place of the caller's, which loses any option that was set on that. */
function swapInConnection(kernel: Kernel, caller: Caller, address: Buffer): number {
  const theirs = intArgument(caller, 0);
  const flags = Number.parseInt(procField(caller, `fdinfo/${theirs}`, "flags"), 8);
  if (Number.isNaN(flags)) return -constants.errno.EBADF;
  return using(kernel, kernel.call("socket", address.readUInt16LE(0), SOCK_STREAM | O_CLOEXEC), (ours) => {
    kernel.call("connect", ours, address, address.length);
    kernel.call("fcntl", ours, F_SETFL, flags & files.O_NONBLOCK);
    caller.replaceDescriptor(theirs, ours, flags & O_CLOEXEC);
    return 0;
  });
}

export function connectToProxy(kernel: Kernel, caller: Caller, port: number): number {
  const length = Math.min(intArgument(caller, 2), IPV6_ADDRESS_BYTES);
  const address = length < 4 ? undefined : bytesArgument(caller, 1, length);
  if (!address || !isProxy(address, port)) return -constants.errno.EACCES;
  const connect = (socket: number): number => kernel.attempt("connect", socket, address, address.length);
  return onBorrowedSocket(kernel, caller, connect) ?? swapInConnection(kernel, caller, address);
}

/** A port that listens would be a way round the proxy. Tools such as tsx cannot start without a Unix socket that does. */
export function listenLocally(kernel: Kernel, caller: Caller): number {
  const refused = -constants.errno.EACCES;
  const listen = (socket: number): number => {
    const [family, size] = [Buffer.alloc(4), Buffer.from([4, 0, 0, 0])];
    kernel.call("getsockopt", socket, SOL_SOCKET, SO_DOMAIN, family, size);
    return family.readInt32LE() === AF_UNIX ? kernel.attempt("listen", socket, intArgument(caller, 1)) : refused;
  };
  return onBorrowedSocket(kernel, caller, listen) ?? refused;
}
