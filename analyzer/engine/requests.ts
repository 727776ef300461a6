// Requests and other contact with the network.
import {
  addressRefusal,
  connectsTo,
  type ErrorKind,
  hostClass,
  known,
  type PerchError,
  redirectRefusal,
  type Request,
  show,
  type Text,
  withoutCredentials,
} from "../../language/mod.ts";
import type { DescribedHost, HttpOracle } from "../settings.ts";
import { gate } from "./gate.ts";
import { unknownsIn, unknownText } from "./holes.ts";
import { consult } from "./programs.ts";
import type { Trial } from "./trial.ts";

interface Answer {
  readonly status: Text;
  readonly body: Text;
}

const shown = (url: Text): string => withoutCredentials(show(url));

function unknownAnswer(trial: Trial, url: Text): Answer {
  return {
    body: unknownText(trial, "network", shown(url)),
    status: unknownText(trial, "network", shown(url), { alphabet: "number" }),
  };
}

function refuse(trial: Trial, error: PerchError | undefined, host: string): void {
  if (!error) return;
  const obstacle = { source: "flag", need: { kind: "host", name: host }, help: error.help ?? error.message } as const;
  trial.stumble(error.kind, error.message, { obstacle });
}

function checkAddress(trial: Trial, host: Text | undefined, from?: URL): void {
  const name = known(host ?? "") ?? "";
  const kind = hostClass(name);
  const fromPublic = from && (hostClass(from.hostname) ?? "public") === "public";
  if (kind)
    refuse(trial, addressRefusal(trial.walk.settings.flags ?? {}, { host: name, class: kind, fromPublic }), name);
}

function oracleFor(trial: Trial, { oracles }: DescribedHost, url: Text): HttpOracle | undefined {
  const whole = known(url);
  const normal = (text: string): string => (URL.canParse(text) ? new URL(text).href : text);
  if (whole === undefined) return consult(trial, oracles.http, url);
  return oracles.http.get(whole) ?? [...oracles.http].find(([key]) => normal(key) === normal(whole))?.[1];
}

function withoutOracle(trial: Trial, url: Text, { anyStatus, tolerates = [] }: Request): Answer {
  const unknowns = [{ kind: "http", name: shown(url) } as const, ...unknownsIn(trial, url)];
  const kinds: ErrorKind[] = [
    ...(anyStatus ? [] : (["http_4xx", "http_5xx"] as const)),
    "http_dns_failed",
    "http_timeout",
  ];
  const message = `nothing says what ${shown(url)} answers`;
  for (const kind of kinds) if (!tolerates.includes(kind)) trial.mayFail(kind, message, { unknowns });
  // A redirect can meet any of the rules about hosts and addresses.
  trial.mayFail("http_redirect_refused", message, { unknowns, anyKind: true });
  if (!trial.walk.settings.flags?.allowPrivateIps) trial.mayFail("http_ssrf_blocked", message, { unknowns });
  if (trial.context.layers.some(({ source }) => source === "manifest"))
    trial.mayFail("host_not_declared", message, { unknowns });
  return unknownAnswer(trial, url);
}

function simulateRequest(trial: Trial, host: DescribedHost, request: Request, url: Text, hops: number): Answer {
  const oracle = trial.state.doomed ? undefined : oracleFor(trial, host, url);
  if (!oracle) return withoutOracle(trial, url, request);
  if (oracle.redirect !== undefined) {
    const whole = known(url);
    if (whole === undefined || !URL.canParse(oracle.redirect, whole)) return withoutOracle(trial, url, request);
    const [from, to] = [new URL(whole), new URL(oracle.redirect, whole)];
    refuse(trial, redirectRefusal(trial.walk.settings.flags ?? {}, { from, to, count: hops + 1 }), to.hostname);
    const hop = { ...connectsTo(to.href), hop: true };
    gate(trial, [hop]);
    checkAddress(trial, hop.host, from);
    return simulateRequest(trial, host, request, to.href, hops + 1);
  }
  const { status = 200, body } = oracle;
  if (status >= 400 && !request.anyStatus)
    trial.fail(status < 500 ? "http_4xx" : "http_5xx", `${shown(url)} answers ${status}`, { code: status });
  return { status: String(status), body: body ?? unknownAnswer(trial, url).body };
}

export function request(trial: Trial, asked: Request): Answer {
  const { url, body } = asked;
  const { host, settings } = trial.walk;
  if (settings.followPrograms) {
    trial.emit({ kind: "send", to: url, channel: "url", data: url });
    if (body !== undefined) trial.emit({ kind: "send", to: url, channel: "body", data: body });
    for (const { name, value } of trial.context.headers)
      trial.emit({ kind: "send", to: url, channel: "header", header: name, data: value });
  }
  if (!host) return unknownAnswer(trial, url);
  checkAddress(trial, connectsTo(url).host);
  return simulateRequest(trial, host, asked, url, 0);
}

export function contact(trial: Trial, host: Text): Text {
  if (trial.walk.settings.followPrograms) trial.emit({ kind: "send", to: host, channel: "dns", data: host });
  if (trial.walk.host && trial.site.op !== "dns_lookup") checkAddress(trial, host);
  return unknownText(trial, "network", show(host));
}
