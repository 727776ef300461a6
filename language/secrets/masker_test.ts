import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import fc from "fast-check";
import { shellQuote } from "../value.ts";
import { createMasker, isSecretName } from "./mod.ts";
import { PrefixTree } from "./prefix_tree.ts";

test("isSecretName() tells a secret from a name that is only about one", () => {
  const secret =
    "NPM_TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD apiKey db-pass MYSQL_PWD SLACK_WEBHOOK_URL X-Amz-Signature sig";
  const plain =
    "TOKEN_FILE SSH_AUTH_SOCK CACHE_KEY BYPASS KEYBOARD PWD OLDPWD OLD_PWD SIGNATURE_FILE WEBHOOK_PORT SIGTERM";
  assert.deepEqual(`${secret} ${plain}`.split(" ").filter(isSecretName), secret.split(" "));
});

test("mask() hides a secret that is quoted, encoded or cut short", () => {
  const { mask } = createMasker({ API_TOKEN: 'a "b"/0123456789abcdefghij', REGION: "north", DB_PASSWORD: "x" });
  assert.equal(mask('a "b"/0123456789abcdefghij in north x'), "*** in north x");
  assert.equal(mask('"a \\"b\\"/0123456789abcdefghij"'), '"***"');
  assert.equal(mask("?t=a%20%22b%22%2F0123456789abcdefghij"), "?t=***");
  assert.equal(mask('a "b"/0123456789abc…'), "***…");
});

test("mask() hides the password of a URL", () => {
  assert.equal(createMasker().mask("https://ada:p@ss@a.example:8/x@y"), "https://***@a.example:8/x@y");
  assert.equal(createMasker().mask("ssh://git@a.example pg://ada:pw@db"), "ssh://git@a.example pg://ada:***@db");
  assert.equal(createMasker().mask("https://a.example:8/x@y"), "https://a.example:8/x@y");
});

test("maskWords() learns from flags and settings", () => {
  const words = ["--token", "first", "-password=second", "API_KEY=third", "auth", "login", "-name=fourth"];
  assert.deepEqual(createMasker().maskWords(words), [
    "--token",
    "***",
    "-password=***",
    "API_KEY=***",
    "auth",
    "login",
    "-name=fourth",
  ]);
});

test("mask() follows a secret through two quotings, and through base64 at any offset", () => {
  const secret = `otter' "lan\\tern"$5521`;
  const { mask } = createMasker({ DB_PASSWORD: secret });
  const quotings = [shellQuote, JSON.stringify, encodeURIComponent];
  for (const outer of quotings)
    for (const inner of quotings) assert.doesNotMatch(mask(outer(inner(secret))), /otter|5521/, outer(inner(secret)));
  for (const user of ["a:", "ab:", "abc:"])
    assert.match(mask(Buffer.from(`${user}${secret}!`).toString("base64")), /^.{2,6}\*\*\*.{1,5}$/);
  assert.equal(mask(Buffer.from(secret).toString("hex")), "***");
});

test("mask() hides the value after a secret-named key, and nothing else", () => {
  const cases = [
    '{"user":"bob","password":"<a \\"b\\" c>","port":5432}',
    '{\n  "apiKey": "<hush1>",\n  "tokens": [<"hush2", "hush3">],\n  "pass": <12345>\n}',
    '"{\\"token\\":\\"<hush1>\\",\\"user\\":\\"bob\\"}"',
    "USER=bob\r\nDB_PASSWORD=<it's&a;b>\r\nexport API_TOKEN='<a b c d>'\nREGION=eu",
    "[default]\naws_secret_access_key = <hush/1+2>\nregion = eu",
    "Server=db;Uid=bob;Pwd=<hush1>;Port=1",
    "GET https://a.example/x?page=2&access_token=<hush1>&sig=<hush2>&key=<hush3>: 401",
    'curl -H "Authorization: Bearer <hush1>" -H "X-Api-Key: <hush2>" --token=<hush3> https://a.example',
    "Cookie: <id=1234; theme=dark>\nAccept: text/html",
    "db:\n  user: bob\n  password: <hush1>\n",
    "POST https://hooks.slack.com/services/<T0/B0/hush1> failed",
    'TOKEN=$(vault read x) PASSWORD="$OTHER" auth=true cache_key=linux-1 key=value PWD=/srv/app',
    'login: bad token: expired, and "secrets": no such file',
    "API_TOKEN: unbound variable",
  ];
  for (const text of cases)
    assert.equal(createMasker().mask(text.replaceAll(/[<>]/g, "")), text.replaceAll(/<[^>]*>/g, "***"));
});

test("mask() knows a labelled value when it meets it again", () => {
  const { mask } = createMasker();
  mask('{"password":"hunter2"}');
  assert.equal(mask("login hunter2"), "login ***");
});

test("find() leaves code that only names a secret", () => {
  assert.deepEqual(createMasker().find('token = get_env "X"\nshell "A_TOKEN=${token} go"', "code"), []);
});

test("PrefixTree finds the longest word, as a search through all of them does", () => {
  const word = fc.stringMatching(/^[abc]{1,6}$/);
  fc.assert(
    fc.property(fc.array(word), word, (words, text) => {
      const tree = new PrefixTree();
      for (const each of words) tree.add(each);
      const lengths = words.filter((each) => text.startsWith(each)).map(({ length }) => length);
      assert.equal(tree.match(`-${text}`, 1, Infinity), Math.max(0, ...lengths));
    }),
    { seed: 1, numRuns: 500 },
  );
});
