import { project } from "../support/mod.ts";
import { SERVED_FILES } from "./_test_served.ts";

/** Starts `perch --server` on a free port for the length of a test. */
export async function serve(t, { files = SERVED_FILES, flags = [] } = {}) {
  const p = project(files);
  const server = p.start(["--server", "--port=0", ...flags], { env: { REGION: "plain-words-4" } });
  t.after(() => (server.child.kill(), server.done));
  const [url, origin, token] = await server.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\/\?token=(\S+)(?=\n)/);
  const headers = { authorization: `Bearer ${token}` };
  const api = (path, body, signal) =>
    fetch(origin + path, { headers, signal, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  const json = async (path, body) => (await api(path, body)).json();
  const exec = async (body) =>
    (await (await api("/api/exec", body)).text())
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { ...server, p, url, origin, headers, api, json, exec };
}
