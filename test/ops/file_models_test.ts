// Each file op is given every kind of path that a run can make. What its model predicts must cover what it does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnalyzer, simulateOn } from "../../analyzer/mod.ts";
import { loadSource, OPS } from "../../language/mod.ts";
import { project } from "../support/mod.ts";

const SCENE = `root = mktemp_dir
cd root
write_file file "text"
write_file "dir/inner" "text"
mkdir "full/dir/deep"
mkdir "full/file"
symlink file to_file
symlink dir to_dir
symlink nowhere dangling`;

const PATHS = ["file", "dir", "full", "absent", "absent/deep", "file/deep", "to_file", "to_dir", "dangling"];
const OTHERS = { text: '"text"', mode: "755" };

const callsOf = (op) =>
  op.params.reduce(
    (calls, { type }) =>
      calls.flatMap((call) => (type === "path" ? PATHS.map((path) => `${call} "${path}"`) : `${call} ${OTHERS[type]}`)),
    [op.name],
  );

const HOST = {
  os: "linux",
  env: new Map(),
  envOnly: false,
  denies: [],
  oracles: { fileExists: new Map(), hasBin: new Map(), shellOutput: new Map(), exitCode: new Map(), http: new Map() },
};

const fileOps = OPS.filter(
  (op) => ["Files", "Archives", "Hashes"].includes(op.family) && op.params[0]?.type === "path",
);

for (const op of fileOps) {
  test(`the model of ${op.name} agrees with real runs`, () => {
    const calls = callsOf(op);
    const commands = calls.map((call, index) => `command c${index}\ndo\n${SCENE}\n${call}\nend\nend\n`).join("");
    const tries = calls.map((_, index) => `try\nc${index}\nprint ok\nrescue\nprint err.kind\nend\n`).join("");
    const real = project(`${commands}command all\ndo\n${tries}end\nend\n`).run(["all"]).stdout.trimEnd().split("\n");
    assert.equal(real.length, calls.length);
    const { program } = loadSource(commands);
    const analyzer = createAnalyzer(program, simulateOn(HOST));
    const wrong = calls.flatMap((call, index) => {
      const { succeeds, failures } = analyzer.run(program.commands.get(`c${index}`), []);
      const predicted = [...(succeeds ? ["ok"] : []), ...failures.map(({ kind }) => kind)];
      return predicted.includes(real[index]) ? [] : [`${call}: ${real[index]}, predicted ${predicted.join(" or ")}`];
    });
    assert.deepEqual(wrong, []);
  });
}
