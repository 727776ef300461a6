// The rows here are only simulated. Nothing runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { command, simulated } from "./_test_simulate.ts";

const BINS = ["git", "jq", "make", "rsync", "xz"];

function testVerdicts(base, verdict, scripts, shell = "bash") {
  for (const script of scripts)
    test(`${verdict} in ${shell} on ${base}: ${script}`, () => {
      const readScript = () => `#!/bin/${shell}\nset -e\n${script}\n`;
      assert.equal(
        simulated(command("main", `${shell} job.sh`), { base, bins: BINS }, { readScript }).verdict,
        verdict,
      );
    });
}

const IN_EMPTY = 'd=$(mktemp -d); cd "$d"';

testVerdicts("debian", "MIGHT_FAIL", [
  "rm -f *.log; cat a.log",
  "rm -rf d/*; cat d/a",
  "find . -name '*.log' -delete; cat sub/a.log",
  `${IN_EMPTY}; rm *.log`,
  "mkdir -p d; if grep -q a b; then rm -rf d; fi; touch d/x",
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

testVerdicts("debian", "WILL_FAIL", ['printf "--- x ---\\n"', "touch a; rm a; wc -l a", 'rm "c++(1)"; cat "c++(1)"']);
testVerdicts("debian", "WILL_RUN", ['set -- "$@" -T list', "set -- -o pipefail"], "sh");
testVerdicts("debian", "WILL_FAIL", ["x+=b", "my-fn() { :; }", "printf %q a", "echo a | read"], "sh");
testVerdicts("alpine", "WILL_RUN", ['printf "--- x ---\\n"'], "sh");
testVerdicts("macos", "WILL_FAIL", ['set -u; a=(); echo "${a[@]}"', "find -name x", "rm d -rf"]);
testVerdicts("macos", "WILL_RUN", ['set -u; a=(); echo ${a[@]+"${a[@]}"} "${#a[@]}" "$@" "${a[@]:-}"', "rm -f -r d"]);

// Programs that remove or rename files.
testVerdicts("debian", "MIGHT_FAIL", [
  "gzip *.log; cat a.log",
  "xz *.log; cat a.log",
  "gzip *; cat a.log",
  "gunzip *.gz; cat a.log.gz",
  "gzip -r src; cat src/m.c",
  'for f in *.log; do gzip "$f"; done; cat a.log',
  "find . -name '*.log' -exec gzip {} +; cat a.log",
  "find . -name '*.log' | xargs gzip; cat a.log",
  "find . -iname '*.LOG' -delete; cat a.log",
  "find . -path './src/*' -delete; cat src/m.c",
  "find . -regex '.*\\.log' -delete; cat a.log",
  "find src -delete; ls src",
  "find . -name '*.log' -exec sh -c 'rm \"$1\"' _ {} \\; ; cat a.log",
  "rm -f *.log; cp src/*.txt .; cat a.log",
  "git rm a.txt; git rm b.txt; cat a.txt",
  "git rm '*.c'; cat src/m.c",
  "git mv a.txt b.txt; cat a.txt",
  "touch a.log; git clean -fdx; cat a.log",
  "touch new; git stash -u; cat new",
  "touch new; git add new; git commit -m n; git checkout main; cat new",
  "touch new; git add -A; git reset --hard; cat new",
  "mkdir -p out; touch out/x; rsync -a --delete src/ out/; cat out/x",
  "rsync -a --remove-source-files src/ out/; cat src/m.c",
  "mkdir -p out; make clean; cp a out/",
  "mkdir -p p/q; rmdir -p p/q; ls p",
]);
testVerdicts("debian", "WILL_RUN", [
  "gzip *.log; cat a.txt a.log.gz",
  "gzip *; cat a.log.gz",
  "gzip *.log; gunzip *.gz; cat a.log",
  "gzip -r src; cat src/m.c.gz; ls src",
  "find . -iname '*.LOG' -delete; cat a.txt",
  "find . -path '*/cache/*' -delete; cat a.txt",
  "git rm --cached a.txt; git rm b.txt; cat a.txt",
  "git mv a.txt b.txt; cat b.txt",
  "git clean -n; cat a.log",
  "touch .env; git clean -fdx -e .env; cat .env",
  "touch new; git stash -u; git stash pop; cat new",
  "touch notes v; git add v; git checkout main; cat notes a.txt",
  "touch new; git add new; git checkout -b x; git reset; cat new",
  "mkdir -p out; rsync -a --delete src/ out/; cat out/m.c; ls out",
  "mkdir -p out; touch out/x; rsync -a --delete --exclude x src/ out/; rsync -a --delete src out/; cat out/x",
  "mkdir -p src out; touch src/x out/x; rsync -a --delete src/ out/; cat out/x",
  "rsync -a --remove-source-files src/ out/; ls src",
  "make clean; mkdir -p out; cp a out/",
]);

// Programs that need a path.
testVerdicts("debian", "WILL_FAIL", [
  "rm a; stat -c %s a",
  "rm a; ls -l a",
  "rm a; du -s a",
  "rm a; awk '{print}' a",
  "rm a; md5sum a",
  "rm a; nohup cat a",
  "rm a; ln a b",
  "rm -r d; find d -type f",
  "rm -r d; tar -xf a.tar -C d",
  "rm -r d; git -C d log",
  "rm -r d; make -C d",
  "rm -r d; tar -czf d/a.tgz src",
  "rm -r d; mktemp d/a.XXXXXX",
  `${IN_EMPTY}; mkdir b; touch f; ln -s f b/l; cat b/l`,
  `${IN_EMPTY}; mkdir a; ln -s a b; rm -r a; cd b`,
  `${IN_EMPTY}; mkdir a; mv a b; cat b/x`,
  "mkdir -p d; cp a d; rmdir d",
]);
testVerdicts("debian", "MIGHT_FAIL", [
  "rm a; jq . a",
  "rm -f *.log; ls *.log",
  "rm -rf d; mkdir d; chmod +x d/*",
  "seq 9 > f; split f part.; rm part.*; cat part.*",
  "gzip -k a; gzip a",
]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; ls -w 80; du -d 1; stat -c %s .; echo | awk '{print x}' x=1`,
  "rm -rf d; install -D a d/x/a; ls d; tar -C d -cf o.tar .",
  'rm -rf d; mkdir d; for f in src/*.c; do cp "$f" d/; done; ls d/*',
  `${IN_EMPTY}; mkdir a; find a -type f -exec cat {} +; find a -type f | xargs -r cat`,
  `${IN_EMPTY}; touch a.log; for f in *.log; do gzip "$f"; done; ls *.gz`,
  `${IN_EMPTY}; ln -s none l; ls -l l; tar -cf o.tar l; cp -a l k; mv l m; rm m`,
  `${IN_EMPTY}; mkdir 1 2; touch 2/x; ln -sfn 1 now; ln -sfn 2 now; rm -r 1; cat now/x`,
  `${IN_EMPTY}; mkdir -p r/1; touch f; ln -s r/1 now; cd now; touch x; cd ..; cat f r/1/x`,
  `${IN_EMPTY}; touch a t; ln -s a l; mv t l; rm a; cat l`,
  'touch t.sh; ln -s "$PWD/t.sh" tools; cat tools/t.sh',
  `${IN_EMPTY}; ln -s /bin/ls l; ./l`,
  "ln -s /bin/ls ls; ./ls",
  "touch a b; ln -s a l; ln -sf b l; rm a; cat l",
  "touch a b; ln -s a l; ln -s b m; mv m l; rm a; cat l",
]);

// Arguments that a program refuses.
testVerdicts("debian", "WILL_FAIL", [
  "cp a ./a",
  "mv a .",
  "cp -r . out",
  "x=; mkdir -p $x",
  "x=; cp a $x",
  'x=; cat "$x"',
  'x=; rm "$x"',
  "rm -rf .",
  "tar -czf a.tgz",
  'sed "s/@ROOT@/$PWD/" a',
  "mktemp -d -t foo",
]);
testVerdicts("debian", "MIGHT_FAIL", ["mkdir -p out; cp -r * out/", "shopt -s failglob; rm -f *.log"]);
testVerdicts("debian", "WILL_RUN", [
  'cp "$A" "$B"; cp -r . ../out; cp -n a a',
  'x=; rm -f $x "$x"',
  'mkdir -p out; for f in *; do if [ -f "$f" ]; then mv "$f" out/; fi; done',
  "sed \"s|@ROOT@|$PWD|\" a; sed 's/a\\/b/c/;/x/d' a",
  'mktemp -d -p .; mktemp --suffix .a; mktemp -t a.XXX; mktemp "$TEMPLATE"',
  "find . -name cache -prune -exec rm -rf {} \\;",
  `${IN_EMPTY}; shopt -s nullglob; touch k a.txt; cat k *.log; cp *.txt ..; rm k *.log`,
]);
testVerdicts("alpine", "WILL_FAIL", ["mktemp foo", "mktemp a.XXX"], "sh");
testVerdicts("macos", "WILL_RUN", ["mktemp -d -t foo"]);

// Patterns, and the options that change what they match.
testVerdicts("debian", "WILL_FAIL", [
  `${IN_EMPTY}; shopt -s nullglob; touch a; n=0; for d in */; do n=1; done; [ $n = 1 ]`,
  `${IN_EMPTY}; shopt -s nullglob; touch .a; cp * ..`,
  `${IN_EMPTY}; shopt -s nullglob; touch A.TXT; cp *.txt b`,
  `${IN_EMPTY}; touch a; cd */`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  `${IN_EMPTY}; shopt -s nullglob; touch a.txt; GLOBIGNORE=a.txt; cp *.txt b`,
  `${IN_EMPTY}; shopt -s dotglob; touch .env; rm -f *; cat .env`,
  `${IN_EMPTY}; shopt -s nocaseglob; touch A.LOG; rm -f *.log; cat A.LOG`,
  `${IN_EMPTY}; shopt -s extglob\ntouch a b; rm !(a); cat b`,
  "shopt -s nullglob; rm -f *.log; cp *.log out/",
  "shopt -s nullglob; n=0; for f in *.none; do n=1; done; [ $n = 1 ]",
  `${IN_EMPTY}; mkdir d; for d in */; do cd "$d"; done`,
]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; shopt -s nullglob; touch a; for d in */; do cd "$d"; done`,
  `${IN_EMPTY}; shopt -s nullglob; mkdir d; rmdir */`,
  `${IN_EMPTY}; shopt -s nullglob; shopt -s nocaseglob; touch A.TXT; cp *.txt b`,
  `${IN_EMPTY}; shopt -s nocaseglob; touch A.TXT; cp *.txt b`,
  `${IN_EMPTY}; shopt -s nullglob; shopt -s dotglob; touch .a; n=0; for f in *; do n=1; done; [ $n = 1 ]`,
  `${IN_EMPTY}; shopt -s nullglob; touch .a; for f in *; do exit 1; done`,
  `${IN_EMPTY}; shopt -s globstar; touch a.txt; cp **/*.txt b`,
  `${IN_EMPTY}; shopt -s extglob\ntouch a; cp @(a|c) b`,
  `${IN_EMPTY}; shopt -s extglob\ntouch a b; rm !(a); cat a`,
  "shopt -s nullglob; cp *.log out/",
]);

// Links.
testVerdicts("debian", "WILL_FAIL", [
  `${IN_EMPTY}; touch a b; ln -s a l; cp a l`,
  `${IN_EMPTY}; touch a b; ln -s a l; cp l a`,
  `${IN_EMPTY}; touch a b; ln -s a l; mv l a`,
  `${IN_EMPTY}; touch a b; ln -s a l; gzip l`,
  `${IN_EMPTY}; touch a b; ln -s a l; ln -sf a a`,
  `${IN_EMPTY}; touch a b; ln -s a l; ln -sf l a`,
  `${IN_EMPTY}; touch a b; ln -s a l; cp -P l m; rm a; cat m`,
  `${IN_EMPTY}; touch a b; ln -s a l; rm a; cp b l`,
  `${IN_EMPTY}; mkdir d; ln -s d l; rmdir l`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; cd -P cur; cd ..; cat cur/x`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; touch x; cat cur/../x`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  'touch conf; ln -s "$PWD/conf" etc; cp conf etc/c2',
  'touch conf; ln -s "$PWD/conf" etc; rm conf; cat etc/x',
  "touch a; ln -s a l; cp a l",
  "ln -sf a a",
]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; touch a b; ln -s a l; cp --remove-destination b l; rm a; cat l`,
  `${IN_EMPTY}; touch a b; ln -s a l; cp -b b l; rm a; cat l`,
  `${IN_EMPTY}; touch a b; ln -s a l; ln -s b m; cp -a m l; rm a; cat l`,
  `${IN_EMPTY}; touch a b; ln -s a l; ln -s b m; cp -P m l; rm a; cat l`,
  `${IN_EMPTY}; touch a b; ln -s a l; cp --remove-destination a l`,
  `${IN_EMPTY}; touch a b; ln -s a l; mv a l; cat l`,
  `${IN_EMPTY}; touch a b; ln -s a l; gzip -c l > z; gzip -f l`,
  `${IN_EMPTY}; touch a b; ln -s a l; ln -sf a l; ln -sf b l`,
  `${IN_EMPTY}; mkdir d; touch a; ln -s ../a d/l; rm -rf d/*; echo x > d/l; rm a; cat d/l`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; cd cur; cp ../shared/env .; ls ../shared`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; cat cur/../shared/env`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; cd -P cur; cd ..; cat shared/env`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; set -P; cd cur; cd ..; cat shared/env`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; cd cur; cd "$(pwd -P)/.."; cat shared/env`,
  `${IN_EMPTY}; mkdir -p rel/1 rel/shared; touch rel/shared/env; ln -s rel/1 cur; cd cur; cd ../shared; cat env`,
  "rm -rf r; mkdir -p r/1; ln -s r/1 cur; touch cur/x; cat r/1/x",
]);

// A namesake of a tool has values of its own.
testVerdicts("debian", "MIGHT_FAIL", ["./install -m full a b", "./sleep deep"]);

// Checks of content.
testVerdicts("debian", "MIGHT_FAIL", [
  "sha256sum -c sums",
  'echo "$SUM  f" | sha256sum --check --status',
  "md5sum -c sums",
  "gzip -t a.gz",
  "xz -tv a.xz",
  "sort -c a",
  "cmp a b",
  "if sha256sum -c sums; then :; else exit 1; fi",
]);
testVerdicts("debian", "WILL_FAIL", ["rm sums; sha256sum -c sums", "rm a.gz; gzip -t a.gz"]);
testVerdicts("debian", "WILL_RUN", [
  "sha256sum a-c > sums",
  "gzip -S.txt a",
  "sort -tc a",
  "gzip -t a.gz || echo broken",
]);

// Values that a tool refuses.
testVerdicts("debian", "WILL_FAIL", [
  "head -n abc f",
  'n=; tail -n "$n" f',
  "cut -f x f",
  "fold -w wide f",
  "split -l 1.5 f",
  "truncate -s big f",
  "ls | xargs -n x echo",
  "sleep abc",
  "sleep 500ms",
  "timeout 5M make",
  "n=; sleep $n",
  "timeout make all",
  "chmod 999 f",
  "chmod u+z f",
  "chmod f 755",
  "mkdir -m 888 d",
  "install -m rwx f g",
  'm=; mkdir -m "$m" d',
  'm=; chmod "$m" f',
  "ls | xargs -n 0 echo",
  "fold -w 0 f",
  "split -l 0 f",
]);
testVerdicts("debian", "WILL_RUN", [
  'head -n -1 f; head -c 1KiB f; head -c K f; tail -n +2 f; head -n "$N" f; head -n " 3" f',
  "cut -f 1,3- f; truncate -s '<1M' f; split -b 10m f",
  `${IN_EMPTY}; echo a > f; tail +2 f; chmod -022 f; echo a | xargs -P 0 -n 10 echo; chrt -m; prlimit`,
  'sleep .5 1m 1e-3; sleep infinity; sleep "$N"; timeout 1.5s make',
  'chmod 00755 f; chmod u=rwX,go-w f; chmod g=u f; chmod -x f; chmod =644 f; chmod "$MODE" f; chmod --reference=g f',
]);

// The status of what a program starts.
testVerdicts("debian", "WILL_FAIL", [
  "flock l false",
  "rm -r d; flock d/l true",
  "flock l -c 'exit 3'",
  "rm a; flock -n l cat a",
  "setsid -w false",
  "taskset -c 0 false",
  "echo a | xargs false",
  "echo a | xargs -I{} sh -c 'exit 3'",
  "touch a.log; echo a.log | xargs rm; cat a.log",
  "rm a; echo a | xargs cat",
  `${IN_EMPTY}; touch a; echo 'a ' | xargs -I{} cat {}`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  "flock l grep -q a b",
  "flock l -c '[[ a ]]'",
  "ls | xargs false",
  "ls | xargs grep -q a",
  "echo a | xargs grep -q a",
  "find . -exec false {} +",
  "find . -exec sh -c 'make \"$@\" || exit 1' _ {} +",
  "ls | xargs sh -c 'exit 1'",
]);
testVerdicts("debian", "WILL_RUN", [
  "flock l make; flock l -c 'mkdir -p d'; (flock 9; touch d/a) 9> l",
  "flock l sh -c 'exit 3' || [ $? = 3 ]",
  "setsid -f false",
  "echo | xargs -r false",
  "echo a | xargs true; echo a | xargs",
  "echo a | xargs sh -c 'exit 3' || [ $? = 123 ]",
  "echo a | xargs false || [ $? = 123 ]",
  "echo a | xargs sh -c 'exit 255' || [ $? = 124 ]",
  "rm a; echo a | xargs cat || [ $? = 123 ]",
  "ls | xargs sh -c 'make; exit 0'",
  `${IN_EMPTY}; printf 'a\\nb c\\n' | xargs -I{} touch {}; cat a 'b c'`,
  "echo a b c d | xargs -n2 cp",
  "ls | xargs grep -q a || echo none",
  "find . -exec grep -q a {} \\; -print",
]);

// A link that changes after `cd` has gone through it.
const IN_LINK = `${IN_EMPTY}; mkdir -p d/s e; touch d/f e/g; ln -s d link; cd link`;
testVerdicts("debian", "WILL_RUN", [
  `${IN_LINK}; rm ../link; cat f; echo x > n; cat ../d/n; sh -c 'cat f'`,
  `${IN_LINK}; ln -sfn e ../link; cat f "$PWD/g"`,
  `${IN_LINK}; ln -sfn e ../link; cd .; cat g`,
  `${IN_LINK}; rm ../link; cd s; cat ../f`,
  `${IN_LINK}; rm ../link; sh -c 'cd s; cat "$PWD/../f"'; [ "$PWD" = "$d/link" ]`,
  `${IN_LINK}; [ "$PWD" = "$d/link" ]; [ "$(pwd)" = "$d/link" ]; cd s; cd -; [ "$PWD" = "$d/link" ]`,
  `${IN_LINK}; (cd ../e); pushd ../e; popd; [ "$PWD" = "$d/link" ]; cd ../d; [ "$PWD" = "$d/d" ]`,
  `${IN_EMPTY}; mkdir -p r/1; touch r/f; ln -s r/1 now; cd now; rm ../../now; cd ..; cat f`,
  `${IN_EMPTY}; mkdir -p r/1 r/2; touch f; ln -s r/1 a; ln -s r/2 b; if grep -q x f; then cd a; else cd b; fi; cd ..; cat f`,
]);
testVerdicts("debian", "WILL_FAIL", [`${IN_LINK}; ln -sfn e ../link; cat g`, `${IN_LINK}; rm ../link; cat "$PWD/f"`]);
testVerdicts("debian", "WILL_FAIL", [`${IN_LINK}; rm ../link; cd s`], "sh");

// Programs that print where a link leads.
const WITH_LINK = `${IN_EMPTY}; mkdir d; touch d/f d/g; ln -s d/f l`;
testVerdicts("debian", "WILL_RUN", [
  `${WITH_LINK}; p=$(realpath l); rm l; cat "$p"`,
  `${WITH_LINK}; cat "$(dirname "$(readlink -f "$PWD/l")")/g"`,
  `${WITH_LINK}; [ "$(realpath "$PWD/l")" = "$(realpath "$PWD/d/f")" ]`,
  `${WITH_LINK}; rm "$(realpath -s "$PWD/l")"; cat d/f`,
  `${WITH_LINK}; ln -s "$PWD/l" m; [ "$(readlink m)" = "$PWD/l" ]`,
  `${WITH_LINK}; cat "$(readlink l)" "$(realpath --relative-to=. l)"`,
  `${WITH_LINK}; realpath new d/new new/ /new; realpath -m no/such`,
  `${WITH_LINK}; p=$(realpath d/g); cd d; cat "$p"`,
  `${WITH_LINK}; mkdir d/s; touch h; ln -s d/s m; cat "$(realpath -L m/../h)" "$(realpath -s m/../h)"`,
  "if [ -L a ]; then readlink a; fi; if [ -f b ]; then readlink b; fi; readlink /proc/self/exe",
]);
testVerdicts("debian", "WILL_FAIL", [
  `${WITH_LINK}; rm "$(readlink -f l)"; cat d/f`,
  `${WITH_LINK}; rm "$(realpath "$PWD/l")"; cat d/f`,
  `${WITH_LINK}; ln -s "$PWD/d/g" m; rm "$(realpath m)"; cat d/g`,
  `${WITH_LINK}; ln -s d/g m; rm $(realpath l m); cat d/g`,
  `${WITH_LINK}; rm -r d; readlink -f l`,
  `${WITH_LINK}; rm l; readlink l`,
  'p=; realpath "$p"',
  `${WITH_LINK}; p=$(realpath d/g); cd d; rm "$p"; cat g`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  `${WITH_LINK}; rm "$(readlink l)"; cat d/f`,
  `${WITH_LINK}; readlink d/f`,
  `${WITH_LINK}; ln -s d m; readlink m/`,
  'x=$(readlink a || true); [ -z "$x" ]',
]);

// What git tracks.
testVerdicts("debian", "MIGHT_FAIL", [
  "echo a > f; git add f; git reset; git clean -fd; cat f",
  "echo a > f; git add f; git rm --cached f; git clean -fd; cat f",
  "echo a > f; git add f; git restore --staged f; git clean -fd; cat f",
  "echo a > f; git add f; git commit -m x; git reset HEAD~1; git clean -fd; cat f",
  "echo a > f; git add f; git commit -m x; git reset --hard HEAD~1; cat f",
  "git add .; touch f; git clean -fd; cat f",
  "mkdir a b; touch a/f b/f; git add a/f; git clean -fd; cat b/f",
  "touch f; if grep -q a b; then git add f; fi; git clean -fd; cat f",
  "touch f; git add -u; git clean -fd; cat f",
  "echo f > .gitignore; touch f; git add .; git clean -fdx; cat f",
  "mkdir d; git add .; git clean -fd; ls d",
  "touch f; git clean -fd; git clean -fd; cat f",
  "echo a > f; git add f; touch g; git add g; git commit -m x g; git reset --hard; cat f",
]);
testVerdicts("debian", "WILL_FAIL", ["rm a.log; git clean -fd; cat a.log"]);
testVerdicts("debian", "WILL_RUN", [
  "echo a > f; git add .; git commit -m x; git clean -fdx; cat f",
  "mkdir -p src; touch src/f; git add src; git clean -fd; cat src/f",
  "touch n.c; git add *.c; git clean -fd; cat n.c",
  "echo a > f; git add f; echo b > f; git clean -fd; cat f",
  "echo a > f; (git add f); git clean -fd; cat f",
  "echo a > f; git add f; git commit -m x; git checkout .; git checkout f; cat f",
  "echo a > f; git add f; git commit -m x; git reset --hard; git stash; git reset; git clean -fd; cat f",
  "echo a > f; git add f; git mv f g; git clean -fd; cat g",
  "git clean -fd; cp package.json x",
]);

// `find` removes a directory before it enters it, and `gunzip` completes a name.
testVerdicts("debian", "MIGHT_FAIL", [
  "mkdir -p a/cache; find . -name cache -exec rm -rf {} \\;",
  "find . -type d -name cache -exec rm -rf {} \\;",
  "find src -exec rm -rf {} \\;",
]);
testVerdicts("debian", "WILL_RUN", [
  "find . -name .DS_Store -exec rm -rf {} \\;",
  "mkdir d; touch d/a.tmp; find . -name '*.tmp' -exec rm -rf {} \\;",
  "touch f; gzip f; zcat f",
  "touch f; gzip f; gunzip f; cat f",
]);

// Lists, keys and delimiters.
testVerdicts("debian", "WILL_FAIL", [
  ...["0", "1,0", "0-2", "-0", "3-1", "-", "1,", "1,,2", "1-2-3", "+1"].map((list) => `cut -f ${list} f`),
  "echo a | cut -c0",
  "cut -d: f",
  "cut -f1 -c1 f",
  "cut -d: -c1 f",
  "cut -d '\\t' -f1 f",
  "sort -k0 -k2 f",
  "sort -k1.0 f",
  "sort -t '\\t' f",
  "expand -t 0 f",
  "join -1 0 f g",
]);
testVerdicts("macos", "MIGHT_FAIL", ["cut -f 0 f"]);
testVerdicts("debian", "WILL_RUN", [
  "cut -f -2,4-,10 f; cut -f '1 2' f; cut -d '' -f01 f; cut -d $'\\t' -f \"$N\" f; cut $OPTIONS f",
  "sort -k10,10n -k1.2,1.0 -t '\\0' f; sort -t $'\\t' f; expand -t 4,10 f; join -1 2 f g",
]);

// Text is no archive.
testVerdicts("debian", "WILL_FAIL", [
  ...["tar -xf", "tar tzf", "gunzip", "gunzip -f", "gzip -t", "zcat", "xz -d"].map(
    (tool) => `echo x > a.gz; ${tool} a.gz`,
  ),
  "echo x > a; rm -f b; mv a b; tar -xf b",
  't=$(mktemp); tar -xzf "$t"',
  "echo x | tar -xz",
  "echo x | gunzip",
]);
testVerdicts("macos", "WILL_FAIL", ["echo x > a.zip; unzip a.zip"]);
testVerdicts("debian", "MIGHT_FAIL", [
  "echo x > a; zcat < a",
  "echo x > a; make; tar -xf a",
  "gzip -c b > a; grep -q a b || echo x > a; zcat a",
]);
testVerdicts("debian", "WILL_RUN", [
  't=$(mktemp); make OUT="$t"; tar -xf "$t"',
  't=$(mktemp); git archive -o "$t" HEAD; tar -xf "$t"',
  't=$(mktemp); tar -cf "$t" src; tar -xf "$t"',
  't=$(mktemp); cp a.tar "$t"; tar -xf "$t"',
  't=$(mktemp); cat a.tar > "$t"; tar -xf "$t"',
  "echo x > a; gzip a; gunzip a.gz; echo x | gzip | zcat",
  "echo x > a; zcat -f a; gzip -dcf a; tar -I ./decode -xf a",
]);

// A program that perch does not know is taken to leave the run's files in place, and one that it knows is not.
testVerdicts("debian", "WILL_RUN", ["touch a; make a; cat a", "touch a; perl tool.pl --delete a; cat a"]);
testVerdicts("debian", "MIGHT_FAIL", ["touch a; shred -u a; cat a"]);

// `realpath` and `pwd` print absolute paths.
testVerdicts("debian", "WILL_FAIL", [
  'mkdir a; touch a/f; rm f; p=$(realpath .); cd a; cat "$p/f"',
  'mkdir a; touch a/f; rm f; p=$(readlink -f .); cd a; cat "$p/f"',
  'mkdir a; touch a/f; rm f; p=$(realpath -s .); cd a; cat "$p/f"',
  `${IN_EMPTY}; mkdir a; ln -s a l; cd l; p=$(/bin/pwd -L); cd ..; rm l; cd "$p"`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  '[ "$(realpath current)" = "$PWD/current" ]',
  'mkdir a; touch a/f; rm f; p=$(realpath f); cd a; cat "$p"',
]);
testVerdicts("debian", "WILL_RUN", [
  'rm a/f; p=$(realpath .); mkdir -p a; cd a; cat "$p/f"',
  'mkdir a; cd a; [ "$(realpath ..)/a" = "$PWD" ]; [ "$(realpath "$PWD/.")" = "$(/bin/pwd)" ]',
  `${IN_EMPTY}; mkdir a; ln -s a l; cd l; [ "$(/bin/pwd)" = "$d/a" ]; [ "$(/bin/pwd -L)" = "$d/l" ]`,
]);

// A shell stays in its directory, whatever becomes of that one's name.
const IN_A = `${IN_EMPTY}; mkdir -p a/s; touch a/g; cd a`;
testVerdicts("debian", "WILL_RUN", [
  `${IN_A}; mv ../a ../z; cat g; touch h; cat ../z/h`,
  `${IN_A}; cd s; mv "$d/a" "$d/z"; cat ../g`,
  `${IN_A}; mkdir ../z; mv ../a ../z; cat g ../a/g`,
  `${IN_A}; mv ../a ../z; [ "$PWD" = "$d/a" ]; [ "$(/bin/pwd)" = "$d/z" ]; cd ..; cat z/g`,
  `${IN_A}; rm -r ../a; mkdir ../a; cd "$d/a"; touch x; cat ../a/x`,
]);
testVerdicts("debian", "WILL_FAIL", [
  `${IN_A}; mv ../a ../z; cat "$PWD/g"`,
  `${IN_A}; mv ../a ../z; mkdir ../a; touch ../a/h; cat h`,
  `${IN_A}; rm -r ../a; mkdir ../a; touch x`,
  `${IN_A}; rm -r ../a; mkdir -p x`,
  `${IN_A}; rm -r "$d/a"; mkdir -p "$d/a/s"; touch x`,
]);
testVerdicts("debian", "WILL_FAIL", [`${IN_A}; mv ../a ../z; cd s`], "sh");

// `xargs` starts its program several times, or an unknown number of times.
testVerdicts("debian", "WILL_FAIL", [
  "touch a.log; echo a.log b | xargs -n1 rm; cat a.log",
  "rm a; echo b a | xargs -n1 cat",
  "touch a; echo a a | xargs -n1 rm",
  "echo \"'a' a\" | xargs -P2 -n1 mkdir",
  "printf a,a | xargs -d, -n1 mkdir",
  "seq 99 | xargs -I{} mkdir x",
  `${IN_EMPTY}; printf 'a\\nb\\n' | xargs -I{} touch {}/x`,
  `${IN_EMPTY}; printf 'a\\nb\\n' | xargs -L1 rmdir`,
  `${IN_EMPTY}; printf 'a\\nb\\n' | xargs -I{} sh -c 'cat {}'`,
  "echo a b | xargs -n1 cp",
  "echo 0 1 | xargs -n1 sh -c 'exit $0'",
  "echo 1 0 | xargs -n1 sh -c 'exit $0'",
  "echo | xargs rm",
]);
testVerdicts("debian", "MIGHT_FAIL", [
  `${IN_EMPTY}; touch b; echo a b | xargs -n1 rm || true; cat b`,
  "seq 99 | xargs -n1 rm; cat 99",
  "ls | xargs -I{} mkdir x",
  "rm -r d; ls | xargs -I{} cp {} d/x",
  "ls | xargs -n1 head -n abc",
  "ls | xargs -n1 sh -c 'curl \"$0\"'",
  "find . -type f -exec head -n abc {} +",
]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; touch a c; echo a b c d | xargs -n2 mv; cat b d`,
  `${IN_EMPTY}; seq 3 | xargs -n1 mkdir; cd 2`,
  `${IN_EMPTY}; seq 300 | xargs -n1 touch; seq 100 | xargs -n1 cat`,
  "rm a; echo a b | xargs -n1 rm || [ $? = 123 ]",
  "echo 0 0 | xargs -n1 sh -c 'exit $0'",
  "echo | xargs -I{} rm {}; xargs rm",
  "ls | xargs -I{} cp {} {}.bak; ls | xargs -I{} mv {} out; ls | xargs -n1 gzip; ls | xargs -I{} sh -c 'echo {}'",
  "find . -type f -exec sh -c 'for f; do rm \"$f\"; done' _ {} +",
]);
testVerdicts("macos", "MIGHT_FAIL", ["ls | xargs sed -i s/a/b/", "find . -type f -exec sed -i s/a/b/ {} +"]);
testVerdicts("macos", "WILL_RUN", ["echo | xargs rm"]);

// A tool that fails on one operand goes on to the others.
testVerdicts("debian", "WILL_FAIL", [
  `${IN_EMPTY}; touch b; rm a b || true; cat b`,
  `${IN_EMPTY}; touch b; rm "" b || true; cat b`,
  `${IN_EMPTY}; touch b; rm . b || true; cat b`,
  `${IN_EMPTY}; mkdir a; touch b c; rm -f a b a c || true; cat c`,
  `${IN_EMPTY}; mkdir b; rmdir a b || true; cd b`,
  `${IN_EMPTY}; mkdir o; touch b; mv a b o || true; cat b`,
  `${IN_EMPTY}; mkdir a; mkdir a b || true; mkdir b`,
  `${IN_EMPTY}; touch b; rm a b`,
  `${IN_EMPTY}; touch b; if grep -q x /y; then touch a; fi; rm a b || true; cat b`,
  `${IN_EMPTY}; touch b; rm *.log b || true; cat b`,
  `${IN_EMPTY}; touch b; echo a b | xargs rm || true; cat b`,
  `${IN_EMPTY}; touch a b; unlink a b`,
  `${IN_EMPTY}; touch a b; cp a b ""`,
  `${IN_EMPTY}; touch a; chmod "" a`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  `${IN_EMPTY}; touch b; gzip a b || true; cat b`,
  `${IN_EMPTY}; echo x > b; x=$(cat a b) || true; [ -z "$x" ]`,
  `${IN_EMPTY}; x=$(echo x | tee x/a) || true; [ -z "$x" ]`,
  `${IN_EMPTY}; mkdir b; touch b/x; find a b -name x -delete || true; cat b/x`,
]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; mkdir o; touch b; mv a b o || true; cat o/b`,
  `${IN_EMPTY}; mkdir o; touch b; cp a b o || true; cat o/b`,
  `${IN_EMPTY}; mkdir o; touch b; cp "" b o || true; cat o/b`,
  `${IN_EMPTY}; mkdir o; touch b; install a b o || true; cat o/b`,
  `${IN_EMPTY}; mkdir o; touch b; ln a b o || true; cat o/b`,
  `${IN_EMPTY}; mkdir a; mkdir a b || true; cd b`,
  `${IN_EMPTY}; touch x/a b || true; cat b`,
  `${IN_EMPTY}; touch "" b || true; cat b`,
  `${IN_EMPTY}; truncate -s 0 x/a b || true; cat b`,
  `${IN_EMPTY}; echo x | tee x/a b || true; cat b`,
  `${IN_EMPTY}; echo : > b; chmod +x a b || true; [ -x b ]`,
  `${IN_EMPTY}; touch b; gzip a b || true; cat b.gz`,
  `${IN_EMPTY}; echo x > a.gz; touch b; gzip b; gunzip a.gz b.gz || true; cat b`,
  `${IN_EMPTY}; touch b; sed -i.bak s/x/y/ a b || true; cat b.bak`,
  `${IN_EMPTY}; touch b; tar -cf t.tar a b || true; cat t.tar`,
  `${IN_EMPTY}; if grep -q x /y; then mkdir a; fi; mkdir a b || true; cd a; cd ../b`,
  `${IN_EMPTY}; x=$(rm a b) || true; [ -z "$x" ]`,
]);

// The input of `xargs` has NULs or unknown names in it.
testVerdicts("debian", "WILL_FAIL", [
  `${IN_EMPTY}; printf 'a\\0a\\0' | xargs -0 mkdir`,
  `${IN_EMPTY}; printf '%s\\0' a a | xargs -0 -n1 mkdir`,
  `${IN_EMPTY}; printf 'a\\na\\n' | tr '\\n' '\\0' | xargs -0 mkdir`,
  `${IN_EMPTY}; printf '%s\\0' a b | xargs -0 -I{} cat {}`,
  `${IN_EMPTY}; printf '%s\\0' "$d/a" "$d/a" | xargs -0 mkdir`,
  `${IN_EMPTY}; echo "$d/a" "$d/a" | xargs mkdir`,
  `${IN_EMPTY}; touch a b; printf 'a\\0b\\0' | xargs -0 rm; cat b`,
  `${IN_EMPTY}; mkdir a; echo "$d/a" | xargs rm -f || true; mkdir a`,
  "mkdir a; printf '%s\\0' a | xargs -0 rm -f || true; mkdir a",
  "mkdir a; printf 'a\\0' > f; cat f | xargs -0 rm -f || true; mkdir a",
  "mkdir d; printf 'd/a\\0' | xargs -0 touch; rmdir d",
  't=$(mktemp -d); echo "$t" | xargs -0 rm -rf; mkdir "$t"',
  `t=$(mktemp -d); printf '%s\\n\\0' "$t" | xargs -0 rm -rf; mkdir "$t"`,
  `t=$(mktemp -d); { printf 'a\\0'; echo "$t"; } | xargs -0 rm -rf; mkdir "$t"`,
  `${IN_EMPTY}; touch a; echo a | xargs -0 rm`,
]);
testVerdicts("debian", "MIGHT_FAIL", [
  "touch a; echo a | xargs -0 rm",
  `${IN_EMPTY}; touch a; printf 'a\\0' | tr '\\0' '\\n' | xargs -0 rm`,
]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; printf 'a\\0b c\\0' | xargs -0 mkdir; cd 'b c'`,
  `${IN_EMPTY}; touch a b; printf '%s\\0' a b > l; cat l | xargs -0 rm`,
  `${IN_EMPTY}; touch a b; for f in a b; do printf '%s\\0' "$f"; done | xargs -0 rm`,
  `t=$(mktemp -d); printf '%s\\0' "$t" | xargs -0 rm -rf; mkdir "$t"`,
  `${IN_EMPTY}; touch a b; printf '%s\\0' "$d/a" b | xargs -0 cat`,
  `${IN_EMPTY}; touch a b; echo "$d/a" "$d/b" | xargs cat`,
  `${IN_EMPTY}; touch a b; printf 'a\\nb\\n' | tr '\\n' '\\0' | xargs -0 cat`,
  `${IN_EMPTY}; touch a; find . -type f -print0 | xargs -0 cat`,
]);

// Several sources go only into a directory.
testVerdicts("debian", "WILL_FAIL", [
  `${IN_EMPTY}; touch a b c; mv a b c`,
  "touch a b; rm -f m; mv m a b || true; test ! -e a",
  `${IN_EMPTY}; touch a b c; cp a b c`,
  `${IN_EMPTY}; touch a b c; ln a b c`,
  `${IN_EMPTY}; touch a b c; install a b c`,
  `${IN_EMPTY}; touch a b; mv m a b || true; test ! -e a`,
]);
testVerdicts("debian", "MIGHT_FAIL", [`touch a b c; mv a b c`, "touch a b; rm -f m; mv m a b || true; cat a"]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; touch a b; mv m a b || true; cat a`,
  `${IN_EMPTY}; touch a b; mkdir c; ln -s c l; cp a b l`,
  `${IN_EMPTY}; touch a b; install -D -t c/d a b`,
  "touch a b; cp a b out",
]);

// A write under one name of a file shows under its other names.
testVerdicts("debian", "WILL_FAIL", [`${IN_EMPTY}; echo x > a; ln a b; echo y > c; tar -xf a`]);
testVerdicts("debian", "MIGHT_FAIL", [`${IN_EMPTY}; echo x > a; ln a b; echo y > b; grep -q x a`]);
testVerdicts("debian", "WILL_RUN", [
  `${IN_EMPTY}; touch x; : > a; ln a b; tar -cf b x; tar -xf a`,
  `${IN_EMPTY}; touch x; : > a; ln a b; gzip -c x > b; gunzip -c a`,
  `${IN_EMPTY}; touch x; : > a; ln a b; echo t > b; tar -cf a x; tar -xf b`,
  `${IN_EMPTY}; touch x; : > a; cp -l a b; tar -cf b x; tar -xf a`,
  `${IN_EMPTY}; touch x; : > a; ln a b; mv a c; tar -cf b x; tar -xf c`,
  `${IN_EMPTY}; touch x; mkdir o; : > o/a; cp -al o p; tar -cf p/a x; tar -xf o/a`,
  `${IN_EMPTY}; touch a; ln a b; echo x > f; echo y > b; grep -q x f`,
]);
testVerdicts("debian", "WILL_RUN", [
  "echo a > a; ln a b; echo x > x; ln x y; echo c > a; grep -q x x",
  "echo a > a; ln a b; rm b; echo x > b; grep -q a a",
]);
testVerdicts("debian", "MIGHT_FAIL", [
  "echo a > a; ln a b; ln b c; rm b; echo x > c; grep -q a a",
  'echo a > a; if [ -z "$TAG" ]; then ln a b; else ln a c; fi; echo x > b; grep -q a a',
  'echo a > a; ln a b; if [ -n "$TAG" ]; then rm b; fi; echo x > b; grep -q a a',
  "echo a > a; (ln a b); echo x > b; grep -q a a",
]);

// What a path tool prints for unknown text need not be spelt as that text is.
testVerdicts("debian", "MIGHT_FAIL", [
  '[ "$(basename "x$TAG")" = "x$TAG" ]',
  '[ "$(dirname "$TAG")" = "$TAG/.." ]',
  'case "$(basename "x$TAG")" in "x$TAG") ;; *) exit 1;; esac',
]);
testVerdicts("debian", "WILL_RUN", ['a=$(basename "x$TAG"); [ "$a" = "$a" ]']);

// What one shell does and another does not.
testVerdicts("debian", "WILL_FAIL", ["echo : > f; . f"], "sh");
testVerdicts("debian", "WILL_RUN", ["echo : > f; . ./f", "echo : > f; PATH=$PWD:$PATH; . f"], "sh");
testVerdicts("debian", "WILL_RUN", ["echo : > f; . f", 'a=(1 2); echo "${a[-1]}"']);
testVerdicts("macos", "MIGHT_FAIL", ['a=(1 2); echo "${a[-1]}"']);
testVerdicts("macos", "WILL_RUN", ['a=(1 2); echo "${a[${#a[@]}-1]}" "${a[@]: -1}"']);

test("an op that doubles known text past what is followed may fail", () => {
  assert.equal(simulated(`a = "x"\n${'a = replace a "x" "xx"\n'.repeat(40)}`).verdict, "MIGHT_FAIL");
});
