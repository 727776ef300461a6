// Generated statements, as lines of source.
import fc from "fast-check";
import { OPS } from "../../language/mod.ts";
import { feedsNoShell, shellLine, testedPrograms } from "./shell_lines.ts";
import {
  anyOf,
  commandLine,
  directory,
  file,
  fixedDirectory,
  fixedFile,
  fixedUrl,
  type Gen,
  line,
  type Lines,
  number,
  one,
  pick,
  scriptPiece,
  sometimes,
  stub,
  text,
  textName,
  url,
  variable,
  weighted,
} from "./words.ts";

export const indented = (lines: Lines): Lines => lines.map((each) => `    ${each}`);

/** Any op of this kind in the catalogue, with or without the arguments that it can do without. */
function anyOp(wanted: "pure" | "host"): Gen {
  const calls = OPS.filter(({ kind }) => kind === wanted).map(({ name, params }) => {
    const args = params.map(({ rule, count }) => {
      const value = line` ${rule ? anyOf(number, text) : text}`;
      return count === "one" || count === "many" ? value : sometimes(50, value, "");
    });
    return fc.tuple(...args).map((all) => name + all.join(""));
  });
  return anyOf(...calls);
}

const anyPure = anyOf(
  line`${textName} = ${anyOp("pure")}`,
  weighted([3, line`print ${text}`], [1, line`u = ${anyOp("host")}`]),
  weighted([9, line`print ${text}`], [1, anyOf(line`${pick("println", "eprintln")} ${text}`, pick("list_commands"))]),
  line`${textName} = ${text}`,
  line`${textName} = ${pick("upper", "trim", "lower", "base64_encode", "sha256", "url_encode", "path_base", "json_stringify", "shell_quote")} ${text}`,
  line`${textName} = ${anyOf(line`replace ${text} "o" "0"`, line`join items "+"`, line`json_get ${text} ".state"`, line`hex_decode ${text}`, line`format "%s!" ${text}`, line`head 1 ${text}`, line`regex_replace ${pick('"e$"', '"e$"', '"("')} ${text} "x"`)}`,
  line`n = ${anyOf(number, line`${pick("add", "sub", "div", "mod")} ${number} ${number}`, line`length ${text}`).filter((value) => value !== "s")}`,
  anyOf(line`items = split ${text} ","`, line`items = list ${text}${sometimes(60, line` ${text}`, "")}`),
  anyOf(
    line`p = "${fixedFile}"`,
    line`d = "${fixedDirectory}"`,
    line`tool = "${stub}"`,
    line`url = "${fixedUrl}"`,
    line`w = "${scriptPiece}"`,
    line`Shared = ${text}`,
    anyOf(line`p = path_join ${directory} "a.txt"`, line`p = ${pick("path_abs", "path_clean")} "${fixedFile}"`),
  ),
);

/** `s = s` starts a program of that name, which no machine has. */
const pure = anyPure.filter((statement) => !/^(\w+) = \1$/.test(statement));

const assertion = anyOf(
  line`${pick("assert_eq", "assert_neq", "assert_neq", "assert_contains", "assert_not_contains", "assert_match", "assert_version_ge")} ${text} ${text}`,
  line`${pick("assert_exists", "assert_not_exists")} ${file}`,
  anyOf(line`confirm ${text}`, line`confirm "Go on?" || ${commandLine}`),
  pick("upper", 'sleep "soon"', "sleep 0", 'assert_version "1.2.0" >= "1.1"'),
);

const files = weighted(
  [6, line`${pick("write_file", "write_file", "append_file", "append_line")} ${file} ${text}`],
  [4, line`${textName} = read_file ${file}`],
  [2, line`mkdir ${directory}`],
  [2, line`rm ${anyOf(file, directory)}`],
  [3, line`${pick("cp", "cp", "mv")} ${file} ${file}`.filter((each) => !/^mv .* "mix"$/.test(each))],
  [
    2,
    anyOf(
      line`touch ${file}`,
      line`chmod ${file} ${pick("644", "755", '"+x"')}`,
      line`make_executable ${file}`,
      line`backup_file ${file}`,
      line`ensure_line_in_file ${file} ${text}`,
      line`replace_in_file ${file} "one" "two"`,
    ),
  ],
  [
    2,
    anyOf(
      line`n = file_size ${file}`,
      line`s = ${pick("sha256_file", "sha1_file", "md5_file")} ${file}`,
      line`s = verify_sha256 ${file} ${text}`,
      line`items = list_dir ${directory}`,
      line`items = glob "${fixedDirectory}/${pick("*.txt", "**/*.txt", "a.txt")}"`,
      line`d = ensure_dir ${directory}`,
      line`p = mktemp_file`,
      line`d = mktemp_dir`,
    ),
  ],
  [
    3,
    anyOf(
      line`copy_dir ${directory} ${pick('"copy"', '"d2"', '"mix"')}`,
      line`symlink ${pick('"a.txt"', '"@ROOT@/work/b.txt"')} "link.txt"`,
      line`symlink ${pick('"d1" "link"', '"new" "link"', '"mix" "link"', '"mix" "mix"', '"../b.txt" "d1/link.txt"')}`,
      anyOf(line`${pick("cp", "mv")} ${file} "d2/"`, line`mv ${directory} "copy"`),
      pick(
        'p = link_into_path "a.txt" "copy"',
        's = add_to_path "d1"',
        'd = bundle_extract "copy"',
        "s = bundle_hash",
        "d = bundle_dir",
      ),
      pick(
        's = read_file "link.txt"',
        'write_file "link.txt" "one"',
        's = read_link "link.txt"',
        's = read_file "copy/a.txt"',
      ),
    ),
  ],
  [
    1,
    anyOf(
      line`gzip ${file} "pack.gz"`,
      line`ungzip "pack.gz" ${file}`,
      line`${pick("tar_create", "zip_create")} ${directory} "pack"`,
      line`${pick("tar_extract", "zip_extract")} "pack" "copy"`,
    ),
  ],
  [1, line`cd ${directory}`],
);

const environment = anyOf(
  line`${textName} = get_env "${variable}"`,
  line`${textName} = env_default "${variable}" ${text}`,
  line`${pick("export", "set_env")} ${variable} ${text}`,
  line`${pick("unset", "unset_env")} ${variable}`,
  line`s = expand_path "$${variable}/x"`,
);

const shellCommand = weighted(
  [5, commandLine],
  [
    4,
    pick(
      "echo one",
      "true",
      "false",
      "exit 4",
      "test -n x",
      "echo $STAGE",
      "x=1",
      "[ a = b ]",
      "set -e",
      "printf %s two",
    ),
  ],
  [3, line`echo ${pick("one", "two")} ${pick(">", ">>")} ${fixedFile}`],
  [
    2,
    anyOf(
      line`cd ${fixedDirectory}`,
      line`test ${pick("-e", "-f")} ${fixedFile}`,
      line`true < ${fixedFile}`,
      line`command -v ${stub}`,
      line`echo $(${commandLine})`,
      line`eval ${commandLine}`,
      line`${commandLine} 2>/dev/null`,
      line`T=${fixedFile}; ${commandLine} > $T`,
      line`T=${stub}; $T`,
      line`(cd ${fixedDirectory} && echo one > a.txt)`,
    ),
  ],
  [2, pick("echo %{w}", "echo one > %{p}", "%{tool} get", "echo %{quoted}", "alpha %{w}", "alpha '%{w}'")],
  [
    2,
    anyOf(
      line`case $STAGE in prod) ${commandLine};; *) ${commandLine};; esac`,
      line`for f in ${pick("*.txt", "a b", "$(alpha)")}; do ${commandLine}; done`,
      line`${commandLine} | while read -r f; do ${commandLine}; done`,
      line`[[ ${pick("-f a.txt", "$STAGE == prod", "-n x")} ]]`,
      line`trap '${commandLine}' EXIT`,
      pick("umask 022", "echo $((1 + 2))", "unset STAGE", "export STAGE=x", "set -o pipefail", "echo \\%{REGION:-x}"),
    ),
  ],
);
const script = weighted(
  [3, shellCommand],
  [3, line`${shellCommand}${pick("; ", " && ", " || ")}${shellCommand}`],
  [1, line`${commandLine} | ${commandLine}`.filter(feedsNoShell)],
  [1, line`if ${shellCommand}; then ${shellCommand}; fi`],
);

const clause = line` ${pick("&&", "||", ";")} ${commandLine}`;
const program = weighted(
  [5, commandLine],
  [3, line`${textName} = ${commandLine}`],
  [
    2,
    anyOf(
      line`exec "%{tool}" get`,
      line`exec ${stub} "<%{s}>"`,
      line`REGION=x ${commandLine}`,
      line`s = bin_version "${stub}"`,
      line`s = which "${stub}"`,
      line`BASH_ENV=none ${commandLine}`,
    ),
  ],
  [2, line`${pick("", "", "s = ")}${commandLine}${clause}${sometimes(30, clause, "")}`],
  [
    1,
    anyOf(
      line`${pick("pkg_install", "pkg_uninstall", "s = pkg_installed")} ${text}`,
      line`${pick("kill_by_name", "s = process_running")} ${pick('"perch-proof-no-such-process"', '""')}`,
      pick("exec alpha %{items}", "bash -c true"),
    ),
  ],
);

const shell = weighted(
  [5, line`shell "${script}"`],
  [2, line`${textName} = ${pick("shell_output", "try_shell")} "${script}"`],
  [1, line`shell_in ${directory} "${script}"`],
  [1, anyOf(line`quoted = shell_quote ${text}`, pick('shell_detached "exit 4"'))],
);

const network = weighted(
  [1, pick('s = port_check "127.0.0.1" @PORT@', 's = wait_for_url "http://127.0.0.1:@PORT@/ok" 5')],
  [
    1,
    pick(
      's = wait_for_port "127.0.0.1" @PORT@ 5',
      "s = port_free @PORT@",
      'items = dns_lookup "localhost"',
      "u = find_free_port",
      "u = local_ip",
      "u = mac_address",
      "items = interfaces",
    ),
  ],
  [4, line`${textName} = http_get ${url}`],
  [1, line`${pick("http_post", "http_put", "http_delete")} ${url} ${text}`],
  [2, line`download ${url} ${file}`],
  [1, line`n = http_status ${url}`],
);

export const condition = line`${sometimes(25, pick("not "), "")}${weighted(
  [5, line`${text} ${pick("==", "!=")} ${text}`],
  [2, line`${number} ${pick("<", "<=", ">", ">=", "==")} ${weighted([5, number], [1, text])}`],
  [3, pick("flag", "s", "is_linux", "is_windows", 'os == "darwin"', "is_ci", "items", 'arch != "arm64"')],
  [4, anyOf(line`${pick("exists", "is_file")} ${file}`, line`${pick("exists", "is_dir")} ${directory}`)],
  [2, line`has_bin "${stub}"`],
  [1, line`env_has "${variable}"`],
  [2, testedPrograms],
  [1, anyOf(line`contains ${text} "o"`, line`regex_match "^[a-z]+$" ${text}`, line`try_shell "${script}"`)],
)}`;

/** What the place of a statement allows. */
export interface Setting {
  readonly depth: number;
  readonly inLoop: boolean;
  /** Statements that call what is defined for this body. */
  readonly calls: Gen | undefined;
}

/** Heads and bodies in turn, closed by `end`. */
function block(...parts: (Gen<Lines> | readonly [Gen, Gen<Lines>])[]): Gen<Lines> {
  const sections = parts.map((part) => (part instanceof fc.Arbitrary ? part : section(...part)));
  return fc.tuple(...sections).map((all) => [...all.flat(), "end"]);
}

function section(head: Gen, body: Gen<Lines>): Gen<Lines> {
  return fc.tuple(head, body).map(([first, lines]) => [first, ...indented(lines)]);
}

/** Branches share no file, so they cannot race. */
export function branch(index: number): Gen<Lines> {
  return one(
    weighted(
      [4, pure],
      [2, pick(`write_file "par${index}.txt" "one"`, `u = read_file "par${index}.txt"`)],
      [1, commandLine],
      [1, line`http_get ${url}`],
      [1, pick('fail "branch"', "export STAGE branch", 'cd "d1"', "exit 3", "return")],
    ),
  );
}

function guardedBranch(index: number): Gen<Lines> {
  const guarded = anyOf(
    block([pick("if flag", 'if s == "one"', 'sandbox "no_write"', "for_each items u"), branch(index)]),
    block([pick("try"), branch(index)], [pick("rescue"), branch(index)]),
  );
  return weighted([3, branch(index)], [1, guarded]);
}

/** The turns of a `parallel for_each` change no file that another reads. */
const turnLine = weighted(
  [4, pure],
  [2, pick('append_line "par1.txt" "one"', 's = read_file "%{p}"', 'exec "%{tool}" get')],
  [1, commandLine],
  [2, pick('fail "turn"', "export STAGE turn", "exit 3", "return", "break", "continue")],
);
const turn = fc
  .array(
    weighted([2, one(turnLine)], [1, block([pick('if s == "one"', 'if u == "two"', "if n == 0"), one(turnLine)])]),
    {
      minLength: 1,
      maxLength: 2,
    },
  )
  .map((all) => all.flat());

function compound(setting: Setting): Gen<Lines> {
  const inner = { ...setting, depth: setting.depth - 1 };
  const body = statements(inner, 3);
  const maybe = (percent: number, head: Gen): Gen<Lines> => sometimes(percent, section(head, body), []);
  const rescued = fc
    .tuple(
      sometimes(
        30,
        one(
          pick(
            's = "%{err.kind}"',
            'n = length "%{err.code}"',
            'print "%{err}"',
            'u = "%{err.op}"',
            'assert_neq "%{err.code}" 3',
          ),
        ),
        [],
      ),
      body,
    )
    .map((all) => all.flat());
  const items = weighted([
    4,
    pick(
      '"one\\ntwo" s',
      "items u",
      '"%{s}" u',
      '"a.txt\\nd1/a.txt" p',
      '"alpha\\ngamma" tool',
      'n in "1\\n0"',
      '"" s',
    ),
  ]);
  return weighted(
    [8, block([line`if ${condition}`, body], maybe(15, line`else if ${condition}`), maybe(50, pick("else")))],
    [
      6,
      block(
        [pick("try"), body],
        [pick("rescue", "rescue", "rescue err", "rescue u"), rescued],
        maybe(20, pick("finally")),
      ),
    ],
    [1, block([pick("try"), body], [pick("finally"), body])],
    [3, block([line`for_each ${items}`, statements({ ...inner, inLoop: true }, 3)])],
    [
      2,
      block(
        one(line`match ${text}`),
        ...[
          section(pick("case one", "case prod two"), body),
          maybe(40, pick("case 7", "case file_not_found")),
          maybe(50, pick("else")),
        ].map((arm) => arm.map(indented)),
      ),
    ],
    [1, block([pick("retry max=2 delay=0", "retry max=3 delay=0"), body])],
    [
      1,
      block([
        pick("parallel", "parallel max=1"),
        fc.tuple(guardedBranch(1), guardedBranch(2)).map((all) => all.flat()),
      ]),
    ],
    [2, block([line`parallel ${pick("", "max=1 ")}for_each ${items}`, turn])],
    [
      2,
      block([
        line`sandbox "${pick("no_write", "no_shell", "no_subprocess", "no_network", "no_write,no_network")}"`,
        body,
      ]),
    ],
    [2, block([anyOf(line`with_env "${variable}=${pick("prod", "", "%{n}")}"`, line`with_cwd ${directory}`), body])],
    [
      1,
      block([
        pick("timeout 60s", 'with_header "If-None-Match" "one"', "os linux", "os windows", "arch arm64", "os unix"),
        body,
      ]),
    ],
    [1, block([pick('cache "key"', 'cache "key"', 'cache "%{s}"'), body])],
    [1, block([pick("for_each items u"), block([pick('cache "key"'), body])])],
    [1, block([pick("timeout 1ms"), block([pick("retry max=2 delay=30"), one(pick('fail "again"'))])])],
    [1, block([pick("timeout 1ms"), fc.tuple(pick("sleep 30"), body).map((all) => all.flat())])],
    [
      1,
      block([
        pick(
          'with_env "PATH=@ROOT@/none"',
          'with_env "PATH=%{PATH}:@ROOT@/none"',
          'with_env "PATH=@ROOT@/none:%{PATH}"',
        ),
        one(anyOf(commandLine, line`s = has_bin "${stub}"`)),
      ]),
    ],
    [
      1,
      fc.tuple(
        pick('write_file "mix" "#!/bin/sh\\nexit 0"'),
        sometimes(70, pick('make_executable "mix"'), "print 1"),
        pick("./mix"),
      ),
    ],
    [1, block([pick("pipe", "s = pipe"), fc.array(commandLine.filter(feedsNoShell), { minLength: 2, maxLength: 3 })])],
    [setting.calls ? 1 : 0, block([pick("if helper", "if not helper -u=prod"), body])],
  );
}

function statement(setting: Setting): Gen<Lines> {
  const leaving = weighted(
    [4, anyOf(pick('fail "stop"', "throw"), line`fail ${text}`)],
    [3, anyOf(pick("return"), line`return ${text}`)],
    [1, pick("exit", "exit 3", "exit n")],
  );
  return weighted(
    [30, one(pure)],
    [20, one(files)],
    [setting.depth > 0 ? 30 : 0, setting.depth > 0 ? compound(setting) : fc.constant([])],
    [4, one(environment)],
    [4, one(program)],
    [6, one(shellLine)],
    [3, one(shell)],
    [4, one(network)],
    [2, one(anyOf(assertion, line`assert ${condition}`))],
    [setting.depth < 2 ? 4 : 1, one(leaving)],
    [setting.inLoop ? 8 : 0, one(pick("break", "continue"))],
    [setting.calls ? 9 : 0, one(setting.calls ?? pure)],
  );
}

export function statements(setting: Setting, most: number): Gen<Lines> {
  return fc.array(statement(setting), { minLength: 1, maxLength: most, size: "max" }).map((all) => all.flat());
}

/** Some statements are rescued, so that a run gets past its first failure and reaches more. */
export function mainBody(calls: Gen): Gen<Lines> {
  const plain = statement({ depth: 2, inLoop: false, calls });
  const rescued = block([pick("try"), plain], [pick("rescue"), one(pick('print "%{err.kind}"'))]);
  const some = (minLength: number, maxLength: number) =>
    fc.array(weighted([3, plain], [2, rescued]), { minLength, maxLength, size: "max" });
  return weighted([9, some(1, 4)], [1, some(5, 9)]).map((all) => all.flat());
}
