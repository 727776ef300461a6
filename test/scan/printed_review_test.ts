import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { REACH_KINDS } from "../../analyzer/mod.ts";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { needs, project, ROOT } from "../support/mod.ts";

const HOSTS = Array.from({ length: 6 }, (_, index) => `mirror${index}.downloads.tool.example`);
const LONG = "release_".repeat(16);
const BUSY = `command ${LONG}\ndo
${HOSTS.map((host, index) => `download "https://${host}/" "\${PLACE_${index}}/${LONG}"`).join("\n")}
exec ${LONG}\nend\nend\n`;

async function openReview(options) {
  const p = project({ [`${LONG}.perch`]: BUSY });
  p.run(["--scan", "--format=html", "-o", "review.html", join(ROOT, "examples"), "."]);
  return { p, ...(await openPage(pathToFileURL(join(p.dir, "review.html")).href, options)) };
}

const CUT_OFF = `[...document.querySelectorAll("main *")]
  .filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.outerHTML.slice(0, 80))`;

for (const format of ["A4", "Letter"]) {
  const skip = NEEDS_BROWSER.skip || needs("pdftotext").skip;
  test(`the review prints every column and name on ${format}, folded or not`, { skip }, async () => {
    const { p, page } = await openReview();
    await page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = false))");
    await page.pdf({ path: join(p.dir, "review.pdf"), format, margin: { left: "2cm", right: "2cm" } });
    const printed = p.exec("pdftotext", ["-raw", "review.pdf", "-"]).stdout.replace(/\s/g, "");
    const [, commands] = new RegExp(`Commands(${LONG}.*?)Hardenedcommandline`).exec(printed);
    const variables = HOSTS.map((_, index) => `PLACE_${index}`);
    for (const name of [...REACH_KINDS.map((kind) => kind.toUpperCase()), ...HOSTS, ...variables])
      assert.ok(commands.includes(name), `${name} is not in ${commands}`);
    assert.ok(printed.includes(`exec${LONG}`), "the source is printed");
  });
}

test("nothing in the review is cut off on paper or on a phone", NEEDS_BROWSER, async () => {
  const { page } = await openReview({ viewport: { width: 320, height: 700 } });
  assert.deepEqual(await page.evaluate(CUT_OFF), []);
  await page.emulateMedia({ media: "print" });
  for (const width of [640, 980]) {
    await page.setViewportSize({ width, height: 700 });
    assert.deepEqual(await page.evaluate(CUT_OFF), []);
  }
});
