import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { assertEnds, SERVED, SERVED_FILES } from "./_test_served.ts";
import { serve } from "./_test_web.ts";

const command = (name, body, head = "") => `command ${name}\n${head}\ndo\n${body}\nend\nend\n`;
const arg = (name, ...lines) => `arg ${name}\n${lines.join("\n")}\nend\n`;

/** Serves `source`, beside the program `linger` and any other `files`, and opens the page at `hash`. */
async function visit(t, source, { files, flags, hash = "", ...options } = {}) {
  const served = await serve(t, { files: { ...SERVED_FILES, "commands.perch": source, ...files }, flags });
  const { page, trouble } = await openPage(served.url + hash, options);
  t.after(() => page.close().then(() => assert.deepEqual(trouble, [])));
  const panel = page.getByRole("tabpanel");
  const button = (name) => panel.getByRole("button", { name, exact: true });
  return {
    ...served,
    page,
    panel,
    button,
    log: page.getByRole("log"),
    status: (text) => panel.getByRole("status").getByText(text).waitFor(),
    choose: (name) => page.getByRole("navigation").getByTitle(name, { exact: true }).click(),
    tab: (name) => page.getByRole("tab", { name }).click(),
  };
}

test("the page runs and stops commands by keyboard alone", NEEDS_BROWSER, async (t) => {
  const { url, origin } = await serve(t);
  const { page, trouble, requests } = await openPage(url);
  await page.getByRole("heading", { name: "greet" }).waitFor();
  const choose = async (name) => {
    await page.keyboard.press("/");
    await page.keyboard.press("Control+A");
    await page.keyboard.type(`${name}\n`);
  };
  await choose("greet");
  await page.keyboard.type("<img src=x onerror=alert(1)>");
  for (const key of ["Tab", "3", "Tab", "Space", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("log").getByText("hello <img src=x onerror=alert(1)> x3 true warm").waitFor();
  await page.getByText(/done in/).waitFor();
  await page.getByRole("button", { name: "Run", exact: true }).focus();
  await choose("linger");
  await page.keyboard.press("Enter");
  const announcement = await page.getByText(/pid \d+/).innerText();
  await page.keyboard.press("Escape");
  await page.getByText("stopped").waitFor();
  await assertEnds(announcement);
  assert.deepEqual([trouble, requests.filter((each) => !each.startsWith(origin))], [[], []]);
});

test("the page opens the command that was named, and keeps its place", NEEDS_BROWSER, async (t) => {
  const files = `command wipe\ndescription "Clean up after a ship"\ndo\nend\nend\ncommand shipyard\ndo\nend\nend
command ship\narg to\ntype string\nchoices "east" "west"\nend\ndo\nprint "gone \${to}"\nend\nend\n`;
  const { page, trouble } = await openPage((await serve(t, { files })).url);
  await page.getByRole("heading", { name: "wipe" }).waitFor();
  await page.keyboard.type("/ship\nw\n");
  await page.getByRole("log").getByText("gone west").waitFor();
  await page.getByText(/done in/).waitFor();

  await page.getByRole("button", { name: "shipyard" }).focus();
  await page.evaluate("document.querySelector('h1').remove(); dispatchEvent(new Event('focus'))");
  await page.locator("h1").waitFor();
  assert.equal(await page.evaluate("document.activeElement.textContent"), "shipyard");
  await page.reload();
  await page.getByRole("heading", { name: /^ship / }).waitFor();
  assert.deepEqual(trouble, []);
});

test("the page shows the scan, the check, live verdicts and tests", NEEDS_BROWSER, async (t) => {
  const faulty = 'command typo\n    do\n        print "<script>alert(1)</script> ${nmae}"\n    end\nend\n';
  const { url } = await serve(t, { files: SERVED + faulty });
  const { page, trouble } = await openPage(url, { colorScheme: "dark" });
  const panel = page.getByRole("tabpanel");
  await page.getByRole("tab", { name: "Run" }).focus();
  await page.keyboard.press("ArrowRight");
  await panel.getByRole("heading", { name: "argument-passthrough" }).waitFor();
  await page.keyboard.press("ArrowRight");
  assert.match(await panel.locator(".line.high").innerText(), /<script>alert\(1\)/);
  await page.keyboard.press("ArrowRight");
  await panel.getByLabel("Command").selectOption("on_mac");
  await panel.getByLabel("OS", { exact: true }).selectOption("linux");
  await panel.locator("details:only-child > summary", { hasText: "WILL_FAIL" }).waitFor();
  await panel.getByLabel("OS", { exact: true }).selectOption("darwin");
  await panel.locator("details:only-child > summary", { hasText: "WILL_RUN" }).waitFor();
  await page.getByRole("tab", { name: "Tests" }).click();
  await panel.getByRole("button", { name: "Run tests" }).click();
  await panel.getByText("1 passed, 0 failed").waitFor();
  assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(15, 19, 24)");
  assert.deepEqual(trouble, []);
});

test("Stop waits for the clean-up and shows it, and a second Stop kills", NEEDS_BROWSER, async (t) => {
  const body = `try\nappend_line "starts" x\nprint working\nsleep 60\nfinally\nprint tidying
shell "until test -e go; do sleep 0.1; done"\nfail "untidy"\nend`;
  const { p, page, log, button, status } = await visit(t, command("work", body), { flags: ["--grace=60"] });
  const startAndStop = async () => {
    await button("Run").click();
    await log.getByText("tidying").waitFor({ state: "detached" });
    await log.getByText("working").waitFor();
    await button("Stop").click();
    await log.getByText("tidying").waitFor();
    await status("stopping");
  };
  await startAndStop();
  await button("Run").click({ force: true });
  p.write("go", "");
  await status("stopped with status 130");
  assert.match(await log.innerText(), /untidy/);
  assert.equal(p.read("starts"), "x\n");
  rmSync(`${p.dir}/go`);
  await startAndStop();
  await page.keyboard.press("Escape");
  await status("stopped with status 130");
});

test("a number is judged by perch as it was typed, and the wheel leaves it alone", NEEDS_BROWSER, async (t) => {
  const source = command(
    "pay",
    'print "paid ${price} x${count}"',
    arg("price", "type float") + arg("count", "type int"),
  );
  const { page, panel, log, button, status } = await visit(t, source);
  const enter = async (price, count) => {
    for (const [name, text] of Object.entries({ price, count })) {
      await panel.getByLabel(name).clear();
      await panel.getByLabel(name).pressSequentially(text);
    }
    await panel.getByLabel("count").hover();
    await page.mouse.wheel(0, -120);
    await button("Run").click();
  };
  for (const [price, count, refused] of [
    ["19,90", "1", "19,90"],
    ["2", "1O0", "1O0"],
  ]) {
    await enter(price, count);
    await log.getByText(new RegExp(`bad_argument.*${refused}`)).waitFor();
    await status("failed with status 2");
  }
  await enter("19.5", "100");
  await log.getByText("paid 19.5 x100").waitFor();
});

test("seven long commands all run, and the other tabs still answer", NEEDS_BROWSER, async (t) => {
  const names = Array.from({ length: 7 }, (_, index) => `job${index}`);
  const source = names.map((name) => command(name, `print "${name} began"\nsleep 120`)).join("");
  const { panel, log, button, choose, tab } = await visit(t, source);
  for (const name of names) {
    await choose(name);
    await button("Run").click();
    await log.getByText(`${name} began`).waitFor();
  }
  await tab("Check");
  await panel.getByText("command job6").waitFor();
});

test("a run stays within reach when its command is renamed", NEEDS_BROWSER, async (t) => {
  const { p, page, log, button, choose, status } = await visit(t, command("before", "exec linger"));
  await button("Run").click();
  const announcement = await log.getByText(/pid \d+/).innerText();
  p.write("commands.perch", command("after", "exec linger"));
  await page.getByRole("heading", { name: "before no longer in the file" }).waitFor();
  await choose("after");
  await choose("before");
  assert.equal(await log.innerText(), announcement);
  await button("Stop").click();
  await status("stopped");
  await assertEnds(announcement);
});

test("typed values outlast an edit of the file", NEEDS_BROWSER, async (t) => {
  const source = (about) =>
    command(
      "ship",
      'print "${to}"',
      `description "${about}"\n${arg("to", "type string", `description "${about} place"`)}`,
    );
  const { p, panel, tab } = await visit(t, source("old"));
  const field = panel.getByRole("textbox", { name: /^to/ });
  await field.fill("east");
  await tab("Simulate");
  await panel.getByLabel("Command").selectOption("ship");
  await field.fill("west");
  p.write("commands.perch", source("new") + command("more", ""));
  await panel.getByText("new place").waitFor();
  assert.equal(await field.inputValue(), "west");
  await tab("Run");
  await panel.getByText("new place").waitFor();
  assert.equal(await field.inputValue(), "east");
});

const AT_END =
  "((log) => log.scrollTop > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 24)(document.querySelector('[role=log]'))";

test("the end of a long output is shown, in many lines or in one", NEEDS_BROWSER, async (t) => {
  const ending = "echo 'the real cause' >&2; exit 3";
  const source =
    command("lines", `shell "seq 1 900000; sleep 0.3; ${ending}"`) +
    command("line", `shell "seq 1 900000 | tr -d '\\\\n'; sleep 0.3; ${ending}"`);
  const { page, log, button, choose, status } = await visit(t, source);
  for (const name of ["lines", "line"]) {
    await choose(name);
    await button("Run").click();
    await status("failed with status 3");
    assert.match((await log.innerText()).slice(-2000), /900000\nthe real cause\nerror\[shell_exit_nonzero\]/);
    assert.ok(await page.evaluate(AT_END));
  }
});

test("live output is still followed after a look at another command", NEEDS_BROWSER, async (t) => {
  const body = 'shell "seq 1 200; until test -e go; do sleep 0.1; done; seq 201 400"';
  const { p, page, log, button, choose, status } = await visit(t, command("count", body) + command("other", ""));
  await button("Run").click();
  await log.getByText("200").waitFor();
  await choose("other");
  await choose("count");
  p.write("go", "");
  await status("done in");
  assert.ok(await page.evaluate(AT_END));
});

test("a double click runs a quick command once", NEEDS_BROWSER, async (t) => {
  const { p, page, button, status } = await visit(t, command("quick", 'append_line "runs" x'));
  await button("Run").click();
  await status("done in");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await status("done in");
  assert.equal(p.read("runs"), "x\n");
});

test("the Simulate tab says what the command line says", NEEDS_BROWSER, async (t) => {
  const body = `if "\${MODE}" == "prod"\nfail "not here"\nend\ntry\nexec absent\nrescue err\nprint ok\nend\nexec docker ps`;
  const { p, page, panel } = await visit(t, command("deploy", body), { hash: "#simulate" });
  await panel.getByLabel("Programs present").fill("git");
  const said = [];
  for (const variables of ["MODE", "A=1,MODE=", "MODE=prod"]) {
    const answered = page.waitForResponse((response) => response.request().postData()?.includes(`env=${variables}"`));
    await panel.getByLabel("Variables", { exact: true }).fill(variables);
    await answered;
    const { stdout } = p.run(["simulate", "-v", "--sim-have-bin=git", `--sim-env=${variables}`]);
    const [tree, closing] = stdout.replace(/ on .*:/, "").split("\n\n");
    const words = (text) => text.match(/\w+/g).join("\\W*");
    await page
      .getByRole("region", { name: "Verdicts" })
      .filter({ hasText: new RegExp(`^${words(closing + tree)}\\W*$`) })
      .waitFor();
    said.push(stdout);
  }
  for (const guidance of [/settle it with/, /handled/, /Least change/]) assert.match(said.join(""), guidance);
  assert.equal(new Set(said).size, 3);
});

test("a failed test shows where it failed, in which file, and the hint", NEEDS_BROWSER, async (t) => {
  const files = { "lib.perch": command("test_imported", 'print before\nhttp_get "http://api.invalid/"', "test") };
  const { p, panel, button, status } = await visit(t, 'import "./lib.perch"\n', { files, hash: "#tests" });
  await button("Run tests").click();
  await status("0 passed, 1 failed");
  assert.match(await panel.locator("summary").innerText(), /lib\.perch:5:1/);
  assert.ok((await panel.innerText()).includes(/help: .*/.exec(p.run(["test"]).stdout)[0]));
});

test("results are marked stale when the file is edited, broken or deleted", NEEDS_BROWSER, async (t) => {
  const source = `import "./lib.perch"\n${command("test_one", "assert_eq 1 1", "test")}`;
  const files = { "lib.perch": command("look", 'print "${REGION}"') };
  const { p, page, panel, button, status, tab } = await visit(t, source, { files, hash: "#tests" });
  const [stale, rating] = [
    panel.getByText("stale: the file has changed"),
    page.getByRole("banner").getByText("risk: low"),
  ];
  await button("Run tests").click();
  await status("1 passed");
  for (const [change, isRated] of [
    [() => p.write("lib.perch", `${files["lib.perch"]}# edited\n`), true],
    [() => p.write("commands.perch", "command broken\n"), false],
    [() => rmSync(`${p.dir}/commands.perch`), false],
  ]) {
    await stale.waitFor({ state: "detached" });
    await rating.waitFor();
    change();
    await stale.waitFor();
    await rating.waitFor({ state: isRated ? "visible" : "hidden" });
    p.write("commands.perch", source);
    p.write("lib.perch", files["lib.perch"]);
  }
  await tab("Scan");
  await panel.getByText("What it can reach").waitFor();
  rmSync(`${p.dir}/commands.perch`);
  await page.getByText("What follows is stale").waitFor();
});

test("stopping the tests keeps those that have finished", NEEDS_BROWSER, async (t) => {
  const source = ["print hi", "sleep 25", "print hi"]
    .map((body, index) => command(`test_${index}`, body, "test"))
    .join("");
  const { page, panel, button, status } = await visit(t, source, { hash: "#tests" });
  await button("Run tests").click();
  await panel.getByText("pass test_0").waitFor();
  await page.keyboard.press("Escape");
  await status(/^stopped: 1 passed.* not run/);
  assert.ok(await panel.getByText("pass test_0").isVisible());
});

test("a form can say all that the command line can, and shows that line", NEEDS_BROWSER, async (t) => {
  const head =
    arg("suffix", "type string", 'default "-dev"') +
    arg("password", "type string") +
    arg("zones", "type string", "index 0", "rest", 'choices "east" "west"');
  const files = { "my ops.perch": command("tag", 'print "[${suffix}]"', head) };
  const { panel, log, button } = await visit(t, "", { files, flags: ["-f", "my ops.perch", "--no-shell", "--env=A"] });
  await panel.getByText("from: east, west").waitFor();
  await panel.getByLabel("Pass empty text").check();
  await panel.getByLabel("password").fill("plain-words");
  await panel.getByLabel("zones").fill("east\nwest");
  const line = "perch --no-shell --env=A -f 'my ops.perch' tag --suffix= '--password=***' --zones=east --zones=west";
  await panel.getByText(line).waitFor();
  await button("Run").click();
  await log.getByText("[]").waitFor();
});

test("Esc stops from anywhere, and Back retraces tabs and commands", NEEDS_BROWSER, async (t) => {
  const { page, log, button, choose, status, tab } = await visit(
    t,
    command("first", "") + command("second", "exec linger"),
  );
  await choose("second");
  await button("Run").click();
  await log.getByText(/pid/).waitFor();
  await tab("Check");
  await page.goBack();
  await page.locator("h1").click();
  await page.keyboard.press("Escape");
  await status("stopped");
  await page.goBack();
  await page.getByRole("heading", { name: /^first/ }).waitFor();
});

test("on a phone, a long name keeps its badge and nested code its width", NEEDS_BROWSER, async (t) => {
  const nested = `${'if "${MODE}" == "a"\n'.repeat(6)}${" ".repeat(32)}sudo the-innermost-line\n${"end\n".repeat(6)}`;
  const viewport = { width: 360, height: 700 };
  const { page, panel, tab } = await visit(t, command("release_".repeat(12), nested), { viewport });
  const badge = await page.getByRole("navigation").locator(".badge").boundingBox();
  assert.ok(badge.width > 20 && badge.x + badge.width <= viewport.width, JSON.stringify(badge));
  for (const name of ["Check", "Simulate"]) {
    await tab(name);
    const { height } = await panel.locator("code", { hasText: "the-innermost-line" }).boundingBox();
    assert.ok(height < 30, `${name}: one line takes ${height} pixels`);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), viewport.width);
  }
});

test("a wrong token gets a page that says what to do", NEEDS_BROWSER, async (t) => {
  const { page, trouble } = await openPage(`${(await serve(t)).origin}/?token=wrong`);
  assert.match(await page.innerText("main"), /^perch cannot show this page\s+the token is missing or wrong: open the/);
  assert.deepEqual(trouble, []);
});

test("the page puts the question of a confirm, and Stop withdraws it", NEEDS_BROWSER, async (t) => {
  const source = command("wipe", 'print "about to"\nconfirm "Wipe <b>it</b>?"\nconfirm "Really?"\nprint "wiped"');
  const { panel, button, log, status } = await visit(t, source);
  const asked = (text) => panel.getByRole("alert").getByText(text).waitFor();
  await button("Run").click();
  await asked("Wipe <b>it</b>?");
  await log.getByText("about to").waitFor();
  await button("No").click();
  await log.getByText(/not_confirmed/).waitFor();
  await status(/failed/);

  await button("Run").click();
  await asked("Wipe <b>it</b>?");
  await button("Stop").click();
  await status(/stopped/);
  assert.equal(await button("Yes").count(), 0);

  await button("Run").click();
  for (const question of ["Wipe <b>it</b>?", "Really?"]) {
    await asked(question);
    await button("Yes").click();
  }
  await log.getByText("wiped").waitFor();
});
