// The output of work that runs beside other work: whole lines only, each behind a label.
import { Buffer } from "node:buffer";
import { encodeText } from "../language/mod.ts";
import type { Channel } from "./output.ts";
import { printable } from "./printable.ts";

const LINE_FEED = 0x0a;
const LINE_END = Uint8Array.of(LINE_FEED);
/** Output without line ends is broken after this much, so that it cannot fill the memory. */
const LONGEST_HELD_BYTES = 2 ** 20;
const LONGEST_LABEL = 60;

export interface Channels {
  readonly stdout: Channel;
  readonly stderr: Channel;
  readonly shown: Channel;
}

/** It has no descriptor, so programs write to it through a pipe. */
function lineChannel(target: Channel, label: string): Channel & { flush(): ReturnType<Channel["write"]> } {
  // Captured text is a value, and no place for a label.
  const prefix = Buffer.from(target.isCapture ? "" : label);
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  function write(data: string | Uint8Array) {
    const bytes = typeof data === "string" ? encodeText(data) : data;
    const lines: Uint8Array[] = [];
    const endLine = (last: Uint8Array): void => {
      lines.push(Buffer.concat([prefix, ...held, last]));
      [held, heldBytes] = [[], 0];
    };
    let start = 0;
    for (let end; (end = bytes.indexOf(LINE_FEED, start) + 1) > 0; start = end) endLine(bytes.subarray(start, end));
    if (start < bytes.length) held.push(Buffer.from(bytes.subarray(start)));
    heldBytes += bytes.length - start;
    if (heldBytes > LONGEST_HELD_BYTES) endLine(LINE_END);
    return lines.length > 0 ? target.write(Buffer.concat(lines)) : undefined;
  }
  const flush = () => (heldBytes > 0 ? write(LINE_END) : undefined);
  return { isTerminal: false, isCapture: target.isCapture, write, flush };
}

/** Does the work with `[name] ` before each line that it writes. A last line that it leaves open is ended. */
export async function withLabel<T>(
  name: string,
  outer: Channels,
  work: (channels: Channels) => Promise<T>,
): Promise<T> {
  const label = `[${printable(name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name)}] `;
  const [stdout, stderr] = [lineChannel(outer.stdout, label), lineChannel(outer.stderr, label)];
  const shown = outer.shown === outer.stdout ? stdout : lineChannel(outer.shown, label);
  try {
    return await work({ stdout, stderr, shown });
  } finally {
    for (const channel of [stdout, stderr, shown]) await channel.flush();
  }
}
