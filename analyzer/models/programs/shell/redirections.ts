import { concat, type ShellRedirection, splitText, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import { after, literal } from "../words.ts";
import type { Expansion } from "./expansion.ts";
import { callIn, type Channel, type Frame, redirect, type State } from "./state.ts";

function socketChannel(call: Call, address: Text): Channel {
  const [host = "", port] = splitText(address, "/");
  const received = call.socket(host, port, undefined);
  return { read: () => received, write: (data) => call.send(host, "body", data) };
}

function fileChannel(call: Call, path: Text, operator: string): Channel {
  if (operator.startsWith("<")) {
    const content = call.read(path);
    return { read: () => content };
  }
  let append = operator.endsWith(">>");
  return {
    write(data) {
      call.write(path, data, { append });
      append = true;
    },
  };
}

function open(state: State, frame: Frame, operator: string, target: Text): Channel {
  if (operator === "<<" || operator === "<<<") return { read: () => concat(target, "\n") };
  const name = literal(target);
  const other = operator.endsWith("&") ? /^(\d*)-?$/.exec(name || "?")?.[1] : /^\/dev\/fd\/(\d)$/.exec(name)?.[1];
  const descriptor = other ?? { "/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2", "/dev/tty": "2" }[name];
  if (typeof descriptor === "string") return state.descriptors.get(descriptor) ?? {};
  const call = callIn(state, frame, ["the shell"]);
  const address = after(target, /^\/dev\/(?:tcp|udp)\//);
  return address === undefined ? fileChannel(call, target, operator) : socketChannel(call, address);
}

/** The state in which a command runs, once its redirections are open. */
export function applyRedirections(
  redirections: readonly ShellRedirection[],
  expansion: Expansion,
  frame: Frame,
): State {
  let { state } = expansion;
  for (const { operator, descriptor, target } of redirections) {
    const path = expansion.text(target);
    const channel = open(state, frame, operator, path);
    const takesBoth =
      operator.startsWith("&") || (operator === ">&" && descriptor === undefined && !/^[\d-]+$/.test(literal(path)));
    const descriptors = takesBoth ? ["1", "2"] : [String(descriptor ?? (operator.startsWith("<") ? 0 : 1))];
    for (const number of descriptors) state = redirect(state, number, channel);
  }
  return state;
}
