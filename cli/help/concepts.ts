export interface Concept {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly summary: string;
  readonly text: string;
  readonly example?: string;
}

export const CONCEPTS: readonly Concept[] = [
  {
    name: "command",
    aliases: ["commands", "private", "do", "alias", "default"],
    summary: "A verb of the file",
    text: "Modifiers (description, alias, arg, needs, sources, generates, private, proxy_args, env, env_file, dir, requires, require_os, require_arch, on_signal) come first, then the body, which may stand between `do` and `end`. `command NAME = STATEMENT` is a whole command, the comment above it is its description, and `default NAME` says what a bare `perch` runs. A body calls another command by its name, and `return` gives the call a value. A private command can be called only from the file.",
    example: '# Say hello\ncommand greet\n    alias hi\n    print "hello"\nend',
  },
  {
    name: "arg",
    aliases: ["args", "arguments"],
    summary: "A typed argument of a command",
    text: "Its fields are type (string, int, float or bool), default, optional, index, rest, choices and description. It is given as -name=value, -name value or with two dashes; with `index` also by position. `--` ends the flags.",
    example:
      'command build\n    arg target\n        type string\n        default "linux"\n        choices "linux" "darwin"\n    end\n    print "${target}"\nend',
  },
  {
    name: "needs",
    aliases: ["dependencies"],
    summary: "Commands that run first, each once",
    text: "The commands run in order, at most once in an invocation for the same arguments. Quote one together with its arguments. Each starts from the top level and leaves nothing behind. With --jobs N, up to N run at once.",
    example: 'command lint = golangci-lint run\n\ncommand release\n    needs lint\n    print "released"\nend',
  },
  {
    name: "sources",
    aliases: ["generates"],
    summary: "Skipping a command that is up to date",
    text: "The command is skipped while the matching files, the files that it generates, its text, its arguments and the values that it reads are as at its last success. A pattern takes *, **, ?, [a-z] and {a,b}, and ! in front leaves files out. --force runs it anyway, and --watch runs it on each change.",
    example: 'command build\n    sources "**/*.go" "go.mod"\n    generates "app"\n    go build -o app .\nend',
  },
  {
    name: "values",
    aliases: ["env_file", "local", "?="],
    summary: "Defaults, computed values and env files",
    text: "At the top level, `NAME ?= VALUE` yields to --set and to a variable of that name. A value that comes from a program is worked out once, at its first use. `env_file PATH [optional]` sets a dotenv file's variables, below the host's own. In a body, `local NAME = VALUE` binds until the command returns.",
    example: 'env_file ".env" optional\nTAG ?= git describe --tags\n\ncommand show = print TAG',
  },
  {
    name: "requires",
    aliases: ["manifest"],
    summary: "The manifest: all that a file may touch",
    text: "Its entries are bin, path, env, host, read, write, os and arch. With the block, whatever it does not declare is refused; without it, the file has the access of its user. Before a command starts, perch checks that the programs and variables are there, unless they are `optional`. A `hash` line pins a program's bytes. A block inside a command adds to the file's while that command runs.",
    example: 'requires\n    bin "git"\n    host "api.github.com"\n    write "./dist"\nend',
  },
  {
    name: "interpolation",
    aliases: ["bindings", "placeholders", "let"],
    summary: "Bindings, and ${name} in words",
    text: "`name = VALUE` binds a value, or the result of an op, command or program. ${name} is a binding, else a variable that the file set, else a host variable. In a program's arguments it fills exactly one slot. In a `shell` op it is spliced as written, so pass outside text through shell_quote. \\${name} is plain text.",
    example: 'command where\n    branch = git branch --show-current\n    print "on ${branch}"\nend',
  },
  {
    name: "programs",
    aliases: ["exec", "pipe", "redirections", "patterns"],
    summary: "Starting programs without a shell",
    text: "A line that names no command, template or op starts a program, and `exec` forces that. As bare words, `|` pipes, `<`, `>`, `>>`, `2>` and `2>&1` redirect, and `&&`, `||` and `;` chain. A bare `*` matches files, `$NAME` is ${NAME} and `~/` is the home directory. What is quoted or inserted stays text.",
    example: "command count = git ls-files | wc -l > count.txt",
  },
  {
    name: "blocks",
    aliases: [
      "if",
      "match",
      "for_each",
      "parallel",
      "retry",
      "timeout",
      "cache",
      "with_env",
      "with_cwd",
      "with_header",
    ],
    summary: "Control flow",
    text: "if/else, match/case, for_each and os or arch choose what runs. parallel [max=N], retry [N], timeout D and cache KEY [TTL] change how it runs, and `parallel for_each` runs a loop's turns at once. with_env, with_cwd and with_header set something for the statements inside. Each is closed by `end`.",
    example:
      "command fetch\n    retry max=3 delay=2s\n        timeout 30s\n            git fetch\n        end\n    end\nend",
  },
  {
    name: "try",
    aliases: ["rescue", "finally"],
    summary: "Handling errors",
    text: "`rescue` handles any error and binds err.kind, err.message, err.code, err.op and err.detail. `finally` runs however the block ends, also after a signal or a timeout. `perch help errors` lists the kinds.",
    example:
      'command tidy\n    try\n        git diff --quiet\n    rescue\n        print "dirty: ${err.kind}"\n    end\nend',
  },
  {
    name: "sandbox",
    summary: "A block that gives up capabilities",
    text: "It takes no_shell, no_subprocess, no_network and no_write, and holds in whatever the block calls. The manifest, the operator's flags and sandbox blocks only ever narrow one another.",
    example: 'command offline\n    sandbox "no_network,no_write"\n        print "contained"\n    end\nend',
  },
  {
    name: "template",
    aliases: ["templates"],
    summary: "Statements to reuse",
    text: "A template takes positional arguments, and acts as if its body stood at the call. It is in no listing and may not reach itself.",
    example: 'template announce\n    arg what string\n    print "==> ${what}"\nend',
  },
  {
    name: "import",
    aliases: ["imports"],
    summary: "Commands from another file",
    text: '`import "./db.perch"` adds that file\'s public commands, templates and bindings; with `as db` its commands are called db.NAME, and with `as db dir "./db"` they start in that directory. The path is relative to the importing file, and the manifests are united.',
  },
  {
    name: "catch",
    aliases: ["proxy_args"],
    summary: "What runs for an unknown command",
    text: "The block gets the unknown word under the name after `catch`. With proxy_args, which a command may have too, ${proxy_args} is every word of the command line, each in its own slot.",
    example: "catch verb\n    proxy_args\n    git ${proxy_args}\nend",
  },
  {
    name: "hooks",
    summary: "Commands that run round ops",
    text: "Each line is `before|after|on_error TARGET COMMAND`, where TARGET is an op, `any`, or an effect: read, write, net, exec, env. The handler sees hook.op, hook.target, hook.timing and hook.error. A failing `before` handler stops the op.",
  },
  {
    name: "bundle",
    summary: "Files that --build embeds",
    text: "Each line is `include PATH [as ALIAS]`. Run from source, the bundle is those files where they lie.",
  },
  {
    name: "wasm_run",
    aliases: ["wasm"],
    summary: "Running a WASI module",
    text: "The module gets only what the block's lines give: wasm_arg, wasm_env, wasm_mount_read, wasm_mount_write and wasm_allow_host.",
  },
  {
    name: "shebang",
    aliases: ["scripts"],
    summary: "A file as an executable script",
    text: "Start the file with `#!/usr/bin/env perch` and make it executable. `./file COMMAND` runs that command, and `./file` alone runs `main`, or lists the commands if there is none.",
  },
  {
    name: "exit-status",
    aliases: ["status"],
    summary: "What perch's exit status means",
    text: "0 is success. 1 is a failed run, test, check or gate. 2 is a wrong invocation. `exit N`, or a failed program that nothing handles, passes its own status on. After signal n it is 128+n.",
  },
];
