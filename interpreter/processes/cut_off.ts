// Whether a stage of a pipe was still writing when its reader had gone. A program that ignores SIGPIPE, as Python and
// Node do, then fails like any other, so perch keeps the pipe's read end and looks.
import { closeSync, constants, openSync, readSync } from "node:fs";
import { Socket } from "node:net";
import type { OsPipe } from "./os_pipes.ts";
import { ignoresSignal } from "./process_table.ts";

/** A pipe holds 64 KiB. With half of that unread, its writer was running ahead of the reader. */
const BACKLOG_BYTES = 32 * 1024;

export interface Writer {
  readonly pid: number | undefined;
  readonly ended: Promise<unknown>;
}

/** Drains what was left unread in the pipe, and says whether that was a backlog. */
function drainBacklog({ read }: OsPipe): boolean {
  const probe = openSync(`/proc/self/fd/${read}`, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return readSync(probe, new Uint8Array(BACKLOG_BYTES)) === BACKLOG_BYTES;
  } catch {
    return false;
  } finally {
    closeSync(probe);
  }
}

/** Waits for the next write or the writer's end, and closes the read end. */
function writesAgain({ read }: OsPipe, { ended }: Writer): Promise<boolean> {
  const socket = new Socket({ fd: read, readable: true, writable: false });
  const wrote = new Promise<boolean>((resolve) => {
    socket.once("data", () => resolve(true)).on("error", () => resolve(false));
  });
  return Promise.race([wrote, ended.then(() => false)]).finally(() => socket.destroy());
}

/** Releases the pipe once its reader has ended. */
export async function isCutOff(writer: Writer, link: OsPipe, readerEnded: Promise<unknown>): Promise<boolean> {
  const outlivesReader = await Promise.race([writer.ended.then(() => false), readerEnded.then(() => true)]);
  await readerEnded;
  const hasBacklog = outlivesReader && drainBacklog(link);
  if (outlivesReader && !hasBacklog && writer.pid && ignoresSignal(writer.pid, "SIGPIPE"))
    return writesAgain(link, writer);
  closeSync(link.read);
  return hasBacklog;
}
