// Work that lasts as long as a WebSocket. The page sends a request, then `stop` to interrupt it, and `next` each time it
// has shown a batch of events. Waiting for `next` keeps a flood of output from piling up in the browser.
import type { WebSocket } from "ws";
import type { PoolInterrupts, RunPool } from "../serve/mod.ts";
import type { JobMessage } from "./api.ts";
import { errorReply, parseJson } from "./http.ts";

/** Where events wait for the page. */
export interface Backlog<Event> {
  add(event: Event): void;
  take(): Event[];
}

export interface Job<Event> {
  /** The file's revision when the job started. */
  readonly revision: string;
  readonly backlog: Backlog<Event>;
  run(emit: (event: Event) => void, interrupts: PoolInterrupts): Promise<void>;
}

/** Checks a request, and throws if it is refused. */
export type PrepareJob = (body: unknown) => Job<object>;

/** Events that come within this time are sent together. */
const BATCH_MS = 30;

function createSender(socket: WebSocket, backlog: Backlog<object>) {
  let isPageReady = true;
  let timer: NodeJS.Timeout | undefined;
  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    const events = backlog.take();
    if (events.length === 0) return;
    isPageReady = false;
    send(socket, { events });
  }
  function schedule(): void {
    if (isPageReady) timer ??= setTimeout(flush, BATCH_MS);
  }
  return {
    flush,
    emit: (event: object): void => {
      backlog.add(event);
      schedule();
    },
    resume(): void {
      isPageReady = true;
      schedule();
    },
  };
}

function send(socket: WebSocket, message: JobMessage<object>): void {
  socket.send(JSON.stringify(message));
}

async function runJob(socket: WebSocket, job: Job<object>, pool: RunPool): Promise<void> {
  const [stop, kill] = [new AbortController(), new AbortController()];
  const sender = createSender(socket, job.backlog);
  socket.on("close", () => stop.abort());
  socket.on("message", (data: Buffer) => {
    if (data.toString() === "next") sender.resume();
    else if (data.toString() === "stop") (stop.signal.aborted ? kill : stop).abort("SIGINT");
  });
  send(socket, { revision: job.revision });
  await pool.run(stop.signal, async ({ signal, force }) => {
    await job.run(sender.emit, { signal, force: AbortSignal.any([kill.signal, ...(force ? [force] : [])]) });
    sender.flush();
  });
}

export function serveJob(socket: WebSocket, prepare: PrepareJob, pool: RunPool): void {
  async function serve(request: Buffer): Promise<void> {
    try {
      await runJob(socket, prepare(parseJson(request)), pool);
    } catch (error) {
      send(socket, errorReply(error).reply);
    }
    socket.close();
  }
  // An error closes the socket, which ends the job.
  socket.on("error", () => {});
  socket.once("message", (request: Buffer) => void serve(request));
}
