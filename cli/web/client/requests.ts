import type { ErrorReply, JobMessage } from "../api.ts";

const token = new URLSearchParams(location.search).get("token") ?? "";

export const NO_ANSWER = "perch does not answer. Is the server still running?";

/** A GET, or with a body a POST. A refusal is thrown with the server's own words. */
export async function request(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const post = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { headers, signal, ...post }).catch((cause: unknown) => {
    throw new Error(NO_ANSWER, { cause });
  });
  if (!response.ok) throw new Error(((await response.json()) as ErrorReply).error);
  return response;
}

export async function requestJson<Reply>(path: string, body?: object, signal?: AbortSignal): Promise<Reply> {
  return (await (await request(path, body, signal)).json()) as Reply;
}

/** Posts to one route again and again. A newer request overtakes an older one, which then gives `undefined`. */
export function latestReply<Reply>(path: string): (body: object) => Promise<Reply | undefined> {
  let latest = new AbortController();
  return (body) => {
    latest.abort();
    const { signal } = (latest = new AbortController());
    return requestJson<Reply>(path, body, signal).catch((error: unknown) =>
      signal.aborted ? undefined : Promise.reject(error),
    );
  };
}

export interface Job {
  /** Interrupts the work as Ctrl-C does. A second call kills it. */
  stop(): void;
  answer(id: number, isYes: boolean): void;
  readonly closed: Promise<unknown>;
}

/** Starts work that lasts as long as a WebSocket. With HTTP, a browser would let only six run at a time. */
export function openJob<Event>(path: string, body: object, receive: (message: JobMessage<Event>) => void): Job {
  const socket = new WebSocket(`ws://${location.host}${path}?token=${encodeURIComponent(token)}`);
  const next = (event: string) => new Promise((resolve) => socket.addEventListener(event, resolve));
  const asked = next("open").then(() => socket.send(JSON.stringify(body)));
  socket.addEventListener("message", ({ data }) => {
    receive(JSON.parse(String(data)) as JobMessage<Event>);
    if (socket.readyState === WebSocket.OPEN) socket.send("next");
  });
  return {
    stop: () => void asked.then(() => socket.send("stop")),
    answer: (id, isYes) => socket.send(`${isYes ? "yes" : "no"} ${id}`),
    closed: next("close"),
  };
}
