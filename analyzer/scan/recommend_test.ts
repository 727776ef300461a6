import assert from "node:assert/strict";
import { test } from "node:test";
import { command, scanSource } from "./_test_scan.ts";

const GIT = 'requires\nbin "git"\nenv "GIT_AUTHOR_NAME" optional\nend\n';
const CLOSED = "--no-shell --no-subprocess --no-network --no-write";

const CASES = [
  ["a pure file", 'print "hi"', "--untrusted"],
  ["a baseline variable", 'print "${USER}"', "--untrusted --env=USER"],
  ["a wait that may outlast --untrusted", "sleep 90", `${CLOSED} --env=`],
  ["a read outside", 'read_file "/etc/hosts"', `${CLOSED} --env=`],
  ["a variable of unknown name", 'get_env "${x}"', CLOSED],
  ["a program without a manifest", "git status", "--no-shell --no-network --no-write --allow-bin=git"],
  [
    "a program with a manifest",
    "git status",
    "--no-shell --no-network --no-write --allow-bin=git --env=GIT_AUTHOR_NAME",
    GIT,
  ],
  [
    "what a program does by itself",
    "curl https://a.example -o a",
    "--no-shell --allow-bin=curl --allow-host=a.example",
  ],
  ["a program that only writes", "tar -xf a.tar", "--no-shell --no-network --allow-bin=tar"],
  ["a connection that no proxy carries", "ssh a.example ls", "--no-shell --no-write --allow-bin=ssh"],
  ["a program whose needs are unknown", "inhouse --all", "--no-shell --allow-bin=inhouse"],
  ["the client of a local service", "docker ps", "--no-shell --allow-bin=docker"],
  ["a program that gains rights", "sudo ls", "--no-shell --allow-bin=sudo"],
  ["a wrapper's program", "env git status", "--no-shell --no-network --no-write --allow-bin=env"],
  ["a shell started directly", 'bash -c "git status"', "--no-network --no-write --no-shell-metachars --allow-bin=bash"],
  [
    "a plain script",
    'shell "git status"',
    "--no-subprocess --no-network --no-write --no-shell-metachars --allow-bin=git",
  ],
  [
    "a script's programs and redirection",
    'shell "git log | sort > a"',
    "--no-subprocess --no-network --allow-bin=git,sort",
  ],
  ["a program that the shell computes", "shell '$CC a.c'", "--no-subprocess --no-shell-metachars"],
  [
    "a value spliced into a script",
    'shell "git log ${x} | sort; date"',
    "--no-subprocess --no-network --no-write --allow-bin=date,git,sort",
  ],
  ["a redirection to a value, which may be /dev/tcp", 'shell "git log > ${x}"', "--no-subprocess --allow-bin=git"],
  ["a value that is a script", 'shell "git status && ${x}"', "--no-subprocess"],
  ["a value that a script evaluates", 'shell "eval ${x}"', "--no-subprocess"],
  ["a program of unknown name", "exec ${x}", "--no-shell-metachars"],
  ["a program at a path", 'cd "tools"\nexec ./gen', "--no-shell --allow-bin=./tools/gen"],
  ["a loader variable", "LD_PRELOAD=a.so git status", "--no-shell --no-network --no-write"],
  ["a changed PATH", 'export PATH "/opt/bin"\ngit status', "--no-shell --no-network --no-write"],
  ["a temporary file", "mktemp_file", "--no-shell --no-subprocess --no-network --env="],
  ["a cache, which must be able to store", 'cache "k"\ny = 1\nend', "--no-shell --no-subprocess --no-network --env="],
  [
    "a private address",
    'http_get "http://localhost:8080/"',
    "--no-shell --no-subprocess --no-write --allow-host=localhost --env=",
  ],
  [
    "a host below a domain",
    'http_get "https://${x}.cdn.example/"',
    "--no-shell --no-subprocess --no-write --allow-host=*.cdn.example --env=",
  ],
  ["an unknown host", 'http_get "${x}.tar.gz"', "--no-shell --no-subprocess --no-write --env="],
  ["a network op without a host", "find_free_port", "--no-shell --no-subprocess --no-write --allow-host= --env="],
  ["what only a test does", "print hi", "--untrusted", 'test "t"\ntest_allow_subprocess\ngit status\nend\n'],
];

for (const [title, body, flags, rest = ""] of CASES) {
  test(`recommended flags for ${title}`, () => {
    assert.equal(
      scanSource(rest + command("c", body, "arg x string"))
        .recommended()
        .join(" "),
      flags,
    );
  });
}
