// Ordinary, harmless files are run under the flags that their own scan recommends.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { project } from "../support/mod.ts";

const server = createServer((_, response) => response.end("served")).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const url = `http://127.0.0.1:${server.address().port}/`;

const FILES = {
  "bin/tool": '#!/bin/sh\necho "tool $* ${REGION:-nowhere} ${LABEL:-}"\n',
  "bin/other": "#!/bin/sh\necho other\n",
  "data.txt": "b\na\n",
};
const TOOL = 'requires\nbin "tool"\nenv "REGION"\nend\n';

/** Each is what stands above the command, its body, and what it prints. */
const EXAMPLES = {
  "text and a local file": ["", 'x = read_file "data.txt"\ny = sort_lines "${x}"\nprint "${y}"', "a\nb\n"],
  "baseline and other variables": ['where = "${REGION}"\n', 'print "${USER} ${where}"', "tester north\n"],
  "a required variable that nothing reads": ['requires\nenv "REGION"\nend\n', "print hi", "hi\n"],
  "a manifest entry that a variable fills": [
    'requires\nenv "REGION" optional\nwrite "./${REGION}"\nend\n',
    'mkdir "north"\nprint made',
    "made\n",
  ],
  "a program that needs a variable": ["", "tool a", "tool a north \n"],
  "a program under a manifest": [`LABEL = "\${USER}"\n${TOOL}`, "tool a", "tool a north tester\n"],
  "a program at a path": ["", 'with_cwd "bin"\nexec ./other\nend', "other\n"],
  "a program beside the file": ['requires\nbin "./bin/other" as o\nend\n', "o", "other\n"],
  "a script with a pipe and a redirection": ["", 'shell "sort data.txt | tr a-z A-Z > up.txt; cat up.txt"', "A\nB\n"],
  "a script of built-ins": ["", 'shell "echo hi"', "hi\n"],
  "a shell started directly": ["", 'sh -c "other | cat"', "other\n"],
  "a pipe and a chain": ["", "pipe\nother\ntr a-z A-Z\nend\nother && tool b", "OTHER\nother\ntool b north \n"],
  "a changed PATH": ["", 'export PATH "${cwd}/bin"\nother', "other\n"],
  "a loader variable": ["", "LD_LIBRARY_PATH=./lib other", "other\n"],
  "a temporary directory": ["", 'd = mktemp_dir\nwrite_file "${d}/a" hi\nx = read_file "${d}/a"\nprint "${x}"', "hi\n"],
  "a cache": ["", 'cache "k"\nx = upper a\nend\nprint "${x}"', "A\n"],
  "a download from this machine": ["", `download "${url}" "out/a"\nx = read_file "out/a"\nprint "\${x}"`, "served\n"],
  "a hook": ["hooks\nbefore write note\nend\ncommand note\nprivate\ndo\nother\nend\nend\n", 'mkdir "out"', "other\n"],
  "a free port": ["", 'p = find_free_port\nif p > 0\nprint "found"\nend', "found\n"],
};

for (const [title, [head, body, printed]] of Object.entries(EXAMPLES)) {
  test(`${title} works under its recommended flags`, async () => {
    const p = project({ ...FILES, "commands.perch": `${head}command go\ndo\n${body}\nend\nend\n` });
    const { recommended } = JSON.parse(p.run(["--scan", "--json"]).stdout);
    assert.notDeepEqual(recommended, []);
    const result = await p.start([...recommended, "go"], { env: { REGION: "north" } }).done;
    assert.deepEqual(result, { status: 0, stdout: printed, stderr: "" }, recommended.join(" "));
  });
}

for (const path of ["../shared/lib.perch", "${SHARED}/lib.perch"]) {
  test(`an import of ${path} still loads under the recommended flags`, () => {
    const p = project({
      "app/commands.perch": `import "${path}"\n`,
      "shared/lib.perch": "command go\ndo\nprint hi\nend\nend\n",
    });
    const options = { cwd: "app", env: { SHARED: "../shared" } };
    const { recommended } = JSON.parse(p.run(["--scan", "--json"], options).stdout);
    assert.deepEqual(p.run([...recommended, "go"], options), { status: 0, stdout: "hi\n", stderr: "" });
  });
}
