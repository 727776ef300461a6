// One trial: a program, a machine, a command line, and how much of them the simulation is told.
import fc from "fast-check";
import type { Capability, CommandLine, PolicyFlags } from "../../language/mod.ts";
import { condition, indented, mainBody, statements } from "./statements.ts";
import { tasks, trackingModifiers } from "./tasks.ts";
import { ENV_FILES, surroundingModifiers, topLevel, withBindings, withLocals } from "./top_level.ts";
import {
  anyOf,
  commandLine,
  DIRECTORIES,
  FILES,
  fixedFile,
  fixedText,
  type Gen,
  HOST_NAMES,
  joined,
  line,
  type Lines,
  maybe,
  pick,
  sometimes,
  STUBS,
  text,
  VARIABLES,
  weighted,
} from "./words.ts";

export interface Machine {
  /** Relative to where the run starts. A file's directories exist too. */
  readonly files: readonly string[];
  readonly directories: readonly string[];
  readonly bins: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly denies: readonly Capability[];
  readonly hosts?: readonly string[];
}

/** What a simulation can be left to guess. */
const WITHHOLDABLE = ["os", "cwd", "files", "values", "outputs", "http", "arguments", "programs", "variables"] as const;

export interface Trial {
  readonly source: string;
  readonly library?: string;
  readonly args: readonly string[];
  readonly flags: PolicyFlags;
  readonly set?: Readonly<Record<string, string>>;
  readonly followedBy?: readonly CommandLine[];
  readonly machine: Machine;
  /** With none, the host is fully described. */
  readonly withheld: readonly (typeof WITHHOLDABLE)[number][];
}

function mostOf<Item>(items: readonly Item[], percent: number): Gen<Item[]> {
  const kept = items.map((item) => weighted<Item[]>([percent, fc.constant([item])], [100 - percent, fc.constant([])]));
  return fc.tuple(...kept).map((all) => all.flat());
}

const fixed = (...lines: string[]): Gen<Lines> => fc.constant(lines);

/** The body's length picks the form, so that each form turns up and shrinking needs no choice of its own. */
function defined(head: string, modifiers: Lines, body: Lines): Lines {
  if (head.startsWith("command") && modifiers.length === 0 && body.length === 1) return [`${head} = ${body[0]}`];
  if (body.length % 2 === 1)
    return [head, ...indented([...modifiers, ...body]).map((item) => item.replace(/^ {4}finally$/, "finally")), "end"];
  return [head, ...indented([...modifiers, "do", ...indented(body), "end"]), "end"];
}

function definition(head: string, modifiers: Gen<Lines>, body: Gen<Lines>): Gen<Lines> {
  return fc.tuple(modifiers, body).map(([first, lines]) => {
    return defined(head, first, lines);
  });
}

const GLOBALS = [
  'OUT = "d2"',
  's = "one"',
  'u = "two"',
  "n = 1",
  'p = "a.txt"',
  'd = "d1"',
  'tool = "alpha"',
  'w = "one"',
  `quoted = "'q'"`,
  'items = split "one,two" ","',
  'url = "http://127.0.0.1:@PORT@/ok"',
];

const manifest = fc
  .tuple(
    mostOf(
      [
        'bin "alpha" as first',
        'bin "beta" optional',
        'bin "gamma" optional',
        'bin "zsh" optional',
        'env "STAGE"',
        'env "REGION" optional',
        'env "API_TOKEN" optional',
      ],
      75,
    ),
    mostOf(
      ['host "127.0.0.1"', 'host "localhost"', 'read "."', 'write "."', 'write "d1"', "write OUT", 'write "%{home}"'],
      60,
    ),
    maybe(10, pick('os "linux"', 'os "unix"', 'os "windows"', 'read "%{p}"', 'write ".."')),
    maybe(
      30,
      pick(
        'host "127.0.0.1:@PORT@"',
        'host "localhost:1"',
        'host "*"',
        'read "d1"',
        'write "%{temp_dir}"',
        'write "mix"',
        'bin "./mix" optional',
        'bin "sudo"',
        'path "d1"',
        'bin "pkill" optional',
        'bin "bash"',
        'env "BASH_ENV" optional',
        `bin "dpkg"\n        hash "sha256:${"0".repeat(64)}"`,
        `bin "dpkg" optional\n        hash "sha256:${"0".repeat(64)}"`,
      ),
    ),
  )
  .map((entries) => ["requires", ...indented(entries.flat()), "end"]);

const modifiers = joined(
  maybe(6, pick('dir "d1"', 'dir "%{d}"')),
  maybe(8, line`env STAGE ${text}`),
  maybe(2, pick("require_os linux", "require_os windows", "require_os unix", "require_arch mips")),
  surroundingModifiers,
  trackingModifiers(6),
);

const leaf = (depth: number, most: number) => statements({ depth, inLoop: false, calls: undefined }, most);
const helperCall = weighted(
  [4, line`${pick("", "s = ")}helper${pick("", " -u=prod", ' "-u=%{s}"', " -p=d1/a.txt")}`],
  [1, anyOf(pick("helper -bogus=1", "helper -n=x", "helper -n=0"), line`helper || ${commandLine}`)],
  [1, anyOf(line`${commandLine} && helper -u=prod`, line`helper -n ${pick("%{n}", '"%{s}"')}`)],
);
const helperArgs = fixed(
  'arg u type string default "two" end',
  'arg p type string default "b.txt" end',
  "arg n type int default 2 end",
);
const cleanup = (percent: number): Gen<Lines> => sometimes(percent, joined(fixed("finally"), leaf(0, 2)), []);
const helper = definition("command helper", joined(helperArgs, modifiers), joined(leaf(1, 3), cleanup(10)));
const template = definition(
  "template stamp",
  fixed("arg p type string end"),
  statements({ depth: 1, inLoop: false, calls: helperCall }, 2),
);
const countdown = definition(
  "command countdown",
  fixed("private", "arg left type int index 0 end"),
  joined(leaf(0, 1), fixed("if left > 0", "    next = sub left 1", "    countdown %{next}", "end")),
);
const relay = definition(
  "command relay",
  fixed("proxy_args"),
  maybe(100, pick("alpha %{proxy_args}", 'shell "echo %{proxy_args}"', 'print "%{proxy_args}"')),
);
const each = definition(
  "command each",
  fixed("arg all type string rest end"),
  joined(fixed("for_each all u"), leaf(0, 2).map(indented), fixed("end", "return all_count")),
);
const calls = weighted(
  [5, helperCall],
  [3, line`stamp "${fixedFile}"`],
  [1, pick("countdown 2", "relay get", 'relay "a b" %{items}', "u = each one %{items}")],
);

const hooks = fc
  .tuple(
    pick("before", "after", "on_error"),
    pick("write", "read", "exec", "net", "env", "print", "upper", "any"),
    condition.filter((item) => !/exists|is_file|is_dir|try_shell/.test(item)),
    pick(
      'print "%{hook.op}"',
      'u = "%{hook.error}%{hook.target}"',
      'append_line "@ROOT@/work/b.txt" "one"',
      "beta get",
    ),
  )
  .map(([timing, target, guard, action]) => [
    "hooks",
    `    ${timing} ${target} watch`,
    "end",
    "command watch",
    "    private",
    "    do",
    `        ${action}`,
    `        if ${guard}`,
    '            fail "vetoed"',
    "        end",
    "    end",
    "end",
  ]);

const ARGUMENTS = [
  { declared: "arg s type string end", values: fixedText.map((value) => `-s=${value}`) },
  { declared: "arg flag type bool end", values: pick("-flag", "-flag=false") },
  { declared: "arg n type int end", values: pick("-n=0", "-n=3") },
  { declared: "arg p type string end", values: fixedFile.map((path) => `-p=${path}`) },
  { declared: 'arg tool type string choices "alpha" "gamma" end', values: pick("-tool=alpha", "-tool=gamma") },
  { declared: "arg w type string end", values: pick("-w=one", "-w=x; gamma") },
  { declared: "arg u type string index 0 end", values: pick("one", "a b", "") },
];
const parameters = fc
  .tuple(
    ...ARGUMENTS.map(({ declared, values }) =>
      sometimes(
        30,
        values.map((word) => [{ declared, word }]),
        [],
      ),
    ),
  )
  .map((all) => all.flat());

const capabilities = fc.uniqueArray(pick("shell", "subprocess", "network", "write"), { minLength: 1, maxLength: 2 });

const flags: Gen<PolicyFlags> = weighted<PolicyFlags>(
  [16, fc.constant({})],
  [2, fc.record({ deny: capabilities })],
  [
    2,
    fc.record(
      { allowBin: mostOf(STUBS, 60), env: mostOf([...VARIABLES, "HOME"], 60), noShellMetachars: fc.boolean() },
      { requiredKeys: [] },
    ),
  ],
  [1, fc.record({ allowHost: mostOf(HOST_NAMES, 60), maxRedirects: pick(0, 5) })],
  [2, pick({ maxRuntimeSeconds: 20 }, { yes: true }, { force: true })],
  [1, fc.record({ untrusted: fc.constant(true), allow: capabilities, allowPrivateIps: fc.boolean() })],
);

const machine: Gen<Machine> = fc.record({
  files: mostOf(FILES, 75),
  directories: mostOf(DIRECTORIES, 70),
  // The stub of `sudo` starts nothing, so it would not miss the package manager.
  bins: mostOf(STUBS, 80).map((names) => (names.includes("sudo") ? [...new Set([...names, "apt-get"])] : names)),
  env: fc
    .tuple(
      ...VARIABLES.map((name) =>
        weighted([6, pick([[name, `canary-${name}`]])], [2, pick([[name, "prod"]], [[name, ""]])], [2, pick([])]),
      ),
    )
    .map((all) => Object.fromEntries(all.flat())),
  denies: sometimes(8, capabilities, []),
  hosts: sometimes(8, mostOf(HOST_NAMES, 50), undefined),
});

const canaries = Object.fromEntries(VARIABLES.map((name) => [name, `canary-${name}`]));

const source = (lines: Lines): string => `${lines.join("\n").replaceAll("%{", "${")}\n`;

export const trials: Gen<Trial> = fc
  .record({
    body: mainBody(calls),
    cleanup: cleanup(5),
    topLevel,
    tasks,
    isCatch: sometimes(3, pick(true), false),
    shared: weighted([3, pick('"x"')], [1, pick('"%{REGION}"', 'upper "%{os}"', 'hex_decode "x"')]),
    bundle: sometimes(70, pick("a.txt", "d1"), undefined),
    modifiers,
    parameters,
    helper,
    template,
    countdown,
    relay,
    each,
    imported: sometimes(20, pick("", " as lib"), undefined),
    manifest: sometimes(25, manifest, []),
    hooks: sometimes(8, hooks, []),
    flags,
    machine,
    withheld: sometimes(50, fc.uniqueArray(pick(...WITHHOLDABLE), { minLength: 1 }), []),
  })
  .map((parts) => {
    const top = parts.topLevel;
    const head = [...parts.parameters.map(({ declared }) => declared), ...parts.tasks.needs, ...parts.modifiers];
    const { commands, followedBy, jobs } = parts.tasks;
    const hasAlias = parts.manifest.some((entry) => entry.endsWith(" as first"));
    const body = [...parts.body, ...parts.cleanup].map((item) =>
      hasAlias ? item.replace(/^( *)alpha get$/, "$1first get") : item,
    );
    const main = parts.isCatch ? defined("catch u", [], body) : defined("command main", head, body);
    // What nothing uses is left out, so that the scan of a file speaks of little more than its run.
    const used = (name: string, lines: Lines, users: Lines): Lines =>
      users.some((item) => new RegExp(`\\b${name}\\b`).test(item)) ? lines : [];
    const needed = commands.flatMap((task) => defined(`command ${task.name}`, task.modifiers, task.body));
    const hasShortLimit = [main, needed, parts.template, parts.helper]
      .flat()
      .some((item) => item.includes("timeout 1ms"));
    const local = [
      ...main,
      ...needed,
      ...used("stamp", parts.template, main),
      ...(["countdown", "relay", "each"] as const).flatMap((name) => used(name, parts[name], main)),
      // Only `sleep` may take time where a limit is short.
      ...(hasShortLimit ? parts.hooks.map((item) => item.replace(" any ", " env ")) : parts.hooks),
    ];
    const callee = used("helper", top.hasLocals ? withLocals(parts.helper) : parts.helper, local);
    const isImported = parts.imported !== undefined && callee.length > 0;
    const qualified = parts.imported ? local.map((item) => item.replace(/\bhelper\b/g, "lib.helper")) : local;
    const bundle = parts.bundle ? ["bundle", `    include "${parts.bundle}"`, "end"] : [];
    const globals = [...GLOBALS, `Shared = ${parts.shared}`].flatMap((binding) =>
      used(binding.split(" ")[0] ?? "", [binding], [...local, ...callee, ...parts.manifest, ...top.bindings]),
    );
    const mustBeTold: Partial<Record<Trial["withheld"][number], boolean>> = {
      // A system that is not told is taken to be one that the manifest allows, which this one is not.
      os: parts.manifest.includes('    os "windows"'),
      // With several commands on a line, a missing argument is the error that it would be in a run.
      arguments: followedBy !== undefined,
      // A path that leaves a directory of unknown name is taken not to come back into it.
      cwd: JSON.stringify([local, callee, parts.parameters]).includes("../work"),
    };
    return {
      source: source([
        ...withBindings(globals, top.bindings),
        ...top.envFiles,
        ...parts.manifest,
        ...(isImported
          ? [...qualified, `import "lib.perch"${parts.imported}${parts.imported && top.project}`]
          : [...local, ...callee]),
        ...used("bundle_\\w+", bundle, [...local, ...callee]),
      ]),
      ...(isImported && { library: source(callee) }),
      args: parts.parameters.map(({ word }) => word),
      flags: { ...parts.flags, ...(jobs && { jobs }) },
      ...(top.set && { set: top.set }),
      ...(followedBy && !parts.isCatch && { followedBy }),
      machine: {
        ...parts.machine,
        files: [
          ...parts.machine.files,
          ...Object.keys(ENV_FILES).filter((name) => JSON.stringify([top.envFiles, local, callee]).includes(name)),
        ],
        // One refusal can come from two layers, and a trial does not say which of them is named.
        ...((parts.flags.deny ?? parts.flags.untrusted) && { denies: [] }),
        // What is not told is taken to be there.
        ...(parts.withheld.includes("programs") && { bins: STUBS }),
        ...(parts.withheld.includes("variables") && { env: canaries }),
      },
      withheld: parts.withheld.filter((what) => !mustBeTold[what]),
    };
  });
