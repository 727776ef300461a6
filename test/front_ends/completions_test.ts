import assert from "node:assert/strict";
import { test } from "node:test";
import { needs, project } from "../support/mod.ts";
import { openTerminal } from "../support/terminal.ts";

const FILE = `command deploy
    description "Ship it"
    arg region
        type string
        choices "europe" "america" "$(date)"
    end
    arg force bool
    do
    end
end
command debug_only
    private
    do
    end
end
`;
const OTHER = `command elsewhere
    arg stage type string index 0 choices "trial" "live" end
    arg image type string index 1 choices "app:new" end
    arg note string
    do
    end
end
`;
const files = { "commands.perch": FILE, "other.perch": OTHER, "my tasks.perch": OTHER, "../home/own.perch": OTHER };

test("--complete offers what may stand at the last word", () => {
  const place = project(files);
  const offered = (...words) =>
    place
      .run(["--complete", "--", ...words])
      .stdout.replace(/\t.*/g, "")
      .split("\n")
      .filter(Boolean);
  assert.deepEqual(offered("de"), ["deploy"]);
  assert.deepEqual(offered("-f", "other.perch", "e"), ["elsewhere"]);
  assert.deepEqual(offered("-f", "~/own.perch", "elsewhere", ""), ["trial", "live"]);
  assert.deepEqual(offered("-f", "other.perch", "elsewhere", "-note", "a", "live", ""), ["app:new"]);
  assert.deepEqual(offered("deploy", "-"), ["-region=", "-force"]);
  assert.deepEqual(offered("deploy", "--region", ""), ["europe", "america"]);
  assert.deepEqual(offered("simulate", "d"), ["deploy"]);
  assert.deepEqual(offered("--no-net"), ["--no-network"]);
  assert.deepEqual(offered("help", "shell_q"), ["shell_quote"]);
  assert.deepEqual(offered("--restrictions", "--format=j"), ["--format=json"]);
  assert.deepEqual(offered("-f", ""), []);
});

test("--complete knows aliases, and names with a colon", () => {
  const place = project("# Mend it\ncommand lint:fix\n    alias lf\n    arg all bool\n    print all\nend\n");
  assert.equal(place.run(["--complete", "--", "l"]).stdout, "lint:fix\tMend it\nlf\tMend it\n");
  assert.equal(place.run(["--complete", "--", "lf", "-"]).stdout, "-all\t\n");
});

test("--completions refuses a shell that it does not know", () => {
  assert.equal(project().run(["--completions", "csh"]).status, 2);
});

const SHELLS = {
  bash: ["bash --norc", "source <(perch --completions bash)"],
  zsh: ["zsh -f", "autoload compinit; compinit -u -D; source <(perch --completions zsh)"],
  fish: ["fish --no-config", "set fish_autosuggestion_enabled 0; perch --completions fish | source"],
};

for (const [shell, [start, load]] of Object.entries(SHELLS)) {
  test(`${shell} completes a command, its flag, the flag's value and a file`, needs("tmux", shell), async (t) => {
    const terminal = openTerminal(project(files), start);
    t.after(terminal.close);
    await terminal.waitFor(/[$#%>]$/);
    terminal.type(`${load}; echo loaded\r`);
    await terminal.waitFor(/^loaded\n.*[$#%>]$/m);
    for (const [typed, shown] of [
      ["perch dep", /perch deploy$/],
      ["-r", /perch deploy -region=$/],
      ["eu", /perch deploy -region=europe$/],
      ["\x15perch -f oth", /perch -f other\.perch$/],
      ['\x15perch -f "my tasks.perch" els', /" elsewhere$/],
      ["live app:n", /elsewhere live app:new$/],
    ]) {
      terminal.type(`${typed}\t`);
      await terminal.waitFor(shown);
    }
  });
}
