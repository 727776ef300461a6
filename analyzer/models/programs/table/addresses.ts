// The ways in which programs spell a host, or a path on one.
import { concat, dropPrefix, prefixOf, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import { cut, isUrl } from "../words.ts";

/** The host of `[user@]host[:rest]`, and the rest. An IPv6 address stands in brackets. */
export function splitHost(address: Text): readonly [host: Text, rest: Text | undefined] {
  const bracketed = /^(?:[^@/]*@)?\[([^\]]*)\](:?)/.exec(prefixOf(address));
  if (bracketed) return [bracketed[1] ?? "", bracketed[2] ? dropPrefix(address, bracketed[0].length) : undefined];
  const [login, rest] = cut(address, ":");
  return [withoutUser(login), rest];
}

export function withoutUser(login: Text): Text {
  return splitText(login, "@").at(-1) ?? login;
}

/** The host and port of a URL, or of `[user@]host[:port]`. */
export function hostAndPort(address: Text): readonly [host: Text, port: Text | undefined] {
  return splitHost(withoutUser(splitText(address, "/")[isUrl(address) ? 2 : 0] ?? ""));
}

/** The host of a URL or of `[user@]host:path`. A local path has none. */
export function remoteHost(operand: Text): Text | undefined {
  if (isUrl(operand)) return hostAndPort(operand)[0];
  return /^[^/:]{2,}:|^\*:/.test(show(operand)) ? splitHost(operand)[0] : undefined;
}

/** Contacts a proxy or a server that is given as a URL or as `host[:port]`. */
export function contactServer(call: Call, address: Text): void {
  if (address !== "") call.contact(...hostAndPort(address));
}

/** Fetchers take a bare host for an http address. */
export function asUrl(target: Text): Text {
  return isUrl(target) || prefixOf(target) === "" ? target : concat("http://", target);
}

/** What follows the last `/` of a URL's path. It is empty if the path names a directory, or if there is none. */
export function fileNameIn(url: Text): Text {
  const parts = splitText(cut(cut(url, "#")[0], "?")[0], "/");
  return isUrl(url) && parts.length <= 3 && !show(parts[2] ?? "").includes("*") ? "" : (parts.at(-1) ?? "");
}
