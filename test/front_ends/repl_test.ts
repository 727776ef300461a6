import assert from "node:assert/strict";
import { test } from "node:test";
import { needs, project } from "../support/mod.ts";
import { openTerminal } from "../support/terminal.ts";

const FILE = `requires
    bin "listen"
end
command greet
    arg who string
    do
        print "hello \${who}"
    end
end
`;
const files = {
  "commands.perch": FILE,
  "bin/listen": '#!/bin/sh\necho listening\nread line\necho "heard $line"\n',
  "bin/other": "#!/bin/sh\necho ran\n",
};
const converse = (input, ...flags) => project(files).run([...flags, "--shell"], { input });

test("--shell keeps bindings, runs blocks and calls the file's commands", () => {
  const input = 'x = upper "a"\nif x == "A"\n    greet -who=${x}\nend\nx\nlower "B"\n';
  assert.deepEqual(converse(input), { status: 0, stdout: "hello A\nA\nb\n", stderr: "" });
});

test("--shell carries on after an error of syntax or of a run", () => {
  const { status, stdout, stderr } = converse('end\nfail "no"\nprint "still here"\nif true\n');
  assert.deepEqual([status, stdout], [0, "still here\n"]);
  assert.match(stderr, /error\[syntax\][^]*error\[user_fail\]: no[^]*error\[syntax\]/);
});

test("--shell ends at quit, and passes on the status of exit", () => {
  assert.deepEqual(converse('quit\nprint "late"\n'), { status: 0, stdout: "", stderr: "" });
  assert.deepEqual(converse('exit 3\nprint "late"\n'), { status: 3, stdout: "", stderr: "" });
});

test("--shell holds typed statements to the manifest and the flags", () => {
  assert.match(converse("other\n").stderr, /bin_not_declared/);
  assert.match(converse("listen\n", "--no-subprocess").stderr, /cap_subprocess_denied/);
});

test("--shell works without a file", () => {
  assert.equal(project().run(["--shell"], { input: "add 1 2\n" }).stdout, "3\n");
});

test("--shell in a terminal completes, survives Ctrl-C, lends its terminal and remembers", needs("tmux"), async (t) => {
  const terminal = openTerminal(project(files), "perch --shell; perch --shell");
  t.after(terminal.close);
  const atPrompt = () => terminal.waitFor(/perch>$/);
  await atPrompt();
  terminal.type("gree\t");
  await terminal.waitFor(/perch> greet$/);
  terminal.type(" -who=you\r");
  await terminal.waitFor(/hello you\nperch>$/);

  terminal.type("if true\r");
  await terminal.waitFor(/\.\.\.>$/);
  terminal.press("C-c");
  await atPrompt();

  terminal.type('kept = "yes"\rif true\rprint "asleep"\rsleep 600\rend\r');
  await terminal.waitFor(/^asleep/m);
  terminal.press("C-c");
  await terminal.waitFor(/signal_received[^]*perch>$/);

  terminal.type("listen\r");
  await terminal.waitFor(/^listening/m);
  terminal.type("this\r");
  await terminal.waitFor(/heard this\nperch>$/);
  terminal.type('print "kept ${kept}"\r');
  await terminal.waitFor(/kept yes\nperch>$/);

  terminal.press("C-d");
  await terminal.waitFor(/leaves\.\nperch>$/);
  terminal.press("Up");
  await terminal.waitFor(/leaves\.\nperch> print "kept \$\{kept\}"$/);
  terminal.press("C-u", "C-d");
  await terminal.waitFor(/status=0/);
});
