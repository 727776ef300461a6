import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import script from "#embedded/cli/web/client/main.browser.ts";
import appStyle from "#embedded/cli/web/client/style.css";
import { REPORT_STYLE } from "../scan/mod.ts";
import { send } from "./http.ts";

function sourceHash(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** The whole app in one answer, so that it works offline and nothing is served without the token. */
export function sendPage(response: ServerResponse): void {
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
    `<body><noscript>This page needs JavaScript.</noscript><script>${script}</script></body></html>`,
  ];
  send(response, 200, "text/html", page.join("\n"));
}
