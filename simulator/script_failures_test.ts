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
  "rm -f *.log; cat a.log",
  "rm -rf d/*; cat d/a",
  "find . -name '*.log' -delete; cat sub/a.log",
  `${IN_EMPTY}; rm *.log`,
  "mkdir -p d; if grep -q a b; then rm -rf d; fi; touch d/x",
  "touch a.log; echo a.log | xargs rm; cat a.log",
  "touch a.log; rm *.log; cat a.log",
  "mkdir -p d e; touch d/a; mv d/* e/; cat d/a",
  'touch a.log; for f in *.log; do rm "$f"; done; cat a.log',
  "touch a.log; find . -name '*.log' -delete; cat a.log",
  "touch a.log; find . -name a.log -delete; cat a.log",
  "touch a.log; find . -name '*.log' -exec rm {} +; cat a.log",
  "gzip dump.sql; cp dump.sql /tmp/",
  "touch f; if grep -q a b; then rm f; fi; cat f",
  "if grep -q a b; then rm -rf d; fi; cat d/f",
  `${IN_EMPTY}; if grep -q a /b; then touch f; fi; cat f`,
  `${IN_EMPTY}; cp *.log /tmp`,
  'f="a b"; echo x > $f',
  "a=x; for i in $(seq 40); do a=$a$a; done",
]);

testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; mkdir -p a/b; ls | xargs rm -f; touch a/x a/b/x`,
  "find . -name '*.tmp' | while read -r f; do rm \"$f\"; done",
  'for f in $(ls); do mv "$f" "$f.bak"; done',
  "echo > a.txt; find . -name '*.o' | xargs rm -f; cat a.txt",
  "touch a.txt; find . -type d -empty -delete; cat a.txt",
  "mkdir -p out; find . -type f -mtime +7 -delete; chmod 755 out",
  "touch .env; rm -rf ./*; cat .env",
  "touch a.txt; rm -f [0-9]*; cat a.txt",
  "rm -f *.log; cat sub/a.log",
  "rm -f *.log; gunzip a.log.gz; cat a.log",
  "rm -rf out/*; cp -r src/. out; cat out/x",
  "rm -rf out/*; cp src/* out/; cat out/x",
  "IFS=$'\\n\\t'; f=\"a b\"; echo x > $f",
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

testVerdicts("debian", "WILL_FAIL", ['printf "--- x ---\\n"', "touch a; rm a; wc -l a"]);
testVerdicts("debian", "WILL_RUN", ['set -- "$@" -T list', "set -- -o pipefail"], "sh");
testVerdicts("debian", "WILL_FAIL", ["x+=b", "my-fn() { :; }", "printf %q a", "echo a | read"], "sh");
testVerdicts("alpine", "WILL_RUN", ['printf "--- x ---\\n"'], "sh");
testVerdicts("macos", "WILL_FAIL", ['set -u; a=(); echo "${a[@]}"', "find -name x", "rm d -rf"]);
testVerdicts("macos", "WILL_RUN", ['set -u; a=(); echo ${a[@]+"${a[@]}"} "${#a[@]}" "$@" "${a[@]:-}"', "rm -f -r d"]);

test("an op that doubles known text past what is followed may fail", () => {
  assert.equal(simulated(`a = "x"\n${'a = replace a "x" "xx"\n'.repeat(40)}`).verdict, "MIGHT_FAIL");
});
