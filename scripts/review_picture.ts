// Makes docs/review.png, the README's picture of an HTML review. It needs a build, and Chromium on the PATH.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const output = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, encoding: "utf8" });

const review = output(process.execPath, ".build/dist/perch.cjs", "--scan", "examples/install.sh", "--format", "html");
const browser = await chromium.launch({ executablePath: output("sh", "-c", "command -v chromium").trim() });
try {
  const page = await browser.newPage({ viewport: { width: 900, height: 710 } });
  await page.setContent(review);
  await page.screenshot({ path: `${cwd}docs/review.png` });
} finally {
  await browser.close();
}
