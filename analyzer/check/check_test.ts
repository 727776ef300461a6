import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource, positionOf } from "../../language/mod.ts";
import { check, CHECK_RULES } from "./mod.ts";

/** The diagnostics must be exactly those that the source marks with `#! SEVERITY CODE`. It need not be indented. */
function checks(title, source) {
  test(title, () => {
    const marked = source
      .split("\n")
      .flatMap((line, index) => [...line.matchAll(/#! (\w+ [\w-]+)/g)].map(([, mark]) => `${index + 1} ${mark}`));
    const found = check(loadSource(source.replaceAll(/ *#!.*/g, ""))).filter(({ code }) => code !== "indentation");
    const shown = found.map(({ span, severity, code }) => `${positionOf(span).line} ${severity} ${code}`);
    assert.deepEqual(shown, marked, `${shown.join("; ")} | ${found.map(({ message }) => message).join("; ")}`);
  });
}

/** A command whose body is the given lines. `%{` stands for a placeholder's opening. */
const command = (name, body, ...modifiers) =>
  `command ${name}\n${modifiers.map((line) => `${line}\n`).join("")}do\n${body}\nend\nend\n`.replaceAll("%{", "${");
const requires = (...entries) =>
  `requires\n${entries.map((entry) => `${entry}\n`).join("")}end\n`.replaceAll("%{", "${");

for (const { code, severity, example } of CHECK_RULES.filter((rule) => rule.example)) {
  test(`the example of ${code} breaks that rule and no other`, () => {
    const found = check(loadSource(example));
    assert.deepEqual(
      found.map((diagnostic) => `${diagnostic.severity} ${diagnostic.code}`),
      [`${severity} ${code}`],
    );
    assert.ok(found[0].help);
  });
}

checks(
  "every faulty line of a command is reported, not only the first",
  requires() +
    command(
      "a",
      `
cp "one" #! error arity
print "%{nobody}" #! error unresolved-name
chmod "x" "+x" #! error bad-literal
docker ps #! error bin_not_declared
_n = add "x" 1 #! error type
mkdir "out" #! error write_not_declared`,
    ),
);

checks(
  "a fault in a line that cannot be reached is still a fault",
  command(
    "a",
    `
exit 1
mkdir -p out #! error arity #! warning unreachable
_x = regex_match "(" "a" #! error bad-literal`,
  ),
);

checks(
  "a refusal in only some rounds of a loop is a warning",
  requires('write "./out"') +
    command(
      "a",
      `
places = split "out/a,elsewhere/b" ","
for_each places place
touch "%{place}" #! warning write_not_declared
end`,
    ),
);

checks(
  "a refusal on one branch's value is a warning",
  requires('write "./out"') +
    command(
      "a",
      `
path = "out/a"
if draft
path = "drafts/a"
end
touch path #! warning write_not_declared`,
      "arg draft bool",
    ),
);

checks(
  "a line that fails by design may still have found its name",
  command(
    "a",
    `
if loud
why = "noise"
end
fail "stopped: %{why}" #! warning maybe-unbound`,
    "arg loud bool",
  ),
);

checks(
  "a name that only some callers bind is a doubt",
  command("banner", 'print "%{title}" #! warning maybe-unbound') + command("a", 'title = "x"\nbanner'),
);

checks("a template for importers may use their names", 'template banner\ndo\nprint "${title}"\nend\nend\n');

checks(
  "a private command that nothing calls is still checked",
  command("spare", 'print "%{nobody}" #! error unresolved-name', "private"),
);

checks(
  "the error of a rescue is not bound outside it, nor a loop's variable after it",
  command(
    "a",
    `
for_each "a" item
print item
end
print "%{item}" #! error unresolved-name`,
  ) + command("b", 'print "%{err.kind}" #! error unresolved-name'),
);

checks(
  "a name that is assigned late in a try may be missing in its rescue",
  command(
    "a",
    `
try
body = http_get "https://a.example/"
rescue
print "%{body}" #! error unresolved-name
end`,
  ) +
    command(
      "b",
      `
try
first = http_get "https://a.example/"
http_get "https://a.example/2"
rescue
print "%{first}" #! warning maybe-unbound
end`,
    ),
);

checks(
  "hooks, modifiers and defaults are checked",
  "hooks\nbefore exec audit\nend\n" +
    command("audit", 'print "%{hook.op} %{hook.target}"', "private") +
    command("a", "git status", 'env MODE "%{mode}" #! error unresolved-name'),
);

checks(
  "a lower-case variable that the file declares or sets is no unbound name",
  requires('env "http_proxy"') + command("a", 'print "%{http_proxy} %{stage}"', 'env stage "dev"'),
);

checks(
  "programs that wrap or resemble a name are no typos",
  command("docker_sync", "docker-sync start") +
    command(
      "b",
      `
formatted = "x"
copy = formatted
print copy
./mkdri
sha256sum x
prnit "x" #! error unknown-op`,
    ),
);

checks(
  "a condition that names nothing is an unknown op",
  command("a", 'if exsits "x" #! error unknown-op\nprint "y"\nend'),
);

checks(
  "a chain and a pipe are checked member by member",
  requires('bin "git"') +
    command(
      "a",
      `
git fetch && make #! error bin_not_declared
pipe
git log
sort #! error bin_not_declared
end`,
    ),
);

checks(
  "a root may name an argument, and roots start in the command's dir",
  requires('write "%{out}"', 'read "./conf"') +
    command("a", 'text = read_file "conf/a"\nwrite_file "%{out}/a" text', "arg out string", 'dir "site"'),
);

checks(
  "cd does not move a root",
  requires('write "./out"') +
    command("a", 'cd "sub"\ntouch "out/a" #! error write_not_declared') +
    command("b", 'touch "out/a"'),
);

checks(
  "choices are followed, and a bad one in a call is a fault",
  requires('host "dev.example"') +
    command(
      "ping",
      'http_get "https://%{stage}.example/" #! warning host_not_declared',
      "arg stage\ntype string\nchoices dev prod\nend",
    ) +
    command("a", "ping -stage=qa #! error bad-call"),
);

checks(
  "a test that expects a failure is no error",
  'test "refuses"\ntest_xfail "by design"\n_x = div 1 0 #! warning type\nend\n',
);

checks(
  "dead code is reported once, and a switch at the top is no dead code",
  "DEBUG = false\n" +
    command("die", 'fail "no"', "private") +
    command(
      "a",
      `
if DEBUG
print "debug"
end
if os == "linux"
if os == "darwin"
print "never" #! warning unreachable
end
end
die
print "one" #! warning unreachable
print "two"`,
    ) +
    command(
      "b",
      `
if is_linux
return "a"
else
return "b"
end
print "after" #! warning unreachable`,
    ),
);

checks(
  "bindings that programs, manifests or callees use are not unused",
  'TOOL_HOME = "/opt"\nout = "./out"\nspare = 1 #! warning unused-binding\n' +
    requires("write out", 'bin "make"', 'env "CC"') +
    command("show", "print label", "private") +
    command("a", 'label = "x"\nshow\n_log = make\nmkdir "out"'),
);

checks(
  "restating a built-in variable hides nothing",
  command(
    "a",
    `
cwd = cwd
os = get_os
arch = "arm64" #! warning shadowed-name
print "%{cwd} %{os} %{arch}"`,
  ),
);

checks(
  "an error kind is checked in a condition too",
  command(
    "a",
    `
try
read_file "x"
rescue problem
if problem.kind == "file_missing" #! warning unknown-error-kind
print "?"
end
end`,
  ),
);

checks(
  "an ignore is stale unless it silences something or names a scan rule",
  command(
    "a",
    `
print "a" # perch-ignore arity #! warning unused-ignore
print "b" # perch-ignore aritty #! warning unused-ignore
sudo true # perch-ignore privilege-escalation
spare = 1 # perch-ignore unused-binding`,
  ),
);

checks("a malformed hash can match no file", command("a", 'assert verify_sha256 "x" "abc123" #! warning bad-literal'));

test("check() shows the calls that lead to a fault", () => {
  const source =
    requires() +
    command("c", 'mkdir "%{to}"', "private", "arg to string") +
    command("b", "c -to=out", "private") +
    command("a", "b");
  const { severity, notes } = check(loadSource(source)).find(({ code }) => code === "write_not_declared");
  assert.deepEqual(
    [severity, ...notes.map(({ text }) => text)],
    ["error", "called here, in `b`", "called here, in `a`"],
  );
});

test("check() cannot be told to ignore what stops the load", () => {
  assert.deepEqual(
    check(loadSource('import "gone.perch" # perch-ignore import\n')).map(({ code }) => code),
    ["import"],
  );
});

checks(
  "declaring one package manager is enough",
  requires('bin "dpkg"') + command("a", 'if pkg_installed jq\nprint "there"\nend'),
);

checks(
  "a guard against what cannot happen is no dead code",
  command(
    "a",
    'match stage\ncase dev\nprint 1\nelse\nfail "unknown stage"\nend',
    "arg stage\ntype string\nchoices dev\nend",
  ),
);

checks(
  "lacking every package manager is one fault",
  requires() + command("a", "pkg_install jq #! error bin_not_declared"),
);

checks(
  "known text that a pure op cannot read is a fault",
  command(
    "a",
    `
_a = json_parse "{oops" #! error bad-literal
_b = format "%s %s" "one" #! error bad-literal
_c = json_get '{"a": 1}' "b"`,
  ),
);

checks(
  "a template's words are counted",
  "template pair\narg left string\ndo\nprint left\nend\nend\n" +
    command("a", "pair 1 2 #! error arity\npair #! error bad-call\npair 1"),
);

checks(
  "a top-level binding is checked though only programs get it",
  'OUT = "${biuld}/x" #! error unresolved-name\nOK = "${os}-${REGION}"\n' + command("a", "make"),
);

test("check() says so when a line fails only in a direct run", () => {
  const source = requires('write "d1"') + command("helper", 'touch "a.txt"', 'dir "d1"') + command("main", "helper");
  assert.match(
    check(loadSource(source)).find(({ severity }) => severity === "error").message,
    /when `helper` is run directly/,
  );
});

checks(
  "a name that nothing binds is unresolved in a try too",
  command("a", 'try\nprint "%{nope}" #! error unresolved-name\nfinally\nprint "done"\nend'),
);

checks(
  "a name that goes on where an op's ends is a near miss",
  command("a", "assert_equal 1 1 #! error unknown-op\npg_dump app"),
);

checks(
  "an entry for what a well-known program is told to do is in use",
  requires("bin curl", "host a.example", "write out", "host b.example #! warning unused-requirement") +
    command("a", "curl https://a.example -o out/page"),
);

test("a script with CRLF line ends and a BOM gets the diagnostics of a clean one", () => {
  const script = "#!/bin/sh\nrm -f notes\ncat notes\n";
  const codesOf = (text) =>
    check(loadSource("command a\n    sh job.sh\nend\n"), { readScript: () => text }).map(({ code }) => code);
  assert.deepEqual(codesOf(script), ["path-state"]);
  assert.deepEqual(codesOf(`\uFEFF${script.replaceAll("\n", "\r\n")}`), ["path-state"]);
});
