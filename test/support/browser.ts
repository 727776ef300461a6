import { after } from "node:test";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { findProgram } from "./mod.ts";

const executablePath = ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);

/** Options for `test()` that skip it, giving the reason, where there is no browser. */
export const NEEDS_BROWSER = { skip: !executablePath && "chromium is not installed" };

/** Only a page that hangs should run out of time, however busy the machine is. */
const PATIENCE_MS = 120_000;

let launching: Promise<Browser> | undefined;
after(async () => (await launching)?.close());

/** A fresh page. `trouble` gathers its script errors, policy violations and dialogs, and `requests` what it loads. */
export async function openPage(url: string, options: BrowserContextOptions = {}) {
  const browser = await (launching ??= chromium.launch({ executablePath }));
  const page = await browser.newPage({ viewport: { width: 1200, height: 760 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const trouble: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && trouble.push(message.text()));
  page.on("dialog", (dialog) => (trouble.push("a dialog opened"), dialog.dismiss()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, trouble, requests };
}
