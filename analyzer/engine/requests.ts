// Requests and other contact with the network.
import {
  addressRefusal,
  type HttpAnswer,
  connectsTo,
  type ErrorKind,
  hostClass,
  isConditionHeader,
  known,
  methodAfter,
  type PerchError,
  redirectRefusal,
  type Request,
  show,
  statusFailure,
  type Text,
  withoutCredentials,
} from "../../language/mod.ts";
import type { DescribedHost, HttpOracle } from "../settings.ts";
import { gate } from "./gate.ts";
import { unknownsIn, unknownText } from "./holes.ts";
import { consult } from "./programs.ts";
import type { Trial } from "./trial.ts";

interface Hop extends Request {
  readonly isConditional: boolean;
}

const shown = (url: Text): string => withoutCredentials(show(url));

/** Whether the enclosing `with_header` blocks let the server answer 304. */
function hasCondition(trial: Trial, { method = "GET" }: Request): boolean {
  const names = method === "GET" ? trial.context.headers.map(({ name }) => known(name)) : [];
  return names.some((name) => isConditionHeader(name ?? "")) || (names.includes(undefined) && trial.either());
}

function unknownAnswer(trial: Trial, url: Text, isUnchanged = false): HttpAnswer {
  if (isUnchanged) return { status: "304", body: "", isUnchanged };
  return {
    isUnchanged,
    body: unknownText(trial, "network", shown(url)),
    status: unknownText(trial, "network", shown(url), { alphabet: "number" }),
  };
}

function refuse(trial: Trial, error: PerchError | undefined, host: string): void {
  if (!error) return;
  const obstacle = { source: "flag", need: { kind: "host", name: host }, help: error.help ?? error.message } as const;
  trial.stumble(error.kind, error.message, { obstacle, code: error.code });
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

function withoutOracle(trial: Trial, { url, anyStatus, tolerates = [], isConditional }: Hop): HttpAnswer {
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
  return unknownAnswer(trial, url, isConditional && trial.either(unknowns));
}

function simulateRequest(trial: Trial, host: DescribedHost, hop: Hop, hops: number): HttpAnswer {
  const { url, method = "GET" } = hop;
  const oracle = trial.state.doomed ? undefined : oracleFor(trial, host, url);
  if (!oracle) return withoutOracle(trial, hop);
  if (oracle.redirect !== undefined) {
    const whole = known(url);
    if (whole === undefined || !URL.canParse(oracle.redirect, whole)) return withoutOracle(trial, hop);
    const [from, to] = [new URL(whole), new URL(oracle.redirect, whole)];
    const redirect = { from, to, count: hops + 1, status: oracle.status ?? 302, method };
    refuse(trial, redirectRefusal(trial.walk.settings.flags ?? {}, redirect), to.hostname);
    const connection = { ...connectsTo(to.href), hop: true };
    gate(trial, [connection]);
    checkAddress(trial, connection.host, from);
    // Headers are not sent on to another origin.
    const isConditional = hop.isConditional && from.origin === to.origin;
    return simulateRequest(
      trial,
      host,
      { ...hop, url: to.href, method: methodAfter(redirect), isConditional },
      hops + 1,
    );
  }
  const { status = 200, body } = oracle;
  const isUnchanged = status === 304 && hop.isConditional;
  const failure = hop.anyStatus ? undefined : statusFailure({ url: shown(url), status, isUnchanged });
  if (failure) trial.fail(failure.kind, failure.message, { code: status });
  return { status: String(status), body: isUnchanged ? "" : (body ?? unknownAnswer(trial, url).body), isUnchanged };
}

export function request(trial: Trial, asked: Request): HttpAnswer {
  const { url, body } = asked;
  const { host, settings } = trial.walk;
  if (settings.followPrograms) {
    trial.emit({ kind: "send", to: url, channel: "url", data: url });
    if (body !== undefined) trial.emit({ kind: "send", to: url, channel: "body", data: body });
    for (const { name, value } of trial.context.headers)
      trial.emit({ kind: "send", to: url, channel: "header", header: name, data: value });
  }
  const first = { ...asked, isConditional: hasCondition(trial, asked) };
  if (!host) return unknownAnswer(trial, url, first.isConditional && trial.either());
  checkAddress(trial, connectsTo(url).host);
  return simulateRequest(trial, host, first, 0);
}

export function contact(trial: Trial, host: Text): Text {
  if (trial.walk.settings.followPrograms) trial.emit({ kind: "send", to: host, channel: "dns", data: host });
  if (trial.walk.host && trial.site.op !== "dns_lookup") checkAddress(trial, host);
  return unknownText(trial, "network", show(host));
}
