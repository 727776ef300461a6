// Work that lasts as long as a WebSocket. The page sends a request, then `stop` to interrupt it, and `next` each time it
// has shown a batch of events. Waiting for `next` keeps a flood of output from piling up in the browser.
import type { WebSocket } from "ws";
import type { PoolInterrupts, RunHandlers, RunPool } from "../serve/mod.ts";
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
  run(emit: (event: Event) => void, interrupts: PoolInterrupts, confirm: RunHandlers["confirm"]): Promise<void>;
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

/** Puts questions to the page. Each has a number, so that a late answer is never taken for the next one's. */
function createAsker(socket: WebSocket, showOutput: () => void): RunHandlers["confirm"] {
  let asked = 0;
  return (text, signal) =>
    new Promise((resolve) => {
      const id = (asked += 1);
      function settle(answer: boolean): void {
        socket.off("message", onMessage);
        signal.removeEventListener("abort", refuse);
        send(socket, { question: null });
        resolve(answer);
      }
      const refuse = (): void => settle(false);
      function onMessage(data: Buffer): void {
        if (data.toString() === `yes ${id}`) settle(true);
        else if (data.toString() === `no ${id}`) refuse();
      }
      socket.on("message", onMessage);
      signal.addEventListener("abort", refuse);
      showOutput();
      send(socket, { question: { id, text } });
    });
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
    const interrupts = { signal, force: AbortSignal.any([kill.signal, ...(force ? [force] : [])]) };
    await job.run(sender.emit, interrupts, createAsker(socket, sender.flush));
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
