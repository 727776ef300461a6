import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import script from "#embedded/cli/web/client/main.browser.ts";
import appStyle from "#embedded/cli/web/client/style.css";
import { html } from "../formats/mod.ts";
import { REPORT_STYLE } from "../scan/mod.ts";
import { send } from "./http.ts";

function sourceHash(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function sendDocument(response: ServerResponse, status: number, body: string): void {
  const style = REPORT_STYLE + appStyle;
  const policy = [
    "default-src 'none'",
    `script-src ${sourceHash(script)}`,
    `style-src ${sourceHash(style)}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  response.setHeader("Content-Security-Policy", policy.join("; "));
  const page = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>perch</title><link rel="icon" href="data:,"><style>${style}</style></head>`,
    `<body>${body}</body></html>`,
  ];
  send(response, status, "text/html", page.join("\n"));
}

/** The whole app in one answer, so that it works offline and none of it is served without the token. */
export function sendPage(response: ServerResponse): void {
  sendDocument(response, 200, `<noscript>This page needs JavaScript.</noscript><script>${script}</script>`);
}

export function sendRefusalPage(response: ServerResponse, status: number, message: string): void {
  const body = html`<main class="app">
    <h1>perch cannot show this page</h1>
    <p class="problem">${message}</p>
  </main>`;
  sendDocument(response, status, body.text);
}
