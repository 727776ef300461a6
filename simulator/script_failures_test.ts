// The rows here are only simulated. Nothing runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { command, simulated } from "./_test_simulate.ts";

function testVerdicts(base, verdict, scripts, shell = "bash") {
  for (const script of scripts)
    test(`${verdict} in ${shell} on ${base}: ${script}`, () => {
      const readScript = () => `#!/bin/${shell}\nset -e\n${script}\n`;
      assert.equal(simulated(command("main", `${shell} job.sh`), { base }, { readScript }).verdict, verdict);
    });
}

const IN_EMPTY = 'd=$(mktemp -d); cd "$d"';

testVerdicts("debian", "MIGHT_FAIL", [
  "touch a.log; rm *.log; cat a.log",
  "mkdir -p d e; touch d/a; mv d/* e/; cat d/a",
  'touch a.log; for f in *.log; do rm "$f"; done; cat a.log',
  "touch a.log; find . -name '*.log' -delete; cat a.log",
  "touch a.log; find . -name a.log -delete; cat a.log",
  "touch a.log; find . -name '*.log' -exec rm {} +; cat a.log",
  "touch a.log; echo a.log | xargs rm; cat a.log",
  "gzip dump.sql; cp dump.sql /tmp/",
  "touch f; if grep -q a b; then rm f; fi; cat f",
  "if grep -q a b; then rm -rf d; fi; cat d/f",
  `${IN_EMPTY}; if grep -q a /b; then touch f; fi; cat f`,
  `${IN_EMPTY}; cp *.log /tmp`,
  'f="a b"; echo x > $f',
  "a=x; for i in $(seq 40); do a=$a$a; done",
]);

testVerdicts("debian", "WILL_RUN", [
  "touch a.txt; rm -f *.log; cat a.txt",
  'touch a.txt; for f in *.log; do rm "$f"; done; cat a.txt',
  "touch run.sh; find . -name '*.pyc' -delete; chmod +x run.sh",
  `${IN_EMPTY}; echo > f; find . -name '*.pyc' -exec rm {} +; cat f`,
  "gzip -k dump.sql; cp dump.sql /tmp/",
  "rm -f a.gz; gzip a; cat a.gz",
  "rm -rf d; mkdir d; tar -xf a.tar -C d; cat d/x; cp d/* /tmp",
  `${IN_EMPTY}; touch a.log; cp *.log /tmp`,
  "rm -f a; if grep -q x y; then cp b a; else cp c a; fi; cat a",
  `${IN_EMPTY}; seq 9 > f; split -l 2 f p; cat paa`,
  `${IN_EMPTY}; touch a b; cp -b a b; rm b~`,
  'printf -- "--- x\\n"; printf -; f="a b"; echo > "$f"',
  'set -u; a=(); echo "${a[@]}"',
]);

testVerdicts("debian", "WILL_FAIL", ['printf "--- x ---\\n"']);
testVerdicts("debian", "WILL_FAIL", ["x+=b", "my-fn() { :; }", "printf %q a", "echo a | read"], "sh");
testVerdicts("alpine", "WILL_RUN", ['printf "--- x ---\\n"'], "sh");
testVerdicts("macos", "WILL_FAIL", ['set -u; a=(); echo "${a[@]}"', "find -name x", "rm d -rf"]);
testVerdicts("macos", "WILL_RUN", ['set -u; a=(); echo ${a[@]+"${a[@]}"} "${#a[@]}" "$@" "${a[@]:-}"', "rm -f -r d"]);

test("an op that doubles known text past what is followed may fail", () => {
  assert.equal(simulated(`a = "x"\n${'a = replace a "x" "xx"\n'.repeat(40)}`).verdict, "MIGHT_FAIL");
});
