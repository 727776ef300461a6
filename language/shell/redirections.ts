import type { ConnectEffect } from "../effect.ts";
import { concatAll, dropPrefix, holesOf, known, piecesOf, prefixOf, splitText, suffixOf, type Text } from "../text.ts";
import type { ShellRedirection } from "./tree.ts";

/** What a redirection opens. */
export type Opening =
  | { readonly kind: "nothing" }
  /** Another descriptor, by number or through a name such as `/dev/stderr`. */
  | { readonly kind: "descriptor"; readonly number: number; readonly reopensToWrite: boolean }
  | { readonly kind: "socket"; readonly effect: ConnectEffect }
  | {
      readonly kind: "file";
      readonly path: Text;
      readonly reads: boolean;
      readonly writes: boolean;
      readonly append: boolean;
    };

const SOCKET = /^\/dev\/(tcp|udp)\//;
/** In the order of their descriptors. */
export const STANDARD_STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

function socketOf(path: Text): ConnectEffect | undefined {
  if (!SOCKET.test(prefixOf(path))) return undefined;
  const [host = "", port] = splitText(dropPrefix(path, "/dev/tcp/".length), "/");
  return { kind: "connect", host, ...(port !== undefined && { port }) };
}

export function openingOf({ operator, target }: ShellRedirection): Opening {
  const path = target.text;
  const whole = known(path);
  const [first, second] = target.parts;
  const isProcess = first?.kind === "substitution" && (first.form === "input" || first.form === "output") && !second;
  if (operator === "<<" || operator === "<<<" || isProcess || whole === "/dev/null" || whole === "/dev/tty")
    return { kind: "nothing" };
  if (operator === "<&" || operator === ">&") {
    if (whole === "-") return { kind: "nothing" };
    if (operator === "<&" || /^\d+-?$/.test(whole ?? ""))
      return { kind: "descriptor", number: Number.parseInt(whole ?? ""), reopensToWrite: false };
  }
  const writes = operator !== "<";
  const number = STANDARD_STREAMS.includes(whole ?? "")
    ? STANDARD_STREAMS.indexOf(whole ?? "")
    : /^\/dev\/fd\/(\d+)$/.exec(whole ?? "")?.[1];
  if (number !== undefined) return { kind: "descriptor", number: Number(number), reopensToWrite: writes };
  const effect = socketOf(path);
  if (effect) return { kind: "socket", effect };
  return {
    kind: "file",
    path,
    writes,
    reads: operator === "<" || operator === "<>",
    append: operator.endsWith(">>") || operator === "<>",
  };
}

/** The connection that a partly unknown path may turn out to be. No port or service has a dot in its name. */
export function possibleSocket(path: Text): ConnectEffect | undefined {
  const holes = holesOf(path);
  const [first] = piecesOf(path);
  if (holes.length === 0 || (typeof first === "object" && first.directory)) return undefined;
  if (suffixOf(path).split("/").at(-1)?.includes(".")) return undefined;
  const start = prefixOf(path);
  if (!["/dev/tcp/", "/dev/udp/"].some((socket) => socket.startsWith(start))) return undefined;
  return { kind: "connect", host: concatAll(holes) };
}
