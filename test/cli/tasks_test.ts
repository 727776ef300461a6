// What the acceptance cases cannot show of a task runner: watching, and questions on a terminal.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { needs, project } from "../support/mod.ts";
import { openTerminal } from "../support/terminal.ts";

const WATCHED = `command gen
    sources "schema/**"
    generates "gen.txt"
    text = read_file "schema/deep/a.txt"
    write_file "gen.txt" text
end

command build
    needs gen
    sources "main.txt"
    first = read_file "gen.txt"
    second = read_file "main.txt"
    print "built \${first} \${second}"
end
`;

test("--watch runs again for a source of the command or of a dependency, and for the file itself", async (t) => {
  const place = project({ "commands.perch": WATCHED, "schema/deep/a.txt": "a1", "main.txt": "m1" });
  const { child, done, waitFor } = place.start(["--watch", "build"]);
  t.after(() => child.kill("SIGKILL"));
  await waitFor(/Watching for changes/);
  place.write("main.new", "m2");
  renameSync(join(place.dir, "main.new"), join(place.dir, "main.txt"));
  await waitFor(/built a1 m2/);
  rmSync(join(place.dir, "schema"), { recursive: true });
  await waitFor(/file_not_found/);
  place.write("schema/deep/a.txt", "a2");
  await waitFor(/built a2 m2/);
  place.write("commands.perch", `${WATCHED}end\n`);
  await waitFor(/closes no block/);
  place.write("commands.perch", WATCHED.replace("built", "made"));
  await waitFor(/made a2 m2/);
  child.kill("SIGINT");
  assert.equal((await done).status, 0);
});

test("--watch ends the earlier run, with its clean-up, before it starts the next", async (t) => {
  const place = project({
    "commands.perch": `command serve
    sources "page.txt"
    page = read_file "page.txt"
    try
        print "serving \${page}"
        exec sleep 600
    finally
        print "stopped \${page}"
    end
end
`,
    "page.txt": "one",
  });
  const { child, done, waitFor } = place.start(["serve", "--watch"]);
  t.after(() => child.kill("SIGKILL"));
  await waitFor(/serving one/);
  place.write("next.txt", "two");
  renameSync(join(place.dir, "next.txt"), join(place.dir, "page.txt"));
  await waitFor(/serving two/);
  child.kill("SIGTERM");
  const { stdout, stderr } = await done;
  assert.equal(stdout, "serving one\nstopped one\nserving two\nstopped two\n");
  assert.doesNotMatch(stderr.split("runs again")[0], /signal_received/);
});

test("--watch ends at once if there is nothing to watch, or the command line is wrong", () => {
  const place = project(`${WATCHED}command plain = print "x"\n`);
  const refusals = [
    [["plain"], /plain has no sources/],
    [["biuld"], /did you mean build/],
    [["build", "-fast"], /there is no flag "-fast"/],
  ] as const;
  for (const [words, message] of refusals) {
    const { status, stderr } = place.run(["--watch", ...words]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("confirm asks on a terminal, where only a yes goes on", needs("tmux"), async (t) => {
  const place = project('command wipe\n    arg name string\n    confirm "Wipe ${name}?"\n    touch name\nend\n');
  const terminal = openTerminal(place, "perch wipe -name=one; perch wipe -name=two; perch wipe -name=three");
  t.after(terminal.close);
  await terminal.waitFor(/Wipe one\? \[y\/N\]/);
  terminal.press("Enter");
  await terminal.waitFor(/not_confirmed[^]*Wipe two\? \[y\/N\]/);
  terminal.press("y", "Enter");
  await terminal.waitFor(/Wipe three\? \[y\/N\]/);
  terminal.press("C-c");
  await terminal.waitFor(/status=130/);
  assert.deepEqual(["one", "two", "three"].map(place.exists), [false, true, false]);
});

test("a command's help and its completion know its dependencies and the commands that may follow it", () => {
  const place = project(WATCHED);
  assert.match(place.run(["build", "--help"]).stdout, /Needs: gen\n+Sources: "main.txt"/);
  assert.equal(place.run(["--complete", "--", "build", "g"]).stdout, "gen\t\n");
  assert.equal(place.run(["--complete", "--", "-C", place.dir, "bu"], { cwd: ".." }).stdout, "build\t\n");
});
