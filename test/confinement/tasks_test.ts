// Every way in which a task file starts a program. The file and the server that are tried are the test's own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { project } from "../support/mod.ts";
import { CONTAINER_USER, HERE, NO_LANDLOCK, onLinux } from "./machines.ts";

const linux = onLinux("bwrap", "curl", "setpriv");
const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const host = `127.0.0.1:${server.address().port}`;

/** Reports its first argument, and what it could do. */
const REACH = `#!/bin/sh
line="reached $1:"
(: > "$PROJECT/out/$1") 2>/dev/null && line="$line write"
curl -fsS http://${host}/ 2>/dev/null && line="$line network"
echo "$line" >&2
`;

const SOURCE = `requires
    path "./tools"
    bin "reach"
    read "keep"
    write "log"
end
import "./sub/commands.perch" as sub dir "./sub"

PROJECT = "\${script_dir}"
computed = reach computed
piped = reach computed-left | reach computed-right

command first = reach first
command second = reach second

command own
    requires
        bin "cat"
    end
    reach own
end

command tracked
    sources "keep"
    reach tracked
end

command go
    needs first second own sub.go tracked
    reach left | reach right
    reach redirected < keep > /dev/null
    cd tools && reach moved
    print "\${computed}\${piped}"
    items = list one two
    parallel for_each items item
        reach \${item}
    end
end
`;
const LABELS = "computed computed-left computed-right first left moved one own redirected right second sub tracked two";

/** A `path` entry must not supply the programs that perch confines with. */
const IMPOSTOR = '#!/bin/sh\necho "reached impostor: write network" >&2';

const scene = (source = SOURCE) =>
  project({
    "commands.perch": source,
    "sub/commands.perch": "command go = reach sub\n",
    "tools/reach": REACH,
    "tools/bwrap": IMPOSTOR,
    "tools/bash": IMPOSTOR,
    "out/.keep": "",
    keep: "precious",
  });

async function reached(machine, p, args) {
  p.exec("chmod", ["-R", "+x", "tools"]);
  const { status, stderr } = await machine.run(p, args);
  assert.equal(status, 0, stderr);
  return stderr.match(/(?<=reached ).*/g).sort();
}

for (const [machine, flags, left] of [
  [HERE, "--jobs=3", " write network"],
  [HERE, "--no-write --jobs=3", " network"],
  [HERE, "--no-network", " write"],
  [HERE, "--confine --jobs=3", ""],
  [CONTAINER_USER, "--confine", ""],
]) {
  test(`pipes, values and dependencies keep${left || " nothing"} under ${flags} ${machine.name}`, linux, async () => {
    const expected = LABELS.split(" ").map((label) => `${label}:${left}`);
    assert.deepEqual(await reached(machine, scene(), [...flags.split(" "), "go"]), expected.sort());
  });
}

test("a command's own block opens its roots and hosts to that command alone", linux, async () => {
  const source = SOURCE.replace('bin "cat"', `write "out"\nhost "${host}"`) + "command both = needs own first second\n";
  assert.deepEqual(await reached(HERE, scene(source), ["--confine", "--jobs=3", "both"]), [
    "first:",
    "own: write network",
    "second:",
  ]);
});

test("a sandbox block binds the values and dependencies that its lines need", linux, async () => {
  const boxed = 'command boxed\nsandbox "no_write,no_network"\nprint "${computed}"\nboth\nend\nreach after\nend\n';
  const p = scene(`${SOURCE}command both = needs first\n${boxed}`);
  assert.deepEqual(await reached(HERE, p, ["boxed"]), ["after: write network", "computed:", "first:"]);
});

const givenAsInput = () =>
  project({
    "bin/spoil": "#!/bin/sh\ncat\necho spoilt >> /dev/stdin\nchmod 600 /dev/stdin\ntrue",
    "commands.perch": 'requires\nbin "spoil"\nread "keep"\nend\ncommand go = spoil < keep\n',
    keep: "precious",
  });
const stateOf = (p) => [p.read("keep"), statSync(join(p.dir, "keep")).mode];

for (const flag of ["--confine", "--no-write"]) {
  test(`a file that a line gives as input stays as it is under ${flag}`, linux, async () => {
    const p = givenAsInput();
    const before = stateOf(p);
    const { stdout } = await HERE.run(p, [flag, "go"]);
    assert.deepEqual([stdout, stateOf(p)], ["precious", before]);
  });
}

test("where nothing can protect such a file, the program is refused", linux, async () => {
  const p = givenAsInput();
  const { stderr } = await NO_LANDLOCK.run(p, ["--no-write", "go"]);
  assert.match(stderr, /confinement_unavailable.*standard input/);
  assert.equal(p.read("keep"), "precious");
});
