// Which version of the file the server has, so that results from another version can be marked as stale.
import type { RevisionReply } from "../api.ts";
import { requestJson } from "./requests.ts";

const POLL_MS = 1500;

const listeners: (() => void)[] = [];
let current: string | undefined;

export function onRevisionChange(listener: () => void): void {
  listeners.push(listener);
}

export function isCurrent(revision: string): boolean {
  return revision === current;
}

/** `undefined` if the file or the server has gone. */
export function noteRevision(revision: string | undefined): void {
  if (revision === current) return;
  current = revision;
  for (const listener of listeners) listener();
}

export async function checkRevision(): Promise<void> {
  const reply = await requestJson<RevisionReply>("/api/revision").catch(() => undefined);
  noteRevision(reply?.revision);
}

/** An editor may stand beside the page, which then gets no event that tells of an edit. */
export async function pollRevision(): Promise<void> {
  for (;;) {
    if (!document.hidden) await checkRevision();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
