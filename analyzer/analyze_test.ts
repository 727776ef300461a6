import assert from "node:assert/strict";
import { test } from "node:test";
import { holesOf, originsOf } from "../language/mod.ts";
import { factsOf, faults, go, load, scripts, verdict, written } from "./_test_engine.ts";
import { analyze } from "./analyze.ts";
import { CHECK } from "./presets.ts";
import { MAX_LINKS } from "./solver/limits.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const sources = (texts) =>
  [...new Set(texts.flatMap(originsOf).map(({ source }) => source))].toSorted((a, b) => a.localeCompare(b));
const hasGap = (source) => factsOf(source).some(({ kind }) => kind === "gap");

test("branches join, so a value has the alternatives of both", () => {
  const source = go(`arg a bool\n---\nif a\np = "x"\nelse\np = "y"\nend\nmkdir "out/\${p}"`);
  assert.deepEqual(written(source), ["./out/x", "./out/y"]);
});

test("a comparison refines an argument in every copy of it", () => {
  const source = go(`arg a string\n---\ncopy = "out/\${a}"\nif a == "x"\nmkdir copy\nend`);
  assert.deepEqual(written(source), ["./out/x"]);
});

test("a binding set under a condition is bound where that condition holds again", () => {
  const guarded = (test_) => go(`arg a bool\narg b bool\n---\nif a\nv = "x"\nend\nif ${test_}\nprint "\${v}"\nend`);
  assert.deepEqual(faults(guarded("a")), []);
  assert.deepEqual(faults(guarded("b")), ['print "${v}": unresolved-name?']);
  assert.deepEqual(faults(guarded("not a")), ['print "${v}": unresolved-name']);
});

test("what a branch assigned is forgotten as a guard once the condition's binding changes", () => {
  const source = go(`arg a bool\n---\nif a\nv = "x"\nend\na = true\nif a\nprint "\${v}"\nend`);
  assert.deepEqual(faults(source), ['print "${v}": unresolved-name?']);
});

test("a value that depends on the system stays tied to it", () => {
  const source = go(`if os == "darwin"\nd = "mac"\nelse\nd = "other"\nend\nif is_macos\nmkdir d\nend`);
  assert.deepEqual(written(source), ["./mac"]);
});

test("a system that no op treats specially is still reached", () => {
  assert.deepEqual(written(go(`if is_unix\nname = get_os\nif name == "openbsd"\nmkdir "a"\nend\nend`)), ["./a"]);
});

test("validation holds for the value that was tested, and not for a later one", () => {
  const alphabets = (between) =>
    scripts(go(`v = read_file "a"\nok = regex_match "^[a-z]+$" v\n${between}\nif ok\nshell "echo \${v}"\nend`))
      .flatMap(holesOf)
      .map(({ alphabet }) => alphabet);
  assert.deepEqual(alphabets(`print "x"`), ["name"]);
  assert.deepEqual(alphabets(`v = read_file "b"`), ["any"]);
});

test("two results of one command are validated apart", () => {
  const source = go(
    `a = fetch\nb = fetch\nif a == "x"\nshell "echo \${b}"\nend`,
    `command fetch\nprivate\ndo\nt = read_file "f"\nreturn t\nend\nend`,
  );
  assert.deepEqual(sources(scripts(source)), ["file"]);
});

test("a loop carries a value from one round to the next", () => {
  const source = go(
    `names = git ls-files\na = "x"\nb = "x"\nfor_each names n\nshell "echo \${b}"\nb = a\na = read_file n\nend`,
  );
  assert.deepEqual(sources(scripts(source)), ["file"]);
});

test("text that grows in a loop settles on its common start", () => {
  const source = go(`names = git ls-files\np = "out/a"\nfor_each names n\np = "\${p}a"\nend\nmkdir p`);
  assert.ok(written(source).some((path) => /^\.\/out\/a+\*a*$/.test(path)));
  assert.ok(!hasGap(source));
});

test("a callee's result is not reused for a caller whose bindings differ", () => {
  const source = go(`d = "a"\nmake_it\nd = "b"\nmake_it`, `command make_it\nprivate\ndo\nmkdir "\${d}"\nend\nend`);
  assert.deepEqual(written(source), ["./a", "./b"]);
});

test("a callee that assigns on one branch keeps each caller's earlier value", () => {
  const maybe = `command maybe\nprivate\ndo\nif exists "f"\nd = "new"\nend\nend\nend`;
  assert.deepEqual(written(go(`d = "a"\nmaybe\nd = "b"\nmaybe\nmkdir d`, maybe)), ["./b", "./new"]);
});

test("a scan does not trust that a removed file stays away", () => {
  assert.deepEqual(written(go(`rm "f"\nmake\nif exists "f"\nmkdir "a"\nend`)), ["./a"]);
});

test("recursion is followed exactly where its values are known", () => {
  const sum = `command sum\narg n int\ndo\nif n == 0\nreturn 0\nend\nm = sub n 1\nr = sum "-n=\${m}"\nr = add r n\nreturn r\nend\nend`;
  assert.equal(verdict(go(`t = sum -n=4\nassert t == 10`, sum)), "runs");
  assert.equal(verdict(go(`t = sum -n=4\nassert t == 11`, sum)), "fails assert_failed");
  assert.ok(!hasGap(go(`sum -n=4`, sum)));
});

test("endless recursion fails, and what a recursion assigns reaches its caller", () => {
  assert.equal(verdict(go(`again`, `command again\ndo\ngo\nend\nend`)), "fails unclassified");
  const source = go(`v = "x"\nif exists "f"\ngo\nshell "echo \${v}"\nend\nv = read_file "f"`);
  assert.deepEqual(sources(scripts(source)), ["file"]);
});

test("commands that each call the next twice are evaluated once each", () => {
  const chain = lines(60, (i) => `command c${i}\ndo\nc${i + 1}\nc${i + 1}\nend\nend`);
  const { activations } = analyze(load(`${chain}\ncommand c60\ndo\nmkdir "a"\nend\nend`), CHECK);
  assert.ok(activations.length <= 122);
});

test("calls that never repeat an input are generalised, and lose no effect", () => {
  const chain = lines(40, (i) => `command c${i}\nprivate\ndo\nn = add n 1\nc${i + 1}\nc${i + 1}\nend\nend`);
  const source = go(`n = 0\nc0`, `${chain}\ncommand c40\nprivate\ndo\nmkdir "a"\nend\nend`);
  assert.deepEqual(written(source), ["./a"]);
  assert.ok(!hasGap(source));
});

test("loops nested past the budget end in a gap, never in silence", () => {
  const loops = lines(40, (i) => `v${i} = ""\nfor_each names n${i}\nv${i} = "\${v${i}}a"`);
  const source = go(`names = git ls-files\n${loops}\n${lines(40, (i) => `end\nv${39 - i} = ""`)}`);
  assert.ok(hasGap(source));
  assert.match(verdict(source), /^may fail/);
});

test("a line that reads many values with two alternatives each has no gap", () => {
  const choices = lines(16, (i) => `v${i} = "a"\nif exists "f${i}"\nv${i} = "b"\nend`);
  const source = go(`${choices}\nmkdir "out/${lines(16, (i) => `\${v${i}}`).replaceAll("\n", "")}"`);
  assert.ok(!hasGap(source));
  assert.ok(written(source).some((path) => /^\.\/out\/b+\*$/.test(path)));
});

test("text that doubles forty times does not fill memory", () => {
  assert.equal(written(go(`v = "ab"\n${lines(40, () => `v = "\${v}\${v}"`)}\nmkdir v`)).length, 1);
});

test("a simulation does not promise that text which doubles forty times can be held", () => {
  assert.equal(verdict(go(`v = "ab"\n${lines(40, () => `v = "\${v}\${v}"`)}`)), "may fail bad_value");
  assert.equal(verdict(go(`v = "ab"\n${lines(10, () => `v = "\${v}\${v}"`)}`)), "runs");
});

test("retry sees what an earlier attempt left", () => {
  const body = (attempts) => go(`rm "f"\nretry ${attempts}\nif not exists "f"\ntouch "f"\nfail "first"\nend\nend`);
  assert.equal(verdict(body(2)), "runs");
  assert.equal(verdict(body(1)), "fails user_fail");
});

test("a timeout passes the rescue inside it and meets the one outside", () => {
  assert.equal(verdict(go(`timeout 1\ntry\nsleep 2\nrescue\nprint "x"\nend\nend`)), "fails timeout_exceeded");
  assert.equal(verdict(go(`try\ntimeout 1\nsleep 2\nend\nrescue\nprint "x"\nend`)), "runs");
  assert.equal(verdict(go(`timeout 3\nparallel\nsleep 2\nsleep 2\nend\nend`)), "runs");
  assert.equal(verdict(go(`timeout 3\nsleep 2\nsleep 2\nend`)), "fails timeout_exceeded");
});

test("a simulation follows the links and copies that the run makes", () => {
  const host = { cwd: "/w", writeRoots: ["/w"] };
  assert.equal(verdict(go(`symlink "/etc" "l"\nwrite_file "l/x" "1"`), host), "fails write_not_permitted");
  assert.equal(verdict(go(`write_file "a/x" "1"\ncopy_dir "a" "b"\nv = read_file "b/x"\nassert v == 1`), host), "runs");
});

test("removing an unknown path makes a known file uncertain", () => {
  assert.equal(
    verdict(go(`arg p string\n---\nwrite_file "a" "1"\nrm "x/\${p}"\nread_file "a"`)),
    "may fail bad_value file_not_found file_path_disallowed",
  );
});

test("a cached block may be skipped", () => {
  assert.equal(verdict(go(`rm "a"\ncache "k"\ntouch "a"\nend\nread_file "a"`)), "may fail file_not_found");
});

test("a before hook that fails stops its op", () => {
  const hooks = `hooks\nbefore write veto\nend\ncommand veto\nprivate\ndo\nif hook.target == "b"\nfail "no"\nend\nend\nend`;
  assert.equal(verdict(go(`mkdir "a"`, hooks)), "runs");
  assert.equal(verdict(go(`mkdir "b"`, hooks)), "fails user_fail");
});

test("a command that returns whether its argument is valid validates it for the caller", () => {
  const valid = `command valid\nprivate\narg v string\ndo\nif regex_match "^[a-z]+$" v\nreturn true\nend\nreturn false\nend\nend`;
  const source = go(`arg a string\n---\nvalid -v=\${a}\nif valid -v=\${a}\nshell "echo \${a}"\nend`, valid);
  assert.deepEqual(
    scripts(source)
      .flatMap(holesOf)
      .map(({ alphabet }) => alphabet),
    ["name"],
  );
});

test("no branch passes for dead because of where or how the file is being audited", () => {
  const conditions = [`script_dir != cwd`, `not "\${USERPROFILE}"`, `file != "commands.perch"`, `n == 0`];
  for (const condition of conditions) {
    const head = `arg n type int optional choices 1 2 end\n---\nfile = path_base script_path`;
    assert.deepEqual(written(go(`${head}\nif ${condition}\nmkdir "a"\nend`)), ["./a"], condition);
  }
  assert.deepEqual(written(go(`try\nx = 1\nrescue\nmkdir "a"\nend`)), ["./a"]);
});

test("a scan sees where an argument's default leads", () => {
  assert.deepEqual(written(go(`arg p type string default "\${HOME}/.bashrc" end\n---\ntouch p`)), ["*", "~/.bashrc"]);
});

test("calls that nest deeper than the stack are still followed exactly", () => {
  const chain = lines(990, (i) => `command c${i}\nprivate\ndo\ntry\nc${i + 1}\nfinally\nprint "x"\nend\nend\nend`);
  const source = go(`d = "a"\nc0`, `${chain}\ncommand c990\nprivate\ndo\nmkdir d\nend\nend`);
  assert.deepEqual(written(source), ["./a"]);
  assert.ok(!hasGap(source));
  assert.equal(verdict(source), "runs");
});

test("a path through more links than the analysis follows is a gap, and a circle of links is none", () => {
  const chain = (length) => go(`${lines(length, (i) => `symlink "l${i + 1}" "l${i}"`)}\nwrite_file "l0" "x"`);
  assert.ok(written(chain(MAX_LINKS - 1)).includes(`./l${MAX_LINKS - 1}`));
  assert.ok(hasGap(chain(MAX_LINKS + 1)));
  assert.ok(!hasGap(go(`symlink "a" "b"\nsymlink "b" "a"\nwrite_file "a" "x"`)));
});

test("a handler sees the state of every statement of a long block", () => {
  const steps = lines(20, (at) => `step = "s${at}"\nread_file "in${at}"`);
  const paths = written(go(`try\n${steps}\nrescue\nmkdir "out/\${step}"\nend`));
  assert.deepEqual(paths.toSorted(), Array.from({ length: 20 }, (_, at) => `./out/s${at}`).toSorted());
});

test("a trap sees the state of every command that may end the script", () => {
  const steps = lines(11, (at) => `step=s${at}; make`);
  const paths = written(go(`shell 'set -e; step=none; trap "touch \\$step" EXIT\n${steps}'`));
  for (let at = 0; at < 11; at += 1) assert.ok(paths.includes(`./s${at}`), paths.join());
});

test("a value that only a deep recursive call of a shell function has is still seen", () => {
  const script = `down() { case $1 in a) up b ;; b) up c ;; c) up d ;; *) touch deepest ;; esac; }\nup() { down "$1"; }\ndown a`;
  assert.deepEqual(written(go(`shell '${script}'`)), ["./deepest"]);
});

test("a function that runs unseen code affects a variable that only its second caller has set", () => {
  const script = `load() { eval "$(tool env)"; }\nload\nmode=quiet\nload\nif [ "$mode" != quiet ]; then touch changed; fi`;
  assert.ok(written(go(`shell '${script}'`)).includes("./changed"));
});
