import { gapWarnings } from "../../analyzer/mod.ts";
import { isSecretName, MASK, redactedLines } from "../../language/mod.ts";
import * as v from "valibot";
import { commandLine, displayPath, escapeText, locate, placeText } from "../output/mod.ts";
import { isRated, renderReport, scanDocument } from "../scan/mod.ts";
import * as serve from "../serve/mod.ts";
import type { CheckReply, CommandLineReply, ProgramReply, SimulateReply, SourceReply } from "./api.ts";
import { exec } from "./exec.ts";
import { type Exchange, HttpError, type Route, send, sendJson } from "./http.ts";
import { type PrepareJob, serveJob } from "./job_socket.ts";
import { commandJob, testJob } from "./jobs.ts";
import { sendPage } from "./page.ts";

/** What the operator typed, for the page to show. */
export interface Typed {
  readonly policy: readonly string[];
  readonly file: string | undefined;
}

/** The line that does in a terminal what Run does. */
function commandLineFor(served: serve.ServedFile, { policy, file }: Typed, body: unknown): CommandLineReply {
  const { command, args } = serve.parseRequest(
    v.strictObject({ command: v.string(), args: serve.namedValues() }),
    body,
  );
  const shown = Object.entries(args).map(([name, value]) => [name, isSecretName(name) ? MASK : value] as const);
  const words = serve.wordsOf(serve.publicCommand(served.program(), command), Object.fromEntries(shown));
  return { line: commandLine(policy, file, [command, ...words]) };
}

function program(served: serve.ServedFile, policy: readonly string[]): ProgramReply {
  const rated = served.rated();
  return { ...serve.describeProgram(rated), risk: rated.report.risk, policy };
}

function check(served: serve.ServedFile): CheckReply {
  const { ok, diagnostics, gaps } = serve.checkServed(served);
  const issues = [...diagnostics, ...gapWarnings({ gaps })].map(({ severity, code, message, help, span }) => ({
    severity,
    where: placeText(span),
    message,
    code,
    help,
    ...locate(span),
  }));
  const errors = issues.filter(({ severity }) => severity === "error").length;
  return { ok, errors, warnings: issues.length - errors, issues };
}

function source(served: serve.ServedFile): SourceReply {
  const scanned = served.scan();
  const report = isRated(scanned) ? scanned.report : undefined;
  const loaded = report?.program ?? served.load().program;
  const redact = serve.serverRedactor(loaded, report);
  return {
    files: loaded.files.map((file) => ({
      file: displayPath(file),
      lines: redactedLines(file, redact).map(escapeText),
    })),
  };
}

function scan(served: serve.ServedFile): object {
  const rated = served.rated();
  const { risk, score, reasons, reach, recommended } = rated.report;
  const { inferred } = reach();
  const report = scanDocument(rated);
  return {
    report,
    risk: { level: risk, score, reasons },
    capabilities: inferred,
    findings: "findings" in report ? report.findings : [],
    recommended: recommended(),
  };
}

function parseFixture(text: string): unknown {
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch {
    throw new HttpError(400, "bad_argument", '"fixture" is not JSON');
  }
}

/** Lays `env` over a host file. A key that starts with a capital is a variable, and any other is a host file's key. */
function hostFrom(env: Record<string, unknown>, fixture: Record<string, unknown>): Record<string, unknown> {
  const isVariable = ([key]: [string, unknown]): boolean => /^[A-Z_]/.test(key);
  const variables = Object.entries(env).filter(isVariable);
  const host = { ...fixture, ...Object.fromEntries(Object.entries(env).filter((entry) => !isVariable(entry))) };
  if (variables.length === 0) return host;
  return { ...host, env: { ...(typeof host.env === "object" && host.env), ...Object.fromEntries(variables) } };
}

function simulate(served: serve.ServedFile, body: unknown): SimulateReply & { report: object; text: string } {
  const named = serve.namedValues();
  const fixture = v.union([v.pipe(v.string(), v.transform(parseFixture), named), named]);
  const request = serve.parseRequest(
    v.strictObject({
      command: v.nullish(v.string()),
      args: named,
      env: named,
      flags: v.optional(v.array(v.string())),
      fixture: v.optional(fixture, {}),
    }),
    body,
  );
  const { ok, document, text, outline } = serve.simulateServed(served, {
    ...request,
    host: hostFrom(request.env, request.fixture),
  });
  return { ok, report: document, text, outline };
}

async function test(served: serve.ServedFile, pool: serve.RunPool, { body, closed }: Exchange): Promise<object> {
  const { ok, document } = await pool.run(closed, (interrupts) => serve.testServed(served, body, interrupts));
  return { ok, report: document };
}

function json(methods: Route["methods"], reply: (exchange: Exchange) => object | Promise<object>): Route {
  return { methods, handle: async (exchange) => sendJson(exchange.response, await reply(exchange)) };
}

export function createRoutes(served: serve.ServedFile, pool: serve.RunPool, typed: Typed): Map<string, Route> {
  const withJob = (route: Route, prepare: PrepareJob): Route => ({
    ...route,
    connect: (socket) => serveJob(socket, prepare, pool),
  });
  const report = ({ response }: Exchange): void =>
    send(response, 200, "text/html", renderReport(served.scan(), "scan").text);
  return new Map<string, Route>([
    ["/", { methods: ["GET"], handle: ({ response }) => sendPage(response) }],
    ["/api/program", json(["GET"], () => program(served, typed.policy))],
    ["/api/revision", json(["GET"], () => ({ revision: served.revision() }))],
    ["/api/command_line", json(["POST"], ({ body }) => commandLineFor(served, typed, body))],
    [
      "/api/exec",
      withJob({ methods: ["POST"], handle: (exchange) => exec(served, pool, exchange) }, (body) =>
        commandJob(served, body),
      ),
    ],
    ["/api/check", json(["GET", "POST"], () => check(served))],
    ["/api/source", json(["GET"], () => source(served))],
    ["/api/scan", json(["GET", "POST"], () => scan(served))],
    ["/api/scan.html", { methods: ["GET"], handle: report }],
    ["/api/simulate", json(["POST"], ({ body }) => simulate(served, body))],
    [
      "/api/test",
      withJob(
        json(["POST"], (exchange) => test(served, pool, exchange)),
        (body) => testJob(served, body),
      ),
    ],
  ]);
}
