import type { Args, ErrorReply, ExecEvent } from "../api.ts";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** A GET, or with a body a POST. A refusal is thrown with the server's own words. */
export async function request(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const post = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { headers, signal, ...post }).catch((cause: unknown) => {
    throw new Error("perch does not answer. Is the server still running?", { cause });
  });
  if (!response.ok) throw new Error(((await response.json()) as ErrorReply).error);
  return response;
}

export async function requestJson<Reply>(path: string, body?: object, signal?: AbortSignal): Promise<Reply> {
  return (await (await request(path, body, signal)).json()) as Reply;
}

/** Runs a command and yields its events in batches, as they arrive. Aborting ends the run. */
export async function* execute(command: string, args: Args, signal: AbortSignal): AsyncGenerator<ExecEvent[]> {
  const { body } = await request("/api/exec", { command, args }, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let held = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (held + chunk.value).split("\n");
    held = lines.pop() ?? "";
    yield lines.map((line) => JSON.parse(line) as ExecEvent);
  }
}
