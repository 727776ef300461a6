import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { command, sketch } from "./_test_ir.ts";
import { formatObstacles, formatSource } from "./format.ts";
import { placeLines } from "./layout.ts";
import { loadSource } from "./load.ts";

const format = (text) => formatSource(loadSource(text).program.root, text);

test("formatSource() gives one layout and keeps every comment", () => {
  const messy = `#!/usr/bin/env perch


OUT="dist"   # where
requires
bin a
hash_file a.sum
end
# builds
command  go

\targ n type int end
do
if n>3
  show   a \\
 b

\t
    # last in the arm
 # about else
 else
match n
case 1
print "one
  two"# touching
# last in match
end
end
x=5
A=1  make

end
end`;
  const tidy = `#!/usr/bin/env perch

OUT = "dist"  # where

requires
    bin a
        hash_file a.sum
end

# builds
command go
    arg n type int end
    do
        if n > 3
            show a \\
                b

            # last in the arm
        # about else
        else
            match n
                case 1
                    print "one
  two"  # touching
                    # last in match
            end
        end
        x = 5
        A=1 make
    end
end
`;
  assert.equal(format(messy), tidy);
});

test("formatSource() keeps a BOM and CRLF line ends", () => {
  assert.equal(format("\uFEFFname   a\r\nX=1"), "\uFEFFname a\r\nX = 1\r\n");
});

test("formatObstacles() are the file's own syntax errors", () => {
  assert.deepEqual(formatObstacles(loadSource("import missing.perch")), []);
  assert.deepEqual(formatObstacles(loadSource("import a.perch", { files: { "/project/a.perch": "end" } })), []);
  assert.equal(formatObstacles(loadSource(command("go", "x ="))).length, 1);
});

const blanks = fc.constantFrom("", "", " ", "\t", "     ");
const gap = fc.constantFrom(" ", " ", "  ", "\t", " \\\n", " \\ \n   ");
const odd = [
  '"a  b"',
  "'x\n  y '",
  "${v}",
  "a\\ b",
  "a\\",
  "a\\\nb",
  "#c",
  "=",
  "==",
  "&&",
  "a#b",
  '""',
  "é",
  "a\r",
  "A=1",
  "x=#f",
];
const word = fc.constantFrom("a", "1.10", "-x", "upper", "go", ...odd);
const lineEnd = fc.constantFrom("\n", "\n", " \n", "\n\n\n", " # note \n", "\n  # own line\n", "\n# own line\n\n");
const row = (words) =>
  fc.tuple(blanks, words, gap, lineEnd).map(([indent, all, between, end]) => indent + all.join(between) + end);
const fixed = (...words) => row(fc.constant(words));
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const glued = (left, sign) =>
  fc.tuple(blanks, blanks, word).map(([before, after, right]) => [left + before + sign + after + right]);
const call = row(
  fc.tuple(
    fc.constantFrom("print", "show", "go", "x =", "x=upper", "A=b", "assert"),
    word,
    fc.oneof(word, fc.constant("")),
  ),
);

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("statement"), { maxLength: 3 }).map((statements) => statements.join("")),
  statement: fc.oneof(
    { maxDepth: 3 },
    call,
    row(glued("x", "=")),
    joined(row(glued("if n", ">=")), tie("block"), fixed("else"), tie("block"), fixed("end")),
    joined(fixed("match", "x"), fixed("case", "a"), tie("block"), fixed("else"), tie("block"), fixed("end")),
    joined(fixed("try"), tie("block"), fixed("rescue"), tie("block"), fixed("finally"), fixed("end")),
    joined(fixed("x=pipe"), call, fixed("end")),
  ),
}));
const declaration = fc.oneof(
  joined(fixed("command", "go"), fixed("arg", "n", "int"), fixed("do"), block, fixed("end"), fixed("end")),
  joined(fixed("test", "t"), block, fixed("end")),
  joined(
    fixed("requires"),
    fixed("bin", "a"),
    fixed("hash_file", "f"),
    fc.oneof(fixed("end"), fc.constant("")),
    fixed("end"),
  ),
  row(glued("X", "=")),
);

function meaning({ program }) {
  const comments = placeLines(program.root).flatMap(({ line: { at, shape } }) =>
    shape.comment ? program.root.text.slice(at + shape.comment.start, at + shape.comment.end).trimEnd() : [],
  );
  return [sketch(program), comments];
}

test("formatting keeps the IR and the comments, leaves no indentation warning, and twice changes nothing", () => {
  const sources = fc.array(declaration, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(sources, (source) => {
      const before = loadSource(source);
      fc.pre(before.fatal.length === 0);
      const formatted = format(source);
      const after = loadSource(formatted);
      assert.deepEqual(after.fatal, []);
      assert.deepEqual(meaning(after), meaning(before));
      assert.ok(after.diagnostics.every(({ code }) => code !== "indentation"));
      assert.equal(format(formatted), formatted);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a continuation straight after = is laid out at once", () => {
  assert.equal(format('ID =\\\nupper "a"\n'), 'ID = \\\n    upper "a"\n');
});

test("a name that is spelt like a keyword keeps its operator close", () => {
  const source = "command a\n    do\n        if not>3\n        end\n    end\nend\n";
  assert.equal(format(source), source);
});
