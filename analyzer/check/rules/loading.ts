// Codes that only the loader reports. They are here for their explanations.
import { type CheckRule, inCommand } from "../rule.ts";

export const syntax: CheckRule = {
  code: "syntax",
  severity: "error",
  summary: "A line does not parse, or a block lacks its `end`.",
  explanation:
    "The file does not load, so nothing in it can run. Every such place is reported at once, and a missing `end` is placed by the indentation. The rules that follow values wait until the file loads.",
  help: "correct the line; `perch help` has a page on each form",
  example: inCommand("label ="),
};

export const duplicateName: CheckRule = {
  code: "duplicate-name",
  severity: "error",
  summary: "A name is defined twice.",
  explanation:
    "Of two commands with one name in a file, only the later counts. Two from different files stop the load, and so does an argument that is named like a policy flag, which would swallow that flag.",
  help: "rename or remove one of them",
  example: `${inCommand('print "one"')}\n${inCommand('print "two"')}`,
};

export const recursion: CheckRule = {
  code: "recursion",
  severity: "error",
  summary: "A template expands itself, a command needs itself, or one can only call itself again.",
  explanation:
    "A template's body stands in for each call, so one that reaches itself has no end, and the file does not load. Commands may recurse, but not with no way out. One that always calls itself directly, as `command make` does with `make all`, also stops the load: write `exec make all`. So does a dependency that leads back to the command that needs it, whether by `needs` or by a call.",
  help: "make a template a `private` command, and put a command's call in an `if`",
  example: "template again\n    again\nend\n",
};

export const importRule: CheckRule = {
  code: "import",
  severity: "error",
  summary: "An import is missing, unreadable or part of a cycle.",
  explanation: "An import's path is relative to the file that names it. The file does not load without it.",
  help: "correct the path, which starts at the importing file's directory",
  example: 'import "./absent.perch"\n',
};

export const limit: CheckRule = {
  code: "limit",
  severity: "error",
  summary: "The file is past a limit on its size, nesting or template expansion.",
  explanation:
    "A source file may have 16 MiB, 200 nested blocks, and 1,000,000 ops once its templates are expanded. Past one of these it does not load.",
  help: "split it into smaller commands or files",
};

export const indentation: CheckRule = {
  code: "indentation",
  severity: "warning",
  summary: "The indentation contradicts the blocks.",
  explanation:
    "Only `end` closes a block. A line that looks as if it were outside a block, but is inside it, misleads whoever reads the file.",
  help: "move the `end`, or run `perch --fmt`",
  example: inCommand("if is_linux", '    print "Linux"', 'print "looks outside, is inside"', "end"),
};
