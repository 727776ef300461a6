import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { PERCH, project } from "../support/mod.ts";

const LIBRARY = `ZONE = "north"
command publish
    description "Send it \`\`\` out"
    arg target type string default "trial" end
    do
        print "\${target} \${ZONE}"
    end
end
`;
const p = project({ "lib.perch": LIBRARY, "broken.perch": "end\n" });
const uriOf = (name) => pathToFileURL(join(p.dir, name)).href;

const child = spawn(process.execPath, [PERCH, "--lsp", "--stdio"], {
  cwd: p.dir,
  env: p.env,
  stdio: ["pipe", "pipe", "inherit"],
});
const connection = createProtocolConnection(child.stdout, child.stdin);
const waiting = new Map();
connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => waiting.get(uri)?.(diagnostics));
connection.listen();
after(() => child.kill());
const early = await connection
  .sendRequest("textDocument/hover", { textDocument: { uri: uriOf("a") } })
  .catch((error) => error);
const { capabilities } = await connection.sendRequest("initialize", {
  processId: null,
  rootUri: null,
  capabilities: {},
});
await connection.sendNotification("initialized", {});

const nextDiagnostics = (uri) => new Promise((resolve) => waiting.set(uri, resolve));
const brief = (diagnostics) =>
  diagnostics.filter(({ severity }) => severity <= 2).map(({ range, code }) => `${range.start.line + 1} ${code}`);
const inCommand = (body) => `command go\n    do\n${body.replace(/^/gm, "        ")}\n    end\nend\n`;

let opened = 0;

/** Opens a document that is not on disk. `‸` marks the cursor. */
async function open(marked, name = `draft ${opened++} é.perch`) {
  const [uri, text] = [uriOf(name), marked.replace("‸", "")];
  const document = TextDocument.create(uri, "perch", 1, text);
  const position = document.positionAt(Math.max(marked.indexOf("‸"), 0));
  const published = nextDiagnostics(uri);
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "perch", version: 1, text },
  });
  const ask = (method, more = {}) =>
    connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position, ...more });
  return { uri, document, position, published, ask };
}

const hover = async (marked) => (await (await open(marked)).ask("hover"))?.contents.value;
const labels = async (marked) => (await (await open(marked)).ask("completion")).map(({ label }) => label);

test("a shell script gets its findings, and is never formatted as perch code", async () => {
  const { published, ask } = await open("echo  start\nsudo id\n", "setup.sh");
  assert.deepEqual(brief(await published), ["2 privilege-escalation"]);
  assert.equal(await ask("formatting", { options: { tabSize: 4, insertSpaces: true } }), null);
});

test("a line that the check could not follow is shown as a gap", async () => {
  const { published } = await open("#!/bin/bash\ncoproc cat\n", "worker.sh");
  assert.ok(brief(await published).includes("2 gap"));
});

test("a finding in a script that the document runs stands on the line that runs it", async () => {
  p.write("job.sh", "echo start\nsudo id\n");
  const [finding] = (await (await open(inCommand("sh ./job.sh"))).published).filter(({ severity }) => severity === 2);
  assert.deepEqual(brief([finding]), ["3 privilege-escalation"]);
  assert.equal(finding.relatedInformation.at(-1).location.uri, uriOf("job.sh"));
});

test("diagnostics follow the typing, from a broken file to a clean one", async () => {
  const { uri, published } = await open(inCommand('x =\nprint "${nobody}"\nif'));
  assert.deepEqual(brief(await published), ["3 syntax", "5 syntax"]);
  const edit = async (version, line, text) => {
    const next = nextDiagnostics(uri);
    const range = { start: { line, character: 8 }, end: { line, character: 80 } };
    await connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version },
      contentChanges: [{ range, text }],
    });
    return brief(await next);
  };
  assert.deepEqual(await edit(2, 4, "print"), ["3 syntax"]);
  assert.deepEqual(await edit(3, 2, "print"), ["4 unresolved-name"]);
  assert.deepEqual(await edit(4, 2, "nobody = 1"), []);
});

test("the rules go on in the intact commands of a broken file", async () => {
  const broken = inCommand('x =\nprint "${x}"').replace("go", "other");
  const { published } = await open(inCommand('sudo make\ncp "one"') + broken);
  assert.deepEqual(brief(await published).sort(), ["3 privilege-escalation", "4 arity", "9 syntax"]);
});

test("a scan finding comes with its trace", async () => {
  const { published } = await open(inCommand("curl -o i.sh https://example.com/i.sh\nbash i.sh"));
  const finding = (await published).find(({ code }) => code === "remote-code");
  assert.deepEqual([finding.source, finding.range.start.line], ["perch scan", 3]);
  assert.equal(finding.relatedInformation[0].location.range.start.line, 2);
});

test("a fault in an import stands on the import line, and goes when the open import is mended", async () => {
  const { uri, published } = await open("\nimport broken.perch\n");
  const [fault] = await published;
  assert.deepEqual([fault.range.start.line, fault.relatedInformation[0].location.uri], [1, uriOf("broken.perch")]);
  const next = nextDiagnostics(uri);
  await open("X = 1\n", "broken.perch");
  assert.deepEqual(
    (await next).filter(({ severity }) => severity === 1),
    [],
  );
});

test("completion offers what fits the place", async () => {
  const rows = [
    ["‸", ["command", "requires"], ["print"]],
    ["command go\n    ‸\nend", ["arg", "do", "print"], ["command"]],
    ["command go\n    ‸\n    do\n    end\nend", ["arg"], ["print"]],
    ["command go\n    print 1\n    ‸\nend", ["print"], ["arg"]],
    ["command a:b = print 1\ncommand go = a:‸", ["a:b", "print"], ["command"]],
    ["command go = print 1\ndefault ‸", ["go"], ["print"]],
    ['TAG = "1"\ncommand go\n    echo app:$‸\nend', ["TAG"], ["print"]],
    ["requires\n    bin wc\nend\ncommand go = print 1 | ‸", ["wc"], ["print"]],
    ["command go\n    arg n\n        type ‸", ["int"], ["do"]],
    ["requires\n    ‸\nend", ["bin", "host"], ["print"]],
    [
      `import lib.perch\nrequires\n    bin git\nend\n${inCommand("wr‸")}`,
      ["write_file", "publish", "git", "for_each"],
      ["command"],
    ],
    [`import lib.perch\n${inCommand("publish -‸")}`, ["-target="], ["print"]],
    [`import lib.perch\n${inCommand('mine = 1\nprint "${‸')}`, ["mine", "ZONE", "script_dir"], ["target", "print"]],
    [inCommand("try\nrescue e\n    match ‸\n    end\nend"), ["os"], ["print"]],
    [inCommand("try\nrescue e\n    print e.‸\nend"), ["e.kind"], []],
    [inCommand("match err.kind\n    case ‸\nend"), ["http_4xx"], ["print"]],
    [inCommand("# pr‸"), [], ["print"]],
  ];
  for (const [marked, present, absent] of rows) {
    const offered = await labels(marked);
    assert.deepEqual(
      [...present, ...absent].filter((label) => offered.includes(label)),
      present,
      marked,
    );
  }
});

test("hover shows an op's signature and effects, a command's arguments, and a keyword's form", async () => {
  assert.match(await hover(inCommand("down‸load a b")), /download URL TO[^]*Effects: .*`connect`[^]*--no-network/);
  assert.match(
    await hover(`import lib.perch\n${inCommand("pub‸lish")}`),
    /^````perch\ncommand publish .*\n +arg target string default "trial"\n````$/,
  );
  assert.match(await hover(inCommand("re‸try\nend")), /retry \[max=N\]/);
  assert.equal(await hover(inCommand('print "wo‸rd"')), undefined);
});

test("hover shows the values that a binding can have at that place", async () => {
  const source = (use) => inCommand(`dir = "a"\nif is_linux\n    dir = "out/\${HOME}"\nend\n${use}\ndir = "later"`);
  const values = await hover(source('print "${d‸ir}"'));
  assert.match(values, /^"a"$/m);
  assert.match(values, /^"out\/\*"/m);
  assert.doesNotMatch(values, /later/);
  assert.match(await hover(inCommand('na‸me = upper "a"')), /^"A"$/m);
  assert.match(await hover('A = "x"\nB‸ = "${A}y"\n'), /^"xy"$/m);
});

test("definitions and references cross imports, in a CRLF file too", async () => {
  const places = async (method, marked) => {
    const { ask } = await open(`import lib.perch\n${marked}`.replaceAll("\n", "\r\n"));
    const found = await ask(method, { context: { includeDeclaration: true } });
    return found
      .map(
        ({ uri, range: { start } }) =>
          `${uri === uriOf("lib.perch") ? "lib" : "own"} ${start.line + 1}:${start.character + 1}`,
      )
      .sort();
  };
  assert.deepEqual(await places("definition", inCommand("pub‸lish")), ["lib 2:9"]);
  assert.deepEqual(await places("definition", inCommand('print "😀 ${ZO‸NE}"')), ["lib 1:1"]);
  assert.deepEqual(await places("definition", inCommand("x = 1\nprint ‸x")), ["own 4:9"]);
  assert.deepEqual(await places("definition", `requires\n    bin git\nend\n${inCommand("g‸it")}`), ["own 3:5"]);
  assert.deepEqual(await places("definition", "import lib‸.perch"), ["lib 1:1"]);
  assert.deepEqual(await places("references", inCommand("print ZO‸NE")), ["lib 1:1", "lib 6:26", "own 4:15"]);
});

test("symbols list the file's own declarations, also past a missing end", async () => {
  const symbols = await (
    await open(
      `import lib.perch\nA = 1\ncommand first\n    arg n int\n    do\n        if A\n    end\nend\ntest ""\nend`,
    )
  ).ask("documentSymbol");
  assert.deepEqual(
    symbols.map(({ name, children = [] }) => [name, ...children.map((child) => child.name)]),
    [["A"], ["first", "n"], ["test"]],
  );
});

async function paintOf(source) {
  const { ask, document } = await open(source);
  const { data } = await ask("semanticTokens/full");
  const tokens = [];
  for (let at = 0, line = 0, character = 0; at < data.length; at += 5) {
    character = (data[at] === 0 ? character : 0) + data[at + 1];
    line += data[at];
    const text = document.getText({ start: { line, character }, end: { line, character: character + data[at + 2] } });
    tokens.push(`${text.trim()}:${capabilities.semanticTokensProvider.legend.tokenTypes[data[at + 3]]}`);
  }
  return tokens.join(" ");
}

test("semantic tokens tell ops, programs and bindings apart, and never span lines", async () => {
  const source = inCommand('if n > 1 # why\n    end = upper "a${os}\nb"\n    git status\nend');
  const expected =
    'command:keyword go:function do:keyword if:keyword >:operator 1:number # why:comment end:variable =:operator upper:function "a:string ${os}:variable b":string git:method end:keyword end:keyword end:keyword';
  assert.equal(await paintOf(source), expected);
});

test("semantic tokens show a one-line command's statement, with its pipe and redirections", async () => {
  assert.equal(
    await paintOf('command a:b = exec ls $DIR 2>&1 | wc ">" >out'),
    'command:keyword a:b:function =:operator exec:keyword ls:method $DIR:variable 2>&1:operator |:operator wc:method ">":string >:operator',
  );
});

test("formatting gives the layout of --fmt, and leaves a broken file alone", async () => {
  const options = { options: { tabSize: 8, insertSpaces: false } };
  const { ask, document } = await open("command go\r\ndo\r\nx=1\r\nend\r\nend");
  assert.equal(
    TextDocument.applyEdits(document, await ask("formatting", options)),
    inCommand("x = 1").replaceAll("\n", "\r\n"),
  );
  assert.deepEqual(await (await open("command   go")).ask("formatting", options), []);
});

test("the quick fix declares the missing requirement, or all of them", async () => {
  const source = `requires\nend\n${inCommand('doc‸ker ps\nmkdir "out"')}`;
  const { ask, uri, document, position, published } = await open(source);
  const actions = await ask("codeAction", {
    range: { start: position, end: position },
    context: { diagnostics: await published },
  });
  const results = actions.map(({ edit }) => TextDocument.applyEdits(document, edit.changes[uri]));
  assert.match(results[0], /^requires\n {4}bin "docker"\n(?: {4}env .*\n)+end\n/);
  assert.match(brief(await (await open(results[0])).published).join(), /^\d+ write_not_declared$/);
  assert.deepEqual(brief(await (await open(results[1])).published), []);
});

test("the quick fix mends a misspelt op", async () => {
  const { ask, uri, document, position } = await open(inCommand("write_f‸iel a b"));
  const [{ edit }] = await ask("codeAction", {
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  assert.equal(TextDocument.applyEdits(document, edit.changes[uri]), inCommand("write_file a b"));
});

test("a document that is no file of this machine is served like the others", async () => {
  for (const uri of ["untitled:Untitled-1", "file://server/share/a.perch"]) {
    const published = nextDiagnostics(uri);
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "perch", version: 1, text: "end" },
    });
    assert.deepEqual(brief(await published), ["1 syntax"]);
  }
});

test("a request before initialize is refused, and so is a second initialize", async () => {
  assert.equal(early.code, -32002);
  await assert.rejects(connection.sendRequest("initialize", { capabilities: {} }), { code: -32600 });
});

test("a byte order mark that the editor holds shifts no position", async () => {
  for (const bom of ["", "\ufeff"]) {
    const { ask, document, published } = await open(`${bom}A = "\${os‸}\${nobody}"\n${inCommand("print A")}`);
    assert.match(
      document.getText((await published).find(({ severity }) => severity === 1).range),
      /^(\$\{)?nobody\}?$/,
    );
    assert.equal(document.getText((await ask("documentSymbol"))[0].selectionRange), "A");
    assert.equal(document.getText((await ask("hover")).range), "${os}");
    assert.equal(document.getText((await ask("completion"))[0].textEdit.range), "os");
    assert.deepEqual((await ask("semanticTokens/full")).data.slice(0, 3), [0, bom.length, 1]);
  }
});

test("a dependency leads to its command, completes, and follows a rename", async () => {
  const source = (name, cursor = "") => `import "lib.perch" as lib
default ${name}
command ${name} = print "x"
command all
    needs ${cursor}${name} "${name}" "lib.publish -target=now"
    on_signal ${name}
    make
    ${name}
end
`;
  const { ask, document, uri } = await open(source("gen", "‸"));
  assert.deepEqual((await ask("definition"))[0].range.start, { line: 2, character: 8 });
  const { changes } = await ask("rename", { newName: "gen:code" });
  assert.equal(TextDocument.applyEdits(document, changes[uri]), source("gen:code"));
  for (const newName of ["all", "make", "if", "a b"]) await assert.rejects(ask("rename", { newName }), /"/);

  const imported = await open(source("gen").replace("lib.publish", "lib.pub‸lish"));
  const edit = await imported.ask("rename", { newName: "ship" });
  assert.match(TextDocument.applyEdits(imported.document, edit.changes[imported.uri]), /"lib\.ship -target=now"/);
  assert.deepEqual(edit.changes[uriOf("lib.perch")][0].range.start, { line: 1, character: 8 });
  for (const typed of ["needs ‸", 'needs gen "‸'])
    assert.ok((await labels(`command gen = print "x"\ncommand all\n    ${typed}\nend\n`)).includes("gen"), typed);
  assert.ok((await labels('command gen = print "x"\ncommand all = needs ‸\n')).includes("gen"));
});

test("closing a document clears its diagnostics, and the server ends on request", async () => {
  const { uri, published } = await open("end");
  assert.equal((await published).length, 1);
  const cleared = nextDiagnostics(uri);
  await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
  assert.deepEqual(await cleared, []);
  await connection.sendRequest("shutdown");
  for (const method of ["textDocument/hover", "shutdown", "initialize"])
    await assert.rejects(connection.sendRequest(method, { textDocument: { uri } }), { code: -32600 });
  await connection.sendNotification("exit");
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
